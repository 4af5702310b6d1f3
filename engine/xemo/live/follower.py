"""From a stream to verdicts: a running one while someone speaks, and a settled one at each pause."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from xemo.arrays import Samples
from xemo.audio.segmenter import LIVE_PAUSE, Segmenter
from xemo.audio.signal import RATE, UnusableAudio, Utterance
from xemo.live.ear import Ear, Heard
from xemo.model.verdict import Verdict

GLANCE_EVERY_SECONDS = 0.6
GLANCE_BACK_SECONDS = 2.5
FIRST_GLANCE_SECONDS = 0.9


@dataclass(frozen=True)
class Glance:
    """How the last moments of an unfinished utterance sound."""

    time: float
    verdict: Verdict


class Follower:
    def __init__(self, ear: Ear, start: float = 0.0, glances: bool = True) -> None:
        self._ear = ear
        self._segmenter = Segmenter(start, LIVE_PAUSE)
        self._glances = glances
        self._glanced = start
        self._ready: Heard | None = None

    def feed(self, samples: Samples, behind: bool = False) -> Iterator[Glance | Heard]:
        """A caller that has fallen `behind` the microphone gets settled results only, to catch up."""
        yield from self._settle(self._segmenter.feed(0 * samples if self._ear.covered else samples))
        if behind or not (utterance := self._segmenter.so_far):
            return
        with suppress(UnusableAudio):
            if self._segmenter.is_ending:
                # Judged while the pause is still being timed, so the result is there when it settles.
                self._ready = self._judge(utterance)
            elif self._glances and self._is_time_to_glance(utterance):
                self._glanced = utterance.end
                latest = utterance.samples[-round(GLANCE_BACK_SECONDS * RATE) :]
                yield Glance(utterance.end, self._ear.consider(Utterance(0, latest)).verdict)

    @property
    def is_idle(self) -> bool:
        return self._segmenter.is_idle

    def finish(self) -> Iterator[Heard]:
        return self._settle(self._segmenter.finish())

    def _is_time_to_glance(self, utterance: Utterance) -> bool:
        due = max(self._glanced + GLANCE_EVERY_SECONDS, utterance.start + FIRST_GLANCE_SECONDS)
        return utterance.end >= due

    def _settle(self, utterances: list[Utterance]) -> Iterator[Heard]:
        for utterance in utterances:
            with suppress(UnusableAudio):
                heard = self._judge(utterance)
                self._ear.remember(heard)
                yield heard

    def _judge(self, utterance: Utterance) -> Heard:
        ready = self._ready
        if ready and (ready.utterance.start, ready.utterance.end) == (utterance.start, utterance.end):
            return ready
        return self._ear.consider(utterance)
