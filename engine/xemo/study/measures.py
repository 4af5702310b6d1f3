"""What a study can compare."""

from collections.abc import Mapping
from dataclasses import dataclass

from xemo.data.arrays import Vector
from xemo.errors import XemoError
from xemo.language import tr
from xemo.results.predictions import Predictions

VALENCE, AROUSAL, SADNESS = "valence_score", "arousal_score", "sadness_score"
_RARE = 0.25


@dataclass(frozen=True)
class StudyMeasure:
    """A quantity that a study can compare, such as valence or pitch."""

    key: str
    """The measure's heading in tables."""
    name: str
    """The measure's name as it stands within a sentence."""
    unit: str
    share_of: str = ""
    """The class whose share it is, if it is a share."""
    is_voice_measure: bool = False
    """Whether it is a voice measure. Those need `Predictions.with_measures`, and do not use the model."""

    @property
    def title(self) -> str:
        """The measure's name with its unit, for an axis or a list."""
        name = self.name.removeprefix("the ")
        return f"{name[:1].upper()}{name[1:]} ({self.unit})"

    @property
    def is_heard_by_ear(self) -> bool:
        """Whether labels by ear can correct it."""
        return self.key in (VALENCE, SADNESS) or bool(self.share_of)

    def is_skewed(self, values: Vector) -> bool:
        """Tell whether these values are shares of a class that is rare, or that is rarely missing."""
        return bool(self.share_of) and not _RARE < values.mean() < 1 - _RARE

    def source(self, is_corrected: bool) -> str:
        """Say whose numbers these are, unless the measure owes nothing to the model."""
        if self.is_voice_measure:
            return ""
        return tr("corrected by ear") if is_corrected else tr("by the model alone")


def measure_named(key: str, measures: Mapping[str, StudyMeasure]) -> StudyMeasure:
    if key not in measures:
        raise XemoError(tr("There is no measure “{}”. This model gives {}.").format(key, ", ".join(measures)))
    return measures[key]


def measures_of(predictions: Predictions) -> dict[str, StudyMeasure]:
    """Return the measures that these predictions allow, by key and in the order of the tables' columns."""
    measures = [
        StudyMeasure(f"share_{name}", tr("the share of “{}” speech").format(name), tr("0 to 1"), name)
        for name in predictions.classes
    ]
    if predictions.valence_scores is not None:
        measures.append(StudyMeasure(VALENCE, tr("valence"), tr("−1 to +1")))
    if predictions.arousal_scores is not None:
        measures.append(StudyMeasure(AROUSAL, tr("arousal"), tr("−1 to +1")))
    if predictions.sadness_scores is not None:
        measures.append(StudyMeasure(SADNESS, tr("the score for sounding sad"), tr("0 to 1")))
    of_the_voice = (
        ("pitch_median_st", tr("median pitch"), tr("semitones above 100 Hz")),
        ("pitch_range_st", tr("pitch range"), tr("semitones")),
        ("loudness_dbfs", tr("loudness"), tr("dBFS")),
        ("speaking_rate_syll_per_s", tr("speaking rate"), tr("syllables a second")),
        ("articulation_rate_syll_per_s", tr("articulation rate"), tr("syllables a second")),
        ("pauses_per_min", tr("the rate of pauses"), tr("pauses a minute")),
        ("pause_mean_s", tr("the length of pauses"), tr("seconds")),
    )
    measures += [StudyMeasure(*each, is_voice_measure=True) for each in of_the_voice]
    return {each.key: each for each in measures}
