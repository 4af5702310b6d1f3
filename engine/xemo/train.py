"""Training: from labelled sources and an unlabelled target to a model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from xemo import __version__
from xemo.adapt.auto.dimensions import rated_dimensions, with_dimensions
from xemo.adapt.auto.learn import adapt
from xemo.adapt.auto.statistics_file import load_statistics
from xemo.adapt.sources import measure_sources
from xemo.adapt.table import complete, method
from xemo.corpus.clips import Corpus, Recording, person
from xemo.corpus.ratings import read_ratings
from xemo.data.dataset import Labelled, Unlabelled
from xemo.diarisation.diarise import diarise_and_extract
from xemo.errors import XemoError
from xemo.features.registry import feature_set
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo.model.file import from_bytes, to_bytes
from xemo.model.licence import licence_of
from xemo.model.model import STARTER, Card, Model, speaker_digest
from xemo.model.starter import STARTER_FOLDER, STATISTICS_FILE, load_starter
from xemo.model.starter_sources import StarterSources
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.segments.selection import EVERYTHING, Selection
from xemo.segments.voices import VoiceSettings
from xemo.steps.base import Step, run
from xemo.text.emotions import valence_of
from xemo.train_checks import check_classes, check_plan, check_roles, check_size, suits_starter

Rows = TypeVar("Rows", Labelled, Unlabelled)

FEWEST_TARGET_ROWS = 5
FEWEST_CLASS_ROWS = 2
_ABOUT_SOURCES = ("public_sources", "source_speakers", "valences")
_NOTHING_TO_ADD = tr(
    "The starter model has nothing to add to these labelled corpora, so they were used alone."
)


@dataclass(frozen=True)
class Target:
    """The speech that a model is for. It has no field for labels, so none can reach training."""

    name: str
    recordings: tuple[Recording, ...]
    skipped: tuple[tuple[Recording, str], ...] = ()
    """The files in which the selection found nothing, each with its reason."""
    voices: VoiceSettings = field(default_factory=VoiceSettings)

    @classmethod
    def of(cls, corpus: Corpus, selection: Selection = EVERYTHING) -> "Target":
        """Make a target from the parts of a corpus's recordings that the selection keeps."""
        segments = selection.of(corpus.recordings)
        recordings = tuple(each.recording for each in segments.usable)
        return cls(corpus.name, recordings, tuple(segments.skipped), selection.voices)


@dataclass(frozen=True)
class Training:
    """The outcome of `train`: the model, and the recordings that were left out."""

    model: Model
    skipped: list[tuple[Recording, str]]
    """Recordings that could not be used, each with its reason."""


def train_model(
    sources: Sequence[Corpus] = (),
    target: Corpus | None = None,
    recipe: Recipe | None = None,
    progress: Progress = SILENT,
    labels: Sequence[HumanLabel] = (),
) -> Model:
    """Adapt the starter model to the target's speech, adding what any labelled corpora teach.

    Args:
        sources: Labelled corpora. They add to the starter's, unless the recipe has `sources_only`, or
            another method, features, classifier or normalisation than the default.
        target: The speech that the model is for. Its own labels are never read.
        recipe: The task, method and other settings; by default `auto` on two valences.
        progress: Receives reports of how far the work is, and can cancel it.
        labels: Labels that were given by ear. The model learns from those that were given for teaching.

    Returns:
        The model, just as `load_model` would read it from its file.

    Example:
        model = xemo.train_model([xemo.load_corpus("emodb")], xemo.load_corpus("my-recordings"))
    """
    return train(sources, Target.of(target) if target else None, recipe, progress, labels).model


