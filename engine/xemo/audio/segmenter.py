"""Cutting a stream into utterances at its pauses."""

from collections import deque
from collections.abc import Iterator

import numpy as np

from xemo.audio.signal import NO_SAMPLES, RATE, Utterance
from xemo.audio.speech import FRAME, LIKELY, SpeechDetector, is_speech
from xemo.data.arrays import Samples


def _frames(seconds: float) -> int:
    """Convert seconds to a number of the speech detector's frames."""
    return round(seconds * RATE / FRAME)


STILL_LIKELY = 0.3
"""Once an utterance has begun, a frame with at least this probability of speech continues it."""
PAUSE = _frames(0.42)
"""A pause of this many frames ends an utterance."""
LIVE_PAUSE = _frames(0.32)
"""The microphone ends an utterance at a shorter pause, since someone is waiting for the result."""
MARGIN = _frames(0.2)
"""The number of quiet frames that are kept before and after an utterance."""
LONGEST = _frames(12)


class Segmenter:
    """Cuts a stream into utterances. It finds the same ones however the stream is divided into blocks."""

    def __init__(self, start: float = 0.0, pause: int = PAUSE) -> None:
        self._pause = pause
        self._detector = SpeechDetector()
        self._start = start
        self._unframed = NO_SAMPLES
        self._frames_fed = 0
        self._lead_in: deque[Samples] = deque(maxlen=MARGIN)
        self._frames: list[Samples] = []
        self._speech: list[float] = []
        self._quiet_frames = 0

    def feed(self, samples: Samples) -> list[Utterance]:
        """Take the next samples, and return the utterances that they complete."""
        probabilities = self._detector.probabilities(samples)
        audio = np.concatenate([self._unframed, samples])
        framed, self._unframed = np.split(audio, [len(probabilities) * FRAME])
        frames = zip(framed.reshape(-1, FRAME), probabilities.tolist(), strict=True)
        return [utterance for frame, speech in frames for utterance in self._feed_frame(frame, speech)]

    def finish(self) -> list[Utterance]:
        """Return the utterance that the end of the stream cuts short, if there is one."""
        return list(self._settle(self._length))

    @property
    def so_far(self) -> Utterance | None:
        """The part that has been heard of an utterance that is still going on, if there is one."""
        return self._utterance(self._length) if self._frames else None

    @property
    def settled_until(self) -> float:
        """The time before which no further utterance can start."""
        return self._start + (self._frames_fed - len(self._frames) - len(self._lead_in)) * FRAME / RATE

    @property
    def is_idle(self) -> bool:
        """Whether no utterance is under way."""
        return not self._frames

    @property
    def is_ending(self) -> bool:
        """Whether `so_far` is the finished utterance, unless speech starts again."""
        return self._quiet_frames >= MARGIN

    @property
    def _length(self) -> int:
        """The number of frames in the current utterance, without any quiet beyond the margin."""
        return len(self._frames) - max(0, self._quiet_frames - MARGIN)

    def _feed_frame(self, frame: Samples, speech: float) -> Iterator[Utterance]:
        """Take one frame with its probability of speech, and yield any utterance that it ends."""
        self._frames_fed += 1
        if not self._frames:
            if speech < LIKELY:
                self._lead_in.append(frame)
                return
            self._frames, self._speech = list(self._lead_in), [0.0] * len(self._lead_in)
            self._lead_in.clear()
        self._frames.append(frame)
        self._speech.append(speech)
        self._quiet_frames = 0 if speech >= STILL_LIKELY else self._quiet_frames + 1
        if self._quiet_frames >= self._pause:
            yield from self.finish()
            self._lead_in.extend(self._frames)
            self._frames, self._speech, self._quiet_frames = [], [], 0
        elif len(self._frames) >= LONGEST:
            # Someone who never pauses is cut where they come closest to it.
            half = LONGEST // 2
            yield from self._settle(half + int(np.argmin(self._speech[half : LONGEST - PAUSE])))

    def _settle(self, length: int) -> Iterator[Utterance]:
        """Give up the first `length` held frames, and yield them as an utterance if they are speech."""
        if utterance := self._utterance(length):
            yield utterance
        del self._frames[:length], self._speech[:length]

    def _utterance(self, length: int) -> Utterance | None:
        """Return the first `length` held frames as an utterance, or None if they are not speech."""
        frames = np.array(self._frames[:length], np.float32).reshape(-1, FRAME)
        if not is_speech(frames, np.array(self._speech[:length])):
            return None
        first_frame = self._frames_fed - len(self._frames)
        return Utterance(self._start + first_frame * FRAME / RATE, frames.ravel())
