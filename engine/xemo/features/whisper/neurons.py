"""Which feed-forward neurons the encoder keeps. Many of Whisper's early ones hardly move on speech.

Those that give 99% of the variance on EmoDB stay: 11,264 of 18,432. benchmarks/encoder_neurons.py writes the
table.
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Mask, Vector
from xemo_resources import ROOT

TABLE = ROOT / "tables" / "whisper_neurons.npz"  # written by benchmarks/encoder_neurons.py


@dataclass(frozen=True)
class Neurons:
    """The feed-forward neurons of one layer: which are kept, and what stands in for the others."""

    kept: Mask
    resting: Vector
    """The mean output of each dropped neuron, which stands in for it; zero for those that are kept."""


def load_neurons() -> list[Neurons]:
    """Read which neurons are kept, with an entry for each layer."""
    with np.load(TABLE) as table:
        return [Neurons(*layer) for layer in zip(table["kept"], table["resting"], strict=True)]
