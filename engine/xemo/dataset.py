"""Feature rows as methods see them. A target is `Unlabelled`, so its labels cannot reach training."""

from dataclasses import dataclass, replace

import numpy as np

from xemo.arrays import Digests, Indices, Mask, Matrix, Names
from xemo.tasks import Task


@dataclass(frozen=True)
class Voices:
    """Who spoke each row."""

    speakers: Names
    """`<origin>/<name>`, so that namesakes in two corpora stay apart. The name is empty where unknown."""
    digests: Digests
    """A hash of each row's audio: the same sound has the same digest under any file name."""
    known: Names | None = None
    """The emotion or valence of rows that a speaker at the microphone has labelled; empty for the others."""

    @property
    def named(self) -> Mask:
        return ~np.char.endswith(self.speakers, "/")

    def take(self, rows: Indices | Mask) -> "Voices":
        known = None if self.known is None else self.known[rows]
        return Voices(self.speakers[rows], self.digests[rows], known)


@dataclass(frozen=True)
class Unlabelled:
    rows: Matrix
    voices: Voices

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Indices | Mask) -> "Unlabelled":
        return Unlabelled(self.rows[rows], self.voices.take(rows))


@dataclass(frozen=True)
class Labelled:
    rows: Matrix
    voices: Voices
    corpora: Indices
    """Which corpus each row is from."""
    emotions: Names
    """Empty where a clip has only a valence."""
    valences: Names
    """Negative, neutral or positive; empty where an emotion has no valence."""
    copies: Unlabelled | None = None
    """Degraded copies, each with its original's digest. One counts only if its original is a row."""

    def __len__(self) -> int:
        return len(self.rows)

    def labels(self, task: Task) -> Names:
        return np.array(list(map(task.label, self.emotions.tolist(), self.valences.tolist())), dtype=str)

    def take(self, rows: Indices | Mask) -> "Labelled":
        return replace(
            self,
            rows=self.rows[rows],
            voices=self.voices.take(rows),
            corpora=self.corpora[rows],
            emotions=self.emotions[rows],
            valences=self.valences[rows],
        )

    def without_labels(self) -> Unlabelled:
        return Unlabelled(self.rows, self.voices)
