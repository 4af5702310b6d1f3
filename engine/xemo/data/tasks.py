"""What a model tells apart."""

from enum import StrEnum

NEGATIVE, NEUTRAL, POSITIVE = "negative", "neutral", "positive"
SADNESS = "sadness"


class Task(StrEnum):
    VALENCE = "valence"
    VALENCE3 = "valence3"
    EMOTION = "emotion"

    def label(self, emotion: str, valence: str) -> str:
        """The class of a clip with this emotion and three-way valence; empty where it has none."""
        if self is Task.EMOTION:
            return emotion
        # Sagha et al. (2016), Table 1, count neutral as positive.
        return POSITIVE if self is Task.VALENCE and valence == NEUTRAL else valence

    @property
    def coarser(self) -> tuple["Task", ...]:
        """The tasks whose classes follow from this one's."""
        return {Task.EMOTION: (Task.VALENCE, Task.VALENCE3), Task.VALENCE3: (Task.VALENCE,)}.get(self, ())


class Dimension(StrEnum):
    """What a model gives as a number from -1 to 1."""

    VALENCE = "valence"
    AROUSAL = "arousal"