def train(
    sources: Sequence[Corpus],
    target: Target | None = None,
    recipe: Recipe | None = None,
    progress: Progress = SILENT,
    labels: Sequence[HumanLabel] = (),
) -> Training:
    """Train as `train_model` does, and return the model together with the recordings that were skipped."""
    recipe = complete(recipe or Recipe())
    assert recipe.features
    ratings = [read_ratings(corpus) for corpus in sources] if method(recipe.method).learns_dimensions else []
    check_plan(sources, ratings, target.recordings if target else None, recipe)
    source_count = sum(len(corpus.clips) for corpus in sources)
    split = 0.8 * source_count / max(source_count + (len(target.recordings) if target else 0), 1)
    source, skipped = measure_sources(
        sources, recipe, progress.part(0, split, tr("Listening to the labelled speech")), ratings=ratings
    )
    names, notes = [corpus.name for corpus in sources], [note for each in ratings for note in each.notes]
    learn = add_to_starter if adds_to_starter(recipe) else fit
    if target is None:
        return Training(learn(source, None, recipe, progress.part(0.8, 1), names, notes=notes), skipped)
    listening = progress.part(split, 0.8, tr("Listening to your recordings"))
    features = diarise_and_extract(
        EVERYTHING.of(target.recordings), feature_set(recipe.features), target.voices, listening
    )
    learning, heard = progress.part(0.8, 0.98), features.unlabelled()
    if sources:
        model = learn(source, heard, recipe, learning, names, target.name, notes)
    else:
        model = adapt_starter(heard, recipe, learning, target.name)
    if any(label.purpose is Purpose.TEACH for label in labels):
        teaching = progress.part(0.98, 1, tr("Learning from your labels"))
        model = LabellingRound(Predictions.of(model, features), teaching).improved(labels)
    progress.update(1)
    return Training(model, [*skipped, *target.skipped, *features.segments.skipped])


def fit(
    source: Labelled,
    target: Unlabelled | None,
    recipe: Recipe,
    progress: Progress = SILENT,
    source_names: Sequence[str] = (),
    target_name: str | None = None,
    notes: Sequence[str] = (),
    classes_only: bool = False,
) -> Model:
    """Train on these feature rows alone, without the starter's corpora.

    The model is returned as it would be read from its file, so it scores just as the saved one will. With
    `classes_only`, it learns no regression for arousal or valence.
    """
    recipe = complete(recipe)
    check_size(len(source) + len(target or ()))
    check_roles(True, target is not None, recipe)
    model = _learn(source, target, recipe, progress, source_names, target_name, notes, (), classes_only)
    return _as_saved(model)


def add_to_starter(
    source: Labelled,
    target: Unlabelled | None,
    recipe: Recipe,
    progress: Progress = SILENT,
    source_names: Sequence[str] = (),
    target_name: str | None = None,
    notes: Sequence[str] = (),
    folder: Path = STARTER_FOLDER,
) -> Model:
    """Train on the source together with the starter's corpora, leaving out any that the target overlaps.

    The result is what `fit` would give with those corpora as further sources.
    """
    recipe, starter = complete(recipe), StarterSources(folder)
    check_size(len(source) + len(target or ()))
    own = in_order_of_sound(source, recipe, rated=True)
    numbers = starter.numbers if target is None else starter.apart_from(target, progress)
    front = starter.model.pipeline.front
    together = starter.beside(_apply_front(front, own.by_window()), numbers, recipe.task, progress)
    if not together.scatters:
        return fit(source, target, recipe, progress, source_names, target_name, [*notes, _NOTHING_TO_ADD])
    model = _learn(together, target, recipe, progress, (STARTER, *source_names), target_name, notes, front)
    return _as_saved(starter.credited(model, together))


def adapt_starter(
    target: Unlabelled,
    recipe: Recipe,
    progress: Progress = SILENT,
    target_name: str | None = None,
    folder: Path = STARTER_FOLDER,
) -> Model:
    """Adapt the starter to the target, leaving out any of its corpora that the target overlaps.

    The result is what `fit` would give with the remaining corpora as sources.
    """
    recipe, starter = complete(recipe), StarterSources(folder)
    check_size(len(target))
    front = starter.model.pipeline.front
    if (numbers := starter.apart_from(target, progress)) != starter.numbers:
        rest = starter.alone(numbers, progress)
        model = _learn(rest, target, recipe, progress, [STARTER], target_name, front=front)
        return _as_saved(starter.credited(model, rest))
    statistics = load_statistics(folder / STATISTICS_FILE)
    pipeline = adapt(statistics, _apply_front(front, _target_windows(target)), recipe.task, progress)
    pipeline = replace(pipeline, front=front, continuous=starter.model.pipeline.continuous)
    card = _card(recipe, starter.model.card.width, [STARTER], target_name)
    card = card.model_copy(update={name: getattr(starter.model.card, name) for name in _ABOUT_SOURCES})
    progress.update(1)
    return _as_saved(replace(starter.model, card=card, pipeline=pipeline))


