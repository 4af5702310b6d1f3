"""Labelled corpora as feature rows, with the degraded copies that a method asks for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xemo.adapt.table import method
from xemo.audio.augment import Degradation
from xemo.corpus.arousal import intensity_of
from xemo.corpus.clips import Corpus, Recording
from xemo.corpus.ratings import CorpusRatings
from xemo.data.arrays import groups
from xemo.data.dataset import Labelled, SpeakerIds, Unlabelled
from xemo.data.tasks import Dimension
from xemo.features.extract import Features, cut_and_extract, extract_features
from xemo.features.registry import FeatureSet, degraded, feature_set
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe
from xemo.segments.segment import Segment, Segments

MOST_COPIED_ROWS = 1500
"""At most this many of a corpus's clips get degraded copies, and as many that have only a rating."""


def measure_sources(
    sources: Sequence[Corpus],
    recipe: Recipe,
    progress: Progress = SILENT,
    more_copies: Sequence[Degradation] = (),
    ratings: Sequence[CorpusRatings] = (),
) -> tuple[Labelled, list[tuple[Recording, str]]]:
    """Return the features of the clips that the recipe's method learns from, and the clips that gave none.

    If the `ratings` of each source are given, a clip that has a rating is taken even if it has no class.
    `more_copies` are degradations to apply besides the method's own.
    """
    chosen, learner = feature_set(recipe.features), method(recipe.method)
    copies = [each.seeded(recipe.seed) for each in (*learner.copies, *more_copies)]
    taken = []
    for number, corpus in enumerate(sources):
        columns = ratings[number].columns if ratings else {}
        for clip in corpus.clips:
            rated = {
                name.value: str(own) for name, each in columns.items() if (own := each.of(clip)) is not None
            }
            if rated or learner.learns_from(recipe.task, clip.emotion, clip.valence):
                # The columns carry the ratings and the corpus's number through the cutting.
                taken.append(
                    Segment(clip.recording, clip.emotion, clip.valence, {"corpus": str(number)} | rated)
                )
    uncut = Segments(taken)
    copied = sum(min(len(corpus.clips), MOST_COPIED_ROWS) for corpus in sources)
    split = len(uncut) / max(len(uncut) + len(copies) * copied, 1)
    features = cut_and_extract(uncut, chosen, progress.part(0, split))
    usable = features.segments.usable
    source = Labelled(
        features.rows,
        features.segments.speaker_ids,
        np.array([int(each.columns["corpus"]) for each in usable], np.intp),
        np.array([each.emotion for each in usable], str),
        np.array([each.valence for each in usable], str),
        windows=features.windows,
        calm=chosen.calm_row(),
        fingerprints=features.segments.fingerprints,
        ratings={
            dimension: np.array([float(each.columns.get(dimension, "nan")) for each in usable])
            for dimension in Dimension
            if any(dimension in each.columns for each in ratings)
        },
        intensities=np.array([intensity_of(each.recording) for each in usable], float),
    )
    if copies and usable:
        # Digests are hashes, so in a large source the smallest are a random sample, whatever the names.
        digests = source.speaker_ids.digests
        # Clips that only have a rating take no copy away from those with a class.
        classed = [learner.learns_from(recipe.task, each.emotion, each.valence) for each in usable]
        parts = groups(2 * source.corpora + np.array(classed))
        sample = [rows[np.argsort(digests[rows])[:MOST_COPIED_ROWS]] for _, rows in parts]
        copying = progress.part(split, 1, tr("Listening to the labelled speech in simulated rooms"))
        kinds = [degraded(chosen, degrade) for degrade in copies]
        source = replace(
            source, copies=_measure_copies(features.take(np.concatenate(sample)), kinds, copying)
        )
    return source, features.segments.skipped


def _measure_copies(originals: Features, kinds: list[FeatureSet], progress: Progress) -> Unlabelled:
    """Measure a degraded copy of each original in each of `kinds`, and return a row for each window."""
    copies = [
        extract_features(originals.segments, kind, progress.item(at, len(kinds))).unlabelled().by_window()
        for at, kind in enumerate(kinds)
    ]
    digests = np.concatenate([copy.speaker_ids.digests for copy in copies])
    rows = np.concatenate([copy.rows.reshape(-1, originals.rows.shape[1]) for copy in copies])
    return Unlabelled(rows, SpeakerIds(np.full(len(rows), "/"), digests))
