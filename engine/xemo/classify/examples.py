"""The weighted training rows that a classifier learns from, with helpers for cross-validation."""

from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Names, Vector, groups, log_softmax
from xemo.language import tr
from xemo.progress import Progress
from xemo.steps.base import Step, map_rows

MOST_TUNING_ROWS = 5000
"""A classifier's settings are chosen on a random sample of about this many rows."""
_FACTORS = np.geomspace(0.05, 20, 61)


@dataclass(frozen=True)
class Examples:
    """Feature rows, each with its class, its weight and its speaker."""

    rows: Matrix
    labels: Indices
    """Each row's class, numbered from 0. Every class occurs."""
    weights: Vector
    """Each row's weight. Their mean is 1, and every class has the same total, since the measure is UAR."""
    speakers: Names

    @classmethod
    def balanced(cls, rows: Matrix, labels: Indices, speakers: Names, weights: Vector | None) -> "Examples":
        """Make examples whose weights, equal unless given, are rescaled so that all classes count alike."""
        given = np.ones(len(rows)) if weights is None else np.maximum(weights, 1e-9)
        balanced = given / np.bincount(labels, given)[labels]
        return cls(rows, labels, balanced / balanced.mean(), speakers)

    @property
    def class_count(self) -> int:
        return int(self.labels.max()) + 1

    def take(self, rows: Indices | Mask) -> "Examples":
        """Return only these rows, with the classes balanced again."""
        return Examples.balanced(self.rows[rows], self.labels[rows], self.speakers[rows], self.weights[rows])

    def through(self, step: Step, progress: Progress) -> "Examples":
        """Return the examples with their rows transformed by this step."""
        return replace(self, rows=map_rows((step,), self.rows, progress, np.float32))

    def sample(self, most: int, seed: int) -> "Examples":
        """Return about `most` rows at random, keeping enough of a rare class to cross-validate."""
        if len(self.labels) <= most:
            return self
        random = np.random.default_rng(seed)
        chosen = [
            random.permutation(members)[: max(20, len(members) * most // len(self.labels))]
            for _, members in groups(self.labels)
        ]
        return self.take(np.sort(np.concatenate(chosen)))

    def splits(self, count: int, seed: int) -> list[tuple[Mask, Mask]]:
        """Return the rows to train on and the rows to hold out, for up to `count` folds.

        A speaker's rows stay in one fold, unless too few speakers have each class.
        """
        speakers, numbers = np.unique(self.speakers, return_inverse=True)
        folds: Indices = np.random.default_rng(seed).permutation(len(speakers))[numbers] % count
        if any(len(np.unique(folds[members])) < 2 for _, members in groups(self.labels)):
            folds = self.folds(count, seed)
        return [(folds != fold, folds == fold) for fold in np.unique(folds)]

    def folds(self, count: int, seed: int) -> Indices:
        """Return each row's fold, with every class spread evenly over the folds and speakers ignored."""
        shuffled = np.random.default_rng(seed).permutation(len(self.labels))
        folds = np.empty(len(self.labels), np.intp)
        folds[shuffled[np.argsort(self.labels[shuffled], kind="stable")]] = np.arange(len(folds)) % count
        return folds

    def calibrate(self, held_out: Matrix) -> tuple[float, float]:
        """Return the factor that gives held-out scores the least log loss, and that loss.

        Scaling the scores changes their confidence, and never the predicted class.
        """
        # As in Platt scaling, labels are softened, so that a few clips all right do not mean certainty.
        doubt = self.class_count / (len(self.labels) + self.class_count)
        truth = (1 - doubt) * np.eye(self.class_count)[self.labels] + doubt / self.class_count
        truth *= self.weights[:, None] / len(truth)
        losses = [-float(np.vdot(truth, log_softmax(factor * held_out))) for factor in _FACTORS]
        return float(_FACTORS[np.argmin(losses)]), min(losses)


def tuning_notes(row_count: int) -> tuple[str, ...]:
    """Return a note that the classifier was tuned on a sample, if there were too many rows to use all."""
    note = tr("The classifier was tuned on about {:,} clips, then trained on all {:,}.")
    return sample_notes(note, MOST_TUNING_ROWS, row_count)


def sample_notes(sentence: str, sampled: int, clips: int, *more: int) -> tuple[str, ...]:
    """Return `sentence` filled in with the counts if fewer than all clips were sampled, or else no note."""
    return (sentence.format(sampled, clips, *more),) if sampled < clips else ()