def _learn(
    source: Labelled,
    target: Unlabelled | None,
    recipe: Recipe,
    progress: Progress,
    source_names: Sequence[str],
    target_name: str | None,
    notes: Sequence[str] = (),
    front: tuple[Step, ...] = (),
    classes_only: bool = False,
) -> Model:
    """Run the recipe's method, and return its pipeline as a model with a card.

    `front` is the starter's correction for rooms, which has already been applied to `source`.
    """
    learner, classed = method(recipe.method), in_order_of_sound(source, recipe)
    windows = None if target is None else _apply_front(front, _target_windows(target))
    pipeline = learner.learn(classed.by_window(), windows, recipe, progress.part(0, 0.8))
    pipeline = replace(pipeline, notes=(*pipeline.notes, *notes))
    card = _card(recipe, source.rows.shape[1], source_names, target_name)
    if learner.learns_dimensions and not classes_only:
        source = in_order_of_sound(source, recipe, rated=True) if source.ratings else classed
        starter = load_starter()
        fits = (starter.feature_set, starter.card.width) == (feature_set(card.features), card.width)
        learning = progress.part(0.8, 1, tr("Learning arousal"))
        pipeline = with_dimensions(pipeline, source, windows, starter.pipeline if fits else None, learning)
        card = card.model_copy(update={"rated": rated_dimensions(source)})
    else:
        source = classed
    card = card.model_copy(update=_about_sources(source))
    digests = np.unique(source.speaker_ids.digests)
    progress.update(1)
    return Model(card, replace(pipeline, front=(*front, *pipeline.front)), digests, source.fingerprints)


def _apply_front(front: tuple[Step, ...], windows: Rows) -> Rows:
    """Return the windows after the steps in `front`, which is how the rest of the model will get them."""
    return replace(windows, rows=run(front, windows.rows, windows.speaker_ids))


def _as_saved(model: Model) -> Model:
    """Add the licence to the card, and return the model as it would be read back from its file."""
    card = model.card.model_copy(update={"licence": licence_of(model)})
    return from_bytes(to_bytes(replace(model, card=card)))


def _card(recipe: Recipe, width: int, source_names: Sequence[str], target_name: str | None) -> Card:
    """Return the card of a model that this recipe trains, without the fields that `_about_sources` gives."""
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


def _about_sources(source: Labelled) -> dict[str, object]:
    """Return the card's fields for the sources' speakers and for any unusual valences of their emotions."""
    pairs = Counter(zip(source.emotions.tolist(), source.valences.tolist(), strict=True))
    # The most common valence of an emotion comes last, and stays.
    valences = dict(sorted(pairs, key=lambda pair: (pairs[pair], pair)))
    return {
        "source_speakers": tuple(
            sorted({speaker_digest(person(each)) for each in source.speaker_ids.named_speakers})
        ),
        "valences": {name: own for name, own in sorted(valences.items()) if name and own != valence_of(name)},
    }


def _target_windows(target: Unlabelled) -> Unlabelled:
    """Return the target with a row for each window, in order of digest. Refuse one that is too small."""
    if len(target) < FEWEST_TARGET_ROWS:
        problem = tr("Adapting needs at least {} usable clips or utterances to adapt to, not {}.")
        raise XemoError(problem.format(FEWEST_TARGET_ROWS, len(target)))
    # File names often spell out the emotion, so even their order must not reach training.
    return target.take(np.argsort(target.speaker_ids.digests, kind="stable")).by_window()


def in_order_of_sound(source: Labelled, recipe: Recipe, rated: bool = False) -> Labelled:
    """Return the rows that the method learns from, sorted by digest so that file names play no part.

    With `rated`, rows that have only a rating are kept too. Raise `XemoError` if there are fewer than two
    classes, or if a class has too few clips.
    """
    labels = source.labels(recipe.task)
    learns_from = partial(method(recipe.method).learns_from, recipe.task)
    taken = np.array(list(map(learns_from, source.emotions.tolist(), source.valences.tolist())), bool)
    for ratings in source.ratings.values() if rated else ():
        taken |= ~np.isnan(ratings)
    rows = np.flatnonzero(taken)
    classes, counts = np.unique(labels[labels != ""], return_counts=True)
    check_classes(classes.tolist(), recipe)
    if counts.min() < FEWEST_CLASS_ROWS:
        raise XemoError(
            tr("Only one usable labelled clip is “{}”. Add more, or remove it.").format(
                classes[counts.argmin()]
            )
        )
    return source.take(rows[np.argsort(source.speaker_ids.digests[rows], kind="stable")])


def adds_to_starter(recipe: Recipe) -> bool:
    """Tell whether sources are learned on top of the starter's corpora under this recipe."""
    return suits_starter(recipe) and not recipe.sources_only
