"""Where the speech is in a recording, down to its short pauses, and roughly how it sounds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from xemo.audio.decode import stream_audio
from xemo.audio.decoder.process import decoder_version
from xemo.audio.mixing import mixed
from xemo.audio.signal import NO_SAMPLES, RATE
from xemo.audio.speech import FRAME, LIKELY, SpeechDetector
from xemo.data.arrays import Mask, Matrix, Samples, Vector, chunks
from xemo.progress import Progress
from xemo.system import cache
from xemo.system.files import recording_hash

VERSION = 1
"""This is part of the cache's key. Raise it when the detector or the bands change."""
_FRAME_SECONDS = FRAME / RATE
_BAND_EDGES = np.array([4, 8, 12, 16, 24, 32, 44, 60, 80, 108, 144, 192])
"""These are the first bins of the bands in a frame's spectrum. A bin is 31.25 Hz wide."""
_POOLED_FRAMES = 12
"""Spectra are averaged over this many frames, so that the cache does not hold the sounds of words."""
_DIP_DECIBELS, _DIP_FRAMES = 18, 31
"""A frame that is this much softer than its neighbours is a pause, which echo hides from the detector."""


@dataclass(frozen=True, eq=False)
class SpeechTimes:
    """The stretches of speech in a recording. Unlike utterances, they have no margins and no pauses."""

    spans: Matrix
    """Each row holds the start and the end of one stretch, in seconds."""
    seconds: float
    """The length of the whole recording."""
    frame_times: Vector
    """The time of each frame of speech."""
    spectra: Matrix
    """Each row holds the levels around one frame of speech in a few frequency bands, in decibels."""

    @classmethod
    def from_frames(cls, is_speech: Mask, spectra: Matrix) -> "SpeechTimes":
        """Build it from whether each frame of the recording is speech, and each frame's spectrum."""
        changes = np.flatnonzero(np.diff(is_speech, prepend=False, append=False))
        spans, seconds = changes.reshape(-1, 2) * _FRAME_SECONDS, len(is_speech) * _FRAME_SECONDS
        return cls(spans, seconds, np.flatnonzero(is_speech) * _FRAME_SECONDS, spectra[is_speech])

    @property
    def spoken_seconds(self) -> float:
        return float(np.diff(self.spans).sum())

    def seconds_between(self, starts: Vector, ends: Vector) -> Vector:
        """Return how many seconds of speech lie between each start and its end."""
        times = np.append(0, self.spans)
        spoken = np.append(0, np.diff(self.spans).cumsum()).repeat(2)[:-1]
        return np.asarray(np.interp(ends, times, spoken) - np.interp(starts, times, spoken))


def speech_times(files: Sequence[Path], progress: Progress) -> SpeechTimes:
    """Run the speech detector over the sum of a recording's files and channels, or use the cached result.

    Raises UnusableAudio or OSError if the recording cannot be read.
    """
    hashes = map(recording_hash, files)
    entry = cache.entry_for("voices", "speech times", *hashes, VERSION, decoder_version())
    if (frames := cache.read_entry(entry)) is None:
        cache.write_entry(entry, frames := _frames(files, progress).astype(np.float16))
    return SpeechTimes.from_frames(frames[:, 0] > 0, frames[:, 1:].astype(float))


def _frames(files: Sequence[Path], progress: Progress) -> Matrix:
    """Return a row for each frame, with 1 if it is speech, followed by its smoothed spectrum."""
    from scipy.ndimage import maximum_filter1d

    detector, unframed = SpeechDetector(), NO_SAMPLES
    blocks = [np.zeros((0, 1 + len(_BAND_EDGES)))]
    for samples in mixed([stream_audio(path) for path in files]):
        progress.check()
        probabilities = detector.probabilities(samples)
        framed, unframed = np.split(np.concatenate([unframed, samples]), [len(probabilities) * FRAME])
        blocks.append(np.column_stack([probabilities, _spectra(framed)]))
    heard = np.concatenate(blocks)
    levels = 10 * np.log10((10 ** (heard[:, 1:] / 10)).sum(axis=1))
    is_speech = (heard[:, 0] >= LIKELY) & (levels > maximum_filter1d(levels, _DIP_FRAMES) - _DIP_DECIBELS)
    frames, spoken = np.zeros_like(heard), np.flatnonzero(is_speech)
    for run in chunks(len(spoken), _POOLED_FRAMES):
        frames[spoken[run]] = [1, *heard[spoken[run], 1:].mean(axis=0)]
    return frames


def _spectra(samples: Samples) -> Matrix:
    """Return the level in decibels of each band in each frame."""
    power = np.abs(np.fft.rfft(samples.reshape(-1, FRAME) * np.hanning(FRAME))) ** 2
    return np.asarray(10 * np.log10(np.add.reduceat(power, _BAND_EDGES, axis=1) + 1e-9))
