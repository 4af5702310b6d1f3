"""The mean feature row of calm reading, which `auto` learns beside actors' neutral speech."""

import numpy as np

from xemo.data.arrays import Vector
from xemo.features.table import FeatureSet
from xemo_resources import ROOT

CALM_PATH = ROOT / "tables" / "calm_reading.npz"
"""By the features' version. scripts/build_starter.py writes it."""


def calm_row(features: FeatureSet) -> Vector | None:
    with np.load(CALM_PATH) as rows:
        return np.asarray(rows[features.version]) if features.version in rows else None
