"""Where the voice may change within an utterance, and where two speak at once.

pyannote's model misses a third of the changes between like voices, so it is one sign among others. A cut
too many costs little: the pieces of one voice are joined again.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.data.arrays import Mask, Matrix, Samples, Vector
from xemo.features.pretrained.store import Session

_HOP, _FIRST_CENTRE = 270, 495
"""In samples, of the model's frames. Lengths below are in those frames, of 17 ms."""
_SPEAKERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
"""Who speaks in each of its classes."""
_SURE_OF_OVERLAP = 0.7
_SHORTEST, _LONGEST = 25, 200
_CONTEXT, _PAUSE = 30, 5
_DEEPEST_DB, _CERTAIN_DB = 40, 60
_LIKELY_CHANGE = 0.7


def stretches(samples: Samples, session: Session) -> Iterator[tuple[int, int, bool]]:
    """The first and last sample of each, and whether two speak in it. They cover the utterance."""
    shares = np.exp(session.run(None, {"input_values": samples[None, None]})[0][0])
    speaking, overlapping = shares[:, 0] < 0.5, shares[:, 4:].sum(axis=1) > _SURE_OF_OVERLAP
    signs = shares[:, 0] + _turn_taking(shares @ _SPEAKERS) + _dips(samples, len(shares)) / _CERTAIN_DB
    # The ends of an overlap come before any other cut.
    for first, last in np.flatnonzero(np.diff(overlapping, prepend=False, append=False)).reshape(-1, 2):
        if last - first >= _SHORTEST:
            signs[[first, last - 1]] += _CERTAIN_DB
    cuts = list(_cuts(signs, speaking, 0, len(shares)))
    edges = [0, *(_FIRST_CENTRE + _HOP * each for each in cuts), len(samples)]
    for (start, end), (first, last) in zip(pairwise(edges), pairwise([0, *cuts, len(shares)]), strict=True):
        yield start, end, 2 * overlapping[first:last].sum() > max(speaking[first:last].sum(), _SHORTEST)


def _turn_taking(activity: Matrix) -> Vector:
    """From 0 to 1, how far those who speak after each frame differ from those before it."""
    sums = sliding_window_view(np.pad(activity, ((_CONTEXT, _CONTEXT), (0, 0))), _CONTEXT, axis=0).sum(axis=2)
    mixes = sums / (sums.sum(axis=1, keepdims=True) + 1e-6)
    return np.asarray(np.abs(mixes[: len(activity)] - mixes[_CONTEXT:-1]).sum(axis=1) / 2)


def _dips(samples: Samples, count: int) -> Vector:
    """In decibels, how far each frame lies under the speech on both sides of it."""
    frames = np.pad(samples, (0, _FIRST_CENTRE + _HOP))[_FIRST_CENTRE - _HOP // 2 :][: _HOP * count]
    power = np.convolve(frames.reshape(-1, _HOP).var(axis=1), np.ones(_PAUSE), "same")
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
