"""From a stream to predictions: a running one while someone speaks, and a settled one at each pause."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from xemo.audio.segmenter import LIVE_PAUSE, Segmenter
from xemo.audio.signal import RATE, UnusableAudio, Utterance
from xemo.data.arrays import Samples
from xemo.features.sound_kinds import reason_for_no_class
from xemo.live.predictor import LivePrediction, LivePredictor, LiveUtterance

INTERIM_EVERY_SECONDS = 0.6
INTERIM_BACK_SECONDS = 2.5
FIRST_INTERIM_SECONDS = 0.9


@dataclass(frozen=True)
class InterimPrediction:
    """How the last moments of an unfinished utterance sound."""

    time: float
    prediction: LivePrediction


@dataclass(frozen=True)
class NoClass:
    """A sound that was heard and gets no class, such as a cough or a whisper."""

    start: float
    end: float
    reason: str
    """The status that the same sound gets in a file."""


def settle(predictor: LivePredictor, judged: LiveUtterance) -> LiveUtterance | NoClass:
    """Keep a finished utterance's result and learn the voice from it, if it is voiced speech."""
    if reason := reason_for_no_class(judged.windows, predictor.model.feature_set):
        return NoClass(judged.utterance.start, judged.utterance.end, reason)
    predictor.remember(judged)
    return judged


class StreamPredictor:
    def __init__(self, predictor: LivePredictor, start: float = 0.0, interims: bool = True) -> None:
        self._predictor = predictor
        self._segmenter = Segmenter(start, LIVE_PAUSE)
        self._interims = interims
        self._last_interim = start
        self._ready: LiveUtterance | None = None

    def feed(
        self, samples: Samples, behind: bool = False
    ) -> Iterator[InterimPrediction | LiveUtterance | NoClass]:
        """A caller that has fallen `behind` the microphone gets settled results only, to catch up."""
        yield from self._settle(self._segmenter.feed(0 * samples if self._predictor.muted else samples))
        if behind or not (utterance := self._segmenter.so_far):
            return
        with suppress(UnusableAudio):
            if self._segmenter.is_ending:
                # Judged while the pause is still being timed, so the result is there when it settles.
                self._ready = self._judge(utterance)
            elif self._interims and self._is_interim_due(utterance):
                self._last_interim = utterance.end
                latest = utterance.samples[-round(INTERIM_BACK_SECONDS * RATE) :]
                judged = self._predictor.predict(Utterance(0, latest))
                if not reason_for_no_class(judged.windows, self._predictor.model.feature_set):
                    yield InterimPrediction(utterance.end, judged.prediction)

    @property
    def is_idle(self) -> bool:
        return self._segmenter.is_idle

    def finish(self) -> Iterator[LiveUtterance | NoClass]:
        return self._settle(self._segmenter.finish())

    def _is_interim_due(self, utterance: Utterance) -> bool:
        due = max(self._last_interim + INTERIM_EVERY_SECONDS, utterance.start + FIRST_INTERIM_SECONDS)
        return utterance.end >= due

    def _settle(self, utterances: list[Utterance]) -> Iterator[LiveUtterance | NoClass]:
        for utterance in utterances:
            with suppress(UnusableAudio):
                yield settle(self._predictor, self._judge(utterance))

    def _judge(self, utterance: Utterance) -> LiveUtterance:
        ready = self._ready
        if ready and (ready.utterance.start, ready.utterance.end) == (utterance.start, utterance.end):
            return ready
        return self._predictor.predict(utterance)
