"""The decoder's child process, which answers each line of JSON with one message.

A list of a path, a track and a time opens a file. While that is open, "more" asks for its next message and
"stop" closes it. "version" asks for FFmpeg's version.
"""

import json
import sys
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from xemo.audio.decoder import libav
from xemo.audio.decoder.clock import Clock
from xemo.audio.decoder.ffmpeg import Demuxer, Unreadable
from xemo.audio.decoder.messages import End, Failure, Message, SoundBlock, Tracks, Version, send
from xemo.audio.decoder.parts import ByteRange, PartFile, parts_of
from xemo.audio.formats import UNREAD

_SLACK_SECONDS = 0.3
"""A file may be this much shorter than it states, since headers count a codec's padding in different ways."""


def version() -> Version:
    """Return FFmpeg's version, or the reason why it does not load."""
    try:
        return Version(libav.load().av_version_info().decode(), "")
    except OSError as error:
        return Version("", str(error))


def decode(name: str, track: int, from_second: int) -> Generator[Message]:
    """Yield the messages for one file, from FFmpeg or, if that refuses it, from libsndfile."""
    path = Path(name)
    try:
        with path.open("rb") as file:
            parts, suffix = list(parts_of(file)), path.suffix.lower()
            try:
                yield from _decode_with_ffmpeg(file, parts, suffix, track, from_second)
            except Unreadable as refusal:
                unfinished = "cut short, before what is needed to read it" if parts[0].cut_short else ""
                reason = UNREAD.get(suffix) or unfinished or str(refusal) or "damaged, or not audio"
                yield from _decode_with_libsndfile(file, parts[0], reason)
    except OSError as error:
        yield Failure(error.strerror or str(error))


def _decode_with_ffmpeg(
    file: IO[bytes], parts: list[ByteRange], suffix: str, track: int, start: int
) -> Iterator[Message]:
    """Yield the messages for a file's parts, one after the other.

    `Unreadable` is raised only before the first message, so that the caller can still try libsndfile.
    """
    if version().problem:
        raise Unreadable("FFmpeg does not load; `xemo doctor` says why")
    clock, cut_short = Clock(), False
    for part in parts:
        with ExitStack() as cleanup:
            try:
                demuxer = Demuxer(PartFile(file, part), suffix, cleanup)
            except Unreadable:
                if part is parts[0]:
                    raise
                cut_short = True
                break
            if part is parts[0]:
                if demuxer.may_be_misread and not isinstance(
                    next(_decode_with_libsndfile(file, part, "")), Failure
                ):
                    raise Unreadable
                yield Tracks(demuxer.channels, None if parts[1:] else demuxer.seconds)
            began, sought = clock.reached, start > 0 and not parts[1:]
            if sought and not (sought := demuxer.seek(start)):
                demuxer = Demuxer(PartFile(file, part), suffix, cleanup)
            yield from clock.blocks(demuxer, demuxer.frames(track), sought)
            if demuxer.failure:
                raise demuxer.failure
            lacking = demuxer.stated_seconds(track) - (clock.reached - began)
            seems_cut = demuxer.ends_badly or (lacking > _SLACK_SECONDS and not demuxer.is_damaged)
            cut_short = seems_cut if part.cut_short is None else part.cut_short
    yield End(cut_short)


def _decode_with_libsndfile(file: IO[bytes], part: ByteRange, otherwise: str) -> Iterator[Message]:
    """Yield the messages for one of the few old formats and codecs that FFmpeg lacks or misreads.

    None of them has timestamps. If libsndfile fails too, the message is a `Failure` with the reason
    `otherwise`.
    """
    import soundfile

    try:
        with soundfile.SoundFile(PartFile(file, part)) as sound:
            rate, channels, reached = sound.samplerate, sound.channels, 0
            yield Tracks([channels], sound.frames / rate)
            while len(block := sound.read(max(1, 2**18 // channels), "float32")):
                yield SoundBlock(reached / rate, False, rate, channels, "f4", False, block.tobytes())
                reached += len(block)
            yield End(bool(part.cut_short))
    except soundfile.SoundFileError:
        yield Failure(otherwise)


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin.buffer):
        if isinstance(request, list):
            messages = decode(*request)
        answer = version() if request == "version" else End(False) if request == "stop" else next(messages)
        if isinstance(answer, End | Failure):
            messages.close()
        send(answer, sys.stdout.buffer)
