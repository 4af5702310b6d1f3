"""Training: from labelled sources and an unlabelled target to a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from xemo import __version__
from xemo.adapt.auto.learn import adapt
from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.statistics_file import load_statistics
from xemo.adapt.table import complete, method
from xemo.audio.augment import Degradation
from xemo.corpus.clips import Corpus, Recording
from xemo.data.arrays import Indices, groups
from xemo.data.dataset import Labelled, SpeakerIds, Unlabelled
from xemo.errors import XemoError
from xemo.features.calm import calm_row
from xemo.features.extract import Features, extract_features
from xemo.features.table import FeatureSet, degraded, feature_set
from xemo.language import tr
from xemo.model.file import from_bytes, load_model, to_bytes
from xemo.model.model import Card, Model
from xemo.model.starter import MODEL_FILE, STARTER_FOLDER, STATISTICS_FILE
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe

MOST_ROWS = 200_000
MOST_COPIED_ROWS = 1500
"""Of each corpus."""
FEWEST_TARGET_ROWS = 5
FEWEST_CLASS_ROWS = 2


@dataclass(frozen=True)
class Target:
    """The speech that a model is for, with nowhere to hold a label."""

    name: str
    recordings: tuple[Recording, ...]

    @classmethod
    def of(cls, corpus: Corpus) -> "Target":
        return cls(corpus.name, corpus.recordings)


@dataclass(frozen=True)
class Training:
    model: Model
    skipped: list[tuple[Recording, str]]
    """Recordings that could not be used, each with its reason."""
    target_features: Features | None


def train(
    sources: Sequence[Corpus],
    target: Target | None = None,
    recipe: Recipe | None = None,
    progress: Progress = SILENT,
) -> Training:
    """With no sources, the starter is adapted to the target."""
    recipe = complete(recipe or Recipe())
    assert recipe.features
    _check_plan(sources, target, recipe)
    if target and not sources:
        heard = extract_features(target.recordings, recipe.features, progress.part(0, 0.9, tr("Listening")))
        model = adapt_starter(heard.unlabelled(), recipe, progress.part(0.9, 1), target.name)
        return Training(model, _skipped(heard), heard)
    source_count = sum(len(corpus.clips) for corpus in sources)
    split = 0.8 * source_count / (source_count + (len(target.recordings) if target else 0))
    source, skipped = measure_sources(
        sources, recipe, progress.part(0, split, tr("Listening to the sources"))
    )
    features = None
    if target:
        listening = progress.part(split, 0.8, tr("Listening to the target"))
        features = extract_features(target.recordings, recipe.features, listening)
        skipped += _skipped(features)
    model = fit(
        source,
        features.unlabelled() if features else None,
        recipe,
        progress.part(0.8, 1),
        [corpus.name for corpus in sources],
        target.name if target else None,
    )
    return Training(model, skipped, features)


def measure_sources(
    sources: Sequence[Corpus],
    recipe: Recipe,
    progress: Progress = SILENT,
    more_copies: Sequence[Degradation] = (),
) -> tuple[Labelled, list[tuple[Recording, str]]]:
    """Features of the clips that have a class in the recipe's task, and the clips that gave none."""
    assert recipe.features
    numbered = [
        (number, clip)
        for number, corpus in enumerate(sources)
        for clip in corpus.clips
        if clip.label(recipe.task)
    ]
    copies = (*method(recipe.method).copies, *more_copies)
    copied = sum(min(len(corpus.clips), MOST_COPIED_ROWS) for corpus in sources)
    split = len(numbered) / max(len(numbered) + len(copies) * copied, 1)
    recordings = [clip.recording for _, clip in numbered]
    features = extract_features(recordings, recipe.features, progress.part(0, split))
    source = Labelled(
        features.rows,
        features.unlabelled().speaker_ids,
        np.array([number for number, _ in numbered], np.intp)[features.positions],
        np.array([clip.emotion for _, clip in numbered], str)[features.positions],
        np.array([clip.valence for _, clip in numbered], str)[features.positions],
        windows=features.windows,
        calm=calm_row(feature_set(recipe.features)),
    )
    if copies and len(source):
        copying = progress.part(split, 1, tr("Listening to the sources in simulated rooms"))
        kinds = [degraded(feature_set(recipe.features), degrade) for degrade in copies]
        source = replace(source, copies=_measure_copies(features, source.corpora, kinds, copying))
    return source, _skipped(features)


def _measure_copies(
    originals: Features, corpora: Indices, kinds: list[FeatureSet], progress: Progress
) -> Unlabelled:
    """Digests are hashes, so in a large source the smallest are a random sample, whatever the names."""
    sample = [rows[np.argsort(originals.digests[rows])[:MOST_COPIED_ROWS]] for _, rows in groups(corpora)]
    recordings = [originals.recordings[at] for at in np.unique(originals.positions[np.concatenate(sample)])]
    copies = [
        extract_features(recordings, kind, progress.item(at, len(kinds))).unlabelled().by_window()
        for at, kind in enumerate(kinds)
    ]
    digests = np.concatenate([copy.speaker_ids.digests for copy in copies])
    rows = np.concatenate([copy.rows.reshape(-1, originals.rows.shape[1]) for copy in copies])
    return Unlabelled(rows, SpeakerIds(np.full(len(rows), "/"), digests))


