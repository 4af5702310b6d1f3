"""Simple Logistic: LogitBoost on one-feature regressions (Landwehr, Hall and Frank, 2005).

Each round adds, for each class, the weighted least-squares line through the one feature that best fits the
working response. The number of rounds is the one whose probabilities have the least squared error in
five-fold cross-validation; a count of wrong clips would move by chance from one round to the next.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from xemo.classify.examples import MOST_TUNING_ROWS, Examples
from xemo.data.arrays import Matrix, log_softmax
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.linear import Affine, Standardise

FOLDS = 5
MOST_REPEATS = 4
ROWS_OVER_REPEATS = 2400
"""Cross-validation is repeated, up to `MOST_REPEATS` times, until it has seen about this many rows.

On a small corpus, the number of rounds chosen would otherwise depend on how the folds fall.
"""
MOST_ROUNDS = 500
PATIENCE = 50
"""The search stops after this many rounds without a lower error."""
LARGEST_RESPONSE = 3.0


def fit(examples: Examples, recipe: Recipe, progress: Progress) -> Affine:
    """Train Simple Logistic, and return its sum of one-feature regressions as a single linear step."""
    scaling = Standardise.fit(examples.rows, progress)
    # Single precision halves the cost of a round, which is bound by reading the features.
    examples = examples.through(scaling, progress)
    # Thousands of small products: on a busy machine, waking threads for each costs more than it saves.
    with threadpool_limits(1):
        rounds = choose_rounds(
            examples.sample(MOST_TUNING_ROWS, recipe.seed), recipe.seed, progress.part(0, 0.8)
        )
        boosting = Boosting(examples, examples.weights[None])
        for done, _ in enumerate(islice(boosting, rounds), 1):
            progress.update(0.8 + 0.2 * done / rounds)
    weights = boosting.slopes[0].T / scaling.scale[:, None]
    return Affine(weights, boosting.intercepts[0] - scaling.mean @ weights)


def choose_rounds(examples: Examples, seed: int, progress: Progress) -> int:
    """Return the number of boosting rounds that has the least squared error in cross-validation."""
    rows = np.arange(len(examples.labels))
    repeats = np.clip(ROWS_OVER_REPEATS // len(rows), 1, MOST_REPEATS)
    folds = np.array([examples.folds(FOLDS, seed + repeat) for repeat in range(repeats)])
    training_weights = (examples.weights * (folds[:, None] != np.arange(FOLDS)[:, None])).reshape(
        -1, len(rows)
    )
    unseen_by = folds + FOLDS * np.arange(repeats)[:, None]
    truth = np.eye(examples.class_count)[examples.labels]
    least_error, best = np.inf, 1
    for done, scores in enumerate(islice(Boosting(examples, training_weights), MOST_ROUNDS), 1):
        held_out = np.exp(log_softmax(scores[unseen_by, :, rows]))
        error = examples.weights @ ((held_out - truth) ** 2).sum(axis=(0, 2))
        if error < least_error - 1e-9:
            least_error, best = error, done
        if done - best >= PATIENCE:
            break
        progress.update(done / MOST_ROUNDS)
    return best


class Boosting:
    """Several runs of LogitBoost side by side, one for each row of `weights`.

    Running the folds together lets them share each matrix product.
    """

    def __init__(self, examples: Examples, weights: Matrix) -> None:
        self._columns = examples.rows.T
        self._squares = self._columns**2
        self._weights = weights[:, None, :]
        self._members = examples.labels == np.arange(examples.class_count)[:, None]
        self.slopes = np.zeros((len(weights), examples.class_count, len(self._columns)))
        self.intercepts = np.zeros(self.slopes.shape[:2])

    def __iter__(self) -> Iterator[Matrix]:
        """Boost without end, and yield the scores after each round, shaped (run, class, row)."""
        runs, classes = self.intercepts.shape
        # The published update also subtracts the mean over classes, which the softmax ignores.
        step = (classes - 1) / classes
        scores = np.zeros((runs, classes, self._columns.shape[1]))
        run, group = np.indices((runs, classes))
        while True:
            feature, slope, intercept = self._best_lines(scores)
            self.slopes[run, group, feature] += step * slope
            self.intercepts += step * intercept
            scores += step * (slope[..., None] * self._columns[feature] + intercept[..., None])
            yield scores

    def _best_lines(self, scores: Matrix) -> tuple[np.typing.NDArray[np.intp], Matrix, Matrix]:
        """Return the feature, slope and intercept that best fit each run's and class's working response."""
        probability = np.exp(log_softmax(scores.swapaxes(1, 2))).swapaxes(1, 2)
        fitted = np.where(self._members, probability, 1 - probability)
        size = 1 / np.maximum(fitted, 1 / LARGEST_RESPONSE)
        response = np.where(self._members, size, -size)
        weight = self._weights * (np.maximum(1 - fitted, 1e-12) / size)
        weight /= np.maximum(weight.sum(axis=2, keepdims=True), 1e-300)
        mean_response = (weight * response).sum(axis=2, keepdims=True)

        def weighted(values: Matrix, columns: Matrix) -> Matrix:
            """Return each feature's sum over the rows, weighted by `values`, for each run and class."""
            flat = values.reshape(-1, columns.shape[1]).astype(np.float32)
            return (flat @ columns.T).reshape(*values.shape[:2], -1).astype(np.float64)

        both = weighted(np.concatenate([weight, weight * (response - mean_response)]), self._columns)
        mean, covariance = np.split(both, 2)
        variance = weighted(weight, self._squares) - mean**2
        slopes = np.where(variance > 1e-5, covariance / np.maximum(variance, 1e-5), 0)
        feature = (slopes * covariance).argmax(axis=2, keepdims=True)
        slope = np.take_along_axis(slopes, feature, axis=2)
        intercept = mean_response - slope * np.take_along_axis(mean, feature, axis=2)
        return feature[..., 0], slope[..., 0], intercept[..., 0]
