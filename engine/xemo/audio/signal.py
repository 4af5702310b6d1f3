"""Converting sound to 16 kHz mono, in the one way that files and the microphone share."""

import hashlib
from dataclasses import dataclass

import numpy as np
import soxr

from xemo.data.arrays import Samples
from xemo.errors import XemoError

RATE = 16_000
NO_SAMPLES: Samples = np.zeros(0, np.float32)


class UnusableAudio(XemoError):
    """Raised for audio that cannot be analysed. The message is the reason, shown in place of a class."""


@dataclass(frozen=True)
class Utterance:
    """A stretch of speech, as 16 kHz mono samples."""

    start: float
    """The time at which it starts, in seconds from the start of the recording."""
    samples: Samples

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


class Converter:
    """Turns blocks of (frames, channels) at any rate into 16 kHz mono: one channel, or the mean of all."""

    def __init__(self, rate: float, channel: int | None = None) -> None:
        self._channel = channel
        self._resampler = None if rate == RATE else soxr.ResampleStream(rate, RATE, 1, dtype="float32")

    def convert(self, block: Samples) -> Samples:
        """Return the 16 kHz mono samples for the stream's next block."""
        if self._channel is None:
            mono: Samples = block.mean(axis=1, dtype=np.float32)
        elif self._channel < block.shape[1]:
            mono = np.ascontiguousarray(block[:, self._channel])
        else:
            raise UnusableAudio(f"has no channel {self._channel + 1}")
        if not np.isfinite(mono).all():
            raise UnusableAudio("unreadable: it holds samples that are not numbers")
        return self._resampler.resample_chunk(mono) if self._resampler else mono

    def finish(self) -> Samples:
        """Return the samples that the resampler still holds at the end of the stream."""
        return self._resampler.resample_chunk(NO_SAMPLES, last=True) if self._resampler else NO_SAMPLES


def to_pcm16(samples: Samples) -> np.typing.NDArray[np.int16]:
    # Without the clip, a sample at +1.0 would wrap round to -1.0.
    pcm: np.typing.NDArray[np.int16] = np.clip(samples * 32768, -32768, 32767).astype(np.int16)
    return pcm


def peak(samples: Samples) -> float:
    return float(np.abs(samples).max(initial=0.0))


def digest_of(samples: Samples) -> int:
    """Return a 64-bit hash of the samples, which is the same for the same sound.

    Models and projects store it.
    """
    return int.from_bytes(hashlib.sha256(to_pcm16(samples).tobytes()).digest()[:8])
