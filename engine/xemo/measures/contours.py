"""What is measured in each 10 ms of one utterance: pitch, power, pauses and the nuclei of syllables.

Syllables are counted much as in N. H. de Jong and T. Wempe, "Praat script to detect syllable nuclei and
measure speech rate automatically", Behavior Research Methods 41, 2009, but in the band of the vowels.
"""

from dataclasses import dataclass

import numpy as np

from xemo.audio.signal import RATE
from xemo.data.arrays import Indices, Mask, Matrix, Samples, Vector
from xemo.measures.hum import without_hum
from xemo.measures.pitch import STEP, frames_of, pitch_of

VERSION = 3
"""This is part of the cache's key. Raise it whenever the contours would change."""
FRAME_SECONDS = STEP / RATE
SHORTEST_PAUSE_SECONDS = 0.25
_SILENT_DB, _ABOVE_NOISE_DB, _SURELY_SOUND_DB = 30, 8, 12
_SURELY_VOICE_DB = 20
_FEWEST_VOICED_FRAMES = 3
_VOWELS_HZ = 300, 2500
_DIP_DB = 2.0
_FAINTEST_NUCLEUS_DB = 25


@dataclass(frozen=True, slots=True, eq=False)
class Contours:
    """The measurements of one utterance, frame by frame."""

    rows: Matrix
    """Each frame's row has its pitch in Hz or 0, its power, and flags for speech and for a nucleus."""

    @classmethod
    def of(cls, samples: Samples) -> "Contours":
        """Measure the contours of an utterance, after removing any hum."""
        frames = frames_of(without_hum(samples))
        pitch = pitch_of(frames)
        spectra = np.abs(np.fft.rfft(frames)) ** 2
        hertz = np.fft.rfftfreq(frames.shape[1], 1 / RATE)
        # Rumble and hum would fill the pauses.
        speech = _find_speech(_decibels(spectra[:, hertz >= 150].sum(axis=1)), pitch > 0)
        vowels = spectra[:, (hertz >= _VOWELS_HZ[0]) & (hertz <= _VOWELS_HZ[1])].sum(axis=1)
        nuclei = _find_nuclei(_decibels(np.convolve(vowels, np.hanning(7))[3:-3]), speech & (pitch > 0))
        # A Hann window lets 3/8 of the power through.
        power = (frames**2).mean(axis=1) * 8 / 3
        return cls(np.column_stack([pitch * speech, power, speech, nuclei]).astype(np.float32))

    @property
    def pitches(self) -> Vector:
        """The pitch of each voiced frame, in Hz."""
        return self.rows[self.rows[:, 0] > 0, 0]

    @property
    def powers(self) -> Vector:
        """The power of each frame of speech."""
        return self.rows[self.rows[:, 2] > 0, 1]

    @property
    def syllables(self) -> int:
        """The number of syllables, counted by their nuclei."""
        return int(self.rows[:, 3].sum())

    @property
    def stretches(self) -> Matrix:
        """The start and end of each stretch of speech between pauses, in seconds."""
        return _runs(self.rows[:, 2] > 0) * FRAME_SECONDS


def _decibels(power: Vector) -> Vector:
    return 10 * np.log10(np.maximum(power, 1e-12))


def _runs(mask: Mask) -> Indices:
    """Return a row for each run of true values, with its first index and the index after its last."""
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)


def _find_speech(levels: Vector, voiced: Mask) -> Mask:
    """Return a mask of the frames that are speech, which is all but the pauses.

    A breath or a click that stands alone is part of its pause.
    """
    loud = np.sort(levels)[-min(5, len(levels))]
    noise = np.percentile(levels[levels > min(loud - 90, -60)], 5) if loud > -60 else loud
    sounding = levels >= np.clip(noise + _ABOVE_NOISE_DB, loud - _SILENT_DB, loud - _SURELY_SOUND_DB)
    # With no silence to go by, the quietest speech was taken for the noise.
    sounding |= voiced & (levels >= loud - _SURELY_VOICE_DB)
    for start, end in _runs(~sounding).tolist():
        sounding[start:end] = (
            start > 0 and end < len(levels) and (end - start) * FRAME_SECONDS < SHORTEST_PAUSE_SECONDS
        )
    speech = np.zeros_like(sounding)
    for start, end in _runs(sounding).tolist():
        speech[start:end] = voiced[start:end].sum() >= _FEWEST_VOICED_FRAMES
    # A whisper has no voiced stretch.
    return speech if speech.any() else sounding


def _find_nuclei(levels: Vector, voiced: Mask) -> Mask:
    """Return a mask of the nuclei of syllables, which are voiced peaks in level with a dip on each side."""
    nuclei, values = np.zeros(len(levels), bool), [*levels.tolist(), -np.inf]
    top, lowest = None, -np.inf
    for at, level in enumerate(values):
        if top is None:
            lowest = min(lowest, level)
            top = at if level > lowest + _DIP_DB else None
        elif level > values[top]:
            top = at
        elif level < values[top] - _DIP_DB:
            nuclei[top] = voiced[max(top - 2, 0) : top + 3].any()
            top, lowest = None, level
    nuclei[levels <= levels.max() - _FAINTEST_NUCLEUS_DB] = False
    return nuclei
