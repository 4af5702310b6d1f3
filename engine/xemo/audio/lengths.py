"""A quick look at how long a recording is, to check what names and tables suggest."""

import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import soundfile

from xemo.audio.decode import stream_audio
from xemo.audio.signal import RATE
from xemo.errors import XemoError


class Header(NamedTuple):
    """The sample rate and the length that a file's header states."""

    rate: int = 0
    seconds: float = 0


def read_header(audio: Path) -> Header:
    """Read a file's header, or return zeros if it has none. The length that it states may be stale."""
    with suppress(OSError, soundfile.SoundFileError):
        if audio.is_file():
            with audio.open("rb") as file:
                found = soundfile.info(file)
                return Header(found.samplerate, found.duration)
    return Header()


def seconds_up_to(audio: Path, most: float) -> float:
    """Return a recording's length by decoding it: infinity if it is over `most`, and 0 if unreadable."""
    seconds = 0.0
    with suppress(XemoError, OSError):
        for block in stream_audio(audio) if audio.is_file() else ():
            if (seconds := seconds + len(block) / RATE) > most:
                return math.inf
    return seconds
