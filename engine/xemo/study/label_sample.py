"""The labels by ear that can correct one measure in one question, and the weight of each."""

from dataclasses import dataclass
from math import comb, log

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.labelling.round import FEWEST_SAD
from xemo.language import some_of, tr, trn
from xemo.study.data import ByEar, StudyData
from xemo.study.inference import FEWEST_PARTICIPANTS
from xemo.study.measures import SADNESS, StudyMeasure
from xemo.study.terms import Terms, first_dependent

FEWEST_LABELS = 5
"""The fewest labels that a correction needs in each cell, and for each slope or covariate."""
_MOST_PASSED_OVER = 0.1
"""A sample that lacks more than this share of its labels, since speech was added, corrects nothing."""
_TOO_UNLIKELY = 1e-4
_VALENCES = {NEGATIVE: -1.0, NEUTRAL: 0.0, POSITIVE: 1.0}


@dataclass(frozen=True, eq=False)
class LabelSample:
    """The labelled utterances that count in a question, with a place for each in its arrays."""

    measure: StudyMeasure
    utterances: Indices
    rows: Indices
    """The row of the study's terms that each belongs to."""
    labels: Vector
    """What the listener heard, on the measure's scale."""
    scores: Vector
    """What the model made of the same utterances."""
    weights: Vector
    """The share of its row's speech that each label stands for."""
    row_scores: Vector
    """The mean score in each row of the terms, over the utterances that the model has not learned from."""

    @classmethod
    def of(cls, terms: Terms, measure: StudyMeasure) -> "LabelSample":
        """Gather the labels that bear on a measure, each with its row, the model's score and its weight."""
        data, all_rows = terms.observations.data, terms.utterance_rows.copy()
        all_rows[list(data.by_ear.learned)] = -1
        counts, scores = np.bincount(all_rows + 1, minlength=len(terms.rows) + 1)[1:], _scores(data, measure)
        sums = np.bincount(all_rows + 1, scores, len(counts) + 1)[1:]
        heard = {at: value for at, value in _heard(data, measure).items() if all_rows[at] >= 0}
        utterances = np.array(sorted(heard), np.intp)
        stands_for = _utterances_per_label(data)
        return cls(
            measure,
            utterances,
            all_rows[utterances],
            np.array([heard[at] for at in utterances.tolist()]),
            scores[utterances],
            np.array([stands_for[at] for at in utterances.tolist()]) / counts[all_rows[utterances]],
            sums / np.where(counts > 0, counts, np.nan),
        )

    def regressors(self, terms: Terms) -> Matrix:
        """Return what the labels are regressed on: each one's terms, and then the model's score."""
        return np.column_stack([terms.matrix[self.rows], self.scores])

    def shortage(self, terms: Terms) -> str:
        """Say why these labels cannot correct the study, or return an empty text if they can."""
        observations, by_ear = terms.observations, terms.observations.data.by_ear
        if by_ear.passed_over > _MOST_PASSED_OVER * len(by_ear.labels):
            return about_new_speech(by_ear)
        if self.measure.key == SADNESS and (sad := int(self.labels.sum())) < FEWEST_SAD:
            problem = tr(
                "Correcting the score for sounding sad takes {} clips with the answer “sadness” in the "
                "check by ear, and this question has {}."
            )
            return problem.format(FEWEST_SAD, sad)
        if len(learned := np.unique(terms.participants[np.isnan(self.row_scores)])):
            names = [observations.data.participants.levels[at] for at in learned.tolist()]
            problem = tr(
                "The model learned from all that {} said at a visit, so no label can check it there."
            )
            return problem.format(some_of(names))
        thin = [cell for cell in terms.cell_terms if not self._covers(terms, cell)]
        if thin and observations.factors:
            problem = tr(
                "Too few clips have been checked by ear in {}: each group and visit needs {}, "
                "from {} participants."
            )
            names = [f"“{', '.join(observations.levels[cell])}”" for cell in thin]
            return problem.format(some_of(names), FEWEST_LABELS, FEWEST_PARTICIPANTS)
        needed = FEWEST_LABELS * terms.matrix.shape[1]
        if thin or len(self.labels) < needed:
            problem = tr(
                "Too few clips have been checked by ear: this question needs {}, and {} count in it."
            )
            return problem.format(needed, len(self.labels))
        if skipped := self._skipped_participants(terms):
            problem = tr(
                "The labels by ear cannot be a random sample, since none is of {}. "
                "Label clips that are drawn from everybody."
            )
            return problem.format(some_of(skipped))
        if first_dependent(self.regressors(terms)) is not None:
            return tr("Too few clips have been checked by ear to cover every column of this question.")
        return ""

    def _skipped_participants(self, terms: Terms) -> list[str]:
        """Name the participants without a label, if a random draw would hardly ever have missed so many."""
        speech = np.bincount(terms.participants, terms.observations.counts[terms.rows])
        everyone = np.flatnonzero(speech)
        skipped = np.setdiff1d(everyone, terms.participants[self.rows])
        # A draw may be even over the participants, or over their utterances.
        share = min(len(skipped) / len(everyone), speech[skipped].sum() / speech.sum())
        log_chance = log(comb(len(everyone), len(skipped))) + len(self.labels) * log(1 - share)
        names = terms.observations.data.participants.levels
        return [names[at] for at in skipped.tolist()] if log_chance < log(_TOO_UNLIKELY) else []

    def _covers(self, terms: Terms, cell: int) -> bool:
        """Tell whether a cell has enough labels, from enough of its participants."""
        labelled = terms.participants[self.rows[terms.cells[self.rows] == cell]]
        fewest_participants = min(FEWEST_PARTICIPANTS, len(terms.participants_in(cell)))
        return len(labelled) >= FEWEST_LABELS and len(np.unique(labelled)) >= fewest_participants


