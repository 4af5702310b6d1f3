"""Summing up predictions for each file or each speaker."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from xemo.measures.prosody import Measures
from xemo.results.predictions import Prediction, of_main_voices


@dataclass(frozen=True)
class Summary:
    """The totals and means of one file's or one speaker's predictions."""

    predictions: tuple[Prediction, ...]
    """The rows that are summed up. A file keeps its left-out rows for display, but they count in nothing."""
    utterances: int
    seconds: float
    shares: dict[str, float]
    """The share of the utterances that got each class."""
    valence_score: float | None
    arousal_score: float | None
    """The mean over utterances, from -1 to 1, as `valence_score` is too."""
    sadness_score: float | None
    """The mean over utterances, from 0 to 1."""

    @property
    def speakers(self) -> list[str]:
        """The names of the speakers who are not left out, in the order in which they first occur."""
        kept = (each for each in self.predictions if not each.segment.is_left_out)
        return list(dict.fromkeys(each.recording.speaker for each in kept))

    @cached_property
    def columns(self) -> dict[str, str]:
        """The user's own columns on which all the participant's rows agree. An interviewer's are ignored."""
        own = [each.segment for each in of_main_voices(self.predictions) if not each.segment.is_left_out]
        shared = dict(own[0].columns) if own else {}
        for columns in {id(each.columns): each.columns for each in own}.values():
            shared = {name: value for name, value in shared.items() if columns.get(name) == value}
        return shared

    @cached_property
    def measures(self) -> Measures:
        """The voice measures over all utterances. They are empty until `Predictions.with_measures`."""
        measured = [prosody for each in self.predictions if (prosody := each.prosody)]
        return Measures.of([each.contours for each in measured], [each.gap_before for each in measured])


def by_file(predictions: Sequence[Prediction]) -> list[Summary]:
    """Summarise the predictions of each file."""
    return _summarise(predictions, lambda each: each.recording.path)


def by_speaker(predictions: Sequence[Prediction]) -> list[Summary]:
    """Summarise the predictions of each speaker who is not left out. Unknown speakers share one summary."""
    kept = [each for each in predictions if not each.segment.is_left_out]
    return _summarise(kept, lambda each: each.recording.speaker_id if each.recording.speaker else "")


def _summarise(predictions: Sequence[Prediction], key: Callable[[Prediction], Hashable]) -> list[Summary]:
    """Group the predictions by `key`, and summarise each group."""
    groups: dict[Hashable, list[Prediction]] = {}
    for each in predictions:
        groups.setdefault(key(each), []).append(each)
    summaries = []
    for group in groups.values():
        analysed = [each for each in group if each.label]
        counts = Counter(each.label for each in analysed)
        summaries.append(
            Summary(
                tuple(group),
                len(analysed),
                sum((each.end or 0) - (each.start or 0) for each in analysed),
                {name: count / len(analysed) for name, count in counts.items()},
                _mean(each.valence_score for each in analysed),
                _mean(each.arousal_score for each in analysed),
                _mean(each.sadness_score for each in analysed),
            )
        )
    return summaries


def _mean(scores: Iterable[float | None]) -> float | None:
    """Return the mean of the scores that are not None, or None if all are."""
    known = [score for score in scores if score is not None]
    return fmean(known) if known else None
