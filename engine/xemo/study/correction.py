"""Correcting a study for the model's errors with labels by ear, by prediction-powered inference.

The labels are regressed on the study's own terms and on the model's score, each weighted by the inverse of
its chance of being drawn. If that gives the coefficients α and λ, and the model's scores of all utterances
give the coefficients β, the corrected coefficients are

    α + λ·β.

So every cell, slope and covariate has its own correction, and a model that is biased against one group is
corrected there. The worse the model, the nearer λ is to 0, and the more the result rests on the labels alone
(Angelopoulos and others, 2023).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.study.inference import Estimate
from xemo.study.label_sample import LabelSample
from xemo.study.mixed_model import MixedModel
from xemo.study.robust_variance import RobustVariance, positive_part
from xemo.study.terms import Terms


@dataclass(frozen=True, eq=False)
class Correction:
    """A study's model corrected by ear: a fit to all the scores, and a fit to the labels."""

    terms: Terms
    sample: LabelSample
    scores_model: MixedModel
    """The study's model, fitted to the mean score of each row."""
    label_pulls: Matrix
    """How far each label moves each coefficient of the labels' regression. The last coefficient is λ."""
    errors: Vector
    """What that regression leaves of each label."""
    leverages: Vector
    variance: RobustVariance

    @classmethod
    def fit(cls, terms: Terms, sample: LabelSample) -> "Correction":
        """Regress the labels on the terms and the score, and fit the mixed model to all the scores."""
        regressors, roots = sample.regressors(terms), sample.weights**0.5
        weighted = regressors * roots[:, None]
        pulls = np.linalg.pinv(weighted) * roots
        errors = sample.labels - regressors @ (pulls @ sample.labels)
        variance = RobustVariance.of(weighted, errors * roots, terms.participants[sample.rows])
        scores_model = MixedModel.fit(terms.matrix, sample.row_scores, terms.participants)
        return cls(terms, sample, scores_model, pulls, errors, (regressors * pulls.T).sum(axis=1), variance)

    @property
    def weight_of_model(self) -> float:
        """This is λ, the slope of the labels on the model's scores."""
        return float(self._label_coefficients[-1])

    @property
    def coefficients(self) -> Vector:
        return self._label_coefficients[:-1] + self.weight_of_model * self.scores_model.coefficients

    @property
    def row_values(self) -> Vector:
        """The model's value for each row, moved and stretched onto the listener's scale."""
        shifts = self.terms.matrix @ self._label_coefficients[:-1]
        return np.asarray(shifts + self.weight_of_model * self.sample.row_scores)

    def estimate(self, contrasts: Matrix) -> Estimate:
        """Estimate weighted sums of the corrected coefficients, one for each row of `contrasts`.

        Each participant's part in the error comes from their scores and their labels together, so the
        variance covers the choice of participants, the choice of clips, and the fitting of λ.
        """
        on_labels, scores_variance = self._on_labels(contrasts), self.scores_model.variance
        influences = self.weight_of_model * scores_variance.influences(contrasts)
        of_labels = self.variance.influences(on_labels)
        influences[: len(of_labels)] += of_labels
        covariance = influences.T @ influences + self._shortfall(on_labels @ self.label_pulls)
        degrees = min(
            scores_variance.degrees_of_freedom(contrasts), self.variance.degrees_of_freedom(on_labels)
        )
        return Estimate(contrasts @ self.coefficients, covariance, degrees)

    def narrowing(self, contrast: Matrix) -> float:
        """Return the share by which one contrast's interval should narrow with twice the labels."""
        labels, utterances = len(self.errors), int((self.terms.utterance_rows >= 0).sum())
        pulls = self._on_labels(contrast) @ self.label_pulls
        saved = self._error_variance * (pulls**2).sum() * (1 - labels / min(2 * labels, utterances))
        return float(1 - (1 - min(saved / self.estimate(contrast).covariance[0, 0], 0.5)) ** 0.5)

    def _on_labels(self, contrasts: Matrix) -> Matrix:
        """Return the same contrasts as weights on the coefficients of the labels' regression."""
        return np.column_stack([contrasts, contrasts @ self.scores_model.coefficients])

    def _shortfall(self, pulls: Matrix) -> Matrix:
        """Return the variance that is missing where the labels that weigh most happen to have small errors.

        A small group may have no label of a rare class, and would then seem to be known exactly. So the
        labels are taken to be at least as uncertain as if each had the average error.
        """
        own = self.errors**2 / np.maximum(1 - self.leverages, 1e-9)
        return positive_part(pulls * (self._error_variance - own) @ pulls.T)

    @cached_property
    def _label_coefficients(self) -> Vector:
        return self.label_pulls @ self.sample.labels

    @cached_property
    def _error_variance(self) -> float:
        return float(self.errors @ self.errors / (len(self.errors) - len(self.label_pulls)))
