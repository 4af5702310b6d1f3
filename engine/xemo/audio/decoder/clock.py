"""Joining decoded frames into blocks, each of which starts at its true time."""

from collections.abc import Iterable, Iterator

from xemo.audio.decoder.ffmpeg import Demuxer, Frame
from xemo.audio.decoder.messages import SoundBlock

JITTER_SECONDS = 0.1
"""Timestamps may be off by this much without any sound being missing."""
_SILENCE_SECONDS, _SILENCE_PER_SECOND = 3600, 10
"""The silence that gaps may add: this much at first, and this much more for each second of sound.

A longer gap means that the file's clock is wrong.
"""
_RESTART_SECONDS = 1
_BLOCK_BYTES = 2**20
_BLOCK_SECONDS = 10


class Clock:
    """Keeps track of the time reached in a file, across all its parts.

    No sound is ever dropped. Where the timestamps go back, as in joined files, what follows is appended.
    """

    def __init__(self) -> None:
        self.reached = 0.0
        self._silence_left: float = _SILENCE_SECONDS

    def blocks(self, demuxer: Demuxer, frames: Iterable[Frame], sought: bool) -> Iterator[SoundBlock]:
        """Join frames into blocks, starting a new one after a gap, at a new format, or when one is full.

        `sought` says that the frames follow a seek, so that the time before the first is no gap.
        """
        shift, last = self.reached, None
        held: list[Frame] = []
        start, missing, size, rates = self.reached, False, 0, set()
        for frame in frames:
            if not (frame.samples and frame.form[0]):
                continue
            # In bare streams FFmpeg makes the times up, and goes on counting at the first rate.
            rates.add(frame.form[0])
            gap = 0.0 if frame.time is None or len(rates) > 1 else frame.time + shift - self.reached
            is_first, jitter = last is None, JITTER_SECONDS
            if is_first and sought:
                self.reached, gap = self.reached + max(0, gap), 0.0
            jumped = gap > self._silence_left or frame.follows_damage
            if frame.time is not None:
                went_back = last is not None and frame.time < last - _RESTART_SECONDS
                if went_back or jumped:
                    shift, gap = shift - gap, 0.0
                last = frame.time
            if demuxer.leaves_out_pauses:
                jitter = frame.samples / frame.form[0] / 2
            is_late = gap > jitter
            is_full = size >= _BLOCK_BYTES or self.reached - start >= _BLOCK_SECONDS
            if held and (is_late or jumped or is_full or frame.form != held[0].form):
                yield _joined(held, start, missing)
                held = []
            if is_late:
                self.reached, self._silence_left = self.reached + gap, self._silence_left - gap
            if not held:
                start, size = self.reached, 0
                missing = jumped or (is_late and not (is_first or demuxer.leaves_out_pauses))
            held.append(frame)
            size += len(frame.planes) * len(frame.planes[0])
            self.reached += frame.samples / frame.form[0]
            self._silence_left += _SILENCE_PER_SECOND * frame.samples / frame.form[0]
        if held:
            yield _joined(held, start, missing)


def _joined(frames: list[Frame], start: float, missing: bool) -> SoundBlock:
    """Join frames of one format into a block that starts at this time."""
    planes = zip(*(frame.planes for frame in frames), strict=True)
    return SoundBlock(start, missing, *frames[0].form, b"".join(map(b"".join, planes)))
