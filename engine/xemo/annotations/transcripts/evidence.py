"""The two kinds of evidence that a transcript fits a recording, worked out for all offsets at once.

Each `by_offset` returns a log likelihood ratio for each offset, in steps, from the one that puts the last
edge at the recording's start to the one that puts the first edge at its end. An edge that falls outside the
recording counts neither way, since the recording may have been trimmed.
"""

import math
from collections.abc import Sequence

import numpy as np

from xemo.annotations.transcripts.edges import STEP_SECONDS, Edges, Kind
from xemo.annotations.transcripts.speech_times import SpeechTimes
from xemo.data.arrays import Indices, Mask, Matrix, Vector

_FULL_PAUSE_SECONDS = 1.0
"""A longer pause is likelier to be the edge of a cue, up to this length."""
_NEIGHBOURHOOD_SECONDS = 20
_PRECISIONS = ((0.15, 0.0, 1.0), (0.2, 0.3, 2.0), (0.4, 0.1, 1.5))
"""These are the ways in which programs place an edge.

Each has the edge's scatter and its margin around the speech, in seconds, and the power to which a pause's
length is raised to give its weight.
"""
_SHARES_AT_PAUSES = {
    (Kind.START, Kind.END): (0.5, 0.85),
    (Kind.JOIN,): (0.25, 0.8),
    (Kind.BREAK,): (0.0, 0.6),
}
"""For each kind of edge, the shares that may lie at a pause in a transcript that fits."""
_VOICE_FRAMES = 60
"""The voice before an edge and the voice after it are each taken from this many frames of speech."""
_FRAMES_PER_AXIS = 400
"""A short recording has too little speech for all axes of the spectrum, so only the strongest count."""
_VOICE_DIFFERENCES = (0.1, 1.0)
"""How far two voices may differ on each axis, as a variance relative to changes at random moments."""


class PauseEvidence:
    """Weighs whether cues begin where a pause ends, and end where one begins."""

    def __init__(self, speech: SpeechTimes) -> None:
        self._length = _steps_in(speech)
        starts, ends = speech.spans.T
        pauses = np.minimum(np.r_[math.inf, starts[1:] - ends[:-1], math.inf], _FULL_PAUSE_SECONDS)
        self._ratios = []
        for scatter, margin, power in _PRECISIONS:
            start = self._ratio(starts - margin, pauses[:-1] ** power, scatter)
            end = self._ratio(ends + margin, pauses[1:] ** power, scatter)
            # Most programs begin a joined cue where its speech begins, and some where the last speech ended.
            join = 0.75 * start + 0.25 * end
            self._ratios.append({Kind.START: start, Kind.END: end, Kind.JOIN: join, Kind.BREAK: join})

    def by_offset(self, edges: Edges) -> Vector:
        """Return the evidence, averaged over the precisions and the shares that the transcript may have."""

        def of_kind(kind: Kind, ratio: Vector, shares: Sequence[float]) -> Matrix:
            return _summed(edges, edges.kinds == kind, np.log1p(np.outer(shares, ratio - 1)))

        by_precision = [
            sum(
                log_mean_exp(np.sum([of_kind(kind, ratios[kind], shares) for kind in kinds], axis=0))
                for kinds, shares in _SHARES_AT_PAUSES.items()
            )
            for ratios in self._ratios
        ]
        return log_mean_exp(np.array(by_precision))

    def _ratio(self, times: Vector, weights: Vector, scatter: float) -> Vector:
        """Return how much likelier an edge is at each step than it is on average nearby."""
        from scipy.ndimage import gaussian_filter1d, uniform_filter1d

        steps = np.round(times / STEP_SECONDS).astype(np.intp).clip(0, self._length - 1)
        density = gaussian_filter1d(np.bincount(steps, weights, self._length), scatter / STEP_SECONDS)
        nearby = uniform_filter1d(density, round(_NEIGHBOURHOOD_SECONDS / STEP_SECONDS))
        return np.asarray(density / np.maximum(nearby, 1e-6))


class VoiceEvidence:
    """Weighs whether the spectrum moves one way when the main speaker takes over, and back when they stop.

    At random moments the moves cancel out. The likelihood ratio is that of a Gaussian mean against zero.
    """

    def __init__(self, speech: SpeechTimes) -> None:
        totals = np.cumsum(np.pad(speech.spectra, ((1, 0), (0, 0))), axis=0)
        here = np.searchsorted(speech.frame_times, np.arange(_steps_in(speech)) * STEP_SECONDS)
        before, after = (here - _VOICE_FRAMES).clip(0), (here + _VOICE_FRAMES).clip(0, len(totals) - 1)
        self._is_known = np.minimum(here - before, after - here) >= _VOICE_FRAMES / 3
        before, here, after = before[self._is_known], here[self._is_known], after[self._is_known]

        def mean(first: Indices, last: Indices) -> Matrix:
            return np.asarray((totals[last] - totals[first]) / (last - first)[:, None])

        # The moves are whitened, so that at a random moment each axis has a variance of 1.
        axes = np.linalg.svd(mean(here, after) - mean(before, here), full_matrices=False).U
        axes = axes[:, : 1 + len(speech.frame_times) // _FRAMES_PER_AXIS]
        self._moves = np.zeros((axes.shape[1], len(self._is_known)))
        self._moves[:, self._is_known] = axes.T * math.sqrt(len(axes))

    def by_offset(self, edges: Edges) -> Vector:
        """Return the evidence, averaged over how much the voices may differ."""
        counts = _summed(edges, edges.changes != 0, self._is_known[None].astype(float))[0].round()
        squares = np.square(_summed(edges, edges.changes, self._moves)).sum(axis=0)
        variances = np.array(_VOICE_DIFFERENCES)[:, None]
        spreads = 1 + counts * variances
        return log_mean_exp((variances * squares / spreads - len(self._moves) * np.log(spreads)) / 2)


def log_mean_exp(evidence: Matrix) -> Vector:
    """Average likelihood ratios along the first axis. They are given and returned as logarithms."""
    most = evidence.max(axis=0)
    return np.asarray(most + np.log(np.exp(evidence - most).mean(axis=0)))


def _steps_in(speech: SpeechTimes) -> int:
    return round(speech.seconds / STEP_SECONDS) + 1


def _summed(edges: Edges, weights: Mask | Indices, curves: Matrix) -> Matrix:
    """For each curve and each offset, add up the curve's values at the edges, each with its weight."""
    from scipy.signal import fftconvolve

    marks = np.bincount(edges.steps.max() - edges.steps, weights)
    if not (marks.any() and len(curves)):
        return np.zeros((len(curves), curves.shape[1] + len(marks) - 1))
    return np.asarray(fftconvolve(curves, marks[None], axes=1))
