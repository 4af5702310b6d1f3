"""Listening for as long as asked, through unplugged devices and frozen sound servers."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import numpy as np

from xemo.arrays import Samples
from xemo.audio.envelope import Envelope
from xemo.audio.levels import LevelWatch
from xemo.audio.microphone import record
from xemo.audio.signal import RATE
from xemo.audio.sound_process import SoundError
from xemo.audio.utterances import find_utterances
from xemo.errors import Cancelled
from xemo.live.ear import Ear, Heard
from xemo.live.follower import Follower, Glance
from xemo.progress import SILENT, Progress

RETRY_SECONDS = 0.5
LONGEST_TAKE_SECONDS = 300
_BEHIND_SECONDS = 0.5
_IDLE_BLOCK_SECONDS = 0.15


@dataclass(frozen=True)
class Listening:
    """The microphone is open, for the first time or again."""


@dataclass(frozen=True)
class Lost:
    message: str


@dataclass(frozen=True)
class Sound:
    """What has just come in: the waveform's outline up to `time`, and a hint if the level is wrong."""

    time: float
    peaks: Samples
    hint: str


Event = Listening | Lost | Sound | Glance | Heard


def listen(
    ear: Ear, device: str = "", seconds: float = math.inf, glances: bool = True, progress: Progress = SILENT
) -> Generator[Event, None, None]:
    """Ends after `seconds`, or on Cancel, with the last words judged. Raises only if it could never start."""
    began, lost = math.inf, False
    while not progress.cancel.is_set() and time.monotonic() - began < seconds:
        try:
            with closing(record(device, progress)) as blocks:
                first = next(blocks)
                began, lost = min(began, time.monotonic()), False
                yield Listening()
                start = time.monotonic() - began
                yield from _follow(Follower(ear, start, glances), chain([first], blocks), start, seconds)
                return
        except Cancelled:
            return
        except SoundError as error:
            if began == math.inf:
                raise
            if not lost:
                yield Lost(str(error))
            lost = True
            progress.cancel.wait(RETRY_SECONDS)


def _follow(follower: Follower, blocks: Iterator[Samples], start: float, end: float) -> Iterator[Event]:
    meter = _Meter(start)
    least_lag = math.inf
    try:
        for block in _gathered(blocks, follower):
            yield meter.hear(block)
            # The sound card's clock drifts from the computer's, so lag counts from its recent least.
            lag = time.monotonic() - meter.time
            least_lag = min(least_lag + 1e-4, lag)
            for event in follower.feed(block, behind=lag - least_lag > _BEHIND_SECONDS):
                if isinstance(event, Heard):
                    meter.watch.hear_speech(event.utterance.samples)
                yield event
            if meter.time >= end:
                break
    except (Cancelled, SoundError):
        yield from follower.finish()
        raise
    yield from follower.finish()


def _gathered(blocks: Iterator[Samples], follower: Follower) -> Iterator[Samples]:
    """Larger blocks while nobody speaks: most of the cost of a block does not depend on its size."""
    held: list[Samples] = []
    for block in blocks:
        held.append(block)
        if not follower.is_idle or sum(map(len, held)) >= _IDLE_BLOCK_SECONDS * RATE:
            yield np.concatenate(held)
            held.clear()


def record_take(ear: Ear, device: str = "", progress: Progress = SILENT) -> Iterator[Event]:
    """Record until Cancel, then judge the take as a file would be judged."""
    take: list[Samples] = []
    meter, failure = _Meter(0), None
    try:
        with closing(record(device, progress)) as blocks:
            for block in blocks:
                if not take:
                    yield Listening()
                take.append(block)
                yield meter.hear(block)
                if meter.time >= LONGEST_TAKE_SECONDS:
                    break
    except Cancelled:
        pass
    except SoundError as error:
        failure = error
    try:
        for utterance in find_utterances([np.concatenate(take)]) if take else ():
            heard = ear.consider(utterance)
            ear.remember(heard)
            yield heard
    finally:
        if failure:
            raise failure


class _Meter:
    def __init__(self, start: float) -> None:
        self.time = start
        self.watch = LevelWatch()
        self._envelope = Envelope()

    def hear(self, block: Samples) -> Sound:
        self.time += len(block) / RATE
        self.watch.hear(block)
        return Sound(self.time, self._envelope.feed(block), self.watch.hint)
