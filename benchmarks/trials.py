"""What the accuracy benchmarks share: the eight corpora as features, and models scored as users' are."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from common import CORPORA, SHARED, Targets

# isort: split
from build_starter import RECIPE, SOURCES, measure, record_in_setups, write_starter
from room_correction import InSetups
from sounds_in_halves import Sounds
from xemo.adapt.sources import measure_sources
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Indices, Mask, Names, Vector
from xemo.data.dataset import Labelled
from xemo.data.tasks import Task
from xemo.features.extract import Features, cut_and_extract
from xemo.model.file import load_model
from xemo.model.model import Model
from xemo.model.starter import MODEL_FILE, STARTER_FOLDER
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segments
from xemo.segments.selection import EVERYTHING
from xemo.train import adapt_starter, fit

DEVELOPING = "--development" in sys.argv
"""This option leaves out all that is kept aside. Use it for every run that could lead to a change."""
LARGE = ("emodb", "nemo", "ravdess")
DEVELOPMENT = ("cremad", *LARGE, "tess", "turev")
KEPT_ASIDE = () if DEVELOPING else ("banglaser", "indowave")
ALL = (*DEVELOPMENT, *KEPT_ASIDE)
LEARNED_SOUNDS = Sounds(SHARED / "sounds")
SCORED_SOUNDS = Sounds(SHARED / "sounds", kept_aside=not DEVELOPING)
_STARTERS = TemporaryDirectory()


@dataclass(frozen=True)
class Folder:
    """The clips to analyse, with one row each, and the labels that they are scored against."""

    features: Features

    def take(self, rows: Indices | Mask) -> "Folder":
        """Return a folder of these clips only."""
        return Folder(self.features.take(rows))

    def some(self, count: int, seed: int = 0) -> "Folder":
        """Return a folder of this many clips, drawn at random."""
        return self.take(np.sort(np.random.default_rng(seed).permutation(len(self.emotions))[:count]))

    def spoken_by(self, speakers: Names) -> "Folder":
        """Return the same clips with these names for their speakers."""
        return self._with("speaker", speakers)

    def recorded_at(self, visits: Names) -> "Folder":
        """Return the same clips with these names for their visits."""
        return self._with("visit", visits)

    def _with(self, field: str, values: Names) -> "Folder":
        """Return the same clips, with one field of each recording set to its value in `values`."""
        pairs = zip(self.features.segments.usable, values.tolist(), strict=True)
        segments = Segments(
            replace(each, recording=replace(each.recording, **{field: value})) for each, value in pairs
        )
        return Folder(replace(self.features, segments=segments))

    @cached_property
    def emotions(self) -> Names:
        return np.array([each.emotion for each in self.features.segments.usable], str)

    @cached_property
    def valences(self) -> Names:
        """The true valence of each clip, as one of two classes."""
        return np.array([each.label(Task.VALENCE) for each in self.features.segments.usable], str)

    @property
    def speakers(self) -> Names:
        return np.array([each.recording.speaker for each in self.features.segments.usable], str)


@dataclass(frozen=True)
class Outcomes:
    """The true class of each clip, and the class and confidence that a model gave it."""

    truths: Names
    labels: Names
    confidences: Vector

    @property
    def accuracy(self) -> float:
        """The percentage of clips that got their true class."""
        return 100 * float(np.mean(self.labels == self.truths))

    @property
    def uar(self) -> float:
        """The unweighted average recall over the classes, as a percentage."""
        recalls = [np.mean(self.labels[self.truths == name] == name) for name in np.unique(self.truths)]
        return 100 * float(np.mean(recalls))

    @property
    def calibration_error(self) -> float:
        """The mean gap between confidence and accuracy, over bins a tenth wide."""
        bins = np.minimum(10 * self.confidences, 9).astype(int)
        gaps = np.bincount(bins, self.confidences - (self.labels == self.truths))
        return float(np.abs(gaps).sum() / len(bins))


@cache
def corpus(name: str) -> Corpus:
    """Load the corpus with this name."""
    return load_corpus(CORPORA / name)


@cache
def folder(name: str) -> Folder:
    """Return all the clips of a corpus with their features, ready to be analysed."""
    return Folder(cut_and_extract(EVERYTHING.of(corpus(name).clips), RECIPE.features))


@cache
def source(names: tuple[str, ...]) -> Labelled:
    """Return these corpora as a labelled source, measured as a user's would be."""
    return measure_sources([corpus(name) for name in names], RECIPE)[0]


