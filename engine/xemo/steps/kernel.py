"""Mapping rows by their RBF kernel with stored anchors."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Matrix, Vector, chunks
from xemo.steps.base import Step
from xemo.steps.linear import Affine


def squared_distances(rows: Matrix, anchors: Matrix) -> Matrix:
    distances = rows @ (-2 * anchors.T)
    distances += np.einsum("ij,ij->i", rows, rows)[:, None]
    distances += np.einsum("ij,ij->i", anchors, anchors)
    return np.maximum(distances, 0, out=distances)


def rbf_kernel(rows: Matrix, anchors: Matrix, gamma: float) -> Matrix:
    kernel = squared_distances(rows, anchors)
    kernel *= -gamma
    return np.exp(kernel, out=kernel)


@dataclass(frozen=True)
class RbfMap(Step):
    """exp(-gamma · distance² to each anchor) @ weights + bias."""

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
        output = Affine(self.weights, self.bias).then(following)
        return RbfMap(self.anchors, self.gamma, output.weights, output.bias)
