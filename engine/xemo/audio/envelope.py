"""The outline of a waveform, for drawing."""

from collections.abc import Iterable

import numpy as np

from xemo.arrays import Samples
from xemo.audio.signal import NO_SAMPLES, RATE
from xemo.progress import SILENT, Progress

STEP_SECONDS = 0.02
_STEP = round(STEP_SECONDS * RATE)


class Envelope:
    """The peak of every step of a stream."""

    def __init__(self) -> None:
        self._held = NO_SAMPLES

    def feed(self, samples: Samples) -> Samples:
        audio = np.concatenate([self._held, samples])
        whole = len(audio) - len(audio) % _STEP
        self._held = audio[whole:]
        return np.asarray(np.abs(audio[:whole]).reshape(-1, _STEP).max(axis=1))


def envelope_of(blocks: Iterable[Samples], progress: Progress = SILENT) -> Samples:
    """Scaled so that the highest peak is 1."""
    envelope, peaks = Envelope(), [NO_SAMPLES]
    for block in blocks:
        progress.check()
        peaks.append(envelope.feed(block))
    joined = np.concatenate(peaks)
    return np.asarray(joined / max(joined.max(initial=0), 1e-3))
