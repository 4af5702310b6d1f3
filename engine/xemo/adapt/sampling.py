"""A random sample that stands in for corpora too large to use whole."""

from dataclasses import dataclass

import numpy as np

from xemo.classify.examples import sample_notes
from xemo.data.arrays import Indices, Matrix, Vector


@dataclass(frozen=True)
class Sample:
    rows: Matrix
    """The source's, then the target's."""
    source_positions: Indices
    available: int

    @classmethod
    def of(cls, source: Matrix, target: Matrix, most: int, seed: int) -> "Sample":
        """Each side gets half the places, and any that the other cannot fill."""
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
        return slice(0, len(self.source_positions)), slice(len(self.source_positions), len(self.rows))

    @property
    def contrast(self) -> Vector:
        """The e for which eᵀX is the source's mean less the target's. The MMD matrix is eeᵀ."""
        counts = np.array([side.stop - side.start for side in self.sides])
        return np.repeat(np.array([1, -1]) / counts, counts)

    def notes(self, sentence: str) -> tuple[str, ...]:
        return sample_notes(sentence, len(self.rows), self.available)
