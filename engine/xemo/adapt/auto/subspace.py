"""Putting features on one scale, and finding the few hundred directions in which `auto` does its algebra."""

import numpy as np

from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Matrix
from xemo.dataset import Labelled
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine, Standardise
from xemo.steps.nonlinear import UnitLength

MOST_DIRECTIONS = 768
"""Ridge regression all but ignores weaker ones."""
# Rows come in the order of their digests, so the first are a random sample.
_SCALING_ROWS = 4000
_SPANNING_ROWS = 1500
_PASSES = 2


def find_scaling(source: Labelled, copies: Matrix) -> tuple[Step, ...]:
    """Each feature by its spread within speakers; then each row to length 1, as short clips stray further."""
    rows = source.rows[:_SCALING_ROWS]
    mean = np.concatenate([rows, copies[:_SCALING_ROWS]]).mean(axis=0, dtype=np.float64).astype(np.float32)
    spread = Speakers.of(source.voices.take(np.arange(len(rows)))).centre(rows - mean).std(axis=0)
    varies = spread > 1e-12 + 1e-6 * np.abs(mean)
    if not varies.any():
        raise XemoError(tr("All clips have the same features, so there is nothing to learn from."))
    return Standardise(mean, np.where(varies, spread, np.inf)), UnitLength()


def find_subspace(scaling: tuple[Step, ...], parts: list[Matrix], progress: Progress) -> Affine:
    """The randomised range finder of Halko, Martinsson and Tropp (2011), on a sample of each part."""
    basis: Matrix = np.eye(parts[0].shape[1])
    if len(basis) > MOST_DIRECTIONS:
        sample = np.concatenate([rows[:_SPANNING_ROWS] for rows in parts])
        sample = map_rows(scaling, sample, progress, np.float32)
        basis = np.random.default_rng(0).standard_normal((len(basis), MOST_DIRECTIONS), np.float32)
        for _ in range(_PASSES):
            mixed = sample @ basis
            progress.check()
            basis = _orthonormal(sample.T @ mixed, progress)
    return Affine(basis.astype(np.float32), np.zeros(basis.shape[1], np.float32))


def _orthonormal(span: Matrix, progress: Progress) -> Matrix:
    """Quicker than a QR decomposition, and it drops the directions that a small sample does not fill."""
    progress.check()
    span = span.astype(np.float64)
    lengths, axes = np.linalg.eigh(span.T @ span)
    progress.check()
    kept = lengths > 1e-11 * lengths[-1]
    return np.asarray(span @ (axes[:, kept] / np.sqrt(lengths[kept])), np.float32)
