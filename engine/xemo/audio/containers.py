"""M4A and video, through Qt's decoder in a child process.

There it has the Qt application that it needs whatever the caller has, FFmpeg's messages go nowhere,
and a file that crashes or stalls it costs only that file.
"""

import atexit
import json
import os
import re
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Timer

import numpy as np

from xemo.audio.signal import UnusableAudio
from xemo.data.arrays import Samples

HEADER = "<iiii"
"""Before each packet: Qt's number for the sample format or one of the two below, rate, channels, bytes."""
FINISHED, FAILED = -1, -2
COMMAND = (sys.executable, "-P", "-m", "xemo.audio.qt_decoder")
PATIENCE_SECONDS = 30

_BLOCK_BYTES = 2**20
_SAMPLE_FORMATS = {1: ("u1", 2**7, 2**7), 2: ("i2", 0, 2**15), 3: ("i4", 0, 2**31), 4: ("f4", 0, 1)}
# FFmpeg also follows playlists, whatever they are called, so it is given only these kinds of file.
_OPENINGS = re.compile(
    rb"""\x00...(ftyp|moov|wide|free|skip) | ....mdat  # M4A, MP4, MOV, 3GP
    | RIFF....(AVI\x20|WAVE) | NIST_1A | OggS          # AVI, and codecs that libsndfile lacks
    | \x1a\x45\xdf\xa3 | \x30\x26\xb2\x75 | FLV\x01    # Matroska and WebM; WMA and WMV; Flash
    | \x00\x00\x01\xba | (....)?\x47.{187}(....)?\x47  # MPEG programme and transport streams
    | \xff[\xf0\xf1\xf8\xf9] | \#!AMR | caff           # AAC, AMR, Apple Lossless
    """,
    re.VERBOSE | re.DOTALL,
)


def opening_of(path: Path, size: int) -> bytes:
    """The first bytes, after the ID3 tag that an MP3 or AAC file may begin with."""
    with path.open("rb") as file:
        tag = file.read(10)
        tag_bytes = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
        file.seek(10 + tag_bytes if tag.startswith(b"ID3") else 0)
        return file.read(size)


def is_container(path: Path) -> bool:
    return _OPENINGS.match(opening_of(path, 256)) is not None


def is_cut_short(path: Path) -> bool:
    """Whether the outermost boxes of an MP4 or the like add up to more than the file holds."""
    size, reached = path.stat().st_size, 0
    with path.open("rb") as file:
        if file.read(8)[4:] != b"ftyp":
            return False
        while reached < size:
            file.seek(reached)
            length, _, long_length = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            if (length := long_length if length == 1 else length) < 8:
                return False  # This box runs to the end, wherever that is.
            reached += length
    return reached > size


class _Decoder:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, "QT_MEDIA_BACKEND": "ffmpeg", "QT_FFMPEG_PROTOCOL_WHITELIST": "none"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.busy = False

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def blocks(self, path: Path) -> Iterator[tuple[int, Samples]]:
        assert self._process.stdin
        self.busy = True
        self._process.stdin.write(json.dumps(str(path.absolute())).encode() + b"\n")
        self._process.stdin.flush()
        while self.busy:
            watchdog = Timer(PATIENCE_SECONDS, self._process.kill)
            watchdog.start()
            try:
                block = self._next_block()
            finally:
                watchdog.cancel()
            if block:
                yield block

    def close(self) -> None:
        self._process.kill()
        self._process.communicate()

    def _next_block(self) -> tuple[int, Samples] | None:
        data, form = bytearray(), None
        while self.busy and len(data) < _BLOCK_BYTES:
            kind, rate, channels, size = struct.unpack(HEADER, self._read(struct.calcsize(HEADER)))
            self.busy = kind not in (FINISHED, FAILED)
            if kind == FAILED:
                raise UnusableAudio("unreadable: damaged, or it has no sound track")
            if self.busy:
                form = kind, rate, channels
                data += self._read(size)
        if form is None:
            return None
        kind, rate, channels = form
        dtype, zero, full = _SAMPLE_FORMATS[kind]
        samples = np.frombuffer(data, dtype).astype(np.float32).reshape(-1, channels)
        return rate, (samples - np.float32(zero)) / np.float32(full)

    def _read(self, size: int) -> bytes:
        assert self._process.stdout
        data = self._process.stdout.read(size)
        if len(data) < size:
            raise UnusableAudio("unreadable: the decoder for M4A and video stopped")
        return data


_idle: SimpleQueue[_Decoder] = SimpleQueue()


def container_blocks(path: Path) -> Iterator[tuple[int, Samples]]:
    """The sample rate and (frames, channels) blocks of the file's first sound track."""
    decoder = _take_decoder()
    try:
        yield from decoder.blocks(path)
    finally:
        if decoder.busy:
            decoder.close()
        else:
            _idle.put(decoder)


@atexit.register
def close_decoders() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().close()


def _take_decoder() -> _Decoder:
    """Starting one takes far longer than decoding a clip, so they are used again."""
    with suppress(Empty):
        while not (decoder := _idle.get_nowait()).alive:
            decoder.close()
        return decoder
    return _Decoder()
