"""What the accuracy benchmarks share: the five corpora as features, and models scored as users' are."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from common import CORPORA
from xemo.arrays import Indices, Mask, Names, Vector
from xemo.corpus.clips import Corpus
from xemo.corpus.load import load_corpus
from xemo.dataset import Labelled
from xemo.features.extract import Features, extract_features
from xemo.model.model import Model
from xemo.model.predict import judge
from xemo.recipe import Recipe
from xemo.tasks import Task
from xemo.train import fit, measure_sources

LARGE = ("emodb", "nemo", "ravdess")
ALL = (*LARGE, "tess", "turev")
RECIPE = Recipe(method="auto", features="whisper")


@dataclass(frozen=True)
class Folder:
    """Clips to judge, one row each, and the labels that they are scored against."""

    features: Features
    emotions: Names
    valences: Names

    def take(self, rows: Indices | Mask) -> "Folder":
        whole = self.features
        columns = {name: getattr(whole, name)[rows] for name in ("rows", "positions", "spans", "digests")}
        return Folder(replace(whole, skipped={}, **columns), self.emotions[rows], self.valences[rows])

    def spoken_by(self, speakers: Names) -> "Folder":
        recordings = list(self.features.recordings)
        for position, speaker in zip(self.features.positions, speakers.tolist(), strict=True):
            recordings[position] = replace(recordings[position], speaker=speaker)
        return replace(self, features=replace(self.features, recordings=tuple(recordings)))

    @property
    def speakers(self) -> Names:
        return np.array([self.features.recordings[position].speaker for position in self.features.positions])


@dataclass(frozen=True)
class Answers:
    truths: Names
    labels: Names
    confidences: Vector

    @property
    def accuracy(self) -> float:
        return 100 * float(np.mean(self.labels == self.truths))

    @property
    def uar(self) -> float:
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
    return load_corpus(CORPORA / name)


@cache
def folder(name: str) -> Folder:
    clips, features = corpus(name).clips, extract_features(corpus(name).recordings, "whisper")
    emotions = np.array([clip.emotion for clip in clips])
    valences = np.array([clip.label(Task.VALENCE) for clip in clips])
    return Folder(features, emotions[features.positions], valences[features.positions])


@cache
def source(names: tuple[str, ...]) -> Labelled:
    return measure_sources([corpus(name) for name in names], RECIPE)[0]


def others(name: str) -> tuple[str, ...]:
    return tuple(other for other in LARGE if other != name)


@cache
def without(name: str) -> Model:
    """Built as the starter is, but without this corpus."""
    return fit(source(others(name)), None, RECIPE)


def answers(model: Model, clips: Folder, adapt: bool = True) -> Answers:
    task = model.card.task
    predictions = judge(model, replace(clips.features, skipped={}), task, adapt)
    return Answers(
        clips.emotions if task is Task.EMOTION else clips.valences,
        np.array([each.label for each in predictions]),
        np.array([each.probabilities[each.label] for each in predictions]),
    )


def adapted(sources: Labelled, clips: Folder, task: Task = Task.VALENCE) -> Answers:
    """As `xemo train --target` and then `xemo predict`, both on these clips."""
    return answers(fit(sources, clips.features.unlabelled(), RECIPE.changed(task=task)), clips)


def show(name: str, figures: list[float], digits: int = 1) -> float:
    """Prints the figures behind a mean, and returns it."""
    mean = float(np.mean(figures))
    print(
        f"       {name}: {'  '.join(f'{each:.{digits}f}' for each in figures)}; mean {mean:.{digits}f}",
        flush=True,
    )
    return mean
