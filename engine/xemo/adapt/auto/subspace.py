"""The few hundred directions of the features in which `auto` does its algebra."""

import numpy as np

from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Matrix
from xemo.dataset import Labelled
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.steps.linear import Affine

MOST_DIRECTIONS = 768
"""Ridge regression all but ignores weaker ones."""
_SAMPLE_ROWS = 1500


def find_subspace(source: Labelled, others: list[Matrix], progress: Progress) -> Affine:
    """Scales each feature by its spread within source speakers, and keeps the leading directions."""
    # Rows come in the order of their digests, so the first are a random sample.
    shown = source.take(np.arange(min(len(source), 4 * _SAMPLE_ROWS)))
    mean = shown.rows.mean(axis=0, dtype=np.float64)
    spread = Speakers.of(shown.voices).centre(shown.rows - mean).std(axis=0)
    varies = spread > 1e-12 + 1e-6 * np.abs(mean)
    if not varies.any():
        raise XemoError("All clips have the same features, so there is nothing to learn from.")
    scale = varies / np.where(varies, spread, 1) / np.sqrt(varies.sum())
    basis: Matrix = np.eye(len(mean))
    if len(mean) > MOST_DIRECTIONS:
        sample = np.concatenate([rows[:_SAMPLE_ROWS] for rows in (source.rows, *others)])
        basis = _leading_span(((sample - mean) * scale).astype(np.float32), progress)
    weights = scale[:, None] * basis
    return Affine(weights, -mean @ weights)


def _leading_span(rows: Matrix, progress: Progress) -> Matrix:
    """The randomised range finder of Halko, Martinsson and Tropp (2011)."""
    size = rows.shape[1], min(MOST_DIRECTIONS, len(rows))
    progress.check()
    span = rows.T @ (rows @ np.random.default_rng(0).standard_normal(size, np.float32))
    progress.check()
    return np.linalg.qr(span)[0]
