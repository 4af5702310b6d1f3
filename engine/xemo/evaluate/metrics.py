"""Unweighted average recall (UAR), accuracy, recalls and confusion matrices, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector
from xemo.language import tr

FEWEST_SPEAKERS = 5
"""With fewer speakers than this, resampling them says little, so the bootstrap resamples clips."""
RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return self.written(tr)

    def written(self, tr: Callable[[str], str]) -> str:
        """Format the estimate as in "71.2 (65.0 to 77.4)", translated by `tr`."""
        return tr("{:.1f} ({:.1f} to {:.1f})").format(self.value, self.low, self.high)


@dataclass(frozen=True)
class Score:
    """How well predicted classes match the true ones, overall and for each speaker."""

    classes: tuple[str, ...]
    speakers: tuple[str, ...]
    speaker_confusions: Indices
    """The counts of answers, shaped (speaker, true class, predicted class)."""
    uar: Estimate
    accuracy: Estimate
    notes: tuple[str, ...] = ()
    rounds: int = 1
    """How often each clip was classified, and so how often it appears in the counts."""

    @property
    def confusion(self) -> Indices:
        """The counts of answers over all speakers, shaped (true class, predicted class)."""
        return np.asarray(self.speaker_confusions.sum(axis=0))

    @property
    def count(self) -> int:
        """The number of clips that were scored."""
        return int(self.speaker_confusions.sum()) // self.rounds

    @property
    def by_speaker(self) -> list[tuple[str, int, float, float]]:
        """Each speaker's name, number of clips, UAR and accuracy."""
        counts = self.speaker_confusions
        columns = (counts.sum(axis=(1, 2)) // self.rounds, uar_of(counts), accuracy_of(counts))
        return list(zip(self.speakers, *(column.tolist() for column in columns), strict=True))

    @property
    def row_shares(self) -> Matrix:
        """The confusion matrix as percentages of each true class."""
        return np.asarray(100 * self.confusion / np.maximum(self.confusion.sum(axis=1, keepdims=True), 1))

    @property
    def recalls(self) -> dict[str, float]:
        """The recall, in percent, of each class that occurs among the true labels."""
        occurs = self.confusion.sum(axis=1) > 0
        return {name: float(self.row_shares[at, at]) for at, name in enumerate(self.classes) if occurs[at]}

    @property
    def chance(self) -> float:
        """The UAR of a blind guess among the classes that occur or, if only one does, among all."""
        occurring = len(self.recalls)
        return 100 / (occurring if occurring > 1 else len(self.classes))

    @property
    def resampled(self) -> str:
        """What the bootstrap resampled for the intervals: "speakers" or "clips"."""
        return "speakers" if len(self.speakers) >= FEWEST_SPEAKERS else "clips"


def uar_of(confusions: Indices | Matrix) -> Vector:
    """Return the UAR in percent of the confusion matrices in the last two axes, over classes that occur."""
    totals = confusions.sum(axis=-1)
    recalls = np.diagonal(confusions, axis1=-2, axis2=-1) / np.where(totals > 0, totals, 1)
    return np.asarray(100 * recalls.sum(axis=-1) / np.maximum((totals > 0).sum(axis=-1), 1))


def accuracy_of(confusions: Indices | Matrix) -> Vector:
    """Return the accuracy in percent of the confusion matrices in the last two axes."""
    return np.asarray(100 * np.trace(confusions, axis1=-2, axis2=-1) / confusions.sum(axis=(-2, -1)))


def score_labels(
    classes: Sequence[str],
    truths: Sequence[str],
    labels: Sequence[str],
    speakers: Sequence[str],
    notes: Sequence[str] = (),
    rounds: int = 1,
) -> Score:
    """Score predicted `labels` against `truths`.

    Both have an item for each clip and round, like `speakers`.
    """
    names, speaker_of = np.unique(np.array(speakers, str), return_inverse=True)
    number = {name: at for at, name in enumerate(classes)}
    counts = np.zeros((len(names), len(classes), len(classes)), np.int64)
    for speaker, truth, label in zip(speaker_of.tolist(), truths, labels, strict=True):
        counts[speaker, number[truth], number[label]] += 1
    confusion, resampled = counts.sum(axis=0), _resample(counts, rounds)
    uar, accuracy = (
        Estimate(float(measure(confusion)), *np.percentile(measure(resampled), [2.5, 97.5]).tolist())
        for measure in (uar_of, accuracy_of)
    )
    return Score(tuple(classes), tuple(names.tolist()), counts, uar, accuracy, tuple(notes), rounds)


def _resample(counts: Indices, rounds: int) -> Matrix:
    """Return bootstrap confusion matrices, by resampling speakers or, where they are few, clips."""
    random = np.random.default_rng(0)
    speakers, classes, _ = counts.shape
    if speakers >= FEWEST_SPEAKERS:
        flat = counts.reshape(speakers, -1).astype(float)
        drawn = [
            np.bincount(random.integers(speakers, size=speakers), minlength=speakers) @ flat
            for _ in range(RESAMPLES)
        ]
        return np.reshape(drawn, (RESAMPLES, classes, classes))
    # Half a right and half a wrong answer in each class keep a perfect score on a few from looking certain.
    confusion = counts.sum(axis=0) / rounds
    right = np.eye(classes, dtype=bool)
    shares = confusion + np.where(right, 0.5, 0.5 / max(classes - 1, 1))
    shares /= shares.sum(axis=1, keepdims=True)
    clips = counts.sum(axis=(0, 2)) // rounds
    return random.multinomial(clips, shares, size=(RESAMPLES, classes)).astype(float)
