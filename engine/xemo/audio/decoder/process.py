"""The caller's side of the decoder: starting child processes, asking them, and using them again."""

import atexit
import json
import subprocess
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Timer

from xemo.audio.decoder.messages import End, Failure, Message, Version, receive
from xemo.audio.signal import UnusableAudio

COMMAND = (sys.executable, "-P", "-m", "xemo.audio.decoder")
PATIENCE_SECONDS = 60


class _Decoder:
    """One child process that decodes files."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._answered = True

    @property
    def is_ready(self) -> bool:
        """Whether the child is alive and has answered the last request, so that it can take another."""
        return self._answered and self._process.poll() is None

    def ask(self, request: object) -> Message:
        """Send a request and return the answer. A child that is silent for too long is killed."""
        assert self._process.stdin and self._process.stdout
        self._answered, watchdog = False, Timer(PATIENCE_SECONDS, self._process.kill)
        watchdog.start()
        try:
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            answer = receive(self._process.stdout)
        except (OSError, ValueError) as error:
            raise UnusableAudio("unreadable: the decoder stopped") from error
        finally:
            watchdog.cancel()
        self._answered = True
        return answer

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._process.communicate()


_idle: SimpleQueue[_Decoder] = SimpleQueue()


def decode(path: Path, track: int = 0, from_second: int = 0) -> Generator[Message]:
    """Yield a file's `Tracks`, each `SoundBlock` from that second or a little earlier, and the `End`.

    Raise `UnusableAudio` if the file cannot be read.
    """
    with _borrowed() as decoder:
        message = decoder.ask([str(path.absolute()), track, from_second])
        while not isinstance(message, End | Failure):
            try:
                yield message
            except GeneratorExit:
                # Windows lets nobody move a file that is open. At exit no watchdog could start.
                if not sys.is_finalizing():
                    with suppress(UnusableAudio):
                        decoder.ask("stop")
                raise
            message = decoder.ask("more")
    if isinstance(message, Failure):
        raise UnusableAudio(f"unreadable: {message.reason}")
    yield message


@cache
def decoder_version() -> Version:
    """Ask a decoder for FFmpeg's version, or for the reason why it does not load."""
    with _borrowed() as decoder:
        answer = decoder.ask("version")
    assert isinstance(answer, Version)
    return answer


@atexit.register
def close_decoders() -> None:
    """Stop the decoders that are idle."""
    with suppress(Empty):
        while True:
            _idle.get_nowait().close()


@contextmanager
def _borrowed() -> Iterator[_Decoder]:
    """Lend an idle decoder, or else a new one. Starting one takes far longer than decoding a clip."""
    try:
        while not (decoder := _idle.get_nowait()).is_ready:
            decoder.close()
    except Empty:
        decoder = _Decoder()
    try:
        yield decoder
    finally:
        if decoder.is_ready:
            _idle.put(decoder)
        else:
            decoder.close()
