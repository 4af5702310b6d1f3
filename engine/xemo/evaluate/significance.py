"""The significance level, and the correction for making several tests."""

from collections.abc import Sequence

import numpy as np

LEVEL = 0.05


def holm(p_values: Sequence[float], tests: int) -> list[float]:
    """Return the p-values with Holm's correction for `tests` tests in all.

    Tests that have not been made yet count as not significant, so a corrected p-value can only fall as they
    come.
    """
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * (tests - np.arange(len(order))))
    return [min(p, 1.0) for p in corrected.tolist()]
