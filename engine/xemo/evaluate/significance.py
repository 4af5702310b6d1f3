"""What counts as a finding, among several tests."""

from collections.abc import Sequence

import numpy as np

LEVEL = 0.05


def holm(p_values: Sequence[float], tests: int) -> list[float]:
    """Holm's correction for `tests` tests. Those yet to come count as failed, so a result only firms up."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.asarray(p_values)[order] * (tests - np.arange(len(order))))
    return [min(p, 1.0) for p in corrected.tolist()]
