"""The outline of a waveform, for drawing."""

from collections.abc import Iterable

import numpy as np

from xemo.audio.signal import NO_SAMPLES, RATE
from xemo.data.arrays import Samples, Vector
from xemo.progress import SILENT, Progress

STEP_SECONDS = 0.02
_STEP = round(STEP_SECONDS * RATE)


class Envelope:
    """Reduces a stream to the peak level of every `STEP_SECONDS`."""

    def __init__(self) -> None:
        self._held = NO_SAMPLES

    def feed(self, samples: Samples) -> Samples:
        """Take the next samples, and return the peaks of the steps that they complete."""
        audio = np.concatenate([self._held, samples])
        whole = len(audio) - len(audio) % _STEP
        self._held = audio[whole:]
        return np.asarray(np.abs(audio[:whole]).reshape(-1, _STEP).max(axis=1))


def envelope_of(blocks: Iterable[Samples], progress: Progress = SILENT) -> Samples:
    """Return the peak of every step of a stream, scaled so that the highest is 1."""
    envelope, peaks = Envelope(), [NO_SAMPLES]
    for block in blocks:
        progress.check()
        peaks.append(envelope.feed(block))
    joined = np.concatenate(peaks)
    return np.asarray(joined / max(joined.max(initial=0), 1e-3))


def outline(peaks: Samples, first_time: float, span: tuple[float, float], bins: int) -> tuple[Vector, Vector]:
    """Return the x and y coordinates of about `bins` vertical strokes that draw the peaks within `span`.

    `first_time` is the time of the first peak. All times are in seconds.
    """
    first, last = (max(0, round((seconds - first_time) / STEP_SECONDS)) for seconds in span)
    stride = max(1, (last - first) // bins)
    # Strokes keep to one grid, so that they do not flicker as the view moves.
    first -= (first + round(first_time / STEP_SECONDS)) % stride
    first += stride if first < 0 else 0
    shown = peaks[first:last]
    starts = np.arange(0, len(shown), stride)
    heights = np.maximum.reduceat(shown, starts) if len(shown) else shown
    times = first_time + (first + starts + stride / 2) * STEP_SECONDS
    if len(times) and last - first < bins:
        # Seen from close by, strokes a step apart would be a comb.
        between = np.linspace(times[0], times[-1], len(times) * bins // (last - first))
        times, heights = between, np.interp(between, times, heights).astype(np.float32)
    return np.repeat(times, 2), np.stack([-heights, heights], axis=1).ravel()


class RecentEnvelope:
    """The peaks of the last `seconds` of a live stream."""

    def __init__(self, seconds: float) -> None:
        self._most = round(seconds / STEP_SECONDS)
        self._peaks = NO_SAMPLES
        self.end = 0.0

    def extend(self, peaks: Samples, end: float) -> None:
        """Append peaks that end at the time `end`, with silence in place of any that were missed."""
        missed = round((end - self.end) / STEP_SECONDS) - len(peaks)
        gap = np.zeros(min(missed, self._most) if missed > 2 else 0, np.float32)
        self._peaks = np.concatenate([self._peaks, gap, peaks])[-self._most :]
        self.end = end

    @property
    def start(self) -> float:
        return self.end - len(self._peaks) * STEP_SECONDS

    @property
    def peaks(self) -> Samples:
        """The peaks, scaled to the loudest moment, but not so far that a quiet room looks loud."""
        return np.asarray(self._peaks / max(self._peaks.max(initial=0), 0.05))

    def is_eventful(self, seconds: float) -> bool:
        """Tell whether the last `seconds` held more than a steady background."""
        latest = self._peaks[-round(seconds / STEP_SECONDS) :]
        return len(latest) > 0 and bool(latest.max() > 3 * latest.min() + 2e-3)
