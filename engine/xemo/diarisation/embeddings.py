"""How a stretch of speech sounds as a voice, by a linear map of the features that also give its emotion."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Samples, Vector
from xemo.data.dataset import Windows
from xemo.diarisation.timbre import TIMBRE_PATH, long_term_spectrum
from xemo.features.extract import Features
from xemo.features.registry import RELEASED
from xemo.features.w2v_bert import VERSION
from xemo.system.files import content_hash
from xemo_resources import ROOT

FEATURES = RELEASED["w2v-bert", VERSION]
SPACE_PATH = ROOT / "starter" / "voices.npz"
"""Projects store voiceprints on its axes, so once released it is part of their format."""
MANNER_AXES = 48
_LONGEST_SECONDS = 4
"""More of one utterance says no more about its voice."""


@dataclass(frozen=True)
class Embeddings:
    """Each stretch of speech has a row: its seconds of speech, its manner, and then its voice."""

    rows: Matrix

    @classmethod
    def joined(cls, parts: Sequence["Embeddings"]) -> "Embeddings":
        return cls(np.concatenate([each.rows for each in parts]))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Indices | Mask) -> "Embeddings":
        return Embeddings(self.rows[rows])

    @property
    def weights(self) -> Vector:
        """How far each stretch can be trusted: one over its noise, of which a part fades with length."""
        return np.asarray(1 / (0.5 + 1 / np.minimum(self.rows[:, 0], _LONGEST_SECONDS)), float)

    @property
    def manners(self) -> Matrix:
        """The stretches on the axes along which one person's clips differ, above all in mood."""
        return self.rows[:, 1 : 1 + MANNER_AXES].astype(float)

    @property
    def manner_unit(self) -> float:
        """The unit in which the clustering measures manners, which is their spread in these stretches."""
        return float((self.manners.var(axis=0).sum() + 1e-12) ** 0.5)

    @property
    def voices(self) -> Matrix:
        """The stretches on the axes along which people differ. One person's total variance is about 1."""
        return self.rows[:, 1 + MANNER_AXES :].astype(float)


@dataclass(frozen=True)
class VoiceSpace:
    """The learned axes of voice, manner and timbre."""

    path: Path = SPACE_PATH
    timbre_path: Path = TIMBRE_PATH

    @cached_property
    def version(self) -> str:
        """A text that changes with the axes, for the cache's keys."""
        return f"{content_hash(self.path)} {content_hash(self.timbre_path)}"

    @cached_property
    def _axes(self) -> Matrix:
        with np.load(self.path) as kept:
            return np.hstack([kept["manners"], kept["voices"]]).astype(np.float32)

    @cached_property
    def _timbre_axes(self) -> Matrix:
        return np.asarray(np.load(self.timbre_path))

    def timbre(self, samples: Samples) -> Vector:
        """Return where a stretch of speech lies on the axes of timbre."""
        return long_term_spectrum(samples) @ self._timbre_axes

    def embed(self, windows: Windows) -> Embeddings:
        """Return an embedding for each utterance that has these windows."""
        seconds = np.bincount(windows.owners, windows.seconds)
        return Embeddings(
            np.column_stack([seconds, windows.means(windows.rows) @ self._axes]).astype(np.float32)
        )


SPACE = VoiceSpace()


def windows_of(features: Features) -> Windows:
    """Return the windows of some features with their lengths, even where each segment is one window."""
    seconds = [span[1] - span[0] for each in features.segments.usable if (span := each.recording.span)]
    return features.windows or replace(Windows.whole(features.rows), seconds=np.array(seconds))
