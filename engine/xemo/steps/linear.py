"""Steps that pick, scale, mix or add up columns."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector, chunks, log_softmax
from xemo.progress import SILENT, Progress
from xemo.steps.base import Step


def moments(rows: Matrix, progress: Progress) -> tuple[Vector, Vector]:
    """Return each column's mean and variance, without making a copy of all the rows."""
    mean = rows.mean(axis=0, dtype=np.float64)
    squares = np.zeros(len(mean))
    for chunk in chunks(len(rows)):
        progress.check()
        centred = rows[chunk] - mean
        squares += np.einsum("ij,ij->j", centred, centred)
    return mean, squares / len(rows)


@dataclass(frozen=True)
class Select(Step):
    """Keeps only these columns."""

    columns: Indices

    def apply(self, rows: Matrix) -> Matrix:
        return rows.take(self.columns, axis=1)


@dataclass(frozen=True)
class Standardise(Step):
    """Subtracts each column's mean, and divides by its scale."""

    mean: Vector
    scale: Vector

    @classmethod
    def fit(cls, rows: Matrix, progress: Progress = SILENT) -> "Standardise":
        """Fit the step that gives these rows mean 0 and variance 1. A constant column is only centred."""
        mean, variance = moments(rows, progress)
        spread = np.sqrt(variance)
        return cls(mean, np.where(spread > 1e-12 + 1e-7 * np.abs(mean), spread, 1.0))

    def apply(self, rows: Matrix) -> Matrix:
        centred = rows - self.mean
        centred /= self.scale
        return centred


@dataclass(frozen=True)
class Affine(Step):
    """Maps each row to `row @ weights + bias`."""

    weights: Matrix
    bias: Vector

    def apply(self, rows: Matrix) -> Matrix:
        return rows @ self.weights + self.bias

    def then(self, following: "Affine") -> "Affine":
        """Return one step that does the work of this one and then of `following`."""
        return Affine(self.weights @ following.weights, self.bias @ following.weights + following.bias)


@dataclass(frozen=True)
class MergeClasses(Step):
    """Turns the scores of fine classes into log-probabilities of coarse ones.

    It adds up the fine classes' probabilities with `weights`, which is shaped (fine, coarse).
    """

    weights: Matrix

    def apply(self, rows: Matrix) -> Matrix:
        return np.log(np.maximum(np.exp(log_softmax(rows)) @ self.weights, np.finfo(float).tiny))
