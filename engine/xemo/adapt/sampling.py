"""A random sample that stands in for corpora too large to use whole."""

from dataclasses import dataclass

import numpy as np

from xemo.classify.examples import sample_notes
from xemo.data.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Sample:
    """Rows drawn at random from the source and the target."""

    rows: Matrix
    """The source's sampled rows, followed by the target's."""
    source_positions: Indices
    """The position in the whole source of each of its sampled rows."""
    available: int
    """The number of rows in the whole source and target together."""

    @classmethod
    def of(cls, source: Matrix, target: Matrix, most: int, seed: int) -> "Sample":
        """Draw up to `most` rows. Each side gets half the places, and any that the other cannot fill."""
        random = np.random.default_rng(seed)
        source_count = min(len(source), max(most // 2, most - len(target)))
        target_count = min(len(target), most - source_count)
        of_source = np.sort(random.choice(len(source), source_count, replace=False))
        of_target = np.sort(random.choice(len(target), target_count, replace=False))
        return cls(
            np.concatenate([source[of_source], target[of_target]]), of_source, len(source) + len(target)
        )

    @property
    def sides(self) -> tuple[slice, slice]:
        """The slices of `rows` that hold the source and the target."""
        return slice(0, len(self.source_positions)), slice(len(self.source_positions), len(self.rows))

    @property
    def contrast(self) -> Vector:
        """The vector e for which eᵀX is the source's mean minus the target's. The MMD matrix is eeᵀ."""
        counts = np.array([side.stop - side.start for side in self.sides])
        return np.repeat(np.array([1, -1]) / counts, counts)

    def notes(self, sentence: str) -> tuple[str, ...]:
        """Return `sentence`, filled in with the sampled and the total count, if any row was left out."""
        return sample_notes(sentence, len(self.rows), self.available)
