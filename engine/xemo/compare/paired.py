"""Whether one method's UAR really differs from another's: a paired test over the target's speakers.

The standard error comes from leaving out one speaker at a time (the jackknife). Where all speakers have
the same number of clips in each class, this is exactly the paired t-test on the speakers' UARs; unlike that
test, it stays about the pooled UAR when some speakers lack a class. An exact permutation test would not do:
with ten speakers its least p-value is 0.002, which a table of 26 cells corrects out of reach.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.compare.cell import Cell


@dataclass(frozen=True)
class Difference:
    """The result of a paired test between a method and its reference."""

    points: float
    """The method's UAR minus the reference's, on the clips that both were scored on."""
    p: float | None
    """The two-sided p-value, or None where a target has only one speaker."""


def paired_test(pairs: Sequence[tuple[Cell, Cell]]) -> Difference:
    """Test the mean difference in UAR over (method, reference) pairs of cells.

    Pairs with the same target share its speakers, and so are not treated as independent.
    """
    from scipy.special import stdtr

    gains = defaultdict(list)
    for cell, reference in pairs:
        gains[cell.trial.split.target].append(_gain(cell, reference))
    points = sum(gain.points for group in gains.values() for gain in group) / len(pairs)
    variances, freedoms = np.transpose([_variance(group) for group in gains.values()])
    if freedoms.min() < 1:
        return Difference(points, None)
    if variances.sum() == 0:
        return Difference(points, 1.0)
    # Targets are independent of each other: Welch and Satterthwaite's degrees of freedom.
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum()
    error = np.sqrt(variances.sum()) / len(pairs)
    return Difference(points, float(2 * stdtr(freedom, -abs(points) / error)))


@dataclass(frozen=True)
class _Gain:
    """The difference in UAR between two cells, with what is needed to work out its variance."""

    points: float
    without: dict[str, float]
    """How much the gain changes when each speaker is left out."""
    weights: dict[str, float]
    """Each speaker's share in the gain."""
    clip_variance: float
    """The gain's variance if clips were independent and the methods equally good, as in McNemar's test."""


def _gain(cell: Cell, reference: Cell) -> _Gain:
    """Work out how much a cell's UAR gains over the reference's, on the clips that both have."""
    # A table can give one span twice, with two labels.
    others = {(clip.recording, clip.truth): clip.share_right for clip in reference.clips}
    clips = [clip for clip in cell.clips if (clip.recording, clip.truth) in others]
    gains = 100 * np.array([clip.share_right - others[clip.recording, clip.truth] for clip in clips])
    speakers, speaker_of = np.unique([clip.recording.speaker for clip in clips], return_inverse=True)
    classes, class_of = np.unique([clip.truth for clip in clips], return_inverse=True)
    sums, counts = np.zeros((2, len(speakers), len(classes)))
    np.add.at(sums, (speaker_of, class_of), gains)
    np.add.at(counts, (speaker_of, class_of), 1)
    points = float((sums.sum(axis=0) / counts.sum(axis=0)).mean())
    others_sums, others_counts = sums.sum(axis=0) - sums, counts.sum(axis=0) - counts
    without = (others_sums / np.maximum(others_counts, 1)).sum(axis=1)
    without /= np.maximum((others_counts > 0).sum(axis=1), 1)
    shares = gains / counts.sum(axis=0)[class_of] / len(classes)
    changes = dict(zip(speakers.tolist(), (without - points).tolist(), strict=True))
    weights = dict(zip(changes, (counts / counts.sum(axis=0)).mean(axis=1).tolist(), strict=True))
    return _Gain(points, changes, weights, float((shares**2).sum()))


def _variance(gains: Sequence[_Gain]) -> tuple[float, float]:
    """Return the jackknife variance of the sum of the gains on one target, and its degrees of freedom."""
    speakers = sorted({speaker for gain in gains for speaker in gain.without})
    changes = np.array([sum(gain.without.get(speaker, 0) for gain in gains) for speaker in speakers])
    # A few speakers can agree by luck, so the variance is never taken to be less than that of the clips.
    least = sum(gain.clip_variance for gain in gains)
    variance = max((len(speakers) - 1) * float(changes.var()), least)
    # Speakers with very unequal shares count as fewer (Kish's effective number).
    weights = np.array([sum(gain.weights.get(speaker, 0) for gain in gains) for speaker in speakers])
    effective = float(weights.sum() ** 2 / (weights**2).sum())
    return variance, max(effective - 1, 1) if len(speakers) > 1 else 0
