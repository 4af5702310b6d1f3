"""The feature sets that a recipe can name."""

from collections.abc import Callable
from dataclasses import dataclass

from xemo.arrays import Row, Samples
from xemo.audio import augment
from xemo.choices import choose
from xemo.features import smile, whisper
from xemo.language import tr
from xemo.progress import Progress

Extractor = Callable[[Samples], Row]
"""Takes 0.25 to 30 s of 16 kHz mono. It uses one core, and may be called from several threads at once."""


@dataclass(frozen=True)
class FeatureSet:
    title: str
    version: str
    """Changes whenever the numbers would. It keys the cache, and a model file records it."""
    load: Callable[[Progress], Extractor]


FEATURE_SETS = {
    "whisper": FeatureSet("Whisper encoder", whisper.VERSION, whisper.load),
    "is09": FeatureSet("openSMILE IS09", smile.VERSION, lambda _: smile.load("is09-13/IS09_emotion")),
    "is10": FeatureSet("openSMILE IS10", smile.VERSION, lambda _: smile.load("is09-13/IS10_paraling_compat")),
    "egemaps": FeatureSet("openSMILE eGeMAPS", smile.VERSION, lambda _: smile.load("egemaps/v02/eGeMAPSv02")),
}


def feature_set(name: str | None) -> FeatureSet:
    return choose(FEATURE_SETS, name, tr("There is no feature set called “{}”."))


def degraded(features: FeatureSet, copy: int) -> FeatureSet:
    """The same features, taken from a degraded copy of each clip."""

    def load(progress: Progress) -> Extractor:
        extractor = features.load(progress)
        return lambda samples: extractor(augment.degrade(samples, copy))

    return FeatureSet(features.title, f"{features.version} copy {augment.VERSION}.{copy}", load)
