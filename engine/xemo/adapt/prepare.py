"""Preparing features as Sagha et al. (2016) do in section 3.2: prune, drop outliers, normalise."""

from dataclasses import dataclass, replace

import numpy as np

from xemo.arrays import Indices, Mask, Matrix, chunks, groups
from xemo.dataset import Labelled, Unlabelled, Voices
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.recipe import Normalisation
from xemo.steps.base import Step, run
from xemo.steps.linear import Select, Standardise
from xemo.steps.speakers import StandardiseSpeakers

LEAST_VARIANCE = 1e-10
HIGHEST_CORRELATION = 0.95
OUTLIER_DEVIATIONS = 10

ASSUMPTIONS: dict[Normalisation, str] = {
    "source": "Scaling by the source assumes that the target was recorded in much the same way.",
    "corpus": "Normalising each corpus assumes that the target has about the same mix of emotions as the "
    "sources. A folder of only one kind of speech will be split between the classes regardless.",
    "speaker": "Normalising each speaker assumes that every speaker shows the full mix of emotions. "
    "A speaker with only one emotion will be split between the classes regardless.",
}


@dataclass(frozen=True)
class Prepared:
    source: Labelled
    target: Unlabelled | None
    steps: tuple[Step, ...]
    """Prepare any later clip as the target was prepared or, with no target, as the sources together."""


def prepare(
    source: Labelled, target: Unlabelled | None, normalisation: Normalisation, prune: bool, progress: Progress
) -> Prepared:
    everything = [source.rows] if target is None else [source.rows, target.rows]
    select = Select(informative_columns(everything, prune, progress.part(0, 0.6)))
    source = replace(source, rows=select.apply(source.rows))
    if prune:
        source = source.take(_without_outliers(source))
    progress.update(0.7)

    future = source.without_labels() if target is None else replace(target, rows=select.apply(target.rows))
    everyone = future.voices
    if prune and target is not None:
        future = future.take(inliers(future.rows))
    reference = source.without_labels() if normalisation == "source" else future
    steps = _normaliser(reference, everyone, normalisation)
    if target is not None:
        target = replace(future, rows=run(steps, future.rows, future.voices))
    progress.update(0.85)

    rows = np.empty(source.rows.shape)
    for _, members in groups(source.corpora):
        corpus = source.without_labels().take(members)
        own = steps if normalisation == "source" else _normaliser(corpus, corpus.voices, normalisation)
        rows[members] = run(own, corpus.rows, corpus.voices)
        progress.check()
    return Prepared(replace(source, rows=rows), target, (select, *steps))


def informative_columns(parts: list[Matrix], drop_correlated: bool, progress: Progress) -> Indices:
    """Columns that vary and, if asked, do not repeat an earlier one."""
    count = sum(map(len, parts))
    mean = np.sum([part.sum(axis=0, dtype=np.float64) for part in parts], axis=0) / count
    scatter = np.zeros((len(mean), len(mean)) if drop_correlated else len(mean))
    for part in parts:
        for chunk in chunks(len(part)):
            centred = part[chunk] - mean
            scatter += centred.T @ centred if drop_correlated else (centred**2).sum(axis=0)
            progress.check()
    squares = scatter.diagonal() if drop_correlated else scatter
    kept = squares / count >= LEAST_VARIANCE
    if not kept.any():
        raise XemoError("All clips have the same features, so there is nothing to learn from.")
    if drop_correlated:
        similar = scatter**2 > HIGHEST_CORRELATION**2 * np.outer(squares, squares)
        for column in range(len(kept)):
            if kept[column]:
                kept[column + 1 :] &= ~similar[column, column + 1 :]
    return np.flatnonzero(kept)


def inliers(rows: Matrix) -> Mask:
    scaling = Standardise.fit(rows)
    largest = [np.abs(scaling.apply(rows[chunk])).max(axis=1) for chunk in chunks(len(rows))]
    kept: Mask = np.concatenate(largest) <= OUTLIER_DEVIATIONS
    # With very many spiky features nearly every clip is an outlier in one, and then none is.
    return kept if kept.mean() >= 0.5 else np.ones(len(rows), bool)


def _without_outliers(source: Labelled) -> Mask:
    kept = np.zeros(len(source), bool)
    for _, members in groups(source.corpora):
        kept[members] = inliers(source.rows[members])
    for _, members in groups(np.char.add(source.emotions, source.valences)):
        if not kept[members].any():
            kept[members] = True
    return kept


def _normaliser(data: Unlabelled, everyone: Voices, normalisation: Normalisation) -> tuple[Step, ...]:
    if normalisation != "speaker":
        return (Standardise.fit(data.rows),)
    speakers = StandardiseSpeakers.fit(data, everyone)
    return speakers, Standardise.fit(speakers.adapt(data.rows, data.voices))
