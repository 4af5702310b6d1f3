"""Knowing a voice again, in a sample or in another recording."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix
from xemo.diarisation.embeddings import Embeddings

SAME_VOICE = 0.9
"""The distance up to which a voice that stands out in its recording is the one that is looked for."""
SURELY_SAME = 0.25
"""For one that does not. A recording's only voice must be twice as near, since a mistake costs all of it."""


@dataclass(frozen=True)
class Centres:
    """Of some voices, with the variance that each has from the noise."""

    means: Matrix
    errors: Matrix

    @classmethod
    def of(cls, voices: Sequence[Embeddings]) -> "Centres":
        means = np.array([np.average(each.voices, axis=0, weights=each.weights) for each in voices])
        # One more clip of the usual variance stands in where a voice has too few to tell its own.
        noises = [
            (each.weights @ ((each.voices - mean) ** 2).sum(axis=1) + 1) / len(each)
            for each, mean in zip(voices, means, strict=True)
        ]
        return cls(means, np.divide(noises, [each.weights.sum() for each in voices]))

    @classmethod
    def by_label(cls, speech: Embeddings, labels: Indices) -> "Centres":
        return cls.of([speech.take(labels == each) for each in np.unique(labels)])

    def pooled(self, voices: Indices) -> "Centres":
        return Centres(self.means[voices].mean(axis=0)[None], self.errors[voices].mean()[None] / len(voices))

    def distances(self, other: "Centres", at: int = 0) -> Matrix:
        """Squared, from one of the other's, less what noise alone would give."""
        return np.asarray(((self.means - other.means[at]) ** 2).sum(axis=1) - self.errors - other.errors[at])


def matches(distances: Matrix, files: Indices) -> Indices:
    """The voices, at most one in each file, that are near enough. `files` has each voice's file."""
    order = np.lexsort((distances, files))
    _, firsts, counts = np.unique(files[order], return_index=True, return_counts=True)
    nearest, second = distances[order[firsts]], distances[order[firsts + (counts > 1)]]
    # Another room or microphone takes all of a recording's voices further away, but leaves their order.
    stands_out = (nearest < SAME_VOICE) & (nearest < second / 2) & (counts > 1)
    return np.asarray(
        order[firsts][stands_out | (nearest < np.where(counts > 1, SURELY_SAME, SURELY_SAME / 2))]
    )
