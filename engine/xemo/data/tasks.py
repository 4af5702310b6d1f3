"""What a model predicts: the classes of a task, and the dimensions that it gives as numbers."""

from enum import StrEnum

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"
SADNESS = "sadness"


class Task(StrEnum):
    """A set of classes to tell apart: two valences, three valences with neutral, or named emotions."""

    VALENCE = "valence"
    VALENCE3 = "valence3"
    EMOTION = "emotion"

    def label(self, emotion: str, valence: str) -> str:
        """Return the class of a clip with this emotion and three-way valence, or "" if it has none."""
        if self is Task.EMOTION:
            return emotion
        # Sagha et al. (2016), Table 1, count neutral as positive.
        return POSITIVE if self is Task.VALENCE and valence == NEUTRAL else valence

    @property
    def coarser(self) -> tuple["Task", ...]:
        """The tasks whose classes follow from this one's."""
        return {Task.EMOTION: (Task.VALENCE, Task.VALENCE3), Task.VALENCE3: (Task.VALENCE,)}.get(self, ())


class Dimension(StrEnum):
    """A quality of speech that a model gives as a number from -1 to 1."""

    VALENCE = "valence"
    AROUSAL = "arousal"
