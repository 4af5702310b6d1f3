"""Short excerpts of a long recording, and whether the sound of one excerpt is heard in another.

An excerpt is a spectrogram. Two are compared by how their levels rise and fall, which a codec, a gain or
a microphone's colour hardly changes, and which nobody repeats when they say the same words again.
"""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from xemo.audio.decode import read_audio
from xemo.audio.signal import NO_SAMPLES, RATE, UnusableAudio
from xemo.data.arrays import Mask, Matrix, Vector

Spectrum = NDArray[np.complexfloating[Any, Any]]

EXCERPT_SECONDS = 16
MOMENT_SECONDS = 0.4
"""Excerpts are compared in moments of this length."""
_WINDOW, _HOP = 1024, 256
_FRAMES = EXCERPT_SECONDS * RATE // _HOP
_MOMENT_FRAMES = round(MOMENT_SECONDS * RATE / _HOP)
_BANDS, _BINS_IN_BAND, _FIRST_BIN = 48, 4, 20
"""The bands reach from 310 to 3,300 Hz, which even a telephone keeps."""
_OUTLINE_BANDS = 4
_CHANGE_FRAMES = 3
_LONGEST_SHIFT = 5 * RATE // _HOP
"""One file's sound may start up to five seconds later than another's. This is that time in frames."""
_FFT_FRAMES = 1350

_FAINTEST_DB = -75
"""A band that is fainter than this, against full scale, is silent."""
_RANGE_DB = 35
"""A band that lies this far under the loudest is ignored, since codecs do not keep it."""
_ABOVE_BACKGROUND_DB = 10
_STRONG_DB = 12
"""The strong part of a moment lies within this many decibels of its peak."""
_LEAST_CELLS = 40


@dataclass(frozen=True)
class Excerpt:
    """The spectrogram of `EXCERPT_SECONDS` of a recording."""

    levels: Matrix
    """The level in decibels of each frame and band."""
    length: int
    """The number of frames that lie within the recording."""

    @classmethod
    def read(cls, path: Path, number: int) -> "Excerpt":
        """Decode one excerpt, counted from 0. What lies past the end, or cannot be read, is silence."""
        try:
            samples = read_audio(path, (number * EXCERPT_SECONDS, (number + 1) * EXCERPT_SECONDS))
        except UnusableAudio:
            samples = NO_SAMPLES
        padded = np.pad(samples, (0, _FRAMES * _HOP + _WINDOW - len(samples)))
        frames = sliding_window_view(padded, _WINDOW)[::_HOP][:_FRAMES]
        spectra = np.fft.rfft(frames * (np.hanning(_WINDOW) * 4 / _WINDOW).astype(np.float32))
        powers = np.abs(spectra[:, _FIRST_BIN : _FIRST_BIN + _BANDS * _BINS_IN_BAND]) ** 2
        levels = 10 * np.log10(powers.reshape(_FRAMES, _BANDS, -1).sum(axis=2) + 1e-12)
        return cls(levels.astype(np.float32), len(samples) // _HOP)

    @cached_property
    def foreground(self) -> Matrix:
        """How far each level stands above silence, steady noise and hum, in decibels."""
        recorded = self.levels[self.levels.max(axis=1) > _FAINTEST_DB]
        background = np.percentile(recorded, 25, axis=0) if len(recorded) else 0
        floor = np.maximum(background + _ABOVE_BACKGROUND_DB, self.levels.max() - _RANGE_DB)
        return np.asarray(np.maximum(self.levels - np.maximum(floor, _FAINTEST_DB), 0), np.float32)

    @cached_property
    def changes(self) -> Matrix:
        """How much the foreground has risen or fallen within the last few frames."""
        rises = self.foreground[_CHANGE_FRAMES:] - self.foreground[:-_CHANGE_FRAMES]
        return np.pad(rises, ((_CHANGE_FRAMES, 0), (0, 0)))

    @cached_property
    def sounding(self) -> Mask:
        """Whether each moment holds more than the background."""
        return np.asarray((_by_moment(self.foreground) > 3).sum(axis=1) >= _LEAST_CELLS)

    @property
    def loudness(self) -> Vector:
        """The peak level of each moment in decibels, or minus infinity where it holds only background."""
        return np.where(self.sounding, _by_moment(self.levels).max(axis=1), -np.inf)

    @property
    def outline(self) -> Matrix:
        """The changes in a few wide bands. They are enough to rule most pairs out, and hold no words."""
        return np.asarray(self.changes.reshape(_FRAMES, _OUTLINE_BANDS, -1).mean(axis=2).T)


def outline_spectrum(outline: Matrix) -> Spectrum:
    """Prepare an outline for `best_shifts`."""
    outline = outline.astype(np.float32)
    return np.fft.rfft(outline / max(float(np.linalg.norm(outline)), 1e-6), _FFT_FRAMES)


def best_shifts(spectrum: Spectrum, others: Spectrum) -> tuple[Vector, Vector]:
    """Return by how many frames each other outline lags behind this one, and their correlation there."""
    shifts = np.arange(-_LONGEST_SHIFT, _LONGEST_SHIFT + 1)
    correlations = np.fft.irfft(np.einsum("bf,nbf->nf", spectrum.conj(), others), _FFT_FRAMES)[:, shifts]
    return shifts[correlations.argmax(axis=1)], correlations.max(axis=1)


def compare(part: Excerpt, whole: Excerpt) -> Matrix:
    """Look for the sound of one excerpt in another.

    Returns a row for each moment of `part`, with three columns: its peak level; the correlation of its
    changes with those of `whole`; and by how many decibels `whole` is louder where `part` is strong.
    The row is NaN where the moment is silent, or lies outside `whole` once the two are aligned.
    """
    shifts, _ = best_shifts(outline_spectrum(part.outline), outline_spectrum(whole.outline)[None])
    frames = np.arange(_FRAMES) + int(shifts[0])
    aligned = np.clip(frames, 0, _FRAMES - 1)
    own, other = _by_moment(part.changes), _by_moment(whole.changes[aligned])
    correlations = (own * other).sum(axis=1) / np.sqrt((own**2).sum(axis=1) * (other**2).sum(axis=1) + 1e-6)
    levels = _by_moment(np.where(part.foreground > 0, part.levels, _FAINTEST_DB))
    peaks = levels.max(axis=1)
    gains = np.where(levels > peaks[:, None] - _STRONG_DB, _by_moment(whole.levels[aligned]) - levels, np.inf)
    # The lower quartile is low as soon as some of the strong part is missing, whatever else is heard.
    quartiles = np.sort(gains)[np.arange(len(gains)), np.isfinite(gains).sum(axis=1) // 4]
    comparable = part.sounding & _by_moment((frames >= 0) & (frames < whole.length)).all(axis=1)
    return np.where(comparable[:, None], np.column_stack([peaks, correlations, quartiles]), np.nan)


def _by_moment(frames: NDArray[Any]) -> NDArray[Any]:
    """Reshape values for each frame so that each row holds those of one moment."""
    return frames.reshape(_FRAMES // _MOMENT_FRAMES, -1)
