"""A linear model with a random intercept for each participant, fitted by restricted maximum likelihood.

With one row for each participant it is ordinary least squares. No kept Python library gives small-sample
degrees of freedom for such a model, so it is written out here and in `robust_variance`. The tests compare
both with R's lme4 and clubSandwich.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.study.inference import Estimate
from xemo.study.robust_variance import RobustVariance, positive_part

_MOST_CORRELATION = 0.999


@dataclass(frozen=True, eq=False)
class MixedModel:
    """A fitted linear model with a random intercept for each participant, and its robust variance."""

    coefficients: Vector
    correlation: float
    """The share of the unexplained variance that lies between participants."""
    variance: RobustVariance
    least_covariance: Matrix | None
    """The smallest covariance that the coefficients are given, where the values are skewed."""

    @classmethod
    def fit(
        cls, terms: Matrix, values: Vector, participants: Indices, is_skewed: bool = False
    ) -> "MixedModel":
        """Fit `values` on the columns of `terms`, which must be independent of each other."""
        correlation = _likeliest_correlation(terms, values, participants)
        table = _decorrelated(np.column_stack([terms, values]), participants, correlation)
        coefficients = np.linalg.lstsq(table[:, :-1], table[:, -1])[0]
        residuals = table[:, -1] - table[:, :-1] @ coefficients
        variance = RobustVariance.of(table[:, :-1], residuals, participants, correlation)
        least_covariance = _pooled_covariance(table[:, :-1], residuals) if is_skewed else None
        return cls(coefficients, correlation, variance, least_covariance)

    def estimate(self, contrasts: Matrix) -> Estimate:
        """Estimate weighted sums of the coefficients, one for each row of `contrasts`."""
        influences = self.variance.influences(contrasts)
        covariance = influences.T @ influences
        if self.least_covariance is not None:
            covariance += positive_part(contrasts @ self.least_covariance @ contrasts.T - covariance)
        return Estimate(
            contrasts @ self.coefficients, covariance, self.variance.degrees_of_freedom(contrasts)
        )


def _pooled_covariance(terms: Matrix, residuals: Vector) -> Matrix:
    """Return the usual covariance of least squares' coefficients."""
    pulls = np.linalg.pinv(terms)
    return np.asarray(pulls @ pulls.T * (residuals @ residuals) / max(len(terms) - len(pulls), 1))


def _decorrelated(table: Matrix, participants: Indices, correlation: float) -> Matrix:
    """Take a part of each participant's mean off their rows, so that least squares fits the mixed model."""
    counts = np.bincount(participants)[participants, None]
    sums = np.zeros((participants.max() + 1, table.shape[1]))
    np.add.at(sums, participants, table)
    kept = (1 + counts * correlation / (1 - correlation)) ** -0.5
    return np.asarray(table - (1 - kept) * sums[participants] / counts)


def _likeliest_correlation(terms: Matrix, values: Vector, participants: Indices) -> float:
    """Maximise the restricted likelihood, from which the coefficients and the scale are profiled out."""
    from scipy.optimize import minimize_scalar

    counts, spare_rows = np.bincount(participants), len(terms) - terms.shape[1]
    if counts.max() == 1 or spare_rows < 1:
        return 0.0
    table = np.column_stack([terms, values])

    def deviance(correlation: float) -> float:
        diagonal = np.diagonal(np.linalg.qr(_decorrelated(table, participants, correlation), mode="r"))
        logs = np.log(diagonal**2 + np.finfo(float).tiny)
        spread = np.log1p(counts * correlation / (1 - correlation)).sum()
        return float(spare_rows * logs[-1] + logs[:-1].sum() + spread)

    return float(minimize_scalar(deviance, bounds=(0, _MOST_CORRELATION), options={"xatol": 1e-7}).x)
