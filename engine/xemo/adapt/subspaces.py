"""Principal components, linear and in an RBF kernel's space."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix, Vector, chunks
from xemo.errors import XemoError
from xemo.language import tr
from xemo.numeric.algebra import eigenpairs, product
from xemo.progress import Progress
from xemo.steps.base import map_rows
from xemo.steps.kernel import RbfMap, median_gamma, rbf_kernel
from xemo.steps.linear import Affine

MOST_ANCHORS = 2500
"""Past this many rows, a random sample of them stands in as landmarks (the Nyström method)."""
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Components:
    """Centred kernel principal components, strongest first.

    With scores Φ, the centred kernel is about ΦΦᵀ.
    """

    step: RbfMap
    """The step that maps any row to its scores."""
    scores: Matrix
    eigenvalues: Vector
    """The sum of squares of each column of `scores`."""


@dataclass(frozen=True)
class ScatterMatrix:
    """The sum of the outer products of some rows' deviations from their mean.

    Adding two gives the scatter matrix of all their rows together.
    """

    count: int
    mean: Vector
    products: Matrix

    @classmethod
    def of(cls, rows: Matrix, progress: Progress) -> "ScatterMatrix":
        """Sum the products of the centred rows, a chunk at a time."""
        mean = rows.mean(axis=0, dtype=np.float64)
        products = np.zeros((len(mean), len(mean)))
        for chunk in chunks(len(rows), 1024):
            progress.check()
            centred = rows[chunk] - mean
            products += centred.T @ centred
        progress.check()
        return cls(len(rows), mean, products)

    def __add__(self, other: "ScatterMatrix") -> "ScatterMatrix":
        count, apart = self.count + other.count, other.mean - self.mean
        between = np.outer(apart, apart) * (self.count * other.count / count)
        return ScatterMatrix(
            count, self.mean + apart * other.count / count, self.products + other.products + between
        )

    def through(self, step: Affine, progress: Progress) -> "ScatterMatrix":
        """Return the scatter matrix that the rows would have after this step."""
        products = product(step.weights.T, self.products, step.weights, progress=progress)
        return ScatterMatrix(self.count, step.apply(self.mean), products)

    def axes(self, progress: Progress) -> tuple[Affine, Vector]:
        """Return the projection onto all principal axes, strongest first, and each one's sum of squares."""
        values, axes = eigenpairs(self.products, progress)
        return Affine(axes, -self.mean @ axes), np.maximum(values, 0)


def leading(axes: Affine, count: int) -> Affine:
    """Return the projection onto only the first `count` axes."""
    return Affine(np.ascontiguousarray(axes.weights[:, :count]), axes.bias[:count])


def size_for_variance(eigenvalues: Vector, share: float) -> int:
    """Return how many leading components it takes to keep this share of the variance."""
    return int(np.searchsorted(np.cumsum(eigenvalues), share * eigenvalues.sum() * (1 - 1e-12))) + 1


def rank(eigenvalues: Vector, negligible: float = _NEGLIGIBLE) -> int:
    """Count the eigenvalues that are not negligible beside the first. Raise `XemoError` if there is none."""
    if len(eigenvalues) == 0 or eigenvalues[0] <= _NEGLIGIBLE:
        raise XemoError(tr("The clips are too alike to adapt to. Add more, or more varied, recordings."))
    return int((eigenvalues > negligible * eigenvalues[0]).sum())


def rbf_components(rows: Matrix, count: int, seed: int, progress: Progress) -> Components:
    """Find up to `count` principal components in the space of an RBF kernel.

    The kernel's σ² is the median squared distance between rows. The last few components are only approximate.
    """
    sampled = len(rows) > MOST_ANCHORS
    chosen = np.random.default_rng(seed).choice(rows, MOST_ANCHORS, replace=False) if sampled else rows
    anchors = chosen.astype(np.float32)
    gamma = median_gamma(anchors)
    axes, values = kernel_axes(rbf_kernel(anchors, anchors, gamma), count, seed, progress.part(0, 0.5))
    step = RbfMap(anchors, gamma, axes.weights, axes.bias)
    if not sampled:
        return Components(step, axes.weights * values, values)
    # The landmarks' components are neither quite centred nor quite orthogonal over all the rows.
    scores = map_rows((step,), rows, progress)
    axes, values = ScatterMatrix.of(scores, progress).axes(progress)
    turn = leading(axes, rank(values))
    return Components(step.then(turn), map_rows((turn,), scores, progress), values[: rank(values)])


def kernel_axes(kernel: Matrix, count: int, seed: int, progress: Progress) -> tuple[Affine, Vector]:
    """Return the map from a row's kernel values to its centred components, and their eigenvalues."""
    column_means = kernel.mean(axis=0, dtype=np.float64)
    centred = kernel - column_means.astype(np.float32)
    centred -= centred.mean(axis=1, keepdims=True)
    values, vectors = _leading_eigenpairs(centred, count, np.random.default_rng(seed), progress)
    # Weights that sum to zero centre a new row's kernel values with no further work.
    weights = (vectors - vectors.mean(axis=0)) / np.sqrt(values)
    return Affine(weights, -column_means @ weights), values


def _leading_eigenpairs(
    kernel: Matrix, count: int, random: np.random.Generator, progress: Progress
) -> tuple[Vector, Matrix]:
    """Return up to `count` of the largest eigenvalues, and their eigenvectors as columns.

    They are found by subspace iteration, or exactly where the matrix is little larger than the subspace.
    """
    if len(kernel) <= 1.5 * count:
        values, vectors = eigenpairs(kernel, progress)
    else:
        basis = kernel[:, random.choice(len(kernel), count, replace=False)]
        for done in range(2):
            progress.update(done / 3)
            basis = kernel @ _orthonormal(basis, progress)
        progress.update(2 / 3)
        basis = _orthonormal(basis, progress)
        values, turn = eigenpairs(basis.T @ (kernel @ basis), progress)
        vectors = basis @ turn
    progress.update(1)
    # The kernel is in single precision, so anything weaker than this is rounding.
    count = min(count, rank(values, 1e-6))
    return values[:count], vectors[:, :count]


def _orthonormal(columns: Matrix, progress: Progress) -> Matrix:
    """Return an orthonormal basis for the columns. Using their small Gram matrix is far quicker than QR."""
    precise = columns.astype(np.float64)
    values, vectors = eigenpairs(precise.T @ precise, progress)
    kept = values > 1e-12 * values[:1]
    return np.asarray(precise @ (vectors[:, kept] / np.sqrt(values[kept])), np.float32)
