"""Steps that have nothing to fit."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix
from xemo.steps.base import Step


@dataclass(frozen=True)
class Tanh(Step):
    def apply(self, rows: Matrix) -> Matrix:
        return np.tanh(rows)


@dataclass(frozen=True)
class UnitLength(Step):
    def apply(self, rows: Matrix) -> Matrix:
        scaled: Matrix = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
        return scaled
