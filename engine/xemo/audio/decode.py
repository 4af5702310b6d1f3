"""Reading audio files of any length, a block at a time, with each sample at its true time."""

import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import groupby, islice
from pathlib import Path

import numpy as np

from xemo.audio.decoder.messages import End, SoundBlock, Tracks
from xemo.audio.decoder.process import decode
from xemo.audio.downmix import Polarity
from xemo.audio.formats import SUFFIXES as SUFFIXES
from xemo.audio.losses import Losses
from xemo.audio.signal import NO_SAMPLES, RATE, Converter, UnusableAudio
from xemo.audio.speech import has_speech
from xemo.data.arrays import Samples, chunks
from xemo.system import cache

Span = tuple[float, float]
"""A stretch of a recording, as its start and end in seconds."""
Native = tuple[int, Samples]
"""A piece of sound as the file has it: its sample rate, and a block shaped (frames, channels)."""

BLOCK_SECONDS = 10
LOWEST_RATE = 4000
_HIGHEST_RATE = 2**20
_FULL_SCALE = {"u1": 2**7, "i2": 2**15, "i4": 2**31}
_ENOUGH_SPOKEN_BLOCKS = 3


def stream_audio(path: Path, channel: int | None = None) -> Iterator[Samples]:
    """Yield a file's sound as 16 kHz mono blocks. Raise `UnusableAudio` if it cannot be read."""
    return to_mono_blocks(native_blocks(path), channel)


def read_audio(path: Path, span: Span | None = None, channel: int | None = None) -> Samples:
    """Return the whole file, or one span of it, as 16 kHz mono samples."""
    if span is None:
        return np.concatenate([NO_SAMPLES, *stream_audio(path, channel)])
    # Starting on a whole second, one second early, gives the same samples as resampling the whole file.
    skipped = max(0, int(span[0]) - 1)
    blocks = to_mono_blocks(native_blocks(path, from_second=skipped), channel)
    return next(cut_spans(blocks, [(span[0] - skipped, span[1] - skipped)]))[1]


def channel_count(path: Path) -> int:
    """Count the channels of the sound track that is analysed.

    If there is only one track, nothing is decoded.
    """
    channels = tracks_of(path).channels
    return channels[_choose_track(path, len(channels))[0] if channels[1:] else 0]


def tracks_of(path: Path) -> Tracks:
    """Return what a file says about its sound tracks, without decoding them."""
    if not check_file(path):
        raise UnusableAudio("empty")
    with closing(decode(path)) as messages:
        tracks = next(messages)
    assert isinstance(tracks, Tracks)
    return tracks


def check_file(path: Path) -> int:
    """Return a file's size, or raise `UnusableAudio` unless it is an ordinary file.

    Opening a pipe or a device could take for ever.
    """
    try:
        state = path.stat()
    except OSError as error:
        raise UnusableAudio(f"unreadable: {error.strerror}") from error
    if not stat.S_ISREG(state.st_mode):
        raise UnusableAudio("unreadable: it is not an ordinary file")
    return state.st_size


def cut_spans(blocks: Iterable[Samples], spans: Sequence[Span]) -> Iterator[tuple[int, Samples]]:
    """Yield each span's position in `spans` and its samples, in order of time and in a single pass."""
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


def to_mono_blocks(native: Iterable[Native], channel: int | None) -> Iterator[Samples]:
    """Convert native blocks to 16 kHz mono, taking one channel or, for None, the mean of all."""
    # Files that were joined may differ in rate and channels.
    for (rate, channels), run in groupby(native, lambda each: (each[0], each[1].shape[1])):
        converter, blocks = Converter(rate, channel), (block for _, block in run)
        if channel is None and channels > 1:
            blocks = (each for each in map(Polarity(channels).aligned, _regrouped(blocks, rate)))
        yield from map(converter.convert, blocks)
        yield converter.finish()


def native_blocks(
    path: Path, losses: Losses | None = None, from_second: int = 0, track: int | None = None
) -> Iterator[Native]:
    """Yield a file's sound at its own rate and channels, with silence filling any gaps.

    Whatever is missing is recorded in `losses`. Unless `track` is given, the track with speech is chosen.
    """
    if not check_file(path):
        return
    losses, reached = losses or Losses(), float(from_second)
    # A codec needs a few packets to settle after a seek.
    with closing(decode(path, track or 0, max(0, from_second - 1))) as messages:
        for message in messages:
            if isinstance(message, Tracks) and track is None and message.channels[1:]:
                messages.close()
                track, losses.track = _choose_track(path, len(message.channels))
                yield from native_blocks(path, losses, from_second, track)
            elif isinstance(message, End) and message.cut_short:
                losses.cut_at = reached
            elif isinstance(message, SoundBlock):
                rate, block = message.rate, _samples_of(message)
                if (late := round((message.start - reached) * rate)) > 0:
                    losses.add_silence(reached, message.start, message.missing)
                    for chunk in chunks(late, rate):
                        yield rate, np.zeros((len(range(late)[chunk]), message.channels), np.float32)
                elif message.missing and losses.jump_at is None:
                    losses.jump_at = reached
                reached = max(reached, message.start + len(block) / rate)
                if len(kept := block[max(0, -late) :]):
                    yield rate, kept


def _samples_of(sound: SoundBlock) -> Samples:
    """Convert a block's bytes to floats from -1 to 1, shaped (frames, channels). Refuse an absurd rate."""
    if sound.rate < LOWEST_RATE:
        raise UnusableAudio(f"unreadable: its sample rate of {sound.rate} Hz is too low for speech")
    if sound.rate > _HIGHEST_RATE:
        raise UnusableAudio("unreadable: damaged, or not audio")
    values = np.frombuffer(sound.data, sound.dtype)
    values = values.reshape(sound.channels, -1).T if sound.planar else values.reshape(-1, sound.channels)
    samples = values.astype(np.float32, order="C")
    if sound.dtype == "u1":
        samples -= 2**7
    samples /= _FULL_SCALE.get(sound.dtype, 1)
    return samples


def _regrouped(blocks: Iterable[Samples], size: int) -> Iterator[Samples]:
    """Yield the sound in blocks of `size` frames, so that nothing depends on how its container divides it."""
    held = NO_SAMPLES
    for block in blocks:
        held = np.concatenate([held, block]) if len(held) else block
        while len(held) >= size:
            yield held[:size]
            held = held[size:]
    if len(held):
        yield held


def _choose_track(path: Path, count: int) -> tuple[int, str]:
    """Choose the first sound track that has as much speech as any.

    Return its number, and a note for the user if another track holds speech too.
    """
    state = path.stat()
    entry = cache.entry_for(
        "segments", "tracks", str(path.resolve()), count, state.st_size, state.st_mtime_ns
    )
    if (spoken := cache.read_entry(entry)) is None:
        spoken = np.array(
            [
                len(list(islice(_blocks_with_speech(path, each), _ENOUGH_SPOKEN_BLOCKS)))
                for each in range(count)
            ]
        )
        cache.write_entry(entry, spoken)
    track = int(spoken.argmax())
    note = f"only sound track {track + 1} of {count} is analysed, though another holds speech too"
    return track, note if np.count_nonzero(spoken) > 1 else ""


def _blocks_with_speech(path: Path, track: int) -> Iterator[Samples]:
    with suppress(UnusableAudio):
        blocks = _regrouped(to_mono_blocks(native_blocks(path, track=track), None), BLOCK_SECONDS * RATE)
        yield from (block for block in blocks if block.any() and has_speech(block))
