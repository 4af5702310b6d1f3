"""What every fitted step can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np
from numpy.typing import DTypeLike

from xemo.data.arrays import Matrix, chunks
from xemo.data.dataset import SpeakerIds
from xemo.progress import Progress


class Step(ABC):
    """A fitted transformation of feature rows.

    Each kind is a frozen dataclass of arrays, numbers and strings, whose fields are part of the model file's
    format.
    """

    @abstractmethod
    def apply(self, rows: Matrix) -> Matrix:
        """Transform each row on its own."""

    def adapt(self, rows: Matrix, speaker_ids: SpeakerIds) -> Matrix:
        """Transform the rows, perhaps using who spoke them and the same speaker's other rows."""
        return self.apply(rows)

    def for_source(self) -> "Step":
        """Return this step as the source's clips took it in training, where later clips differ."""
        return self


def run(steps: Iterable[Step], rows: Matrix, speaker_ids: SpeakerIds | None = None) -> Matrix:
    """Pass rows through the steps in turn. The steps may adapt to speakers only if `speaker_ids` is given."""
    for step in steps:
        rows = step.apply(rows) if speaker_ids is None else step.adapt(rows, speaker_ids)
    return rows


def map_rows(
    steps: tuple[Step, ...], rows: Matrix, progress: Progress, dtype: DTypeLike = np.float64
) -> Matrix:
    """Run steps over many rows, a few at a time, so that the work can be cancelled."""
    if not steps:
        return rows
    mapped = np.empty((len(rows), run(steps, rows[:1]).shape[1]), dtype)
    for chunk in chunks(len(rows), 512):
        progress.check()
        mapped[chunk] = run(steps, rows[chunk])
    return mapped
