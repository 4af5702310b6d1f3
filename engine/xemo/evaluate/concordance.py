"""How well the valence and arousal scores agree with ratings: the concordance correlation coefficient.

CCC = 2 cov(x, y) / (var x + var y + (mean x - mean y)²), so a wrong level or spread counts against it too.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.corpus.clips import Corpus
from xemo.corpus.ratings import read_ratings
from xemo.data.arrays import Matrix, Vector
from xemo.data.tasks import Dimension
from xemo.evaluate.metrics import FEWEST_SPEAKERS, RESAMPLES
from xemo.evaluate.scoring import notes_on_model, notes_on_sources
from xemo.language import tr
from xemo.results.predictions import Predictions

FEWEST_CLIPS = 10


@dataclass(frozen=True)
class Concordance:
    """The CCC of one dimension, with its 95% interval. Guessing gives 0, and full agreement gives 1."""

    dimension: str
    value: float
    low: float
    high: float
    count: int

    def __str__(self) -> str:
        return tr("{:z.2f} ({:z.2f} to {:z.2f})").format(self.value, self.low, self.high)


@dataclass(frozen=True)
class RatingScore:
    """The concordance for each rated dimension, and the notes that its reader needs."""

    concordances: tuple[Concordance, ...] = ()
    notes: tuple[str, ...] = ()


def score_ratings(predictions: Predictions, corpus: Corpus) -> RatingScore:
    """Compare the valence and arousal scores with the ratings of the corpus that they were made for.

    Clips that the model learned from do not count.
    """
    model, ratings = predictions.model, read_ratings(corpus)
    concordances, notes = [], list(ratings.notes)
    usable = predictions.features.segments.usable
    learned = model.learned_from(usable) if ratings.columns else []
    for dimension, column in ratings.columns.items():
        scores = predictions.valence_scores if dimension is Dimension.VALENCE else predictions.arousal_scores
        if scores is None:
            notes.append(tr("This model gives no {} score.").format(dimension))
            continue
        rated = {row: rating for row, each in enumerate(usable) if (rating := column.of(each)) is not None}
        truths = {row: rating for row, rating in rated.items() if not learned[row]}
        counted = [usable[row].recording for row in truths]
        notes += notes_on_sources(
            counted, [usable[row].recording for row in rated if learned[row]], model.knows_speaker
        )
        if len(truths) < FEWEST_CLIPS or len(set(truths.values())) < 2:
            problem = tr(
                "Scoring {} takes {} clips whose ratings differ, and that the model did not learn from."
            )
            notes.append(problem.format(dimension, FEWEST_CLIPS))
            continue
        pairs = [(truth, scores[row]) for row, truth in truths.items()]
        concordances.append(concordance(dimension, pairs, [each.speaker for each in counted]))
        if dimension not in model.card.rated:
            note = tr(
                "The {} score was not learned from ratings, so its level and spread may differ from theirs."
            )
            notes.append(note.format(dimension))
    notes += notes_on_model(model) if concordances else []
    return RatingScore(tuple(concordances), tuple(dict.fromkeys(notes)))


def concordance(
    dimension: Dimension, pairs: Sequence[tuple[float, float]], speakers: Sequence[str]
) -> Concordance:
    """Return the CCC of (rating, score) pairs, with a bootstrap interval.

    The bootstrap resamples speakers or, where they are few, clips.
    """
    x, y = np.transpose(pairs)
    sums = np.column_stack([np.ones(len(x)), x, y, x * x + y * y, x * y])
    names, speaker_of = np.unique(np.array(speakers, str), return_inverse=True)
    if len(names) >= FEWEST_SPEAKERS:
        sums = np.column_stack([np.bincount(speaker_of, column) for column in sums.T])
    random, units = np.random.default_rng(0), len(sums)
    drawn = [
        np.bincount(random.integers(units, size=units), minlength=units) @ sums for _ in range(RESAMPLES)
    ]
    low, high = np.percentile(_ccc_from_sums(np.array(drawn)), [2.5, 97.5]).tolist()
    return Concordance(dimension.value, float(_ccc_from_sums(sums.sum(axis=0))), low, high, len(x))


def _ccc_from_sums(sums: Matrix) -> Vector:
    """Compute the CCC from the count and the sums of x, y, x² + y² and xy, which lie along the last axis."""
    x, y, squares, product = sums.T[1:] / sums.T[0]
    return np.asarray(2 * (product - x * y) / np.maximum(squares - 2 * x * y, 1e-12))
