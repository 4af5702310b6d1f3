"""Listening for as long as asked, through unplugged devices and frozen sound servers."""

import math
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import numpy as np

from xemo.audio.envelope import Envelope
from xemo.audio.levels import LevelWatch
from xemo.audio.microphone import record, record_for
from xemo.audio.signal import RATE
from xemo.audio.sound_process import SoundError
from xemo.audio.utterances import find_utterances
from xemo.data.arrays import Samples
from xemo.errors import Cancelled
from xemo.live.predictor import LivePredictor, LiveUtterance
from xemo.live.stream import InterimPrediction, NoClass, StreamPredictor, settle
from xemo.progress import SILENT, Progress

RETRY_SECONDS = 0.5
LONGEST_TAKE_SECONDS = 300
_BEHIND_SECONDS = 0.5
_IDLE_BLOCK_SECONDS = 0.15


@dataclass(frozen=True)
class MicrophoneOpen:
    """The microphone is open, for the first time or again."""


@dataclass(frozen=True)
class MicrophoneLost:
    """The microphone has stopped working, and listening will try to open it again."""

    message: str


@dataclass(frozen=True)
class Sound:
    """A block of sound has come in. It has the waveform's outline up to `time`, and any hint on the level."""

    time: float
    peaks: Samples
    hint: str


Event = MicrophoneOpen | MicrophoneLost | Sound | InterimPrediction | LiveUtterance | NoClass


def listen(
    predictor: LivePredictor,
    device: str = "",
    seconds: float = math.inf,
    interims: bool = True,
    progress: Progress = SILENT,
) -> Generator[Event, None, None]:
    """Listen to the microphone and yield events, until `seconds` have passed or the user cancels.

    The last words are still analysed. A microphone that is lost is opened again, so an error is raised only
    if listening could never start.
    """
    began, lost = math.inf, False
    while not progress.cancel.is_set() and time.monotonic() - began < seconds:
        try:
            with closing(record(device, progress)) as blocks:
                first = next(blocks)
                began, lost = min(began, time.monotonic()), False
                yield MicrophoneOpen()
                start = time.monotonic() - began
                yield from _stream_events(
                    StreamPredictor(predictor, start, interims), chain([first], blocks), start, seconds
                )
                return
        except Cancelled:
            return
        except SoundError as error:
            if began == math.inf:
                raise
            if not lost:
                yield MicrophoneLost(str(error))
            lost = True
            progress.cancel.wait(RETRY_SECONDS)


def _stream_events(
    stream: StreamPredictor, blocks: Iterator[Samples], start: float, end: float
) -> Iterator[Event]:
    """Feed one opening of the microphone to the stream, and yield its events until the time `end`."""
    meter = _Meter(start)
    least_lag = math.inf
    try:
        for block in _joined_while_idle(blocks, stream):
            yield meter.hear(block)
            # The sound card's clock drifts from the computer's, so lag counts from its recent minimum.
            lag = time.monotonic() - meter.time
            least_lag = min(least_lag + 1e-4, lag)
            for event in stream.feed(block, behind=lag - least_lag > _BEHIND_SECONDS):
                if isinstance(event, LiveUtterance):
                    meter.watch.hear_speech(event.utterance.samples)
                yield event
            if meter.time >= end:
                break
    except (Cancelled, SoundError):
        yield from stream.finish()
        raise
    yield from stream.finish()


def _joined_while_idle(blocks: Iterator[Samples], stream: StreamPredictor) -> Iterator[Samples]:
    """Yield the blocks, joined into larger ones while nobody speaks.

    That saves work, since most of the cost of a block does not depend on its size.
    """
    held: list[Samples] = []
    for block in blocks:
        held.append(block)
        if not stream.is_idle or sum(map(len, held)) >= _IDLE_BLOCK_SECONDS * RATE:
            yield np.concatenate(held)
            held.clear()


def record_take(predictor: LivePredictor, device: str = "", progress: Progress = SILENT) -> Iterator[Event]:
    """Record until the user cancels, then analyse the take as a file would be analysed."""
    take: list[Samples] = []
    meter, failure = _Meter(0), None
    try:
        for block in record_for(LONGEST_TAKE_SECONDS, device, progress):
            if not take:
                yield MicrophoneOpen()
            take.append(block)
            yield meter.hear(block)
    except SoundError as error:
        failure = error
    try:
        for utterance in find_utterances([np.concatenate(take)]) if take else ():
            yield settle(predictor, predictor.predict(utterance))
    finally:
        if failure:
            raise failure


class _Meter:
    """Keeps track of the time, the level and the waveform's outline of incoming sound."""

    def __init__(self, start: float) -> None:
        self.time = start
        self.watch = LevelWatch()
        self._envelope = Envelope()

    def hear(self, block: Samples) -> Sound:
        """Take in a block of samples, and return the event that describes it."""
        self.time += len(block) / RATE
        self.watch.hear(block)
        return Sound(self.time, self._envelope.feed(block), self.watch.hint)
