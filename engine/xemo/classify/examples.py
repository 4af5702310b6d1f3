"""What a classifier learns from."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Indices, Matrix, Names, Vector


@dataclass(frozen=True)
class Examples:
    rows: Matrix
    labels: Indices
    """From 0; every class is there."""
    weights: Vector
    """Their mean is 1, and every class has the same total, since the measure is UAR."""
    speakers: Names

    @classmethod
    def balanced(cls, rows: Matrix, labels: Indices, speakers: Names, weights: Vector | None) -> "Examples":
        given = np.ones(len(rows)) if weights is None else np.maximum(weights, 1e-9)
        balanced = given / np.bincount(labels, given)[labels]
        return cls(rows, labels, balanced / balanced.mean(), speakers)

    @property
    def class_count(self) -> int:
        return int(self.labels.max()) + 1

    def folds(self, count: int, seed: int) -> Indices:
        """Each row's fold, with every class spread evenly over the folds."""
        shuffled = np.random.default_rng(seed).permutation(len(self.labels))
        folds = np.empty(len(self.labels), np.intp)
        folds[shuffled[np.argsort(self.labels[shuffled], kind="stable")]] = np.arange(len(folds)) % count
        return folds
