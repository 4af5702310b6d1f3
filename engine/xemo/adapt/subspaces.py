"""Principal components, linear and in an RBF kernel's space."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.adapter import map_rows
from xemo.arrays import Matrix, Vector, chunks
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.steps.kernel import RbfMap, rbf_kernel, squared_distances
from xemo.steps.linear import Affine

MOST_ANCHORS = 2500
"""Past this many rows, a random sample of them stands in as landmarks (the Nyström method)."""
_NEGLIGIBLE = 1e-9


@dataclass(frozen=True)
class Components:
    """Centred principal components, strongest first. With scores Φ, the centred kernel is about ΦΦᵀ."""

    step: Affine | RbfMap
    scores: Matrix
    eigenvalues: Vector
    """Each score column's sum of squares."""


def principal_axes(rows: Matrix, progress: Progress) -> tuple[Affine, Vector]:
    """The map onto all principal axes, strongest first, and the sum of squares along each."""
    mean = rows.mean(axis=0)
    scatter = np.zeros((len(mean), len(mean)))
    for chunk in chunks(len(rows)):
        centred = rows[chunk] - mean
        scatter += centred.T @ centred
        progress.check()
    values, axes = np.linalg.eigh(scatter)
    progress.check()
    axes = axes[:, ::-1]
    return Affine(axes, -mean @ axes), np.maximum(values[::-1], 0)


def leading(axes: Affine, count: int) -> Affine:
    return Affine(np.ascontiguousarray(axes.weights[:, :count]), axes.bias[:count])


def size_for_variance(eigenvalues: Vector, share: float) -> int:
    """How many leading components keep this share of the variance."""
    return int(np.searchsorted(np.cumsum(eigenvalues), share * eigenvalues.sum() * (1 - 1e-12))) + 1


def linear_components(rows: Matrix, progress: Progress) -> Components:
    axes, eigenvalues = principal_axes(rows, progress)
    rank = _rank(eigenvalues)
    step = leading(axes, rank)
    return Components(step, map_rows((step,), rows, progress), eigenvalues[:rank])


def rbf_components(rows: Matrix, count: int, seed: int, progress: Progress) -> Components:
    """Up to `count` components, with σ² the median squared distance. The last few are only approximate."""
    random = np.random.default_rng(seed)
    sampled = len(rows) > MOST_ANCHORS
    anchors = (random.choice(rows, MOST_ANCHORS, replace=False) if sampled else rows).astype(np.float32)
    gamma = median_gamma(anchors)
    kernel = rbf_kernel(anchors, anchors, gamma)
    column_means = kernel.mean(axis=0, dtype=np.float64)
    kernel -= column_means.astype(np.float32)
    kernel -= kernel.mean(axis=1, keepdims=True)
    values, vectors = _leading_eigenpairs(kernel, count, random, progress.part(0, 0.5))
    # Weights that sum to zero centre a new row's kernel values with no further work.
    weights = (vectors - vectors.mean(axis=0)) / np.sqrt(values)
    step = RbfMap(anchors, gamma, weights, -column_means @ weights)
    if not sampled:
        return Components(step, vectors * np.sqrt(values), values)
    turned = linear_components(map_rows((step,), rows, progress), progress)
    assert isinstance(turned.step, Affine)
    return Components(step.then(turned.step), turned.scores, turned.eigenvalues)


def landmark_notes(row_count: int) -> tuple[str, ...]:
    if row_count <= MOST_ANCHORS:
        return ()
    return (f"The kernel was approximated from {MOST_ANCHORS:,} landmarks among {row_count:,} clips.",)


def median_gamma(rows: Matrix) -> float:
    """1 / 2σ², with σ² the median squared distance among up to about 1,000 evenly spaced rows."""
    sample = rows[:: -(-len(rows) // 1000)]
    distances = squared_distances(sample, sample)[np.triu_indices(len(sample), 1)]
    apart = distances[distances > 1e-6 * distances.max(initial=0)]
    return 1 / (2 * float(np.median(apart))) if len(apart) else 1.0


def _leading_eigenpairs(
    kernel: Matrix, count: int, random: np.random.Generator, progress: Progress
) -> tuple[Vector, Matrix]:
    """By subspace iteration, or exactly where the matrix is little larger than the subspace."""
    if len(kernel) <= 1.5 * count:
        values, vectors = np.linalg.eigh(kernel.astype(np.float64))
    else:
        basis = kernel[:, random.choice(len(kernel), count, replace=False)]
        for done in range(2):
            progress.update(done / 2)
            basis = kernel @ _orthonormal(basis)
        basis = _orthonormal(basis)
        values, turn = np.linalg.eigh((basis.T @ (kernel @ basis)).astype(np.float64))
        vectors = basis @ turn
    progress.update(1)
    # The kernel is in single precision, so anything weaker than this is rounding.
    rank = min(count, _rank(values[::-1], 1e-6))
    return values[::-1][:rank], vectors[:, ::-1][:, :rank]


def _orthonormal(columns: Matrix) -> Matrix:
    """A basis of the same space, through the small Gram matrix, which is far quicker than QR."""
    precise = columns.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    kept = values > 1e-12 * values[-1]
    return np.asarray(precise @ (vectors[:, kept] / np.sqrt(values[kept])), np.float32)


def _rank(eigenvalues: Vector, negligible: float = _NEGLIGIBLE) -> int:
    if len(eigenvalues) == 0 or eigenvalues[0] <= _NEGLIGIBLE:
        raise XemoError("The clips are too alike to adapt to. Add more, or more varied, recordings.")
    return int((eigenvalues > negligible * eigenvalues[0]).sum())
