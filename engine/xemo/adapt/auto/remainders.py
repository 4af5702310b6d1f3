"""The variation that stand-ins leave out of their clips' rows, which `auto` adds to its sums of squares.

stand_ins.py explains stand-ins and remainders. For a source of real clips, every remainder is zero.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix
from xemo.data.dataset import Labelled
from xemo.progress import Progress
from xemo.steps.linear import Standardise


@dataclass(frozen=True)
class Remainders:
    """Supplies the sums of squares of a source's remainders."""

    source: Labelled
    scaling: Standardise
    """This scaling gives the real clips a variance of 1, and every sum here is in its units."""

    @classmethod
    def of(cls, source: Labelled, progress: Progress) -> "Remainders":
        """Fit the scaling to the source, counting the remainders' variance as well as the rows'."""
        scaling = Standardise.fit(source.rows, progress)
        variance = scaling.scale**2
        for number, scatter in source.scatters.items():
            variance += np.mean(source.corpora == number) * scatter.rows.diagonal()
        return cls(source, Standardise(scaling.mean, np.sqrt(variance)))

    def gram(self, rows: Indices | Mask | slice = slice(None), originals: Indices | None = None) -> Matrix:
        """Sum the outer products of the remainders of these rows, and of a copy of each of `originals`."""
        corpora, scale = self.source.corpora, self.scaling.scale.astype(np.float32)
        total = np.zeros((len(scale), len(scale)), np.float32)
        for number, scatter in self.source.scatters.items():
            if count := int(np.sum(corpora[rows] == number)):
                total += count * scatter.rows
            if originals is not None and (count := int(np.sum(corpora[originals] == number))):
                total += count * scatter.copies
        return np.asarray(total / np.outer(scale, scale))

    def of_scores(self, weights: Matrix, rows: Indices | Mask | slice = slice(None)) -> Matrix:
        """Sum the outer products of the scores that the weights give to these rows' remainders."""
        return np.asarray(weights.T @ self.gram(rows) @ weights)
