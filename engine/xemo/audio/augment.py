"""Copies of a clip as a worse recording would have caught it.

Corpora are recorded in studios and people are not. A model that has met each source
clip in a room, over noise, through a cheap microphone or down a telephone line learns
which changes to the sound say nothing about the emotion.
"""

import hashlib
import io
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import soundfile
import soxr
from numpy.fft import irfft, rfft, rfftfreq
from numpy.random import Generator

from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.data.arrays import Samples, Vector

Response = Callable[[Vector], Vector]
"""A frequency response is a function that gives the gain at each frequency in hertz."""

_LINE_RATE = 8_000
_CODECS = ("ULAW", "ALAW", "GSM610", "G721_32")


@dataclass(frozen=True)
class Degradation:
    """A named way of making a worse recording of a clip. Call it with the clip's samples."""

    name: str
    """The name is part of the feature cache's key, so change it whenever the copies would change."""
    record: Callable[[Vector, Generator], Vector]
    """This function degrades a signal, drawing its random choices from the generator."""

    def seeded(self, seed: int) -> "Degradation":
        """Return this degradation with other random choices for each seed. A seed of 0 changes nothing."""
        return Degradation(f"{self.name}, seed {seed}", self.record) if seed else self

    def __call__(self, samples: Samples) -> Samples:
        """Return a degraded copy. Its random choices depend only on the samples and the name."""
        random = np.random.default_rng(list(hashlib.sha256(self.name.encode() + samples.tobytes()).digest()))
        speech = _recut(samples, random) if random.random() < 0.5 else samples
        signal = self.record(speech.astype(np.float64), random)
        return at_half_scale(signal[: LONGEST_WHOLE_SECONDS * RATE]).astype(np.float32)


def _recut(samples: Samples, random: Generator) -> Samples:
    """Loop the speech from a random start to a random length, so that length and ends tell no class."""
    speech = trim(samples)
    length = max(int(len(speech) * random.uniform(0.5, 1.5)), RATE // 2)
    return np.resize(np.roll(speech, random.integers(len(speech))), length)


def _worse_recording(signal: Vector, random: Generator) -> Vector:
    """Apply a random choice of a room, noise, a cheap microphone and a telephone line."""
    on_the_line = random.random() < 0.35
    if random.random() < (0.3 if on_the_line else 0.8):
        signal = in_room(signal, random)
    if random.random() < (0.4 if on_the_line else 0.8):
        signal = add_noise(signal, random)
    if random.random() < 0.6:
        signal = through_microphone(signal, random)
    return through_telephone(signal, random) if on_the_line else signal


SIMULATED = Degradation("simulated 2", _worse_recording)


def in_room(signal: Vector, random: Generator) -> Vector:
    """Simulate a room: the direct sound, then noise that dies away by 60 dB in the reverberation time."""
    seconds = random.uniform(0.15, 0.9)
    time = np.arange(int(seconds * RATE)) / RATE
    response = _coloured_noise(len(time), random.uniform(0, 0.6), random) * gain_of(-60 * time / seconds)
    response[: random.integers(20, 160)] = 0
    response *= gain_of(random.uniform(-6, 14)) / np.linalg.norm(response)
    response[0] = 1
    size = _fft_size(len(signal) + len(response))
    return np.asarray(irfft(rfft(signal, size) * rfft(response, size), size)[: len(signal) + len(time) // 3])


def add_noise(signal: Vector, random: Generator) -> Vector:
    """Add anything from hiss to rumble. At times it swells and fades, or has the hum of the mains."""
    turns = 2 * np.pi * np.arange(len(signal)) / RATE
    noise = _coloured_noise(len(signal), random.uniform(0, 2), random)
    if random.random() < 0.3:
        noise *= 1 + 0.7 * np.sin(random.uniform(0.3, 5) * turns)
    if random.random() < 0.2:
        harmonics = random.choice([50, 60]) * np.arange(1, 6)
        noise += random.random(len(harmonics)) @ np.sin(np.outer(harmonics, turns))
    return np.asarray(signal + noise * signal.std() / noise.std() * gain_of(-random.uniform(8, 35)))


def through_microphone(signal: Vector, random: Generator) -> Vector:
    """Simulate an uneven response over a narrower band, and an amplifier that flattens the peaks."""
    knots = np.geomspace(80, RATE / 2, 8)
    bumps = random.normal(0, 4, len(knots))
    band = _band_pass(random.uniform(40, 300), random.uniform(4_500, 10_000), order=3)
    coloured = _filtered(signal, lambda hertz: band(hertz) * gain_of(np.interp(hertz, knots, bumps)))
    return np.asarray(np.tanh(at_half_scale(coloured) * random.uniform(0.2, 3)))


def through_telephone(signal: Vector, random: Generator) -> Vector:
    """Narrow the band to a telephone's, and pass the sound through one of its codecs."""
    band = _band_pass(random.uniform(50, 350), random.uniform(3_200, 4_200), order=8)
    narrow = at_half_scale(soxr.resample(_filtered(signal, band), RATE, _LINE_RATE))
    coded = io.BytesIO()
    soundfile.write(coded, narrow, _LINE_RATE, str(random.choice(_CODECS)), format="WAV")
    coded.seek(0)
    return np.asarray(soxr.resample(soundfile.read(coded, len(narrow))[0], _LINE_RATE, RATE))


def _coloured_noise(length: int, slope: float, random: Generator) -> Vector:
    """Return noise whose power falls as frequency to the `slope`: 0 is white, 1 pink and 2 brown."""
    noise = _filtered(random.standard_normal(length), lambda hertz: np.maximum(hertz, 60) ** (-slope / 2))
    return np.asarray(noise / noise.std())


def _filtered(signal: Vector, response: Response) -> Vector:
    """Apply a frequency response to the signal, without changing its phase."""
    size = _fft_size(len(signal))
    hertz = np.maximum(rfftfreq(size, 1 / RATE), 1)
    return np.asarray(irfft(rfft(signal, size) * response(hertz), size)[: len(signal)])


def _fft_size(length: int) -> int:
    """Round a length up to a multiple of 4096, since the FFT is slow at lengths with a large prime factor."""
    return (length // 4096 + 1) * 4096


def _band_pass(low: float, high: float, order: int) -> Response:
    """Return the magnitude response of a Butterworth band-pass filter between two frequencies in hertz."""
    return lambda hertz: ((1 + (low / hertz) ** (2 * order)) * (1 + (hertz / high) ** (2 * order))) ** -0.5


def gain_of(decibels: Vector | float) -> Vector:
    """Convert decibels to a factor of amplitude."""
    return np.asarray(10 ** (decibels / 20))


def at_half_scale(signal: Vector) -> Vector:
    """Scale the signal so that its peak is 0.5."""
    return signal * (0.5 / max(float(np.abs(signal).max()), 1e-9))
