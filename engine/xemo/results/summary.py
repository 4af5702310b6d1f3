"""Many predictions in one line for each file or speaker."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from xemo.measures.prosody import Measures
from xemo.results.predictions import Prediction, of_main_voices


@dataclass(frozen=True)
class Summary:
    predictions: tuple[Prediction, ...]
    """A file's are all of its rows, so that it can be shown. Those that are left out count in nothing."""
    utterances: int
    seconds: float
    shares: dict[str, float]
    """The share of the utterances that got each class."""
    valence_score: float | None
    arousal_score: float | None
    """Both are means over utterances, from -1 to 1."""
    sadness_score: float | None
    """The mean over utterances, from 0 to 1."""

    @property
    def speakers(self) -> list[str]:
        kept = (each for each in self.predictions if not each.segment.is_left_out)
        return list(dict.fromkeys(each.recording.speaker for each in kept))

    @cached_property
    def columns(self) -> dict[str, str]:
        """The user's own, where all rows agree. They are about the participant, and not the interviewer."""
        own = [each.segment for each in of_main_voices(self.predictions) if not each.segment.is_left_out]
        shared = dict(own[0].columns) if own else {}
        for columns in {id(each.columns): each.columns for each in own}.values():
            shared = {name: value for name, value in shared.items() if columns.get(name) == value}
        return shared

    @cached_property
    def measures(self) -> Measures:
        """Empty until `Predictions.with_measures`."""
        measured = [prosody for each in self.predictions if (prosody := each.prosody)]
        return Measures.of([each.contours for each in measured], [each.gap_before for each in measured])


def by_file(predictions: Sequence[Prediction]) -> list[Summary]:
    return _summarise(predictions, lambda each: each.recording.path)


def by_speaker(predictions: Sequence[Prediction]) -> list[Summary]:
    kept = [each for each in predictions if not each.segment.is_left_out]
    return _summarise(kept, lambda each: each.recording.speaker_id if each.recording.speaker else "")


def _summarise(predictions: Sequence[Prediction], key: Callable[[Prediction], Hashable]) -> list[Summary]:
    groups: dict[Hashable, list[Prediction]] = {}
    for each in predictions:
        groups.setdefault(key(each), []).append(each)
    summaries = []
    for group in groups.values():
        judged = [each for each in group if each.label]
        counts = Counter(each.label for each in judged)
        summaries.append(
            Summary(
                tuple(group),
                len(judged),
                sum((each.end or 0) - (each.start or 0) for each in judged),
                {name: count / len(judged) for name, count in counts.items()},
                _mean(each.valence_score for each in judged),
                _mean(each.arousal_score for each in judged),
                _mean(each.sadness_score for each in judged),
            )
        )
    return summaries


def _mean(scores: Iterable[float | None]) -> float | None:
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
