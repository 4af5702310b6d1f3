"""Logistic regression and the linear support vector machine.

Both minimise the weighted mean loss + ½ penalty ‖W‖². The penalty is chosen by cross-validation over the
source's speakers. Against a mean it gives scores of one size on a fold and on all rows, so calibration holds.
"""

from collections.abc import Callable

import numpy as np

from xemo.classify.calibration import calibrate
from xemo.classify.examples import MOST_TUNING_ROWS, Examples
from xemo.data.arrays import Mask, Matrix, Vector, chunks, log_softmax
from xemo.numeric.minimise import minimise
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import map_rows
from xemo.steps.linear import Affine, Standardise, moments

Loss = Callable[[Matrix, Mask], tuple[Vector, Matrix]]
"""From scores and each row's true class to each row's loss, and its gradient."""

FOLDS = 3
PENALTIES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6)
"""For rows scaled to a mean square length of 1."""
MOST_STEPS = 200
TOLERANCE = 1e-7


def logistic(examples: Examples, recipe: Recipe, progress: Progress) -> Affine:
    return _fit(examples, log_loss, recipe.seed, progress)


def svm(examples: Examples, recipe: Recipe, progress: Progress) -> Affine:
    return _fit(examples, squared_hinge, recipe.seed, progress)


def log_loss(scores: Matrix, truth: Mask) -> tuple[Vector, Matrix]:
    logs = log_softmax(scores)
    return -logs[truth], np.exp(logs) - truth


def squared_hinge(scores: Matrix, truth: Mask) -> tuple[Vector, Matrix]:
    """Each class against the rest."""
    signs = np.where(truth, 1.0, -1.0)
    short = np.maximum(1 - signs * scores, 0)
    return (short**2).sum(axis=1), -2 * signs * short


def solve(
    examples: Examples, loss: Loss, penalty: float, progress: Progress, start: Affine | None = None
) -> Affine:
    rows = examples.rows
    truth = examples.labels[:, None] == np.arange(examples.class_count)
    shares = examples.weights / examples.weights.sum()
    # A bias column as strong as a typical feature keeps the problem well conditioned.
    unit = rows.shape[1] ** -0.5

    def objective(point: Matrix) -> tuple[float, Matrix]:
        weights = point[:-1].astype(rows.dtype)
        value, gradient = penalty / 2 * float((point[:-1] ** 2).sum()), penalty * point
        gradient[-1] = 0
        for chunk in chunks(len(rows)):
            progress.check()
            losses, slopes = loss(rows[chunk] @ weights + unit * point[-1], truth[chunk])
            slopes *= shares[chunk, None]
            value += float(shares[chunk] @ losses)
            gradient[:-1] += rows[chunk].T @ slopes.astype(rows.dtype)
            gradient[-1] += unit * slopes.sum(axis=0)
        return value, gradient

    first = np.zeros((rows.shape[1] + 1, examples.class_count))
    if start:
        first[:-1], first[-1] = start.weights, start.bias / unit
    best = minimise(objective, first, MOST_STEPS, TOLERANCE, progress)
    return Affine(best[:-1], unit * best[-1])


def _fit(examples: Examples, loss: Loss, seed: int, progress: Progress) -> Affine:
    # One scale for all columns: an adapter's weak components should stay weak.
    mean, variance = moments(examples.rows, progress)
    length = float(np.sqrt(variance.sum())) or 1.0
    scaling = Standardise(mean, np.full(len(mean), length))
    examples = examples.with_rows(map_rows((scaling,), examples.rows, progress, np.float32))
    penalty, factor = _choose_penalty(
        examples.sample(MOST_TUNING_ROWS, seed), loss, seed, progress.part(0, 0.7)
    )
    line = solve(examples, loss, penalty, progress.part(0.7, 1))
    weights = factor * line.weights / length
    return Affine(weights, factor * line.bias - mean @ weights)


def _choose_penalty(examples: Examples, loss: Loss, seed: int, progress: Progress) -> tuple[float, float]:
    """The penalty whose calibrated held-out scores are best, and their factor."""
    splits = examples.splits(FOLDS, seed)
    lines: list[Affine | None] = [None] * len(splits)
    least, best = np.inf, (PENALTIES[0], 1.0)
    for number, penalty in enumerate(PENALTIES):
        trying = progress.item(number, len(PENALTIES))
        held_out = np.zeros((len(examples.labels), examples.class_count))
        for fold, (kept, held) in enumerate(splits):
            line = solve(examples.take(kept), loss, penalty, trying.item(fold, len(splits)), lines[fold])
            lines[fold], held_out[held] = line, line.apply(examples.rows[held])
        factor, error = calibrate(held_out, examples)
        if error > least:
            break
        least, best = error, (penalty, factor)
    return best
