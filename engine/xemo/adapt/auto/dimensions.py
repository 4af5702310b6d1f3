"""Valence and arousal as numbers, from a ridge regression that leaves the model's classes as they are.

Each window is analysed alone, so no difference between speakers, or between one speaker's recordings, is
mistaken for an offset. Only a score that was learned from ratings is adapted, by one shift for the whole
target.
"""

from dataclasses import replace

import numpy as np

from xemo.adapt.auto.remainders import Remainders
from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import Speakers
from xemo.adapt.auto.statistics import copies_of, ridge
from xemo.corpus.arousal import usual_arousals
from xemo.data.arrays import Vector, chunks, groups
from xemo.data.dataset import Labelled, Unlabelled
from xemo.data.tasks import NEUTRAL, Dimension
from xemo.language import tr
from xemo.progress import Progress
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine
from xemo.steps.nonlinear import Tanh
from xemo.steps.pipeline import AROUSAL_SCORE, SCORE_HEADS, Pipeline

FEWEST_RATED_ROWS = 20
FEWEST_SIDE_ROWS = 5
"""Emotions teach arousal only if the sources have this many rows of high arousal, and as many of low."""
INTENSITY_STEP = 0.2
"""Strong acting adds this much to an emotion's usual arousal, and weak acting takes as much off."""
MOST_GAIN = 3
"""The regression's scores are stretched by at most this factor to match the spread of the ratings."""
_EDGE = 0.9
"""Ratings are clipped to this size before the inverse tanh, which is infinite at 1."""
BORROWED_AROUSAL = tr(
    "The labelled corpora do not show both high and low arousal, so the arousal score is the starter "
    "model's, which is for non-commercial use only."
)
_NO_AROUSAL = tr("The labelled corpora do not show both high and low arousal, so there is no arousal score.")


def rated_dimensions(source: Labelled) -> tuple[Dimension, ...]:
    """Return the dimensions for which the source has enough ratings, not all equal, to learn from."""
    given = {each: ratings[~np.isnan(ratings)] for each, ratings in source.ratings.items()}
    return tuple(each for each, own in given.items() if len(own) >= FEWEST_RATED_ROWS and np.ptp(own) > 0)


def with_dimensions(
    pipeline: Pipeline,
    source: Labelled,
    target: Unlabelled | None,
    starter: Pipeline | None,
    progress: Progress,
) -> Pipeline:
    """Return the pipeline with a head for arousal, and one for valence if the source has ratings of it.

    Arousal is learned from ratings, or else from the usual arousal of each emotion. Failing both, it is
    borrowed from `starter`, which the caller passes only if it has the same features.
    """
    rated, heads = rated_dimensions(source), dict[str, tuple[Step, ...]]()
    too_few = tr("The ratings of {} are not learned: that takes {} usable clips whose ratings differ.")
    notes = [too_few.format(each, FEWEST_RATED_ROWS) for each in source.ratings if each not in rated]
    for number, dimension in enumerate(rated):
        values = _inverse_tanh(source.ratings[dimension])
        regression = _fit_regression(source, values, progress.item(number, 2))
        if target is not None:
            regression = _shift_to_target(regression, values, source, target, pipeline)
        heads[SCORE_HEADS[dimension]] = regression, Tanh()
    if Dimension.AROUSAL not in rated:
        if (usual := _usual_arousal(source)) is not None:
            heads[AROUSAL_SCORE] = _fit_regression(source, _inverse_tanh(usual), progress.item(1, 2)), Tanh()
        elif starter:
            heads[AROUSAL_SCORE] = starter.continuous[AROUSAL_SCORE]
            notes.append(BORROWED_AROUSAL)
        else:
            notes.append(_NO_AROUSAL)
    return replace(pipeline, continuous=heads | pipeline.continuous, notes=(*pipeline.notes, *notes))


