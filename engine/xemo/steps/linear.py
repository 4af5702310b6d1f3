"""Steps that pick, scale, mix or add up columns."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector, chunks, log_softmax
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step


def moments(rows: Matrix, progress: Progress) -> tuple[Vector, Vector]:
    """Each column's mean and variance, with no copy of all the rows."""
    mean = rows.mean(axis=0, dtype=np.float64)
    squares = np.zeros(len(mean))
    for chunk in chunks(len(rows)):
        progress.check()
        centred = rows[chunk] - mean
        squares += np.einsum("ij,ij->j", centred, centred)
    return mean, squares / len(rows)


@dataclass(frozen=True)
class Select(Step):
    columns: Indices

    def apply(self, rows: Matrix) -> Matrix:
        return rows.take(self.columns, axis=1)


@dataclass(frozen=True)
class Standardise(Step):
    mean: Vector
    scale: Vector

    @classmethod
    def fit(cls, rows: Matrix, progress: Progress = SILENT) -> "Standardise":
        mean, variance = moments(rows, progress)
        spread = np.sqrt(variance)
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
