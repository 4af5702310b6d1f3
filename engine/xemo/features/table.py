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
"""Takes 0.25 to 30 s of 16 kHz mono. It uses one core, and may be called from several threads at once."""
CALM_PATH = ROOT / "tables" / "calm_reading.npz"
"""By the features' version. scripts/build_starter.py writes it."""


@dataclass(frozen=True)
class FeatureSet:
    name: str
    version: str
    """Changes whenever the numbers would. It keys the cache, and a model file records it."""
    title: str
    load: Callable[[Progress], Extractor]
    windows: Callable[[Samples], list[Samples]] = lambda samples: [samples]
    """The stretches of an utterance that each get a row."""

    def calm_row(self) -> Vector | None:
        """The mean row of calm reading, which `auto` learns beside actors' neutral speech."""
        with np.load(CALM_PATH) as rows:
            return np.asarray(rows[self.version]) if self.version in rows else None


def _smile(name: str, title: str, config: str) -> FeatureSet:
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
"""All that a stored model or voice may name. A new version goes after the old one, which stays."""
FEATURE_SETS = {each.name: each for each in RELEASED.values()}
"""The newest version of each, which training takes."""


def feature_set(name: str | None) -> FeatureSet:
    return choose(FEATURE_SETS, name, tr("There is no feature set called “{}”."))


def degraded(features: FeatureSet, degrade: Degradation) -> FeatureSet:
    """The same features, taken from a degraded copy of each clip."""
    return replace(
        features,
        version=f"{features.version} {degrade.name}",
        windows=lambda samples: features.windows(degrade(samples)),
    )