def _usual_arousal(source: Labelled) -> Vector | None:
    """Return the usual arousal of each row's emotion, adjusted for its intensity, or NaN if it has none.

    Return None if the source has too few rows of high or of low arousal.
    """
    table = usual_arousals()
    usual = np.array([table.get(emotion, np.nan) for emotion in source.emotions.tolist()])
    if min(np.sum(usual > 0), np.sum(usual < 0)) < FEWEST_SIDE_ROWS:
        return None
    if source.intensities is not None:
        usual += INTENSITY_STEP * source.intensities * (source.emotions != NEUTRAL)
    return usual


def _shift_to_target(
    regression: Affine, values: Vector, source: Labelled, target: Unlabelled, pipeline: Pipeline
) -> Affine:
    """Shift the regression so that the target's mean score is what its predicted classes suggest.

    The shift is scaled by the share of the ratings' variance that the classes explain in the source.
    """
    task = max(pipeline.heads, key=lambda each: len(each.coarser))
    labels, known = source.labels(task)[~np.isnan(values)], values[~np.isnan(values)]
    levels = {str(name): float(known[rows].mean()) for name, rows in groups(labels) if name}
    mean = float(known.mean())
    explained = np.var([levels.get(name, mean) for name in labels.tolist()]) / (known.var() + 1e-12)
    shares = pipeline.probabilities(target.rows, target.speaker_ids)[task]
    gaps = np.array([levels.get(name, np.nan) for name in pipeline.heads[task].classes]) - regression.apply(
        target.rows
    )
    return Affine(regression.weights, regression.bias + explained * np.nansum(shares * gaps) / len(target))


def _fit_regression(source: Labelled, values: Vector, progress: Progress) -> Affine:
    """Fit a ridge regression from features to `values`, which are NaN for the rows to leave out.

    Like the regression of the classes, it learns from the rows' windows and from their degraded copies.
    """
    known = np.flatnonzero(~np.isnan(values))
    source = source.take(known)
    wanted = values[known][source.windows.owners if source.windows else slice(None), None]
    source = source.by_window()
    remainders, speakers = Remainders.of(source, progress), Speakers(source.speaker_ids.speakers)
    scaling, (copies, copied) = remainders.scaling, copies_of(source)
    originals = np.concatenate([np.arange(len(source)), copied])
    inputs = map_rows((scaling,), np.concatenate([source.rows, copies]), progress, np.float32)
    offsets = SETTINGS.speaker_centring * speakers.means(inputs[: len(source)])
    outputs = (wanted - SETTINGS.speaker_centring * speakers.means(wanted))[originals]
    outputs -= outputs.mean()
    width = inputs.shape[1]
    gram = remainders.gram(originals=copied).astype(np.float64)
    products, total = np.zeros((width, 1)), np.zeros(width)
    for chunk in chunks(len(inputs)):
        progress.update(chunk.start / len(inputs))
        part = inputs[chunk] - offsets[originals[chunk]]
        gram += part.T @ part
        products += part.T @ outputs[chunk].astype(np.float32)
        total += part.sum(axis=0)
    gram -= np.outer(total, total) / len(inputs)
    weights = ridge(gram / len(inputs), products / len(inputs))
    # Ridge regression draws its answers towards the mean, which concordance counts against them.
    variance = (inputs[: len(source)] @ weights.astype(np.float32)).var()
    spread = float(np.sqrt(variance + remainders.of_scores(weights).item() / len(source)))
    weights *= min(wanted.std() / (spread + 1e-12), MOST_GAIN) / scaling.scale[:, None]
    return Affine(weights, wanted.mean() - scaling.mean @ weights)


def _inverse_tanh(scores: Vector) -> Vector:
    """Return the inverse tanh of the scores, which is what the regression learns.

    The head then bounds its output with a tanh, since clipping would give all strong speech the same score.
    """
    return np.asarray(np.arctanh(scores.clip(-_EDGE, _EDGE)))
