"""Steps that have nothing to fit."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix
from xemo.steps.base import Step


@dataclass(frozen=True)
class Tanh(Step):
    """Applies the hyperbolic tangent to every value."""

    def apply(self, rows: Matrix) -> Matrix:
        return np.tanh(rows)


@dataclass(frozen=True)
class UnitLength(Step):
    """Scales each row to a Euclidean length of 1."""

    def apply(self, rows: Matrix) -> Matrix:
        scaled: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
        return scaled
