"""All that `auto` keeps of its sources: the moments of a ridge regression, and a scale for its scores."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.auto.classes import Classes, find_classes
from xemo.adapt.auto.remainders import Remainders
from xemo.adapt.auto.scale import Scale, Scores, find_scale
from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import Speakers
from xemo.data.arrays import Indices, Mask, Matrix, chunks
from xemo.data.dataset import Labelled
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.steps.base import map_rows
from xemo.steps.linear import Standardise

MOST_FOLDS = 6


@dataclass(frozen=True)
class Statistics:
    """A summary of the sources that is enough to fit the regression and to adapt it to a target."""

    classes: Classes
    scaling: Standardise
    gram: Matrix
    """The mean, over rows, of the outer product of the scaled features with themselves."""
    products: Matrix
    """The mean, over rows, of the outer product of the scaled features with the centred class indicators."""
    scale: Scale


def ridge(gram: Matrix, products: Matrix) -> Matrix:
    """Solve a ridge regression from its moments, and return the weights."""
    return np.linalg.solve(gram + SETTINGS.ridge * np.eye(len(gram)), products)


def gather(source: Labelled, task: Task, progress: Progress) -> tuple[Statistics, Matrix]:
    """Compute the source's statistics, and return them with each row's held-out scores.

    Those scores come from a fit without the row's corpus, or else without its speaker or the row itself.
    """
    classes, fitting = find_classes(source, task)
    remainders, speakers = Remainders.of(source, progress), Speakers(source.speaker_ids.speakers)
    scaling = remainders.scaling
    rows = map_rows((scaling,), source.rows, progress, np.float32)
    if np.abs(rows).max() < 1e-3:
        raise XemoError(tr("All clips have the same features, so there is nothing to learn from."))
    shares = _one_class_each(rows, fitting, speakers, remainders, progress)
    wanted = shares - shares.mean(axis=0)
    wanted = (wanted - SETTINGS.speaker_centring * speakers.means(wanted)).astype(np.float32)
    copies, copied = copies_of(source)
    originals = np.concatenate([np.arange(len(rows)), copied])
    inputs = np.concatenate([rows, map_rows((scaling,), copies, progress, np.float32)])
    inputs -= (SETTINGS.speaker_centring * speakers.means(rows))[originals]
    inputs -= inputs.mean(axis=0, dtype=np.float64).astype(np.float32)

    folds, by_corpus = _folds(source.corpora, shares, speakers)
    sums = []
    for fold in range(folds.max() + 1):
        members = np.flatnonzero(folds[originals] == fold)
        total = np.zeros((rows.shape[1], rows.shape[1] + len(classes)))
        total[:, : rows.shape[1]] = remainders.gram(folds == fold, copied[folds[copied] == fold])
        for chunk in chunks(len(members)):
            progress.update(0.7 * fold / MOST_FOLDS)
            part = inputs[members[chunk]]
            total += np.hstack([part.T @ part, part.T @ wanted[originals[members[chunk]]]])
        sums.append((total, len(members)))
    everything = np.sum([total for total, _ in sums], axis=0)
    calm = _calm_moments(source, scaling, classes, shares)

    held_out, held_out_scatter = np.empty(shares.shape), np.zeros((len(classes), len(classes)))
    for fold, (total, count) in enumerate(sums):
        progress.update(0.7 + 0.3 * fold / MOST_FOLDS)
        moments = (everything - total) / (len(inputs) - count) + calm
        gram, products = np.hsplit(moments, [rows.shape[1]])
        weights = ridge(gram, products).astype(np.float32)
        scores = rows @ weights
        held_out_scatter += remainders.of_scores(weights, folds == fold)
        held_out[folds == fold] = scores[folds == fold] - scores[folds != fold].mean(axis=0)
    gram, products = np.hsplit((everything / len(inputs) + calm).astype(np.float32), [rows.shape[1]])
    weights = ridge(gram, products).astype(np.float32)
    fitted = Scores(rows @ weights, remainders.of_scores(weights))
    unseen = Scores(held_out, held_out_scatter)
    scale = find_scale(fitted, unseen, shares, speakers, folds if by_corpus else None)
    return Statistics(classes, scaling, gram, products, scale), held_out


def _one_class_each(
    rows: Matrix, fitting: Mask, speakers: Speakers, remainders: Remainders, progress: Progress
) -> Matrix:
    """Return a matrix that marks one class of each row with a 1.

    Where several classes fit a row, a regression on the unambiguous rows chooses among them.
    """
    unambiguous = fitting.sum(axis=1) == 1
    if unambiguous.all():
        return fitting.astype(float)
    centred = speakers.centre(rows)
    known = centred[unambiguous]
    progress.check()
    gram = known.T @ known + remainders.gram(unambiguous)
    weights = ridge(gram / len(known), known.T @ fitting[unambiguous] / len(known))
    return np.asarray(np.eye(fitting.shape[1])[np.where(fitting, centred @ weights, -np.inf).argmax(axis=1)])


def copies_of(source: Labelled) -> tuple[Matrix, Indices]:
    """Return the degraded copies of the source's rows, in order of digest, and each one's original row."""
    if source.copies is None:
        return source.rows[:0], np.zeros(0, np.intp)
    digests = source.copies.speaker_ids.digests
    kept = np.flatnonzero(np.isin(digests, source.speaker_ids.digests))
    kept = kept[np.argsort(digests[kept], kind="stable")]
    order = np.argsort(source.speaker_ids.digests, kind="stable")
    return source.copies.rows[kept], order[
        np.searchsorted(source.speaker_ids.digests, digests[kept], sorter=order)
    ]


def _calm_moments(source: Labelled, scaling: Standardise, classes: Classes, shares: Matrix) -> Matrix | float:
    """Return what calm reading adds to the moments, `gram` and `products` side by side, or else 0.

    Actors' neutral speech is flatter than ordinary speech, so the mean of calm reading is one more row.
    """
    if source.calm is None or (calm := classes.calm) is None:
        return 0.0
    row = scaling.apply(source.calm[None])[0]
    wanted = np.eye(len(classes))[calm] - shares.mean(axis=0)
    return np.outer(SETTINGS.calm_weight * row, np.concatenate([row, wanted]))


def _folds(corpora: Indices, shares: Matrix, speakers: Speakers) -> tuple[Indices, bool]:
    """Return each row's fold for cross-validation, and whether the folds are made of whole corpora.

    They are if the corpora have most of their classes in common. Otherwise they are made of whole speakers,
    on the same condition, or else of single clips.
    """
    for number, units in enumerate((Speakers(corpora).numbers, speakers.numbers)):
        folds = units % MOST_FOLDS
        held = np.eye(folds.max() + 1)[folds].T @ shares > 0
        if shares[:, held.sum(axis=0) > 1].sum() > 0.75 * len(shares):
            return folds, number == 0
    return np.asarray(shares.argmax(axis=1).argsort(kind="stable").argsort() % MOST_FOLDS), False
