"""Where the voice may change within an utterance, and where two speak at once.

pyannote's model misses a third of the changes between like voices, so it is one sign among others. A cut
too many costs little: the pieces of one voice are joined again.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.data.arrays import Mask, Samples, Vector
from xemo.diarisation.activity import FRAME, Activity

_SURE_OF_OVERLAP = 0.7
_SHORTEST, _LONGEST = 25, 200
"""These lengths, and the next two, are in the model's frames of 17 ms."""
_CONTEXT, _PAUSE = 30, 5
_DEEPEST_DB, _CERTAIN_DB = 40, 60
_LIKELY_CHANGE = 0.7


def stretches(heard: Activity) -> Iterator[tuple[int, int, bool]]:
    """Yield the first and last sample of each stretch, and whether two speak in it. They leave no gaps."""
    speaking, overlapping = heard.silence < 0.5, heard.overlap > _SURE_OF_OVERLAP
    signs = heard.silence + heard.change + _dips(heard.samples, len(speaking)) / _CERTAIN_DB
    # The ends of an overlap come before any other cut.
    for first, last in np.flatnonzero(np.diff(overlapping, prepend=False, append=False)).reshape(-1, 2):
        if last - first >= _SHORTEST:
            signs[[first, last - 1]] += _CERTAIN_DB
    cuts = list(_cuts(signs, speaking, 0, len(signs)))
    edges = [0, *(FRAME * each for each in cuts), len(heard.samples)]
    for (start, end), (first, last) in zip(pairwise(edges), pairwise([0, *cuts, len(signs)]), strict=True):
        yield start, end, 2 * overlapping[first:last].sum() > max(speaking[first:last].sum(), _SHORTEST)


def _dips(samples: Samples, count: int) -> Vector:
    """Return how many decibels each frame lies under the speech on both sides of it."""
    power = np.convolve(samples[: FRAME * count].reshape(-1, FRAME).var(axis=1), np.ones(_PAUSE), "same")
    levels = 10 * np.log10(power + 1e-12)
    peaks = sliding_window_view(np.pad(levels, _CONTEXT - 1, "edge"), _CONTEXT).max(axis=1)
    return np.asarray(np.minimum(np.minimum(peaks[:count], peaks[_CONTEXT - 1 :]) - levels, _DEEPEST_DB))


def _cuts(signs: Vector, speaking: Mask, first: int, last: int) -> Iterator[int]:
    spoken = first + np.flatnonzero(speaking[first:last])
    if len(spoken) >= 2 * _SHORTEST:
        earliest = int(spoken[_SHORTEST - 1])
        cut = earliest + int(signs[earliest : spoken[-_SHORTEST] + 1].argmax())
        if signs[cut] > _LIKELY_CHANGE or len(spoken) > _LONGEST:
            yield from _cuts(signs, speaking, first, cut)
            yield cut
            yield from _cuts(signs, speaking, cut, last)
