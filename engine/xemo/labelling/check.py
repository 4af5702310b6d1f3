"""What a small random sample says about a model, and how far two listeners agree.

UAR's interval uses the effective sample size K² / Σ 1/nₖ, for K classes with nₖ labels each. Kappa's is from
a Bayesian bootstrap.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import sqrt

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.evaluate.metrics import RESAMPLES, Estimate, Score, accuracy_of, uar_of

_Z = 1.96


@dataclass(frozen=True)
class Check:
    """How well a model's answers match a listener's labels on a random sample of `count` clips."""

    count: int
    accuracy: Estimate
    uar: Estimate | None
    """The UAR, which is None until the listener has given two different classes."""
    unheard: tuple[str, ...]
    """The model's classes that the listener never gave, which the UAR leaves out."""
    chance: float
    """The UAR of guessing."""
    score: Score | None = field(default=None, compare=False)
    """The same figures as a `Score`, which adds each class's counts. It is None where `uar` is."""

    @property
    def is_like_chance(self) -> bool:
        """Whether the UAR's interval reaches down to chance."""
        return self.uar is not None and self.uar.low <= self.chance


@dataclass(frozen=True)
class Agreement:
    """How far two listeners agree on the `count` clips that both have labelled."""

    count: int
    percent: float
    kappa: Estimate | None
    """Cohen's kappa, from -1 to 1. It is None where both listeners gave one and the same class throughout."""


@dataclass(frozen=True)
class SadnessCheck:
    """How well the sadness score separates the clips that a listener called sad from the others."""

    sad: int
    others: int
    """`sad` and `others` count the clips that the listener did and did not call sad."""
    area: Estimate
    """How often, in percent, a sad clip has a higher sadness score than another clip. Chance is 50."""

    @property
    def is_like_chance(self) -> bool:
        """Whether the area's interval reaches down to chance."""
        return self.area.low <= 50


def sadness_check(sad_scores: Vector, other_scores: Vector) -> SadnessCheck:
    """Return the area under the ROC curve, with an interval.

    The area is at least as precise as a proportion of the smaller group, so it gets that Wilson interval.
    """
    area = 50 * (1 + float(np.sign(sad_scores[:, None] - other_scores).mean()))
    sad, others = len(sad_scores), len(other_scores)
    return SadnessCheck(sad, others, _wilson(area, min(sad, others)))


def check(classes: Sequence[str], truths: Sequence[str], labels: Sequence[str]) -> Check:
    """Score the model's `labels` against the listener's `truths`, with Wilson intervals.

    A bootstrap interval on a few dozen clips would be too narrow, most of all near 100%.
    """
    confusion, counts = _confusion(classes, truths, labels), Counter(truths)
    # A mean of recalls is as precise as a proportion of this many clips (Kish's effective sample size).
    effective = len(counts) ** 2 / sum(1 / count for count in counts.values())
    accuracy = _wilson(float(accuracy_of(confusion)), len(truths))
    uar = _wilson(float(uar_of(confusion)), effective) if len(counts) > 1 else None
    return Check(
        len(truths),
        accuracy,
        uar,
        tuple(name for name in classes if name not in counts),
        100 / len(counts),
        Score(tuple(classes), ("",), confusion[None].astype(np.int64), uar, accuracy) if uar else None,
    )


def agreement(first: Sequence[str], second: Sequence[str]) -> Agreement:
    """Return the percentage of agreement and Cohen's kappa for two listeners' labels of the same clips."""
    classes = sorted({*first, *second})
    table, kappa = _confusion(classes, first, second), None
    if len(classes) > 1:
        # A prior of one clip, spread over the table, keeps perfect agreement on a few from looking certain.
        shares = np.random.default_rng(0).dirichlet((table + 1 / table.size).ravel(), RESAMPLES)
        low, high = np.percentile(_kappa(shares.reshape(-1, *table.shape)), [2.5, 97.5]).tolist()
        value = float(_kappa(table / table.sum()))
        kappa = Estimate(value, min(low, value), max(high, value))
    return Agreement(len(first), float(accuracy_of(table)), kappa)


def _confusion(classes: Sequence[str], rows: Sequence[str], columns: Sequence[str]) -> Matrix:
    """Count how often each class in `rows` goes with each class in `columns`."""
    counts = Counter(zip(rows, columns, strict=True))
    return np.array([[counts[row, column] for column in classes] for row in classes], float)


def _wilson(percent: float, count: float) -> Estimate:
    """Return a percentage of `count` trials with its 95% Wilson interval."""
    share, pull = percent / 100, _Z**2 / count
    centre = (share + pull / 2) / (1 + pull)
    half = _Z * sqrt(share * (1 - share) / count + pull / (4 * count)) / (1 + pull)
    return Estimate(percent, 100 * max(centre - half, 0), 100 * min(centre + half, 1))


def _kappa(shares: Matrix) -> Vector:
    """Return Cohen's kappa for the tables of proportions in the last two axes."""
    by_chance = (shares.sum(axis=-1) * shares.sum(axis=-2)).sum(axis=-1)
    return np.asarray((np.trace(shares, axis1=-2, axis2=-1) - by_chance) / (1 - by_chance))