def fit(
    source: Labelled,
    target: Unlabelled | None,
    recipe: Recipe,
    progress: Progress = SILENT,
    source_names: Sequence[str] = (),
    target_name: str | None = None,
) -> Model:
    """Train on feature rows. The model comes back as read from its file, so scores are the file's scores."""
    recipe = complete(recipe)
    _check_size(len(source) + len(target or ()))
    _check_roles(True, target is not None, recipe)
    source = in_order_of_sound(source, recipe)
    windows = None if target is None else _target_windows(target)
    pipeline = method(recipe.method).learn(source.by_window(), windows, recipe, progress)
    card = _card(recipe, source.rows.shape[1], source_names, target_name)
    progress.update(1)
    return from_bytes(to_bytes(Model(card, pipeline, np.unique(source.speaker_ids.digests))))


def adapt_starter(
    target: Unlabelled,
    recipe: Recipe,
    progress: Progress = SILENT,
    target_name: str | None = None,
    folder: Path = STARTER_FOLDER,
) -> Model:
    """What `fit` would give with the starter's corpora as sources, from their statistics."""
    _check_size(len(target))
    starter, statistics = load_model(folder / MODEL_FILE), load_statistics(folder / STATISTICS_FILE)
    pipeline = adapt(statistics, _target_windows(target), recipe.task, SETTINGS, progress)
    card = _card(complete(recipe), starter.card.width, ["starter"], target_name)
    card = card.model_copy(update={"public_sources": starter.card.public_sources})
    progress.update(1)
    return from_bytes(to_bytes(Model(card, pipeline, starter.training_digests)))


def _card(recipe: Recipe, width: int, source_names: Sequence[str], target_name: str | None) -> Card:
    assert recipe.features
    return Card(
        task=recipe.task,
        method=recipe.method,
        features=recipe.features,
        features_version=feature_set(recipe.features).version,
        width=width,
        sources=tuple(source_names),
        target=target_name,
        recipe=recipe.model_dump(mode="json"),
        xemo_version=__version__,
        settings=method(recipe.method).fixed_settings,
    )


def _target_windows(target: Unlabelled) -> Unlabelled:
    if len(target) < FEWEST_TARGET_ROWS:
        problem = tr("Adapting needs at least {} usable target clips, not {}.")
        raise XemoError(problem.format(FEWEST_TARGET_ROWS, len(target)))
    # File names often spell out the emotion, so even their order must not reach training.
    return target.take(np.argsort(target.speaker_ids.digests, kind="stable")).by_window()


def in_order_of_sound(source: Labelled, recipe: Recipe) -> Labelled:
    """The rows that have a class, in an order that owes nothing to their names."""
    labels = source.labels(recipe.task)
    rows = np.flatnonzero(labels != "")
    classes, counts = np.unique(labels[rows], return_counts=True)
    _check_classes(classes.tolist(), recipe)
    if counts.min() < FEWEST_CLASS_ROWS:
        raise XemoError(
            tr("Only one usable source clip is “{}”. Add more, or remove it.").format(
                classes[counts.argmin()]
            )
        )
    return source.take(rows[np.argsort(source.speaker_ids.digests[rows], kind="stable")])


def obstacle(has_sources: bool, has_target: bool, recipe: Recipe) -> str:
    """Why training cannot start, or nothing."""
    chosen = method(recipe.method)
    if not has_sources and not has_target:
        return tr("Choose recordings to adapt the starter model to, or a labelled corpus to learn from.")
    if not has_sources:
        given, usual = complete(recipe), complete(Recipe())
        for name in ("method", "features", "classifier", "normalisation"):
            if getattr(given, name) != getattr(usual, name):
                return tr(
                    "The starter model cannot be adapted with {} “{}”. "
                    "Go back to the default, or choose a labelled corpus to learn from."
                ).format(name, getattr(given, name))
    if chosen.needs_target and not has_target:
        return tr("The method {} adapts to a target. Choose one, or another method.").format(recipe.method)
    return ""


def _check_plan(sources: Sequence[Corpus], target: Target | None, recipe: Recipe) -> None:
    """Refuse what cannot work before any time goes into features."""
    _check_roles(bool(sources), target is not None, recipe)
    for corpus in sources:
        if not corpus.classes(recipe.task):
            raise XemoError(
                tr("“{}” has no {} labels, so it cannot be a source.").format(corpus.name, recipe.task)
            )
    if sources:
        _check_classes(sorted({name for corpus in sources for name in corpus.classes(recipe.task)}), recipe)
    _check_size(sum(len(corpus.clips) for corpus in sources) + (len(target.recordings) if target else 0))


def _check_classes(classes: list[str], recipe: Recipe) -> None:
    if not classes:
        raise XemoError(tr("The sources have no usable clip with a {} label.").format(recipe.task))
    if len(classes) == 1:
        raise XemoError(
            tr("The sources have only one class, “{}”. A model needs at least two to tell apart.").format(
                classes[0]
            )
        )


def _check_roles(has_sources: bool, has_target: bool, recipe: Recipe) -> None:
    if problem := obstacle(has_sources, has_target, recipe):
        raise XemoError(problem)


def _check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        raise XemoError(
            tr("Training takes up to {:,} clips, and these corpora have {:,}.").format(MOST_ROWS, rows)
        )


def _skipped(features: Features) -> list[tuple[Recording, str]]:
    return [(features.recordings[position], reason) for position, reason in sorted(features.skipped.items())]
