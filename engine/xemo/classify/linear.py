"""Logistic regression and the linear support vector machine.

Both minimise the weighted mean loss + ½ penalty ‖W‖². The penalty is chosen by cross-validation over the
source's speakers. Since the loss is a mean and not a sum, one penalty gives scores of the same size on a fold
and on all rows, so a calibration found on the folds still holds.

At 50,000 × 1,024, scikit-learn's `LinearSVC` stalls other threads for 2.7 s, against 26 ms here. Its logistic
regression does not stall them, but after Cancel it runs on in the background, for 11 s at that size.
"""

import warnings
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from xemo.classify.examples import MOST_TUNING_ROWS, Examples
from xemo.data.arrays import Matrix, chunks
from xemo.numeric.minimise import minimise
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.linear import Affine, Standardise, moments
from xemo.system.parallel import cancellable

Solver = Callable[[Examples, float, Progress, Affine | None], Affine]
"""A function that fits a linear classifier under a given penalty, perhaps starting from an earlier fit."""

FOLDS = 3
PENALTIES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
"""The penalties to try, strongest first. They suit rows scaled to a mean square length of 1."""
MOST_STEPS = 200
TOLERANCE = 1e-7


def solve_logistic(examples: Examples, penalty: float, progress: Progress, start: Affine | None) -> Affine:
    """Fit a logistic regression with scikit-learn, which makes no use of `start`."""
    from sklearn.exceptions import ConvergenceWarning  # Slow to import, and prediction never needs it.
    from sklearn.linear_model import LogisticRegression

    # For two classes, scikit-learn fits only the difference between their weights.
    spread = np.array([[-0.5, 0.5]]) if examples.class_count == 2 else np.eye(examples.class_count)
    cost = 1 / (penalty * examples.weights.sum() * (spread[0] ** 2).sum())
    model = LogisticRegression(C=cost, tol=1e-6, max_iter=MOST_STEPS)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        cancellable(lambda: model.fit(examples.rows, examples.labels, examples.weights), progress)
    return Affine(model.coef_.T @ spread, model.intercept_ @ spread)


def solve_svm(examples: Examples, penalty: float, progress: Progress, start: Affine | None) -> Affine:
    """Fit a linear SVM with the squared hinge loss, each class against the rest.

    scikit-learn's `LinearSVC` would hold the GIL for seconds.
    """
    rows = examples.rows
    signs = np.where(examples.labels[:, None] == np.arange(examples.class_count), 1.0, -1.0)
    shares = examples.weights / examples.weights.sum()
    # A bias column as strong as a typical feature keeps the problem well conditioned.
    unit = rows.shape[1] ** -0.5

    def objective(point: Matrix) -> tuple[float, Matrix]:
        weights = point[:-1].astype(rows.dtype)
        value, gradient = penalty / 2 * float((point[:-1] ** 2).sum()), penalty * point
        gradient[-1] = 0
        for chunk in chunks(len(rows)):
            progress.check()
            short = np.maximum(1 - signs[chunk] * (rows[chunk] @ weights + unit * point[-1]), 0)
            slopes = -2 * signs[chunk] * short * shares[chunk, None]
            value += float(shares[chunk] @ (short**2).sum(axis=1))
            gradient[:-1] += rows[chunk].T @ slopes.astype(rows.dtype)
            gradient[-1] += unit * slopes.sum(axis=0)
        return value, gradient

    first = np.zeros((rows.shape[1] + 1, examples.class_count))
    if start:
        first[:-1], first[-1] = start.weights, start.bias / unit
    best = minimise(objective, first, MOST_STEPS, TOLERANCE, progress)
    return Affine(best[:-1], unit * best[-1])


def fit(solve: Solver, examples: Examples, recipe: Recipe, progress: Progress) -> Affine:
    """Train a calibrated linear classifier with `solve`, choosing its penalty by cross-validation."""
    # One scale for all columns: an adapter's weak components should stay weak.
    mean, variance = moments(examples.rows, progress)
    length = float(np.sqrt(variance.sum())) or 1.0
    scaling = Standardise(mean, np.full(len(mean), length))
    examples = examples.through(scaling, progress)
    penalty, factor = _choose_penalty(examples, solve, recipe.seed, progress.part(0, 0.7))
    line = solve(examples, penalty, progress.part(0.7, 1), None)
    weights = factor * line.weights / length
    return Affine(weights, factor * line.bias - mean @ weights)


def _choose_penalty(examples: Examples, solve: Solver, seed: int, progress: Progress) -> tuple[float, float]:
    """Return the penalty whose calibrated held-out scores are best, and their calibration factor."""
    examples = examples.sample(MOST_TUNING_ROWS, seed)
    splits = examples.splits(FOLDS, seed)
    lines: list[Affine | None] = [None] * len(splits)
    least, best = np.inf, (PENALTIES[0], 1.0)
    for number, penalty in enumerate(PENALTIES):
        trying = progress.item(number, len(PENALTIES))
        held_out = np.zeros((len(examples.labels), examples.class_count))
        for fold, (kept, held) in enumerate(splits):
            line = solve(examples.take(kept), penalty, trying.item(fold, len(splits)), lines[fold])
            lines[fold], held_out[held] = line, line.apply(examples.rows[held])
        factor, error = examples.calibrate(held_out)
        if error > least:
            break
        least, best = error, (penalty, factor)
    return best
