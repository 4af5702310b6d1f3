"""Many predictions in one line for each file or speaker."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from statistics import fmean

from xemo.results.predictions import Prediction


@dataclass(frozen=True)
class Summary:
    predictions: tuple[Prediction, ...]
    utterances: int
    seconds: float
    shares: dict[str, float]
    """The share of the utterances that got each class."""
    valence_score: float | None
    """The mean over utterances, from -1 to 1."""


def by_file(predictions: Sequence[Prediction]) -> list[Summary]:
    return _summarise(predictions, lambda each: each.recording.path)


def by_speaker(predictions: Sequence[Prediction]) -> list[Summary]:
    return _summarise(predictions, lambda each: each.recording.speaker_id if each.recording.speaker else "")


def _summarise(predictions: Sequence[Prediction], key: Callable[[Prediction], Hashable]) -> list[Summary]:
    groups: dict[Hashable, list[Prediction]] = {}
    for each in predictions:
        groups.setdefault(key(each), []).append(each)
    summaries = []
    for group in groups.values():
        judged = [each for each in group if each.label]
        scores = [score for each in judged if (score := each.valence_score) is not None]
        counts = Counter(each.label for each in judged)
        summaries.append(
            Summary(
                tuple(group),
                len(judged),
                sum((each.end or 0) - (each.start or 0) for each in judged),
                {name: count / len(judged) for name, count in counts.items()},
                fmean(scores) if scores else None,
            )
        )
    return summaries
