"""Reverse validation, which scores an adaptation without any target label.

A classifier learns from the source and labels the target. A second learns from those guesses, and is scored
on source clips that the first never saw. It does well only if the classes survive the trip both ways, which
plain cross-validation on the source could not tell.
"""

import numpy as np

from xemo.classify.examples import Examples
from xemo.data.arrays import Indices, Matrix
from xemo.progress import Progress

FOLDS = 10


def reverse_validation(source: Examples, target: Matrix, seed: int, progress: Progress) -> float:
    """Return the UAR, from 0 to 1, that the trip to the target and back reaches on held-out source rows."""
    right = np.zeros(len(source.labels))
    for kept, held in source.splits(FOLDS, seed):
        progress.check()
        guesses = _classify(source.rows[kept], source.labels[kept], target)
        right[held] = _classify(target, guesses, source.rows[held]) == source.labels[held]
    return float(np.average(right, weights=source.weights))


def _classify(rows: Matrix, labels: Indices, others: Matrix) -> Indices:
    """Learn from `rows` and `labels`, and return a class for each row of `others`.

    It uses class-balanced ridge regression, which is quick enough to run hundreds of times.
    """
    classes, labels, counts = np.unique(labels, return_inverse=True, return_counts=True)
    weights = 1 / (counts[labels] * len(classes))
    mean = weights @ rows
    weighted = (rows - mean).T * weights
    covariance = weighted @ (rows - mean)
    ridge = (covariance.diagonal().mean() + 1e-12) * np.eye(len(mean))
    slopes = np.linalg.solve(covariance + ridge, weighted @ np.eye(len(classes))[labels])
    guesses: Indices = classes[((others - mean) @ slopes).argmax(axis=1)]
    return guesses
