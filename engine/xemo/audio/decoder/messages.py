"""The child's answers. Each is a line of JSON, which for a `SoundBlock` is followed by its samples."""

import json
from typing import IO, NamedTuple


class Tracks(NamedTuple):
    """The first message about a file, which describes its sound tracks."""

    channels: list[int]
    """The number of channels in each sound track, with the default track first."""
    seconds: float | None
    """The file's length as stated or estimated without decoding, if it is known."""


class SoundBlock(NamedTuple):
    """A block of decoded samples."""

    start: float
    """Its time in seconds. This is later than the end of the last block where the file has a gap."""
    missing: bool
    """Whether sound was lost before it. If there is no gap, the file does not tell how much."""
    rate: int
    channels: int
    dtype: str
    planar: bool
    """Whether `data` holds one channel after the other, and not one frame after the other."""
    data: bytes


class End(NamedTuple):
    """The last message about a file that could be read."""

    cut_short: bool


class Failure(NamedTuple):
    """The last message about a file that could not be read."""

    reason: str


class Version(NamedTuple):
    """The answer to a request for FFmpeg's version."""

    ffmpeg: str
    problem: str
    """The reason why FFmpeg does not load, or "" if it does."""


Message = Tracks | SoundBlock | End | Failure | Version
_KINDS = {kind.__name__: kind for kind in (Tracks, SoundBlock, End, Failure, Version)}


def send(message: Message, pipe: IO[bytes]) -> None:
    """Write a message to the pipe, as a line of JSON followed by any samples."""
    fields, data = (message[:-1], message.data) if isinstance(message, SoundBlock) else (message, b"")
    pipe.write(json.dumps([type(message).__name__, len(data), *fields]).encode() + b"\n")
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> Message:
    """Read the child's next message. Raise `ValueError` if the child has stopped."""
    kind, size, *fields = json.loads(pipe.readline())
    if len(data := pipe.read(size)) < size:
        raise ValueError("half a message")
    message: Message = _KINDS[kind](*fields, *([data] if size else []))
    return message
