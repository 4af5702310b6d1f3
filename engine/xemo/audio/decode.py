"""Reading audio files of any length, a block at a time."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import soundfile

from xemo.audio.containers import container_blocks, is_container, is_cut_short, opening_of
from xemo.audio.signal import NO_SAMPLES, RATE, Converter, UnusableAudio
from xemo.data.arrays import Samples

Span = tuple[float, float]

SUFFIXES = frozenset({
    ".wav", ".wave", ".w64", ".rf64", ".bwf", ".flac", ".aif", ".aiff", ".aifc", ".au", ".caf",
    ".mp3", ".ogg", ".oga", ".opus", ".sph", ".nist",
    ".m4a", ".m4b", ".aac", ".wma", ".amr", ".3gp", ".3gpp", ".3ga", ".mka", ".weba",
    ".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".wmv", ".mpg", ".mpeg", ".mts", ".m2ts", ".flv", ".ogv",
})  # fmt: skip
BLOCK_SECONDS = 10
LOWEST_RATE = 4000
_DAMAGED = "unreadable: damaged, or not audio"
_UNKNOWN_SIZE = 2**31 - 2**16
"""Programs that write to a pipe put a size above this in the header."""


def stream_audio(path: Path, channel: int | None = None) -> Iterator[Samples]:
    """The file as 16 kHz mono blocks. Raises UnusableAudio where it cannot be read."""
    return to_mono_blocks(native_blocks(path), channel)


def to_mono_blocks(native: Iterable[tuple[int, Samples]], channel: int | None) -> Iterator[Samples]:
    converter = None
    for rate, block in native:
        if rate < LOWEST_RATE:
            raise UnusableAudio(f"unreadable: its sample rate of {rate} Hz is too low for speech")
        converter = converter or Converter(rate, channel)
        yield converter.convert(block)
    if converter:
        yield converter.finish()


def read_audio(path: Path, span: Span | None = None, channel: int | None = None) -> Samples:
    """The whole file, or one stretch of it, in memory."""
    if span is None:
        return np.concatenate([NO_SAMPLES, *stream_audio(path, channel)])
    # From a whole second, and one early, the resampler is in the state that it would have reached anyway.
    skipped = max(0, int(span[0]) - 1)
    blocks = to_mono_blocks(native_blocks(path, skipped), channel)
    return next(cut_spans(blocks, [(span[0] - skipped, span[1] - skipped)]))[1]


def cut_spans(blocks: Iterable[Samples], spans: Sequence[Span]) -> Iterator[tuple[int, Samples]]:
    """Each span's position in `spans` and its samples, in one pass over the audio."""
    blocks = iter(blocks)
    held, held_from = NO_SAMPLES, 0
    for index in sorted(range(len(spans)), key=spans.__getitem__):
        first, last = (max(0, round(seconds * RATE)) for seconds in spans[index])
        pieces, reached = [held], held_from + len(held)
        while reached < last and (block := next(blocks, None)) is not None:
            if reached <= first:
                pieces, held_from = [], reached
            pieces.append(block)
            reached += len(block)
        held = pieces[0] if len(pieces) == 1 else np.concatenate(pieces)
        passed = min(first - held_from, len(held))
        held, held_from = held[passed:], held_from + passed
        yield index, held[: max(0, last - first)]


def native_blocks(path: Path, from_second: int = 0) -> Iterator[tuple[int, Samples]]:
    """The sample rate and (frames, channels) blocks, as the file has them."""
    try:
        if path.stat().st_size == 0:
            return
        with _opened(path) as sound:
            if sound is not None and (sound.format != "MP3" or _states_its_length(path)):
                if from_second and sound.seekable():
                    sound.seek(min(from_second * sound.samplerate, sound.frames))
                    from_second = 0
                yield from _after(from_second, _sound_blocks(sound))
            elif sound is not None or is_container(path):
                yield from _after(from_second, container_blocks(path))
            else:
                raise UnusableAudio(_DAMAGED)
    except OSError as error:
        raise UnusableAudio(f"unreadable: {error.strerror}") from error
    except soundfile.SoundFileError as error:
        raise UnusableAudio(_DAMAGED) from error


def is_truncated(path: Path, frames_read: int | None) -> bool:
    """Whether a file says itself that it should be longer. `frames_read` is what it gave, if read through."""
    with _opened(path) as sound:
        if sound is None:
            return is_cut_short(path)
        # Where the header promises more than there is, libsndfile corrects it and says so only in its log.
        sizes = re.findall(r"(?:data|SSND|Data Size) *: (\d+) \(should be (\d+)\)", sound.extra_info)
        return (
            any(int(found) + 1 < int(promised) < _UNKNOWN_SIZE for promised, found in sizes)
            or "lacks an end-of-stream" in sound.extra_info
            or (frames_read is not None and frames_read < 0.95 * sound.frames < _UNKNOWN_SIZE)
        )


def _states_its_length(mp3: Path) -> bool:
    """Where it does not, libsndfile stops at a guess from the first frame's bitrate, and can lose the end."""
    return re.search(b"Xing|Info", opening_of(mp3, 64)) is not None


def _sound_blocks(sound: soundfile.SoundFile) -> Iterator[tuple[int, Samples]]:
    frames = min(BLOCK_SECONDS * sound.samplerate, 2**22 // sound.channels)
    while len(block := sound.read(frames, dtype="float32", always_2d=True)):
        yield sound.samplerate, block


def _after(seconds: int, native: Iterable[tuple[int, Samples]]) -> Iterator[tuple[int, Samples]]:
    passed = 0
    for rate, block in native:
        if len(kept := block[max(0, seconds * rate - passed) :]):
            yield rate, kept
        passed += len(block)


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile | None]:
    """None where libsndfile does not know the format."""
    # An open file, so that the content decides the format and any name works.
    with path.open("rb") as file, ExitStack() as stack:
        try:
            sound = stack.enter_context(soundfile.SoundFile(os.dup(file.fileno())))
        except soundfile.SoundFileError:
            sound = None
        yield sound
