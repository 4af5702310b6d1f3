"""A second look between the utterances of a long recording, for screams that were passed over."""

from collections.abc import Iterator

import numpy as np

from xemo.audio.segmenter import LONGEST, MARGIN, PAUSE
from xemo.audio.signal import NO_SAMPLES, RATE, Utterance
from xemo.audio.speech import FRAME, is_shouted
from xemo.data.arrays import Samples, Vector

_OVER_BACKGROUND, _UNDER_LOUDEST = 10**1.5, 1e-3
"""A frame of a burst must exceed these multiples of the background's power and of the loudest frame's."""
_FEWEST_FRAMES = 8


class ShoutFinder:
    """Searches the sound between the segmenter's utterances for shouts, and leaves those utterances alone."""

    def __init__(self, start: float) -> None:
        self._start, self._passed = start, 0
        self._held = NO_SAMPLES

    def feed(self, samples: Samples) -> None:
        """Take the stream's next samples, which are held until they have been searched."""
        self._held = np.concatenate([self._held, samples])

    def before(self, utterance: Utterance) -> Iterator[Utterance]:
        """Yield the shouts before one of the segmenter's utterances, and then skip that utterance."""
        yield from self.until(utterance.start, is_final=True)
        self._drop(len(utterance.samples))

    def until(self, time: float, is_final: bool) -> Iterator[Utterance]:
        """Yield the shouts up to this time.

        Unless `is_final`, the last stretch is held back, since a scream may go on past that time.
        """
        end = min(round((time - self._start) * RATE), self._passed + len(self._held))
        while end - self._passed >= LONGEST * FRAME:
            half = LONGEST // 2
            yield from self._search(
                (half + int(_frame_powers(self._held[: LONGEST * FRAME])[half:].argmin())) * FRAME
            )
        if is_final:
            yield from self._search(end - self._passed)

    def _search(self, length: int) -> Iterator[Utterance]:
        """Yield the shouted bursts in the next `length` samples, and then drop those samples."""
        power = _frame_powers(stretch := self._held[:length])
        if len(power) >= _FEWEST_FRAMES:
            threshold = max(_OVER_BACKGROUND * np.percentile(power, 10), _UNDER_LOUDEST * power.max())
            loud = np.flatnonzero(power > threshold)
            for burst in np.split(loud, np.flatnonzero(np.diff(loud) > PAUSE) + 1):
                if len(burst) >= _FEWEST_FRAMES:
                    first, last = max(0, burst[0] - MARGIN) * FRAME, (burst[-1] + 1 + MARGIN) * FRAME
                    if is_shouted(stretch[first:last]):
                        yield Utterance(self._start + int(self._passed + first) / RATE, stretch[first:last])
        self._drop(length)

    def _drop(self, length: int) -> None:
        self._held, self._passed = self._held[length:], self._passed + length


def _frame_powers(samples: Samples) -> Vector:
    return np.asarray(samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).var(axis=1))
