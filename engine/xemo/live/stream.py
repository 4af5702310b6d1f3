"""Predicting from a stream: provisionally while someone speaks, and finally at each pause."""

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
    """A provisional prediction from the last moments of an unfinished utterance."""

    time: float
    prediction: LivePrediction


@dataclass(frozen=True)
class NoClass:
    """A sound that was heard and gets no class, such as a cough or a whisper."""

    start: float
    end: float
    reason: str
    """The status that the same sound gets in a file."""


def settle(predictor: LivePredictor, analysed: LiveUtterance) -> LiveUtterance | NoClass:
    """Return the final result for a finished utterance, which is `NoClass` unless it is voiced speech.

    The predictor remembers voiced speech, to learn the voice from it.
    """
    if reason := reason_for_no_class(analysed.windows, predictor.model.feature_set):
        return NoClass(analysed.utterance.start, analysed.utterance.end, reason)
    predictor.remember(analysed)
    return analysed


class StreamPredictor:
    """Cuts a stream of samples into utterances, and predicts each while it lasts and when it ends."""

    def __init__(self, predictor: LivePredictor, start: float = 0.0, interims: bool = True) -> None:
        self._predictor = predictor
        self._segmenter = Segmenter(start, LIVE_PAUSE)
        self._interims = interims
        self._last_interim = start
        self._ready: LiveUtterance | None = None

    def feed(
        self, samples: Samples, behind: bool = False
    ) -> Iterator[InterimPrediction | LiveUtterance | NoClass]:
        """Take in more samples, and yield the results that are due.

        A caller that has fallen `behind` the microphone gets settled results only, so that it can catch up.
        """
        yield from self._settle(self._segmenter.feed(0 * samples if self._predictor.muted else samples))
        if behind or not (utterance := self._segmenter.so_far):
            return
        with suppress(UnusableAudio):
            if self._segmenter.is_ending:
                # Analyse it while the pause is still being timed, so that the result is ready at its end.
                self._ready = self._analyse(utterance)
            elif self._interims and self._is_interim_due(utterance):
                self._last_interim = utterance.end
                latest = utterance.samples[-round(INTERIM_BACK_SECONDS * RATE) :]
                analysed = self._predictor.predict(Utterance(0, latest))
                if not reason_for_no_class(analysed.windows, self._predictor.model.feature_set):
                    yield InterimPrediction(utterance.end, analysed.prediction)

    @property
    def is_idle(self) -> bool:
        """Whether no utterance is under way."""
        return self._segmenter.is_idle

    def finish(self) -> Iterator[LiveUtterance | NoClass]:
        """End the stream, and yield the result for any utterance that was still under way."""
        return self._settle(self._segmenter.finish())

    def _is_interim_due(self, utterance: Utterance) -> bool:
        due = max(self._last_interim + INTERIM_EVERY_SECONDS, utterance.start + FIRST_INTERIM_SECONDS)
        return utterance.end >= due

    def _settle(self, utterances: list[Utterance]) -> Iterator[LiveUtterance | NoClass]:
        """Yield the final result for each finished utterance, skipping any that cannot be measured."""
        for utterance in utterances:
            with suppress(UnusableAudio):
                yield settle(self._predictor, self._analyse(utterance))

    def _analyse(self, utterance: Utterance) -> LiveUtterance:
        """Analyse the utterance, or reuse the result that was prepared during its closing pause."""
        ready = self._ready
        if ready and (ready.utterance.start, ready.utterance.end) == (utterance.start, utterance.end):
            return ready
        return self._predictor.predict(utterance)
