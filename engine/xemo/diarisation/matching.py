"""Knowing a voice again, in a sample or in another recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix
from xemo.diarisation.embeddings import Embeddings

SAME_VOICE = 0.9
"""Up to this squared distance, a voice that stands out in its recording is the one that is looked for."""
SURELY_SAME = 0.25
"""This is that distance for a voice that does not stand out."""
SAME_ALONE = SURELY_SAME / 2
"""A recording's only voice must be nearer still, since a mistake costs all of it."""
FEWEST_STRETCHES = 3
"""A voice that has fewer could pass for anybody's."""


@dataclass(frozen=True)
class Centres:
    """The mean embedding of each of some voices, and the variance that noise gives each mean."""

    means: Matrix
    errors: Matrix

    @classmethod
    def of(cls, voices: Sequence[Embeddings]) -> "Centres":
        """Return the centre of each voice, given its stretches."""
        means = np.array([np.average(each.voices, axis=0, weights=each.weights) for each in voices])
        # One more clip of the usual variance stands in where a voice has too few to tell its own.
        noises = [
            (each.weights @ ((each.voices - mean) ** 2).sum(axis=1) + 1) / len(each)
            for each, mean in zip(voices, means, strict=True)
        ]
        return cls(means, np.divide(noises, [each.weights.sum() for each in voices]))

    @classmethod
    def by_label(cls, speech: Embeddings, labels: Indices) -> "Centres":
        """Return the centre of each label's stretches, in the order of the labels."""
        return cls.of([speech.take(labels == each) for each in np.unique(labels)])

    def pooled(self, voices: Indices) -> "Centres":
        """Return one centre for these voices, taken as the same person."""
        return Centres(self.means[voices].mean(axis=0)[None], self.errors[voices].mean()[None] / len(voices))

    def distances(self, other: "Centres", at: int = 0) -> Matrix:
        """Return each centre's squared distance from the other's centre `at`, less what noise alone gives."""
        return np.asarray(((self.means - other.means[at]) ** 2).sum(axis=1) - self.errors - other.errors[at])


def matches(distances: Matrix, files: Indices) -> Indices:
    """Return the voices that are near enough to match, at most one a file. `files` has each voice's file."""
    order = np.lexsort((distances, files))
    _, firsts, counts = np.unique(files[order], return_index=True, return_counts=True)
    nearest, second = distances[order[firsts]], distances[order[firsts + (counts > 1)]]
    # Another room or microphone takes all of a recording's voices further away, but leaves their order.
    stands_out = (nearest < SAME_VOICE) & (nearest < second / 2) & (counts > 1)
    return np.asarray(order[firsts][stands_out | (nearest < np.where(counts > 1, SURELY_SAME, SAME_ALONE))])
