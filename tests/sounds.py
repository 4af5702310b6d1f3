"""Audio for tests and benchmarks: noises without speech, and long recordings joined from real clips."""

import io
import subprocess
from itertools import pairwise

import numpy as np
import soundfile
import soxr
from scipy import signal

from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE

NOISES = ("hiss", "fan", "rumble", "hum", "buzz", "tone", "typing")


def ffmpeg(source, *outputs):
    """Gives what it writes to its standard output."""
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", source, *outputs]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def noise(kind, seconds, seed=0):
    """With a peak of 1."""
    random = np.random.default_rng(seed)
    time = np.arange(round(seconds * RATE)) / RATE
    white = random.normal(size=len(time))

    def coloured(slope):
        spectrum = np.fft.rfft(white)
        sound = np.fft.irfft(spectrum / (np.fft.rfftfreq(len(time), 1 / RATE) + 20) ** slope, len(time))
        return sound / sound.std()

    def harmonics(pitch, count):
        return sum(np.sin(2 * np.pi * pitch * number * time) / number for number in range(1, count + 1))

    def typing():
        strokes = (random.random(len(time)) < 6 / RATE) * random.uniform(0.3, 1, len(time))
        decay = np.exp(-np.arange(800) / 90)
        return np.convolve(strokes, decay * random.normal(size=800), "same") + 0.003 * white

    sound = {
        "hiss": lambda: white,
        "fan": lambda: coloured(0.6) * (1 + 0.2 * np.sin(2 * np.pi * 19 * time)) + 0.5 * harmonics(133, 4),
        "rumble": lambda: coloured(1),
        "hum": lambda: harmonics(50, 8) + 0.01 * white,
        "buzz": lambda: harmonics(120, 30) + 0.01 * white,
        "tone": lambda: harmonics(220, 1),
        "typing": typing,
    }[kind]()
    return (sound / np.abs(sound).max()).astype(np.float32)


def mains_hum(hertz, harmonics, length):
    """Make hum with a power of 1, whose frequency wanders a little as that of the mains does."""
    time = np.arange(length) / RATE
    phase = 2 * np.pi * (hertz * time + 0.01 * np.sin(time / 2))
    hum = sum(np.sin(number * phase + number**2) / number for number in harmonics)
    return (hum / hum.std()).astype(np.float32)


def telephone(samples):
    """Send sound through the band of a telephone line and a mobile network's codec."""
    band = signal.butter(4, (300, 3400), "bandpass", fs=RATE, output="sos")
    narrow, coded = soxr.resample(signal.sosfilt(band, samples), RATE, 8000), io.BytesIO()
    soundfile.write(coded, 0.5 * narrow / np.abs(narrow).max(), 8000, "GSM610", format="WAV")
    coded.seek(0)
    return soxr.resample(soundfile.read(coded, len(narrow), dtype="float32")[0], 8000, RATE)


def whispered(samples):
    """Replace the voice by noise, band by band. The networks learnt from whispers made in other ways."""
    edges, random = np.geomspace(400, 7500, 25), np.random.default_rng(0)
    smooth, whisper = signal.butter(2, 30, fs=RATE, output="sos"), np.zeros(len(samples))
    for low, high in pairwise(edges):
        band = signal.butter(3, (low, high), "bandpass", fs=RATE, output="sos")
        level = signal.sosfiltfilt(smooth, np.abs(signal.sosfilt(band, samples)))
        breath = signal.sosfilt(band, random.normal(size=len(samples)))
        whisper += level * breath / breath.std()
    return (0.3 * whisper / np.abs(whisper).max()).astype(np.float32)


def joined(clips, pause=1.0, level=0.5, floor=0.001):
    """The clips with pauses round them, over faint hiss; and each clip's start and end in seconds."""
    gap = np.zeros(round(pause * RATE), np.float32)
    pieces, spans, reached = [gap], [], pause
    for clip in clips:
        samples = read_audio(clip)
        pieces += [samples * np.float32(level / np.abs(samples).max()), gap]
        spans.append((reached, reached + len(samples) / RATE))
        reached = spans[-1][1] + pause
    sound = np.concatenate(pieces)
    return sound + np.random.default_rng(0).normal(0, floor, len(sound)).astype(np.float32), spans
