"""How loud the microphone is, and what may be wrong with it."""

import math
from collections import deque

import numpy as np

from xemo.audio.signal import RATE, peak
from xemo.data.arrays import Samples
from xemo.language import tr

FLOOR_DECIBELS = -60
CLIPPING = 0.98
QUIET_SPEECH = 0.01
_CLIPPED_SAMPLES = 8
_HINT_SECONDS = 4
_LEAST_SIGNAL_SECONDS = 0.25
"""Less signal than this counts as none.

It is longer than the click with which a muted microphone may open.
"""


def loudness(level: float) -> float:
    """Convert a peak level to a meter's scale, which is 0 at -60 dB and below, and 1 at full scale."""
    return min(1, max(0, 1 - 20 * math.log10(max(level, 1e-9)) / FLOOR_DECIBELS))


class LevelWatch:
    """Watches the microphone's level, to give a hint when it is muted, clipping or too quiet."""

    def __init__(self) -> None:
        self._now = 0.0
        self._signal_seconds = 0.0
        self._last_loud_enough = 0.0
        self._clipped: deque[float] = deque([-math.inf] * 2, maxlen=2)
        self._quiet_speech = -math.inf

    def hear(self, samples: Samples) -> None:
        """Take note of the level of the stream's next block."""
        self._now += len(samples) / RATE
        self._signal_seconds += np.count_nonzero(samples) / RATE
        level = peak(samples)
        if level >= QUIET_SPEECH:
            self._last_loud_enough = self._now
        if level >= CLIPPING and np.count_nonzero(np.abs(samples) >= CLIPPING) >= _CLIPPED_SAMPLES:
            self._clipped.append(self._now)

    def hear_speech(self, samples: Samples) -> None:
        """Take note of an utterance, in case it is too quiet."""
        if peak(samples) < QUIET_SPEECH:
            self._quiet_speech = self._now

    @property
    def hint(self) -> str:
        """Advice for the user about the current level. It is "" if all is well."""
        # Zeros after a signal are no fault: a noise gate gives them in every pause.
        if self._now > _HINT_SECONDS and self._signal_seconds < _LEAST_SIGNAL_SECONDS:
            return tr(
                "The microphone gives no signal at all. See that it is not muted, "
                "and that XEmo may use it in the system's privacy settings."
            )
        if self._now - self._clipped[0] < _HINT_SECONDS:
            return tr("Too loud: the sound is clipping. Move back, or turn the input level down.")
        if self._quiet_speech > self._last_loud_enough:
            return tr("Very quiet. Move closer, or turn the input level up.")
        return ""
