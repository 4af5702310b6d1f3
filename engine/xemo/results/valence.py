"""A model's answers about one utterance, as a person reads them."""

from dataclasses import dataclass

from xemo.corpus.emotions import meaning_of
from xemo.data.tasks import NEGATIVE, POSITIVE, Task

_SIGNS = {NEGATIVE: -1, POSITIVE: 1}
_CLEAR_LEAD = 0.2


def likeliest(probabilities: dict[str, float]) -> str:
    return max(probabilities, key=probabilities.__getitem__, default="")


def valence_of(name: str) -> str:
    """The valence of a class of any task; empty where it has none."""
    return (meaning_of(name) or ("", ""))[1]


def valence_score(probabilities: dict[str, float]) -> float:
    """From -1, surely negative, to 1, surely positive."""
    return sum(share * _SIGNS.get(valence_of(name), 0) for name, share in probabilities.items())


def is_sure(probabilities: dict[str, float]) -> bool:
    """Whether the likeliest class is more likely than not, and well ahead of the next."""
    second, first = sorted([0.0, 0.0, *probabilities.values()])[-2:]
    return first > 0.5 and first - second >= _CLEAR_LEAD


@dataclass(frozen=True)
class LivePrediction:
    probabilities: dict[Task, dict[str, float]]

    @property
    def valences(self) -> dict[str, float]:
        """With neutral apart, where the model can tell it."""
        return (
            self.probabilities.get(Task.VALENCE3)
            or self.probabilities.get(Task.VALENCE)
            or self.probabilities[Task.EMOTION]
        )

    @property
    def emotion(self) -> str:
        """The likeliest emotion of the likeliest valence, so that the two never disagree."""
        emotions, valence = self.probabilities.get(Task.EMOTION, {}), likeliest(self.valences)
        fitting = {name: share for name, share in emotions.items() if valence_of(name) == valence}
        return likeliest(fitting or emotions)
