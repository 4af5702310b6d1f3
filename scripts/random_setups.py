"""Random ways to record speech, from which the starter learns what a room does to its features.

A setup is a room, a noise, a microphone and a way of storing or sending the sound, any of which may be
missing. The recorded rooms and noises are few, so each is varied, and simulated ones stand beside them.
"""

import io

import numpy as np
import soundfile
import soxr
from numpy.random import Generator
from scipy.signal import fftconvolve, istft, stft

from sounds_in_halves import Sounds
from xemo.audio.augment import (
    add_noise,
    at_half_scale,
    gain_of,
    in_room,
    through_microphone,
    through_telephone,
)
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.data.arrays import Samples, Vector

_GAP = RATE // 4
"""The samples of silence after each clip, in which its echo dies away."""
_LEVEL_SPREAD_DB = 3
_TALKERS_IN_BABBLE = 6


def record_together(clips: list[Samples], sounds: Sounds, random: Generator) -> list[Samples]:
    """Return the clips as one random setup would have recorded them, one after another."""
    levels = gain_of(random.normal(0, _LEVEL_SPREAD_DB, len(clips)))
    spoken = [np.pad(clip / clip.std() * level, (0, _GAP)) for clip, level in zip(clips, levels, strict=True)]
    heard = _record(np.concatenate(spoken).astype(float), sounds, random)
    parts = np.split(heard, np.cumsum(list(map(len, spoken)))[:-1])
    return [at_half_scale(part).astype(np.float32) for part in parts]


def _record(signal: Vector, sounds: Sounds, random: Generator) -> Vector:
    """Pass the signal through a random room, noise, microphone, noise suppression and line or codec."""
    match random.choice(["none", "diffuse", "with walls", "recorded"], p=[0.2, 0.15, 0.3, 0.35]):
        case "diffuse":
            signal = in_room(signal, random)[: len(signal)]
        case "with walls":
            signal = fftconvolve(signal, _room_with_walls(random))[: len(signal)]
        case "recorded":
            signal = fftconvolve(signal, _varied_room(sounds, random))[: len(signal)]
    match random.choice(["none", "simulated", "recorded", "babble"], p=[0.2, 0.25, 0.45, 0.1]):
        case "simulated":
            signal = add_noise(signal, random)
        case "recorded":
            signal = _mixed(signal, _varied_noise(sounds, len(signal), random), random.uniform(8, 30))
        case "babble":
            signal = _mixed(signal, _babble(sounds, len(signal), random), random.uniform(12, 30))
    if random.random() < 0.4:
        signal = through_microphone(signal, random)
    if random.random() < 0.12:
        signal = _denoised(signal, random)
    match random.choice(["none", "telephone", "codec"], p=[0.6, 0.17, 0.23]):
        case "telephone":
            signal = through_telephone(signal, random)
        case "codec":
            signal = _compressed(signal, random)
    return signal


def _room_with_walls(random: Generator) -> Vector:
    """Return a response whose first reflections are sparse, and whose treble dies away before its bass."""
    seconds = np.exp(random.uniform(np.log(0.15), np.log(1.3)))
    time = np.arange(int(seconds * RATE)) / RATE
    is_reflection = random.random(len(time)) < (time / random.uniform(0.03, 0.15)) ** 2 + 0.005
    hertz, times, spectra = stft(random.standard_normal(len(time)) * is_reflection, RATE, nperseg=128)
    decay_times = seconds * (1 + hertz / 2000) ** -random.uniform(0, 0.7)
    response = istft(spectra * gain_of(-60 * times / decay_times[:, None]), RATE, nperseg=128)[1]
    response *= gain_of(random.uniform(-8, 14)) / np.linalg.norm(response)
    response[0] = 1
    return np.asarray(response)


def _varied_room(sounds: Sounds, random: Generator) -> Vector:
    """Return a recorded response as if the room had another size, more furniture or a nearer speaker."""
    response = sounds.rooms[random.integers(len(sounds.rooms))].astype(float)
    response = soxr.resample(response, RATE, RATE * random.uniform(0.7, 1.4))
    response *= gain_of(-max(random.uniform(-80, 200), 0) * np.arange(len(response)) / RATE)
    if random.random() < 0.4:
        response[np.abs(response).argmax()] += np.linalg.norm(response) * gain_of(random.uniform(-6, 8))
    return np.asarray(response)


def _varied_noise(sounds: Sounds, length: int, random: Generator) -> Vector:
    """Return a recorded noise at a random speed, looped to this length."""
    noise = soxr.resample(np.trim_zeros(sounds.noise(random)), RATE, RATE * random.uniform(0.7, 1.4))
    return _looped(noise, length, random)


def _babble(sounds: Sounds, length: int, random: Generator) -> Vector:
    """Return the sound of several people reading at once."""
    readings = random.choice(len(sounds.read_speech), _TALKERS_IN_BABBLE, replace=False)
    talkers = [read_audio(sounds.read_speech[at].path) for at in readings]
    return np.asarray(np.sum([_looped(each / each.std(), length, random) for each in talkers], axis=0))


def _denoised(signal: Vector, random: Generator) -> Vector:
    """Turn down whatever hardly stands above the steady noise, as programs for calls do."""
    spectra = stft(signal, nperseg=512)[2]
    power = np.abs(spectra) ** 2 + 1e-20
    noise = np.percentile(power, 30, axis=1, keepdims=True) * random.uniform(2, 8)
    gains = np.maximum(1 - noise / power, gain_of(-random.uniform(10, 30)))
    return np.asarray(istft(spectra * gains, nperseg=512)[1][: len(signal)])


def _compressed(signal: Vector, random: Generator) -> Vector:
    """Encode the signal with a random lossy codec, and decode it again."""
    container, codec = (("OGG", "OPUS"), ("OGG", "VORBIS"), ("MP3", "MPEG_LAYER_III"))[random.integers(3)]
    # Opus spreads its levels up to 256 kbit/s, so only the very highest are as poor as a call.
    level = random.uniform(0.93, 0.995) if codec == "OPUS" else random.uniform(0.5, 0.99)
    coded = io.BytesIO()
    soundfile.write(coded, at_half_scale(signal), RATE, codec, format=container, compression_level=level)
    coded.seek(0)
    return np.asarray(soundfile.read(coded)[0][: len(signal)])


def _mixed(signal: Vector, noise: Vector, decibels: float) -> Vector:
    """Add the noise to the signal, this many decibels under it."""
    return np.asarray(signal + noise * signal.std() / (noise.std() + 1e-9) * gain_of(-decibels))


def _looped(sound: Samples, length: int, random: Generator) -> Vector:
    """Repeat a sound from a random start until it has this length."""
    return np.resize(np.roll(sound, random.integers(len(sound))), length).astype(float)
