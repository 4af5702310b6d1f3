"""The colour of a voice: its long-term spectrum, on axes along which people differ more than moods do.

The encoder never hears this, because it standardises each band of its input. Rooms and microphones colour
a sound too, so timbre tells voices apart within one recording, and is never used to match them across two.
"""

import numpy as np

from xemo.data.arrays import Samples, Vector
from xemo.features.w2v_bert.filter_bank import band_power
from xemo_resources import ROOT

TIMBRE_PATH = ROOT / "starter" / "timbre.npy"
"""This file has the axes, and scripts/build_timbre.py writes it. No project stores anything on them."""
TIMBRE_AXES = 128
_FRAME = 400
_FLOOR = 1e-8
_LOUDNESS_EXPONENT = 0.3


def long_term_spectrum(samples: Samples) -> Vector:
    """Return the mean and then the spread of each band's share in the sound. Loud frames count most."""
    power = band_power(np.pad(samples, (0, _FRAME)) / max(np.abs(samples).max(), np.float32(1e-20)))
    power = np.maximum(power, _FLOOR * power.max() + 1e-12)
    shapes, weights = np.log(power), power.sum(axis=1) ** _LOUDNESS_EXPONENT
    shapes -= shapes.mean(axis=1, keepdims=True)
    means = np.average(shapes, axis=0, weights=weights)
    return np.concatenate([means, np.average((shapes - means) ** 2, axis=0, weights=weights) ** 0.5])
