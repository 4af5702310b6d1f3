"""Telling voiced speech from whispers and from other sounds, by the features that are measured anyway.

The speech detector lets some cries, coughs, laughs and barks through, and a model of emotions would give
them a class. It would also call a whisper very negative, whatever the speaker's mood.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.data.dataset import Windows
from xemo.features.registry import FeatureSet
from xemo_resources import ROOT

WHISPERED, NOT_SPEECH = "whispered", "not speech"
KINDS = ("", WHISPERED, NOT_SPEECH)
"""Each kind of sound is named by its reason for getting no class. Voiced speech has none."""
_WEIGHTS = (1, 1, 0.1)
"""A screamed or drawn-out word is much like a cry, so "not speech" must be ten times likelier to win."""


@dataclass(frozen=True)
class SoundKinds:
    """A network with one hidden layer, from a window's features to the probability of each of `KINDS`."""

    hidden_weights: Matrix
    hidden_offsets: Vector
    output_weights: Matrix
    output_offsets: Vector

    def reason(self, windows: Windows) -> str:
        """Return the kind of one utterance, in which every second of its windows counts the same."""
        hidden = np.maximum(windows.rows @ self.hidden_weights + self.hidden_offsets, 0)
        scores = hidden @ self.output_weights + self.output_offsets
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares = windows.seconds @ (odds / odds.sum(axis=1, keepdims=True))
        return KINDS[int(np.argmax(shares * _WEIGHTS))]


def reason_for_no_class(windows: Windows, features: FeatureSet) -> str:
    """Return why the utterance that these windows make up gets no class, or else an empty string.

    Only the encoders' features have a network. With any others, every utterance gets a class.
    """
    network = _load_network(features.version)
    return network.reason(windows) if network else ""


def network_path(version: str) -> Path:
    """Return where the network for this version of features lies. scripts/build_sound_kinds.py writes it."""
    return ROOT / "tables" / f"sound_kinds_{version}.npz"


@cache
def _load_network(version: str) -> SoundKinds | None:
    """Load the network for this version of features, or return None if XEmo ships none."""
    if not (path := network_path(version)).is_file():
        return None
    with np.load(path) as arrays:
        return SoundKinds(**arrays)
