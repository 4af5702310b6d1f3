"""Ridge regression from features to classes, and the scale on which its scores are read."""

from dataclasses import dataclass

import numpy as np

from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Indices, Matrix
from xemo.progress import Progress
from xemo.steps.linear import Affine

RIDGE = 9e-4
"""Against rows of length 1."""
FOLDS = 4
SPEAKER_CENTRING = 0.3
"""Contrasts within a speaker count most, but the differences between speakers are learned too."""
_ROWS_TO_TRUST_HELD_OUT = 3


@dataclass(frozen=True)
class Copies:
    rows: Matrix
    originals: Indices
    """The source row that each is a copy of."""


@dataclass(frozen=True)
class Regression:
    gram: Matrix
    products: Matrix
    """Of the features with the classes. Like `gram`, a mean over rows."""
    weights: Matrix
    held_out: Matrix
    """Each source row's scores from a fit without its speaker."""


def regress(
    rows: Matrix, shares: Matrix, speakers: Speakers, copies: Copies, progress: Progress
) -> Regression:
    # Dividing by its share gives a rare class as much pull as a common one.
    wanted = (shares / shares.mean(axis=0) - 1) / shares.shape[1]
    wanted -= SPEAKER_CENTRING * speakers.means(wanted)
    centring = SPEAKER_CENTRING * speakers.means(rows)
    progress.check()
    inputs = np.concatenate([rows - centring, copies.rows - centring[copies.originals]])
    originals = np.concatenate([np.arange(len(rows)), copies.originals])
    # However few the copies, together they count as much as the clean clips.
    weights = np.full(len(inputs), 1 / len(rows), np.float32)
    weights[len(rows) :] = 1 / max(len(copies.rows), 1)
    weights /= weights.sum()
    roots = np.sqrt(weights)[:, None]
    progress.check()
    inputs -= weights @ inputs
    inputs *= roots
    wanted = (wanted[originals] * roots).astype(np.float32)

    folds = _folds(shares, speakers)
    grams, products = [], []
    for fold in range(FOLDS):
        progress.update(0.7 * fold / FOLDS)
        members = folds[originals] == fold
        part = inputs[members]
        grams.append((part.T @ part).astype(np.float64))
        products.append((part.T @ wanted[members]).astype(np.float64))
    gram, product = np.sum(grams, axis=0), np.sum(products, axis=0)
    ridge = RIDGE * np.eye(len(gram))
    held_out = np.empty(shares.shape)
    for fold in range(FOLDS):
        progress.update(0.7 + 0.3 * fold / FOLDS)
        without = np.linalg.solve(gram - grams[fold] + (1 - 1 / FOLDS) * ridge, product - products[fold])
        held_out[folds == fold] = rows[folds == fold] @ without
    fitted = np.linalg.solve(gram + ridge, product)
    # In a class of two or three clips, held-out scores alone can point anywhere.
    trust = len(rows) / (len(rows) + _ROWS_TO_TRUST_HELD_OUT * shares.shape[1])
    return Regression(gram, product, fitted, trust * held_out + (1 - trust) * (rows @ fitted))


def whiten(scores: Matrix, shares: Matrix, speakers: Speakers) -> tuple[Affine, Matrix]:
    """A map that gives noise unit variance and lays the classes along the axes, and their centres."""
    # A row's scores add up to nothing, so one of them is spare.
    contrasts = np.linalg.svd(np.eye(shares.shape[1]) - 1 / shares.shape[1])[0][:, :-1]
    scores = scores @ contrasts
    centres = shares.T @ scores / shares.sum(axis=0)[:, None]
    noise = speakers.centre(scores - shares @ centres)
    covariance = noise.T @ noise / len(noise)
    floor = 1e-3 * scores.var(axis=0).mean() + np.trace(covariance) / len(noise) + 1e-20
    whitening = np.linalg.cholesky(np.linalg.inv(covariance + floor * np.eye(len(covariance))))
    middle = centres.mean(axis=0)
    whitening = whitening @ np.linalg.svd((centres - middle) @ whitening, full_matrices=False)[2].T
    return Affine(contrasts @ whitening, -middle @ whitening), (centres - middle) @ whitening


def _folds(shares: Matrix, speakers: Speakers) -> Indices:
    """By speaker or, where a fold would then take most of a class with it, by clip."""
    folds = speakers.numbers % FOLDS
    taken = np.array([shares[folds == fold].sum(axis=0) for fold in range(FOLDS)])
    if (taken < 0.7 * shares.sum(axis=0)).all():
        return folds
    return np.asarray(shares.argmax(axis=1).argsort(kind="stable").argsort() % FOLDS)
