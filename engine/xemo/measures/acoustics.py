"""What the sound of one utterance tells of the room and the line through which it was recorded.

Every measure is a ratio, so the recording's gain changes none. docs/setups.md says why these were chosen.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Samples, Vector

VERSION = 1
"""This is part of the cache's key. Raise it whenever a measure would change."""

_WINDOW = np.hanning(384).astype(np.float32)
_FFT, _HOP = 512, 128
_FEWEST_FRAMES = 25
_SILENT_SAMPLES = 64
"""A run of this many zeros is padding or a noise gate, and says nothing of the room."""

_SPEECH_EDGES_HZ = 250, 350, 500, 650, 800, 1000, 1200, 1450, 1700, 2000, 2300, 2650, 3000, 3400
"""These narrow bands divide the range that even a telephone keeps."""
_NOISE_EDGES_HZ = 500, 1000, 2000, 3400
_FAINTEST_NOISE_DB = -52
"""All noise that lies further under the speech counts as none."""
_ECHO_FRAMES = 5
_ECHO_RANGE_DB = 35


class Acoustics(NamedTuple):
    """The measures of one utterance. They mean little alone, and serve to compare recordings."""

    echo: float
    """How slowly the sound dies away. It rises by 1 where the quickest falls in level are half as steep."""
    treble: float
    """The decibels by which the sound above 4.4 kHz exceeds that of 1 to 3.4 kHz, at its most hissing."""
    noise: float
    """The level of the quietest moments, in decibels against the mean level of the utterance."""
    softness: float
    """The decibels by which the voice's low tones exceed its higher ones. It falls as a voice is raised."""

    @classmethod
    def of(cls, samples: Samples) -> "Acoustics | None":
        """Measure an utterance, or return None where it has too little sound."""
        sound = _without_digital_silence(samples)
        if len(sound) < len(_WINDOW) + _FEWEST_FRAMES * _HOP or not np.ptp(sound):
            return None
        frames = sliding_window_view((sound - sound.mean()) / np.ptp(sound), len(_WINDOW))[::_HOP]
        powers = np.abs(np.fft.rfft(frames * _WINDOW, _FFT)) ** 2 + 1e-12
        speech = _bands(powers, *_SPEECH_EDGES_HZ)
        return cls(_echo(speech), _treble(powers), _noise(powers, speech), _softness(powers, speech))


def _echo(speech: Matrix) -> float:
    """Measure how slowly the sound dies away, by comparing its quickest falls in level with its rises.

    A room draws out the end of each sound more than its start. Noise and a gentle voice flatten both,
    so half of the rises' steepness is allowed for.
    """
    levels = _decibels(speech)
    contour = np.maximum(levels, np.quantile(levels, 0.95, axis=0) - _ECHO_RANGE_DB).mean(axis=1)
    fall, rise = np.quantile(contour[_ECHO_FRAMES:] - contour[:-_ECHO_FRAMES], [0.03, 0.97])
    return float(np.log2(max(rise, 0.1)) / 2 - np.log2(max(-fall, 0.1)))


def _treble(powers: Matrix) -> float:
    """Measure the level of the treble against that of the middle frequencies, in decibels.

    Only the hissing sounds count, since the treble of vowels depends on the voice and its mood.
    """
    return float(np.quantile(_decibels(_bands(powers, 4400, 7600) / _bands(powers, 1000, 3400)), 0.97))


def _noise(powers: Matrix, speech: Matrix) -> float:
    """Measure the noise floor against the mean level of the speech, in decibels.

    Each band's quietest moments are found separately, since speech leaves gaps in each at different times.
    """
    smoothed = sliding_window_view(_bands(powers, *_NOISE_EDGES_HZ), 3, axis=0).mean(axis=2)
    floors = _decibels(np.quantile(smoothed, 0.05, axis=0) / speech.sum(axis=1).mean())
    return float(np.maximum(floors, _FAINTEST_NOISE_DB).mean())


def _softness(powers: Matrix, speech: Matrix) -> float:
    """Measure the level of the voice's low tones against its higher ones, in decibels.

    Only the loudest moments count, since noise changes them least.
    """
    loudness = speech.sum(axis=1)
    low, _, high = _bands(powers[loudness >= np.quantile(loudness, 0.7)], 60, 350, 1000, 3400).mean(axis=0)
    return float(10 * np.log10(low / high))


def _without_digital_silence(samples: Samples) -> Samples:
    blocks = samples[: len(samples) // _SILENT_SAMPLES * _SILENT_SAMPLES].reshape(-1, _SILENT_SAMPLES)
    return blocks[blocks.any(axis=1)].ravel()


def _bands(powers: Matrix, *edges_hz: int) -> Matrix:
    """Sum each frame's power between each two neighbouring frequencies."""
    edges = np.round(np.array(edges_hz) * _FFT / RATE).astype(int)
    return np.asarray(np.add.reduceat(powers[:, : edges[-1]], edges[:-1], axis=1))


def _decibels(power: Vector) -> Vector:
    return np.asarray(10 * np.log10(power))
