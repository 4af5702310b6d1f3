"""The scale on which the regression's scores are read, fitted on speech that the regression did not meet."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import Speakers
from xemo.data.arrays import Indices, Matrix, Vector
from xemo.steps.linear import Affine


@dataclass(frozen=True)
class Scale:
    whitening: Affine
    """From the regression's scores to axes along which noise in a new corpus has variance 1."""
    centres: Matrix
    speaker_variance: Vector
    corpus_variance: Vector
    sizes: Vector
    """How large all of that may turn out, against what was fitted."""


@dataclass(frozen=True)
class Scores:
    rows: Matrix
    scatter: Matrix
    """The sum of the outer products of what stand-ins leave out of their clips' scores."""


def find_scale(
    fitted: Scores, held_out: Scores, shares: Matrix, speakers: Speakers, corpora: Indices | None
) -> Scale:
    """The final fit's scores say where the classes lie. The held-out ones say how clearly they will show.

    `corpora` is None where only speakers or clips were held out, which flatters the fit.
    """
    whitening, centres = _whiten(fitted, shares, speakers)
    scores, expected = whitening.apply(held_out.rows), speakers.centre(shares) @ centres
    gain = max(float((speakers.centre(scores) * expected).sum() / (expected**2).sum()), 0.05)
    offsets = speakers.means(scores - gain * shares @ centres)
    left_out = np.trace(whitening.weights.T @ held_out.scatter @ whitening.weights) / scores.size
    noise = float(np.sqrt((scores - gain * shares @ centres - offsets).var() + left_out)) + 1e-6

    speaker_variance, corpus_variance = np.outer(SETTINGS.usual_offset_variances, np.ones(centres.shape[1]))
    if corpora is None:
        gain *= min(SETTINGS.gains)
        separation = gain * float(np.linalg.norm(centres)) / len(centres) ** 0.5
        noise = max(noise, separation / SETTINGS.usual_separation)
    else:
        shared = (
            np.array([offsets[corpora == each].mean(axis=0) for each in range(corpora.max() + 1)]) / noise
        )
        # The usual value counts as one more corpus.
        own = len(shared) * (offsets / noise - shared[corpora]).var(axis=0)
        speaker_variance = (speaker_variance + own) / (len(shared) + 1)
        corpus_variance = (corpus_variance + (shared**2).sum(axis=0)) / (len(shared) + 1)
    whitening = Affine(whitening.weights / noise, whitening.bias / noise)
    # What tells one person's emotions apart may show only faintly in anyone else.
    sizes = np.array([1.0] if speakers.numbers.max() else [1.0, 0.5])
    return Scale(whitening, gain * centres / noise, speaker_variance, corpus_variance, sizes)


def _whiten(fitted: Scores, shares: Matrix, speakers: Speakers) -> tuple[Affine, Matrix]:
    """A map that gives noise unit variance and lays the classes along the axes, and their centres."""
    count = shares.shape[1]
    # A row's scores add up to nothing, so one of them is spare.
    contrasts = np.linalg.svd(np.eye(count) - 1 / count)[0][:, :-1]
    scores, within = fitted.rows @ contrasts, speakers.centre(shares)
    left_out = contrasts.T @ fitted.scatter @ contrasts / len(scores)
    # From contrasts within speakers, or an emotion of one corpus would take that corpus's offset along.
    centres = np.linalg.lstsq(within, speakers.centre(scores), rcond=1e-4)[0]
    residuals = scores - shares @ centres
    noise = speakers.centre(residuals)
    covariance = noise.T @ noise / len(noise) + left_out
    variance = (scores.var(axis=0) + left_out.diagonal()).mean()
    floor = 1e-3 * variance + np.trace(covariance) / len(noise) + 1e-20
    whitening = np.linalg.cholesky(np.linalg.inv(covariance + floor * np.eye(count - 1)))
    whitening = whitening @ np.linalg.svd(centres @ whitening, full_matrices=False)[2].T
    return Affine(contrasts @ whitening, -residuals.mean(axis=0) @ whitening), centres @ whitening
