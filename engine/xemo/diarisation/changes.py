"""Cutting an utterance wherever the voice may change, and where two people speak at once.

pyannote's model misses a third of the changes between like voices, so it is one sign among others. A cut
too many costs little, since the pieces of one voice are joined again.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.data.arrays import Mask, Vector
from xemo.diarisation.activity import CONTEXT_FRAMES, FIRST_CENTRE, FRAME, Activity

_SURE_OF_OVERLAP = 0.7
_SHORTEST_FRAMES, _LONGEST_FRAMES = 25, 200
"""A stretch holds from 0.4 to 3.4 s of speech."""
_DEEPEST_DB, _CERTAIN_DB = 40, 60
_LIKELY_CHANGE = 0.7


def stretches(heard: Activity) -> Iterator[tuple[int, int, bool]]:
    """Yield the first and last sample of each stretch, and whether two speak in it. They leave no gaps."""
    speaking, overlapping = heard.silence < 0.5, heard.overlap > _SURE_OF_OVERLAP
    signs = heard.silence + heard.change + _dips(heard.decibels) / _CERTAIN_DB
    # The ends of an overlap come before any other cut.
    for first, last in np.flatnonzero(np.diff(overlapping, prepend=False, append=False)).reshape(-1, 2):
        if last - first >= _SHORTEST_FRAMES:
            signs[[first, last - 1]] += _CERTAIN_DB
    cuts = list(_cuts(signs, speaking, 0, len(signs)))
    edges = [0, *(FIRST_CENTRE + FRAME * each for each in cuts), len(heard.samples)]
    for (start, end), (first, last) in zip(pairwise(edges), pairwise([0, *cuts, len(signs)]), strict=True):
        spoken = max(speaking[first:last].sum(), _SHORTEST_FRAMES)
        yield start, end, 2 * overlapping[first:last].sum() > spoken


def _dips(decibels: Vector) -> Vector:
    """Return how many decibels each frame lies under the speech on both sides of it."""
    peaks = sliding_window_view(np.pad(decibels, CONTEXT_FRAMES - 1, "edge"), CONTEXT_FRAMES).max(axis=1)
    lower_peak = np.minimum(peaks[: len(decibels)], peaks[CONTEXT_FRAMES - 1 :])
    return np.asarray(np.minimum(lower_peak - decibels, _DEEPEST_DB))


def _cuts(signs: Vector, speaking: Mask, first: int, last: int) -> Iterator[int]:
    """Yield the cuts in some frames: one at the strongest sign of a change, and more on either side."""
    spoken = first + np.flatnonzero(speaking[first:last])
    if len(spoken) >= 2 * _SHORTEST_FRAMES:
        earliest = int(spoken[_SHORTEST_FRAMES - 1])
        cut = earliest + int(signs[earliest : spoken[-_SHORTEST_FRAMES] + 1].argmax())
        if signs[cut] > _LIKELY_CHANGE or len(spoken) > _LONGEST_FRAMES:
            yield from _cuts(signs, speaking, first, cut)
            yield cut
            yield from _cuts(signs, speaking, cut, last)
