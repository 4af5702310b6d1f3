"""Standard errors and degrees of freedom that hold in small samples, whatever the groups' variances.

This is the bias-reduced cluster-robust variance, CR2 (Bell and McCaffrey, 2002), with the participant as the
cluster and the degrees of freedom of Pustejovsky and Tipton (2018). For two separate groups its standard
error is Welch's, and for two complete visits its test is the paired t test.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector

_NEGLIGIBLE = 1e-12


@dataclass(frozen=True, eq=False)
class RobustVariance:
    """The cluster-robust variance of a linear model's estimates, with participants as the clusters."""

    participants: Indices
    """The participant of each row."""
    residuals: Vector
    pulls: Matrix
    """How far each row's residual moves each coefficient, after the correction for small samples."""
    basis: Matrix
    """Orthonormal columns that span the model's terms."""

    @classmethod
    def of(
        cls, terms: Matrix, residuals: Vector, participants: Indices, correlation: float = 0.0
    ) -> "RobustVariance":
        """Work out the variance from a fit's terms and residuals, which have been decorrelated already."""
        basis, triangle = np.linalg.qr(terms)
        pulls = np.linalg.solve(triangle, basis.T).T
        order, counts = np.argsort(participants, kind="stable"), np.bincount(participants)
        for count in np.unique(counts[counts > 0]).tolist():
            # Participants with equally many rows are corrected together, as one stack of matrices.
            rows = order[counts[participants[order]] == count].reshape(-1, count)
            covariance = np.eye(count) + correlation / (1 - correlation)
            unexplained = np.eye(count) - basis[rows] @ basis[rows].mT
            correction = _inverse_root(covariance @ unexplained @ covariance, (covariance**2).sum())
            pulls[rows] = covariance @ correction @ pulls[rows]
        return cls(participants, residuals, pulls, basis)

    def influences(self, contrasts: Matrix) -> Matrix:
        """Return each participant's part in the error of each contrast. Their squares sum to its variance."""
        return self._by_participant(self.pulls @ contrasts.T * self.residuals[:, None])

    def degrees_of_freedom(self, contrasts: Matrix) -> float:
        """Return the degrees of freedom of the Wishart distribution that best fits the contrasts' covariance.

        For one contrast these are Satterthwaite's. They depend on the design alone, and not on the values.
        """
        pulls, count = self.pulls @ contrasts.T, len(contrasts)
        own = self._by_participant(pulls[:, :, None] * pulls[:, None, :])
        fitted = self._by_participant(pulls[:, :, None] * self.basis[:, None, :])
        scale = _inverse_root((own - fitted @ fitted.mT).sum(axis=0), (pulls**2).sum())
        own, fitted = scale @ own @ scale, scale @ fitted
        # The sum over all pairs of participants is taken through the terms, so its cost is linear in them.
        pairs = np.tensordot(fitted, fitted, (0, 0))
        all_pairs = (pairs**2).sum() + np.einsum("satb,tasb->", pairs, pairs)
        same = fitted @ fitted.mT
        variance = all_pairs + _variance_part(own - same) - _variance_part(same)
        return float(count * (count + 1) / variance) if variance > 0 else 0.0

    def _by_participant(self, rows: Matrix) -> Matrix:
        """Add up the rows of each participant."""
        sums = np.zeros((self.participants.max() + 1, *rows.shape[1:]))
        np.add.at(sums, self.participants, rows)
        return sums


def positive_part(matrix: Matrix) -> Matrix:
    """Return a symmetric matrix without the directions in which it is negative."""
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.maximum(values, 0) @ vectors.T)


def _inverse_root(matrices: Matrix, size: float) -> Matrix:
    """Return each symmetric matrix's inverse square root, without the parts that are tiny beside `size`."""
    values, vectors = np.linalg.eigh(matrices)
    is_kept = values > _NEGLIGIBLE * size
    roots = np.where(is_kept, np.where(is_kept, values, 1) ** -0.5, 0)
    return np.asarray(vectors * roots[..., None, :] @ vectors.mT)


def _variance_part(blocks: Matrix) -> float:
    """Sum what these blocks add to the variance of a covariance matrix's entries."""
    return float((blocks * blocks.mT).sum() + (np.trace(blocks, axis1=1, axis2=2) ** 2).sum())