def about_new_speech(by_ear: ByEar) -> str:
    """Return the note that more clips must be checked, since speech was added after the check."""
    return trn(
        "Speech has joined the study since the check by ear. Check {:,} more clip to make the sample even.",
        "Speech has joined the study since the check by ear. Check {:,} more clips to make the sample even.",
        by_ear.passed_over,
    ).format(by_ear.passed_over)


def about_labels_set_aside(by_ear: ByEar) -> str:
    """Return the note on labels that do not count, or "" if all do."""
    note = trn(
        "{:,} label by ear does not count: the model learned from its clip, or no participant said it.",
        "{:,} labels by ear do not count: the model learned from their clips, or no participant said them.",
        by_ear.set_aside,
    )
    return note.format(by_ear.set_aside) if by_ear.set_aside else ""


def _scores(data: StudyData, measure: StudyMeasure) -> Vector:
    """Return the model's score of each utterance. For a share, a probability says more than a class does."""
    if not measure.share_of:
        return data.values[measure.key]
    predictions = data.predictions
    probabilities = predictions.outputs[predictions.task]
    return np.asarray(probabilities[data.places, predictions.classes.index(measure.share_of)], float)


def _heard(data: StudyData, measure: StudyMeasure) -> dict[int, float]:
    """Return each label as a number, by its utterance. A label that does not fit the measure is left out."""
    labels, task = data.by_ear.labels.items(), data.predictions.task
    if measure.share_of:
        return {at: float(each.label(task) == measure.share_of) for at, each in labels if each.label(task)}
    if measure.key == SADNESS:
        return {at: float(each.is_sad) for at, each in labels if each.is_sad is not None}
    return {at: _VALENCES[each.valence] for at, each in labels if each.valence in _VALENCES}


def _utterances_per_label(data: StudyData) -> dict[int, float]:
    """Return how many utterances each label stands for: the inverse of its chance of being in the sample.

    A label's stored chance is that of one turn. Over several turns it grows in proportion, but never past 1.
    """
    from scipy.optimize import brentq

    inverses = 1 / np.array([each.chance or np.nan for each in data.by_ear.labels.values()])
    is_stored = ~np.isnan(inverses)
    # Labels with no stored chance are a simple random sample, and each weighs as much as an average label.
    inverses[~is_stored] = inverses[is_stored].mean() if is_stored.any() else 1
    utterances = len(data.rows) - len(data.by_ear.learned)

    def surplus(scale: float) -> float:
        return float(np.maximum(scale * inverses, 1).sum() - utterances)

    scale = brentq(surplus, 0, utterances) if 0 < len(inverses) < utterances else 0
    return dict(zip(data.by_ear.labels, np.maximum(scale * inverses, 1).tolist(), strict=True))
