"""Means over each speaker's rows."""

import numpy as np

from xemo.data.arrays import Indices, Matrix, Names

CLIPS_FOR_HALF_TRUST = 3
"""With this many rows, a speaker's estimated mean lies halfway between their own and everyone's."""


class Speakers:
    """Groups rows by their speaker, to find or subtract each speaker's mean."""

    def __init__(self, keys: Names | Indices) -> None:
        _, firsts, named = np.unique(keys, return_index=True, return_inverse=True)
        # Speakers are numbered as they first appear, so that nothing depends on what they are called.
        self.numbers: Indices = firsts.argsort().argsort()[named]
        self._counts = np.bincount(self.numbers)[:, None]
        self._order = self.numbers.argsort(kind="stable")

    def means(self, rows: Matrix) -> Matrix:
        """Return for each row its speaker's mean, shrunk towards everyone's if the speaker has few rows."""
        starts = self._counts.cumsum() - self._counts[:, 0]
        sums = np.add.reduceat(rows[self._order], starts) + CLIPS_FOR_HALF_TRUST * rows.mean(axis=0)
        return np.asarray((sums / (self._counts + CLIPS_FOR_HALF_TRUST)).astype(rows.dtype)[self.numbers])

    def centre(self, rows: Matrix) -> Matrix:
        """Subtract from each row its speaker's mean, as `means` estimates it."""
        return rows - self.means(rows)
