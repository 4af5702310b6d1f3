"""Tests and intervals over participants, by SciPy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Vector
from xemo.evaluate.significance import LEVEL, holm

FEWEST_PARTICIPANTS = 3


@dataclass(frozen=True)
class Inference:
    """With too few participants, or none who differ, there is only the estimate."""

    estimate: float
    low: float | None = None
    high: float | None = None
    """The 95% interval, which is not widened for other comparisons."""
    p: float | None = None
    """Adjusted for the other comparisons of the same measure."""
    p_unadjusted: float | None = None
    degrees_of_freedom: float | None = None
    standard_error: float | None = None
    effect_size: float | None = None
    """Hedges' g, against the spread of the participants' scores: for a paired contrast, of their changes."""

    @property
    def is_found(self) -> bool:
        return self.p is not None and self.p < LEVEL


def infer(sets: Sequence[Vector]) -> Inference:
    """About the sum of the means of separate sets."""
    estimate, sizes = float(sum(each.mean() for each in sets)), np.array(list(map(len, sets)))
    if sizes.min() < FEWEST_PARTICIPANTS or max(map(np.ptp, sets)) < 1e-9:
        return Inference(estimate)
    variances, pooled_degrees = np.array([each.var(ddof=1) for each in sets]), (sizes - 1).sum()
    error = float((variances / sizes).sum() ** 0.5)
    low, high, p, degrees = map(float, _t_test(sets, estimate, variances / sizes))
    size = estimate / (variances @ (sizes - 1) / pooled_degrees) ** 0.5 * (1 - 3 / (4 * pooled_degrees - 1))
    return Inference(estimate, low, high, p, p, degrees, error, float(size))


def _t_test(sets: Sequence[Vector], estimate: float, squared_errors: Vector) -> tuple[float, ...]:
    """The interval's ends, p, and the degrees of freedom: Student's for one set, and Welch's for more."""
    from scipy import stats

    if len(sets) > 2:  # SciPy's Welch test stops at two groups, and an interaction can have four.
        degrees = squared_errors.sum() ** 2 / (squared_errors**2 @ [1 / (len(each) - 1) for each in sets])
        spread = stats.t(degrees, scale=squared_errors.sum() ** 0.5)
        return *(estimate + np.array(spread.interval(1 - LEVEL))), 2 * spread.sf(abs(estimate)), degrees
    if len(sets) == 2:
        # SciPy warns of a group whose values are all alike, unless they are 0.
        one, other = sets[0], -sets[1]
        origin = min(one, other, key=np.ptp)[0]
        test = stats.ttest_ind(one - origin, other - origin, equal_var=False)
    else:
        test = stats.ttest_1samp(sets[0], 0)
    return *test.confidence_interval(1 - LEVEL), test.pvalue, test.df


def adjusted(family: Sequence[Inference | None]) -> list[Inference | None]:
    """By Holm's method, which holds the chance of any false finding in the family to the level."""
    tested = {
        at: each.p_unadjusted for at, each in enumerate(family) if each and each.p_unadjusted is not None
    }
    corrected = dict(zip(tested, holm(list(tested.values()), len(tested)), strict=True))
    return [each and replace(each, p=corrected.get(at)) for at, each in enumerate(family)]
