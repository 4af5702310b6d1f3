"""Turning an estimate and its variance into an interval and a test."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.evaluate.significance import LEVEL, holm

FEWEST_PARTICIPANTS = 3
"""The fewest participants that each cell of a contrast needs for a test."""
_NO_VARIANCE = 1e-18


@dataclass(frozen=True, eq=False)
class Estimate:
    """One contrast, or several that are tested together."""

    values: Vector
    covariance: Matrix
    degrees_of_freedom: float
    """The degrees of freedom of the estimated covariance."""


@dataclass(frozen=True)
class Inference:
    """What is known of a contrast. It has only an estimate if its participants are too few, or all alike."""

    estimate: float | None
    """The contrast's estimate. An overall test has none, since it is about several differences."""
    low: float | None = None
    high: float | None = None
    """`low` and `high` are the ends of the 95% interval, which is not widened for other comparisons."""
    p: float | None = None
    """The p-value. That of a secondary question is adjusted for the other secondary questions."""
    p_unadjusted: float | None = None
    degrees_of_freedom: float | None = None
    standard_error: float | None = None
    effect_size: float | None = None
    """Hedges' g, in units of the pooled standard deviation of participants' values in the two cells."""
    statistic: float | None = None
    """This is t, or F for an overall test."""
    numerator_degrees: int = 1
    """The number of differences that an overall test is about."""

    @property
    def is_found(self) -> bool:
        return self.p is not None and self.p < LEVEL

    def without_test(self) -> "Inference":
        """Return the estimate alone, with no interval or p-value."""
        return Inference(self.estimate, numerator_degrees=self.numerator_degrees)


def infer(found: Estimate) -> Inference:
    """Test one contrast by t, or several by the approximate Hotelling test of Pustejovsky and Tipton."""
    from scipy import special

    count = len(found.values)
    estimate, degrees = float(found.values[0]) if count == 1 else None, found.degrees_of_freedom - count + 1
    variances = np.linalg.eigvalsh(found.covariance)
    if degrees < 1 - 1e-9 or variances[0] < max(_NO_VARIANCE, 1e-12 * variances[-1]):
        return Inference(estimate, numerator_degrees=count)
    wald = found.values @ np.linalg.solve(found.covariance, found.values)
    f = float(wald * degrees / (found.degrees_of_freedom * count))
    p = float(special.fdtrc(count, degrees, f))
    if estimate is None:
        return Inference(
            None, p=p, p_unadjusted=p, degrees_of_freedom=degrees, statistic=f, numerator_degrees=count
        )
    error = float(variances[0] ** 0.5)
    reach = error * float(special.stdtrit(degrees, 1 - LEVEL / 2))
    return Inference(
        estimate, estimate - reach, estimate + reach, p, p, degrees, error, statistic=estimate / error
    )


def with_secondaries_adjusted(found: Sequence[Inference | None], primary: int) -> list[Inference | None]:
    """Adjust every p but the primary one by Holm's method, which limits the chance of any false finding."""
    tested = {
        at: each.p_unadjusted
        for at, each in enumerate(found)
        if at != primary and each and each.p_unadjusted is not None
    }
    adjusted = dict(zip(tested, holm(list(tested.values()), len(tested)), strict=True))
    return [
        replace(each, p=adjusted[at]) if each and at in adjusted else each for at, each in enumerate(found)
    ]


def hedges_g(difference: float, one: Vector, other: Vector, participants: int) -> float | None:
    """Standardise a difference by the pooled spread of two cells' values, also where they are paired.

    The spread of paired changes would give a larger figure, which cannot be pooled with other studies'.
    """
    degrees = len(one) + len(other) - 2
    spread = ((len(one) * one.var() + len(other) * other.var()) / degrees) ** 0.5
    small_sample_factor = 1 - 3 / (4 * min(degrees, participants - 1) - 1)
    return float(difference / spread * small_sample_factor) if spread > 0 else None
