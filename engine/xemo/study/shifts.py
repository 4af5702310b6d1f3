"""How far some values differ between two sets of utterances, with the participant as the unit.

This is the paired t test where the same people are on both sides, Welch's test where nobody is, and
passes between the two where some are. It is quick enough to be asked for every pair of cells.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Vector


@dataclass(frozen=True)
class Shift:
    """The mean over participants on the second side, less that on the first."""

    size: float = 0.0
    error: float = np.inf
    """This is the standard error of `size`."""
    freedom: float = 1.0
    """These are the degrees of freedom of `error`."""

    @property
    def p(self) -> float:
        """Return the two-sided chance of so large a shift where there is none."""
        from scipy.special import stdtr

        return float(2 * stdtr(self.freedom, -abs(self.size) / max(self.error, 1e-12)))


def shifts_between(
    values: Matrix, weights: Vector | None, participants: Indices, one: Indices, other: Indices
) -> list[Shift]:
    """Return the shift in each column of `values`, from the rows at `one` to those at `other`.

    A participant's value on a side is the mean of their rows there, by `weights` if there are any.
    With fewer than two participants on a side, no shift can be told from chance, and each is given as 0.
    """
    count = int(participants.max(initial=0)) + 1
    sides = [_means(values, weights, participants, places, count) for places in (one, other)]
    sizes = [int(present.sum()) for _, present in sides]
    if min(sizes) < 2:
        return [Shift()] * values.shape[1]
    centres = [means[present].mean(axis=0) for means, present in sides]
    # Each participant's share of the error. What they have in common on both sides cancels out.
    shares = [
        (means - centre) * present[:, None] / np.sqrt(size * (size - 1))
        for (means, present), centre, size in zip(sides, centres, sizes, strict=True)
    ]
    errors = np.linalg.norm(shares[1] - shares[0], axis=0)
    first, second = (np.square(each).sum(axis=0) + 1e-24 for each in shares)
    welch = (first + second) ** 2 / (first**2 / (sizes[0] - 1) + second**2 / (sizes[1] - 1))
    freedoms = np.minimum(welch, np.count_nonzero(sides[0][1] | sides[1][1]) - 1)
    return list(map(Shift, (centres[1] - centres[0]).tolist(), errors.tolist(), freedoms.tolist()))


def _means(
    values: Matrix, weights: Vector | None, participants: Indices, places: Indices, count: int
) -> tuple[Matrix, Mask]:
    """Return each participant's means over the rows at these places, and whether they have any."""
    owners = participants[places]
    own = np.ones(len(places)) if weights is None else weights[places]
    totals = np.bincount(owners, own, count)
    sums = np.column_stack([np.bincount(owners, own * column[places], count) for column in values.T])
    return sums / np.where(totals > 0, totals, 1)[:, None], totals > 0
