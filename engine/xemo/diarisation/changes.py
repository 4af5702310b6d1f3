"""Where the voice may change within an utterance, and where two speak at once.

pyannote's model misses a third of the changes between like voices, so it is one sign among others. A cut
too many costs little: the pieces of one voice are joined again.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.data.arrays import Mask, Vector
from xemo.diarisation.activity import FRAME, Activity

_SURE_OF_OVERLAP = 0.7
_SHORTEST, _LONGEST = 25, 200
"""These lengths, and the next two, are in the model's frames of 17 ms."""
_CONTEXT, _PAUSE = 30, 5
_LOUD_DB, _DEEPEST_DB, _CERTAIN_DB = 15, 40, 60
_LIKELY_CHANGE = 0.7


def stretches(heard: Activity) -> Iterator[tuple[int, int, bool]]:
    """Yield the first and last sample of each stretch, and whether two speak in it. They leave no gaps."""
    frames = heard.samples[: FRAME * len(heard.silence)].reshape(-1, FRAME)
    levels = 10 * np.log10(np.convolve(frames.var(axis=1), np.ones(_PAUSE), "same") + 1e-12)
    # The model takes some voices for silence, though the speech detector has heard them.
    silence = heard.silence * (levels < levels.max() - _LOUD_DB)
    speaking, overlapping = silence < 0.5, heard.overlap > _SURE_OF_OVERLAP
    signs = silence + heard.change + _dips(levels) / _CERTAIN_DB
    # The ends of an overlap come before any other cut.
    for first, last in np.flatnonzero(np.diff(overlapping, prepend=False, append=False)).reshape(-1, 2):
        if last - first >= _SHORTEST:
            signs[[first, last - 1]] += _CERTAIN_DB
    cuts = list(_cuts(signs, speaking, 0, len(signs)))
    edges = [0, *(FRAME * each for each in cuts), len(heard.samples)]
    for (start, end), (first, last) in zip(pairwise(edges), pairwise([0, *cuts, len(signs)]), strict=True):
        yield start, end, 2 * overlapping[first:last].sum() > max(speaking[first:last].sum(), _SHORTEST)


def _dips(levels: Vector) -> Vector:
    """Return how many decibels each frame lies under the speech on both sides of it."""
    count = len(levels)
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
