"""Putting features on one scale, and finding the few hundred directions in which `auto` does its algebra."""

import numpy as np

from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Matrix
from xemo.dataset import Labelled
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine, Standardise
from xemo.steps.nonlinear import UnitLength

MOST_DIRECTIONS = 768
"""Ridge regression all but ignores weaker ones."""
# Rows come in the order of their digests, so the first are a random sample.
_SCALING_ROWS = 4000
_SPANNING_ROWS = 1500


def find_scaling(source: Labelled, copies: Matrix) -> tuple[Step, ...]:
    """Each feature by its spread within speakers; then each row to length 1, as short clips stray further."""
    rows = source.rows[:_SCALING_ROWS]
    mean = np.concatenate([rows, copies[:_SCALING_ROWS]]).mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = Speakers.of(source.voices.take(np.arange(len(rows)))).centre(rows - mean).std(axis=0)
    varies = spread > 1e-12 + 1e-6 * np.abs(mean)
    if not varies.any():
        raise XemoError("All clips have the same features, so there is nothing to learn from.")
    return Standardise(mean, np.where(varies, spread, np.inf)), UnitLength()


def find_subspace(scaling: tuple[Step, ...], parts: list[Matrix], progress: Progress) -> Affine:
    """The randomised range finder of Halko, Martinsson and Tropp (2011), on a sample of each part."""
    basis: Matrix = np.eye(parts[0].shape[1])
    if len(basis) > MOST_DIRECTIONS:
        sample = np.concatenate([rows[:_SPANNING_ROWS] for rows in parts])
        sample = map_rows(scaling, sample, progress, np.float32)
        mixed = sample @ np.random.default_rng(0).standard_normal((len(basis), MOST_DIRECTIONS), np.float32)
        progress.check()
        span = (sample.T @ mixed).astype(np.float64)
        progress.check()
        # Quicker than a QR decomposition, and it drops the directions that a small sample does not fill.
        lengths, axes = np.linalg.eigh(span.T @ span)
        progress.check()
        kept = lengths > 1e-11 * lengths[-1]
        basis = span @ (axes[:, kept] / np.sqrt(lengths[kept]))
    return Affine(basis.astype(np.float32), np.zeros(basis.shape[1], np.float32))
