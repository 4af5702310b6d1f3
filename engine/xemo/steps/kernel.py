"""Mapping rows by their kernel with stored anchors."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix, Vector, chunks
from xemo.steps.base import Step
from xemo.steps.linear import Affine


def squared_distances(rows: Matrix, anchors: Matrix, products: Matrix | None = None) -> Matrix:
    """Return the squared distance from each row to each anchor.

    `products` is `rows @ anchors.T`, if known.
    """
    distances: Matrix = -2 * (rows @ anchors.T if products is None else products)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", anchors, anchors)
    return np.maximum(distances, 0, out=distances)


def rbf_kernel(rows: Matrix, anchors: Matrix, gamma: float) -> Matrix:
    """Return exp(−gamma · distance²) for each row and each anchor."""
    kernel = squared_distances(rows, anchors)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


def median_gamma(rows: Matrix) -> float:
    """Return the RBF kernel's gamma by the median heuristic.

    That is 1 / 2σ², with σ² the median squared distance among up to about 1,000 evenly spaced rows.
    """
    sample = rows[:: -(-len(rows) // 1000)]
    distances = squared_distances(sample, sample)[np.triu_indices(len(sample), 1)]
    apart = distances[distances > 1e-6 * distances.max(initial=0)]
    return 1 / (2 * float(np.median(apart))) if len(apart) else 1.0


@dataclass(frozen=True)
class RbfMap(Step):
    """Maps each row to its RBF kernel values with the anchors, times `weights`, plus `bias`."""

    anchors: Matrix
    gamma: float
    weights: Matrix
    bias: Vector

    def apply(self, rows: Matrix) -> Matrix:
        anchors = self.anchors.astype(np.float64)
        mapped = np.empty((len(rows), len(self.bias)))
        for chunk in chunks(len(rows)):
            mapped[chunk] = rbf_kernel(rows[chunk], anchors, self.gamma) @ self.weights + self.bias
        return mapped

    def then(self, following: Affine) -> "RbfMap":
        """Return one step that does the work of this one and then of `following`."""
        output = Affine(self.weights, self.bias).then(following)
        return RbfMap(self.anchors, self.gamma, output.weights, output.bias)


@dataclass(frozen=True)
class KernelSum(Step):
    """Maps rows as `RbfMap` does, but with a weighted sum of a linear kernel and RBF kernels.

    `centre` is first subtracted from each row.
    """

    centre: Vector
    anchors: Matrix
    linear_share: float
    gammas: Vector
    rbf_shares: Vector
    weights: Matrix
    bias: Vector

    def apply(self, rows: Matrix) -> Matrix:
        anchors = self.anchors.astype(np.float64)
        mapped = [np.empty((0, len(self.bias)))]
        for chunk in chunks(len(rows)):
            centred = rows[chunk] - self.centre
            products = centred @ anchors.T
            distances = squared_distances(centred, anchors, products)
            kernel = self.linear_share * products
            for gamma, share in zip(self.gammas, self.rbf_shares, strict=True):
                kernel += share * np.exp(-gamma * distances)
            mapped.append(kernel @ self.weights + self.bias)
        return np.concatenate(mapped)
