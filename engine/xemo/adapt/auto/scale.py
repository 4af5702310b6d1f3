"""The scale on which the regression's scores are read, fitted on speech that it did not learn from."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import Speakers
from xemo.data.arrays import Indices, Matrix, Vector
from xemo.steps.linear import Affine


@dataclass(frozen=True)
class Scale:
    """Where the classes lie among whitened scores, and how far speakers and corpora shift those scores."""

    whitening: Affine
    """It maps the regression's scores to axes along which the noise in a new corpus has variance 1."""
    centres: Matrix
    """Each row is the expected position of one class on those axes."""
    speaker_variance: Vector
    """The variance of the speakers' offsets along each axis."""
    corpus_variance: Vector
    """The variance of the corpora's offsets along each axis."""
    sizes: Vector
    """The factors by which the centres and the noise in a new corpus may differ from those fitted."""
    is_from_unseen_corpora: bool
    """Whether whole corpora were held out to find the scale. With one corpus it is partly a guess."""


@dataclass(frozen=True)
class Scores:
    """The regression's class scores for each row of the source."""

    rows: Matrix
    scatter: Matrix
    """The sum of the outer products of what stand-ins leave out of their clips' scores."""


def find_scale(
    fitted: Scores, held_out: Scores, shares: Matrix, speakers: Speakers, corpora: Indices | None
) -> Scale:
    """Estimate the scale from the scores of the final fit and those of held-out rows.

    The fitted scores say where the classes lie, and the held-out ones how clearly they will show in new
    speech. `shares` marks each row's class with a 1. `corpora` numbers the held-out group of corpora that
    each row is in. It is None where only speakers or clips were held out, which flatters the fit.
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
    return Scale(
        whitening, gain * centres / noise, speaker_variance, corpus_variance, sizes, corpora is not None
    )


def _whiten(fitted: Scores, shares: Matrix, speakers: Speakers) -> tuple[Affine, Matrix]:
    """Return a map that gives the noise unit variance, and the classes' centres after that map.

    The map is rotated so that its axes are the principal axes of the centres.
    """
    count = shares.shape[1]
    # A row's scores sum to zero, so they need one axis fewer than there are classes.
    contrasts = np.linalg.svd(np.eye(count) - 1 / count)[0][:, :-1]
    scores, within = fitted.rows @ contrasts, speakers.centre(shares)
    left_out = contrasts.T @ fitted.scatter @ contrasts / len(scores)
    # The centres come from contrasts within speakers. Otherwise an emotion that only one corpus has would
    # take that corpus's offset along.
    centres = np.linalg.lstsq(within, speakers.centre(scores), rcond=1e-4)[0]
    residuals = scores - shares @ centres
    noise = speakers.centre(residuals)
    covariance = noise.T @ noise / len(noise) + left_out
    variance = (scores.var(axis=0) + left_out.diagonal()).mean()
    floor = 1e-3 * variance + np.trace(covariance) / len(noise) + 1e-20
    whitening = np.linalg.cholesky(np.linalg.inv(covariance + floor * np.eye(count - 1)))
    whitening = whitening @ np.linalg.svd(centres @ whitening, full_matrices=False)[2].T
    return Affine(contrasts @ whitening, -residuals.mean(axis=0) @ whitening), centres @ whitening
