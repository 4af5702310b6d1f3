"""The feature sets that a recipe can name."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from xemo.audio.augment import Degradation
from xemo.audio.windows import speech_windows
from xemo.data.arrays import Row, Samples, Vector
from xemo.errors import choose
from xemo.features import smile, w2v_bert, whisper
from xemo.language import tr
from xemo.progress import Progress
from xemo_resources import ROOT

Extractor = Callable[[Samples], Row]
"""An extractor turns 0.25 to 30 s of 16 kHz mono into a row of features.

It uses one core, and may be called from several threads at once.
"""
CALM_PATH = ROOT / "tables" / "calm_reading.npz"
"""This file has the mean row of calm reading by version of features. scripts/build_starter.py writes it."""


@dataclass(frozen=True)
class FeatureSet:
    """One version of a kind of features, and the way to extract them."""

    name: str
    version: str
    """The version changes whenever the numbers would. It keys the cache, and a model file records it."""
    title: str
    load: Callable[[Progress], Extractor]
    """This function prepares the extractor, which may mean installing an encoder."""
    windows: Callable[[Samples], list[Samples]] = lambda samples: [samples]
    """This function splits an utterance into the stretches that each get a row."""

    def calm_row(self) -> Vector | None:
        """Return the mean row of calm reading, if any, which `auto` learns beside actors' neutral speech."""
        with np.load(CALM_PATH) as rows:
            return np.asarray(rows[self.version]) if self.version in rows else None


def _smile(name: str, title: str, config: str) -> FeatureSet:
    """Describe the feature set that one of openSMILE's configurations gives."""
    return FeatureSet(name, smile.VERSION, f"openSMILE {title}", lambda _: smile.load(config))


RELEASED = {
    (each.name, each.version): each
    for each in (
        FeatureSet("w2v-bert", w2v_bert.VERSION, "w2v-BERT encoder", w2v_bert.load, speech_windows),
        FeatureSet("whisper", whisper.VERSION, "Whisper encoder (faster)", whisper.load),
        _smile("is09", "IS09", "is09-13/IS09_emotion"),
        _smile("is10", "IS10", "is09-13/IS10_paraling_compat"),
        _smile("egemaps", "eGeMAPS", "egemaps/v02/eGeMAPSv02"),
    )
}
"""Every feature set that a stored model or voice may name, by name and version.

A new version goes after the old one, which stays.
"""
FEATURE_SETS = {each.name: each for each in RELEASED.values()}
"""The newest version of each feature set, by name. Training uses these."""


def feature_set(name: str | None) -> FeatureSet:
    """Return the newest version of the feature set with this name, or raise `XemoError`."""
    return choose(FEATURE_SETS, name, tr("There is no feature set called “{}”."))


def degraded(features: FeatureSet, degrade: Degradation) -> FeatureSet:
    """Return a feature set that takes the same features from a degraded copy of each clip."""
    return replace(
        features,
        version=f"{features.version} {degrade.name}",
        windows=lambda samples: features.windows(degrade(samples)),
    )
