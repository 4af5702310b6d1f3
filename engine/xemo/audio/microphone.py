"""The microphone, as 16 kHz mono blocks."""

import queue
from collections.abc import Generator, Iterator
from contextlib import closing, suppress

import numpy as np

from xemo.audio.signal import NO_SAMPLES, RATE, Converter
from xemo.audio.sound_process import START_SECONDS, SoundError, SoundProcess
from xemo.data.arrays import Samples
from xemo.errors import Cancelled
from xemo.language import tr
from xemo.progress import SILENT, Progress

STALL_SECONDS = 1.5
_LOOK_SECONDS = 0.1


def input_devices(progress: Progress = SILENT) -> list[str]:
    """Return the names of the microphones that are plugged in."""
    with SoundProcess("devices") as sound:
        return list(sound.greeting(progress)["devices"])


def record(device: str = "", progress: Progress = SILENT) -> Generator[Samples, None, None]:
    """Yield 16 kHz mono blocks from the named or the default device, until closed or cancelled.

    Audio waits in a queue while the caller is busy, so none is dropped. Raises SoundError when the device
    cannot be opened, goes away or stalls.
    """
    with SoundProcess("record", device) as sound:
        stream = sound.greeting(progress)
        converter, frame_bytes = Converter(stream["rate"]), 4 * stream["channels"]
        held, patience = b"", float(START_SECONDS)
        while patience > 0:
            progress.check()
            try:
                data = sound.output.get(timeout=_LOOK_SECONDS)
            except queue.Empty:
                patience -= _LOOK_SECONDS
                continue
            if not data:
                break
            held, patience = held + data, STALL_SECONDS
            whole = len(held) - len(held) % frame_bytes
            block = np.frombuffer(held[:whole], np.float32).reshape(-1, stream["channels"])
            held = held[whole:]
            yield converter.convert(np.nan_to_num(block)) if whole else NO_SAMPLES
    raise SoundError(tr("The microphone was unplugged, or has stopped answering."))


def record_for(seconds: int, device: str, progress: Progress) -> Iterator[Samples]:
    """Yield blocks from the microphone for this many seconds. Cancel ends it early, without an error."""
    left = seconds * RATE
    with suppress(Cancelled), closing(record(device, progress)) as blocks:
        while left > 0:
            block = next(blocks)[:left]
            left -= len(block)
            yield block
