"""Prediction-powered estimates (Angelopoulos and others, 2023), with the participant as the unit.

With f the model's value for an utterance and y the listener's, a cell's mean is estimated as

    λ · mean(f over all utterances) + mean(y − λ·f over the labelled ones),

where both means give each participant the same weight. Each cell has its own second term, the rectifier, so
a model that is biased against one group is corrected there. λ is the slope of y on f within cells (PPI++):
the worse the model, the more the estimate rests on the labels alone. Each participant's value takes their own
labels' part in the rectifier, so that a test over participants covers the sampling of labels too.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.study.cells import Cells
from xemo.study.contrasts import ParticipantSets
from xemo.study.measures import StudyMeasure

FEWEST_LABELS = 5
"""In each cell of a contrast."""
_VALENCES = {NEGATIVE: -1.0, NEUTRAL: 0.0, POSITIVE: 1.0}


@dataclass(frozen=True)
class Rectified:
    scores: list[Vector]
    """As `ParticipantSets.scores`."""
    labels: int
    unlabelled: int
    label_variance: float
    """The part of the estimate's variance that is due to labelling only a sample."""


class Rectifier:
    def __init__(self, cells: Cells, measure: StudyMeasure) -> None:
        data, task = cells.data, cells.data.predictions.task
        truths = np.full(len(data.rows), np.nan)
        for at, label in data.by_ear.labels.items():
            if not measure.share_of:
                truths[at] = _VALENCES.get(label.valence, np.nan)
            elif label.label(task):
                truths[at] = label.label(task) == measure.share_of
        predicted = data.values[measure.key]
        if measure.share_of:
            # A probability says more about the label than the likeliest class does.
            column = data.predictions.outputs[task][:, data.predictions.classes.index(measure.share_of)]
            predicted = column[data.places]
        is_labelled = ~np.isnan(truths) & (cells.places >= 0)
        slope = _slope(
            predicted[is_labelled], truths[is_labelled], cells.places[is_labelled] % len(cells.levels)
        )
        residuals = np.where(is_labelled, truths - slope * predicted, 0)
        self._counts, self._labels = cells.counts, cells.sums(is_labelled.astype(float))
        self._predicted = slope * cells.means(predicted)
        self._residuals, self._squares = cells.sums(residuals), cells.sums(residuals**2)

    def rectified(self, sets: ParticipantSets) -> Rectified | None:
        """None where a cell has too few labels among these participants."""
        table: Matrix = np.full(self._counts.shape, np.nan)
        labels, utterances, variance = 0, 0, 0.0
        for place in sets.places:
            given, counts = self._labels[place], self._counts[place]
            if given.sum() < FEWEST_LABELS:
                return None
            weights = 1 / counts / (given / counts).sum()
            bias = weights @ self._residuals[place]
            own = self._residuals[place] - given * bias
            table[place] = self._predicted[place] + bias + len(given) * weights * own
            squares = self._squares[place] - 2 * bias * self._residuals[place] + given * bias**2
            variance += float(weights**2 @ squares * (1 - given.sum() / counts.sum()))
            labels, utterances = labels + int(given.sum()), utterances + int(counts.sum())
        return Rectified(sets.scores(table), labels, utterances - labels, variance)


def narrowing(rectified: Rectified, standard_error: float, growth: float) -> float:
    """The share by which the interval is expected to narrow, with `growth` times as many labels."""
    utterances = rectified.labels + rectified.unlabelled
    then = min(growth * rectified.labels, utterances)
    if then <= rectified.labels:
        return 0.0
    remains = (1 / then - 1 / utterances) / (1 / rectified.labels - 1 / utterances)
    share = min(rectified.label_variance / standard_error**2, 1.0)
    return float(1 - (1 - share * (1 - remains)) ** 0.5)


def _slope(predicted: Vector, truths: Vector, cells: Indices) -> float:
    if not len(cells):
        return 0.0
    spread = predicted - (np.bincount(cells, predicted) / np.maximum(np.bincount(cells), 1))[cells]
    # A score can be on a smaller scale than the labels, so the slope may pass 1.
    return float(np.clip(spread @ truths / (spread @ spread + 1e-9), 0, 2))