def others(name: str) -> tuple[str, ...]:
    """Return the names of the starter's corpora other than this one."""
    return tuple(other for other in SOURCES if other != name)


@cache
def starter_sources(names: tuple[str, ...]) -> Labelled:
    """Return these corpora measured as the starter's are, with further copies in recorded rooms."""
    return measure([corpus(name) for name in names], LEARNED_SOUNDS)


@cache
def in_random_setups(name: str) -> InSetups:
    """Return a corpus's clips in random setups, for learning the correction for rooms."""
    return record_in_setups(corpus(name), LEARNED_SOUNDS)


@cache
def starter_without(name: str) -> Path:
    """Return the folder of a starter that is built again without this corpus, if it is one of its own."""
    if name not in SOURCES:
        return STARTER_FOLDER
    (place := Path(_STARTERS.name, name)).mkdir()
    whole = starter_sources(SOURCES)
    setups = [in_random_setups(other) for other in others(name)]
    write_starter(whole.take(whole.corpora != SOURCES.index(name)), others(name), place, setups)
    return place


@cache
def without(name: str) -> Model:
    """Return the starter, built again without this corpus if it is one of its own."""
    return load_model(starter_without(name) / MODEL_FILE)


def adapted_to(name: str, clips: Folder) -> Model:
    """Adapt the starter that lacks the named corpus to these clips, as `xemo train --target` does."""
    return adapt_starter(clips.features.unlabelled(), RECIPE, folder=starter_without(name))


def predicted(model: Model, clips: Folder, adapt: bool = True) -> Outcomes:
    """Return the model's outcomes on these clips. Without `adapt`, each clip is analysed alone."""
    predictions = Predictions.of(model, clips.features, adapt)
    truths = clips.emotions if predictions.task is Task.EMOTION else clips.valences
    return Outcomes(truths, np.array(predictions.labels), predictions.outputs[predictions.task].max(axis=1))


def adapted(name: str, clips: Folder) -> Outcomes:
    """Return the outcomes of the starter that lacks the named corpus, after adapting it to these clips."""
    return predicted(adapted_to(name, clips), clips)


def alone(name: str, clips: Folder) -> Outcomes:
    """Return the outcomes of the starter that lacks the named corpus, with each clip analysed alone."""
    return predicted(without(name), clips, adapt=False)


def trained(sources: Labelled, clips: Folder, recipe: Recipe = RECIPE) -> Outcomes:
    """Return the outcomes of `xemo train --sources-only` and then `xemo predict`, both on these clips."""
    return predicted(fit(sources, clips.features.unlabelled(), recipe), clips)


def run(*parts: Callable[[Targets], None], columns: tuple[str, ...] = ALL) -> None:
    """Run the parts that the command line names, or else all of them, and report on their targets."""
    targets, named = Targets(), [part for part in parts if part.__name__ in sys.argv]
    print("       Columns:", *columns)
    for part in named or parts:
        part(targets)
    targets.finish()


def show(name: str, figures: list[float], digits: int = 1) -> float:
    """Print the figures and their mean, and return the mean."""
    mean = float(np.nanmean(figures))
    print(
        f"       {name}: {'  '.join(f'{each:.{digits}f}' for each in figures)}; mean {mean:.{digits}f}",
        flush=True,
    )
    return mean
