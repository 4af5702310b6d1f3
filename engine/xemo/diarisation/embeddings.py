"""How a stretch of speech sounds as a voice, by a linear map of the features that emotions are judged on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from xemo.data.arrays import Indices, Mask, Matrix, Vector
from xemo.data.dataset import Windows
from xemo.features.extract import Features
from xemo.features.table import RELEASED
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
    """A row for each stretch: its seconds of speech, its manner, then its voice."""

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
        """The inverse of the noise, of which a part fades with length."""
        return np.asarray(1 / (0.5 + 1 / np.minimum(self.rows[:, 0], _LONGEST_SECONDS)), float)

    @property
    def manners(self) -> Matrix:
        """On the axes along which one person's clips differ, in mood above all, and people do not."""
        return self.rows[:, 1 : 1 + MANNER_AXES].astype(float)

    @property
    def voices(self) -> Matrix:
        """On the axes along which people differ. One person's clips have a variance of about 1 in all."""
        return self.rows[:, 1 + MANNER_AXES :].astype(float)


@dataclass(frozen=True)
class VoiceSpace:
    path: Path = SPACE_PATH

    @cached_property
    def version(self) -> str:
        return content_hash(self.path)

    @cached_property
    def _axes(self) -> Matrix:
        with np.load(self.path) as kept:
            return np.hstack([kept["manners"], kept["voices"]]).astype(np.float32)

    def embed(self, windows: Windows) -> Embeddings:
        """A row for each utterance."""
        seconds = np.bincount(windows.owners, windows.seconds)
        return Embeddings(
            np.column_stack([seconds, windows.means(windows.rows) @ self._axes]).astype(np.float32)
        )


SPACE = VoiceSpace()


def windows_of(features: Features) -> Windows:
    """With their lengths, also where each segment is one window."""
    seconds = [span[1] - span[0] for each in features.segments.usable if (span := each.recording.span)]
    return features.windows or replace(Windows.whole(features.rows), seconds=np.array(seconds))
