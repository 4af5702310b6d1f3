"""Preparing features as Sagha et al. (2016) do in section 3.2: prune, drop outliers, normalise.

Where two features correlate too closely, over source and target together, the later one is dropped. Outliers
are left out of training only, and stay in if dropping them would cost half a corpus or a whole class.

Song et al. (2015) do not say how they scale. Their methods default to the source's scaling, since normalising
each corpus would close the gap between the means before any method saw it.
"""

from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, chunks, groups
from xemo.data.dataset import Labelled, SpeakerIds, Unlabelled
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Normalisation
from xemo.steps.base import Step, map_rows, run
from xemo.steps.linear import Select, Standardise
from xemo.steps.speakers import StandardiseSpeakers

LEAST_VARIANCE = 1e-10
HIGHEST_CORRELATION = 0.95
OUTLIER_DEVIATIONS = 10

ASSUMPTIONS: dict[Normalisation, str] = {
    "source": tr(
        "Scaling by the labelled corpora assumes that the new speech was recorded in much the same way."
    ),
    "corpus": tr(
        "Normalising each corpus assumes that the new speech has about the same mix of emotions as "
        "the labelled corpora. A folder of only one kind of speech will be split between the classes "
        "regardless."
    ),
    "speaker": tr(
        "Normalising each speaker assumes that every speaker shows the full mix of emotions. A "
        "speaker with only one emotion will be split between the classes regardless."
    ),
}


@dataclass(frozen=True)
class Prepared:
    """The source and the target after preparation, with the steps that prepare later clips."""

    source: Labelled
    target: Unlabelled | None
    steps: tuple[Step, ...]
    """These prepare a later clip as the target was prepared or, with no target, as the sources together."""


def prepare(
    source: Labelled, target: Unlabelled | None, normalisation: Normalisation, prune: bool, progress: Progress
) -> Prepared:
    """Drop constant features and normalise the rest.

    With `prune`, drop correlated features and outliers too.
    """
    everything = [source.rows] if target is None else [source.rows, target.rows]
    select = Select(informative_columns(everything, prune, progress.part(0, 0.6)))
    source = replace(source, rows=map_rows((select,), source.rows, progress, source.rows.dtype))
    if prune:
        source = source.take(_source_inliers(source, progress))
    progress.update(0.7)

    future = source.without_labels()
    if target is not None:
        future = replace(target, rows=map_rows((select,), target.rows, progress, target.rows.dtype))
    everyone = future.speaker_ids
    if prune and target is not None:
        future = future.take(inliers(future.rows, progress))
    reference = source.without_labels() if normalisation == "source" else future
    steps = _fit_normaliser(reference, everyone, normalisation, progress)
    if target is not None:
        target = replace(future, rows=_normalised(future, steps, progress))
    progress.update(0.85)

    if normalisation == "source":
        rows = _normalised(source.without_labels(), steps, progress)
    else:
        rows = np.empty(source.rows.shape, np.float32)
        for _, members in groups(source.corpora):
            progress.check()
            corpus = source.without_labels().take(members)
            own = _fit_normaliser(corpus, corpus.speaker_ids, normalisation, progress)
            rows[members] = _normalised(corpus, own, progress)
    return Prepared(replace(source, rows=rows), target, (select, *steps))


def informative_columns(parts: list[Matrix], drop_correlated: bool, progress: Progress) -> Indices:
    """Return the columns that vary and, with `drop_correlated`, do not nearly repeat an earlier one."""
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
        raise XemoError(tr("All clips have the same features, so there is nothing to learn from."))
    if drop_correlated:
        similar = scatter**2 > HIGHEST_CORRELATION**2 * np.outer(squares, squares)
        for column in range(len(kept)):
            if kept[column]:
                kept[column + 1 :] &= ~similar[column, column + 1 :]
    return np.flatnonzero(kept)


def inliers(rows: Matrix, progress: Progress) -> Mask:
    """Mark the rows in which no feature is an outlier, or all rows if that would leave fewer than half."""
    scaling = Standardise.fit(rows, progress)
    kept = np.empty(len(rows), bool)
    for chunk in chunks(len(rows)):
        progress.check()
        kept[chunk] = np.abs(scaling.apply(rows[chunk])).max(axis=1) <= OUTLIER_DEVIATIONS
    # With very many spiky features nearly every clip is an outlier in one, and then none is.
    return kept if kept.mean() >= 0.5 else np.ones(len(rows), bool)


def _source_inliers(source: Labelled, progress: Progress) -> Mask:
    """Mark the inliers of each source corpus. A class that would lose all its rows keeps them all."""
    kept = np.zeros(len(source), bool)
    for _, members in groups(source.corpora):
        kept[members] = inliers(source.rows[members], progress)
    for _, members in groups(np.char.add(source.emotions, source.valences)):
        if not kept[members].any():
            kept[members] = True
    return kept


def _fit_normaliser(
    data: Unlabelled, everyone: SpeakerIds, normalisation: Normalisation, progress: Progress
) -> tuple[Step, ...]:
    """Fit the steps that standardise `data`, speaker by speaker first if the normalisation asks for it.

    `everyone` describes the rows as they were before outliers were dropped.
    """
    if normalisation != "speaker":
        return (Standardise.fit(data.rows, progress),)
    speakers = StandardiseSpeakers.fit(data, everyone, progress)
    return speakers, Standardise.fit(_normalised(data, (speakers,), progress), progress)


def _normalised(data: Unlabelled, steps: tuple[Step, ...], progress: Progress) -> Matrix:
    """Return the rows after these steps, working in chunks to bound the memory used."""
    rows = np.empty(data.rows.shape, np.float32)
    for chunk in chunks(len(rows), 4096):
        progress.check()
        speaker_ids = SpeakerIds(data.speaker_ids.speakers[chunk], data.speaker_ids.digests[chunk])
        rows[chunk] = run(steps, data.rows[chunk], speaker_ids)
    return rows
