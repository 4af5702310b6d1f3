"""Steps that pick, scale, mix or add up columns."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Indices, Matrix, Vector, log_softmax
from xemo.steps.base import Step


@dataclass(frozen=True)
class Select(Step):
    columns: Indices

    def apply(self, rows: Matrix) -> Matrix:
        return rows[:, self.columns]


@dataclass(frozen=True)
class Standardise(Step):
    mean: Vector
    scale: Vector

    @classmethod
    def fit(cls, rows: Matrix) -> "Standardise":
        mean = rows.mean(axis=0, dtype=np.float64)
        spread = rows.std(axis=0, dtype=np.float64)
        return cls(mean, np.where(spread > 1e-12 + 1e-7 * np.abs(mean), spread, 1.0))

    def apply(self, rows: Matrix) -> Matrix:
        centred = rows - self.mean
        centred /= self.scale
        return centred


@dataclass(frozen=True)
class Affine(Step):
    weights: Matrix
    bias: Vector

    def apply(self, rows: Matrix) -> Matrix:
        return rows @ self.weights + self.bias

    def then(self, following: "Affine") -> "Affine":
        """One step that does the work of both."""
        return Affine(self.weights @ following.weights, self.bias @ following.weights + following.bias)


@dataclass(frozen=True)
class MergeClasses(Step):
    """From scores of fine classes to log-probabilities of coarse ones, by a (fine, coarse) weighted sum."""

    weights: Matrix

    def apply(self, rows: Matrix) -> Matrix:
        return np.log(np.maximum(np.exp(log_softmax(rows)) @ self.weights, np.finfo(float).tiny))
