"""Undoing what a room, its noise and the microphone do to the features of everything recorded there.

A poor setup does two things. It shifts all rows the same way, and it draws them together, so that strong
emotions sound mild. Both grow with the setup's severity, which is 0 in a studio and about 1.3 in a living
room with noise at 15 dB. In standardised features:

    recorded = (1 − fading · severity) · clean + severity · shift

The severity and the shift are read from the mean row of one speaker in one setup, since a mean has little of
a single clip's noise. scripts/room_correction.py learns how.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix, Vector, chunks
from xemo.data.dataset import SpeakerIds
from xemo.steps.base import Step


@dataclass(frozen=True)
class RoomCorrection(Step):
    """Moves the rows of each speaker in each setup to where a studio recording would have put them."""

    mean: Vector
    scale: Vector
    """Together with `mean`, this standardises the features. The other fields work in those units."""
    severity_weights: Vector
    severity_bias: float
    most_severity: float
    """A setup that seems worse than nearly all those of training is corrected only as far as they were."""
    shift_weights: Matrix
    shift_bias: Vector
    fading: float
    """The share of a difference between emotions that is lost at a severity of 1."""

    def apply(self, rows: Matrix) -> Matrix:
        """Leave the rows as they are, since a row that is analysed alone belongs to no setup."""
        return rows

    def adapt(self, rows: Matrix, speaker_ids: SpeakerIds) -> Matrix:
        """Undo the shift and the fading that each setup's room caused, as estimated from its mean row."""
        # From a single clip, the correction adds more noise than it removes. Its windows share its digest.
        setups = [members for members in speaker_ids.by_setup() if np.ptp(speaker_ids.digests[members])]
        corrected = rows.copy()
        shift_weights = self.shift_weights.astype(np.float32)
        for chunk in chunks(len(setups)):
            means = np.array([rows[members].mean(axis=0, dtype=np.float64) for members in setups[chunk]])
            means = (means - self.mean) / self.scale
            shifts = (means.astype(np.float32) @ shift_weights + self.shift_bias) * self.scale
            for members, severity, shift in zip(setups[chunk], self.severities(means), shifts, strict=True):
                if severity:
                    unshifted = rows[members] - (self.mean + severity * shift)
                    corrected[members] = self.mean + unshifted / (1 - self.fading * severity)
        return corrected

    def severities(self, means: Matrix) -> Vector:
        """Return the severity of each setup, from its standardised mean row."""
        return np.clip(means @ self.severity_weights + self.severity_bias, 0, self.most_severity)
