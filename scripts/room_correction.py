"""Learning the starter's correction for rooms, from clips that were recorded both clean and in setups.

`xemo.steps.rooms` has the model. Labels enter only through the axes along which one number, the fading, is
measured. So the correction stays as it is when one of the starter's corpora is the target.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Indices, Matrix, Vector, groups
from xemo.steps.linear import Standardise
from xemo.steps.rooms import RoomCorrection

RIDGE = 4.0
"""The penalty of both regressions, against features of variance 1."""
BARE_SHIFT_WEIGHT = 2.0
"""The weight of a shift alone, with no speech under it, where a recorded mean weighs 1.

The regression learns to return the shift from either input.
"""
_BIAS_INPUT = 10.0
"""This constant input stands for the bias. It is large, so that the penalty hardly holds the bias back."""


@dataclass(frozen=True)
class InSetups:
    """Clips of one corpus in random setups. Each setup has a few clips of one speaker."""

    recorded: Matrix
    """The feature row of each clip in its setup."""
    clean: Matrix
    """The row that each recorded clip has in its corpus."""
    setups: Indices
    """The number of each clip's setup."""

    def means(self, rows: Matrix) -> Matrix:
        """Return the mean of `recorded` or `clean` in each setup."""
        return np.array([rows[members].mean(axis=0, dtype=np.float64) for _, members in groups(self.setups)])


def learn_correction(corpora: Sequence[InSetups], emotion_axes: Matrix) -> RoomCorrection:
    """Fit the correction. `emotion_axes` maps feature rows to the scores whose fading is to be undone."""
    recorded = np.concatenate([each.means(each.recorded) for each in corpora])
    clean = np.concatenate([each.means(each.clean) for each in corpora])
    scaling = Standardise(clean.mean(axis=0), np.concatenate([recorded, clean]).std(axis=0))
    recorded, clean = scaling.apply(recorded), scaling.apply(clean)

    distances = np.sqrt(((recorded - clean) ** 2).mean(axis=1))
    inputs = _with_bias(np.concatenate([recorded, clean]))
    weights = _ridge(inputs, np.concatenate([distances, np.zeros(len(clean))]))
    severities = np.maximum(_with_bias(recorded) @ weights, 0)

    axes = emotion_axes * scaling.scale[:, None]
    fading = _fading(recorded @ axes, clean @ axes, severities)

    shifts = recorded - (1 - fading * severities[:, None]) * clean
    bare = BARE_SHIFT_WEIGHT**0.5 * shifts
    inputs = np.tile(severities, 2)[:, None] * np.concatenate([_with_bias(recorded), _with_bias(bare, 0)])
    shift_weights = _ridge(inputs, np.concatenate([shifts, bare]))
    return RoomCorrection(
        mean=scaling.mean,
        scale=scaling.scale,
        severity_weights=weights[:-1],
        severity_bias=_BIAS_INPUT * float(weights[-1]),
        most_severity=float(np.percentile(severities, 99)),
        # Half precision is ample, and every model that is made from the starter holds this matrix.
        shift_weights=shift_weights[:-1].astype(np.float16),
        shift_bias=_BIAS_INPUT * shift_weights[-1],
        fading=fading,
    )


def _fading(recorded: Matrix, clean: Matrix, severities: Vector) -> float:
    """Return the share of the clean scores that the recorded ones lose for each unit of severity."""
    # What all setups of one severity add to the scores is a shift, and is taken out first.
    shared = _with_bias(severities[:, None])
    at_stake, lost = (
        each - shared @ np.linalg.lstsq(shared, each, rcond=None)[0]
        for each in (severities[:, None] * clean, clean - recorded)
    )
    return float((at_stake * lost).sum() / (at_stake**2).sum())


def _with_bias(rows: Matrix, value: float = _BIAS_INPUT) -> Matrix:
    """Append a constant column, whose weight in a regression is the bias."""
    return np.column_stack([rows, np.full(len(rows), value)])


def _ridge(inputs: Matrix, wanted: Matrix) -> Matrix:
    """Return the weights of a ridge regression from `inputs` to `wanted`."""
    gram = inputs.T @ inputs + RIDGE * len(inputs) * np.eye(inputs.shape[1])
    return np.linalg.solve(gram, inputs.T @ wanted)
