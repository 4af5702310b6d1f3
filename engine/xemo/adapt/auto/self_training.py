"""Learning from the target's own clips, with the model's guesses for labels."""

import numpy as np

from xemo.adapt.auto.regression import Regression
from xemo.adapt.auto.speakers import Speakers
from xemo.arrays import Matrix, softmax
from xemo.progress import Progress
from xemo.steps.linear import Affine
from xemo.steps.mixture import USUAL_GAIN, Reading

RIDGE = 9e-4
SHARPNESSES = np.linspace(3, 7, 15)
"""One for each round: guesses start soft, and harden."""
CLARITY_RANGE = (0.35, 0.55)
"""Over this range a clip's pull on its own score is taken out, so that a wrong first guess can be dropped.
Where emotions are fainter it stays in: guesses left free would sort the clips by their words."""
CLEAR = 0.9
"""Above this, counting the answers gives a speaker's mix better than the coarse guesses at it do."""
TARGET_WEIGHT = 25.0
"""Against the sources together, for a large target."""
_ROWS_FOR_HALF_WEIGHT = 500
_ROWS_TO_MOVE_A_CENTRE = 30
_FINAL_GAIN, _FINAL_NOISE = 0.8, 1.3


def self_train(
    regression: Regression, rows: Matrix, reading: Reading, speakers: Speakers, progress: Progress
) -> tuple[Matrix, Matrix]:
    """New weights, and the guesses that they were fitted to. A lopsided speaker is kept lopsided.

    Only contrasts within a speaker are learned, so a wrong guess about a whole speaker teaches nothing.
    """
    centred = speakers.centre(rows)
    weight = TARGET_WEIGHT / (len(rows) + _ROWS_FOR_HALF_WEIGHT)
    ridge = RIDGE * (1 + weight * len(rows)) * np.eye(rows.shape[1])
    gram = regression.gram + weight * (centred.T @ centred)
    progress.update(0.2)
    inverse = np.linalg.inv(gram + ridge)
    progress.update(0.3)
    influence = centred @ (weight * inverse).astype(np.float32)
    removed = float(np.interp(reading.clarity, CLARITY_RANGE, (0, 1)))
    own_pull = removed * np.einsum("ij,ij->i", centred, influence)[:, None]
    from_sources = (inverse @ regression.products).astype(np.float32)
    mixes = speakers.means(reading.probabilities) + 1e-3 if reading.clarity > CLEAR else reading.mixes
    mixes = softmax(0.7 * np.log(mixes))
    scores = centred @ regression.weights
    for done, sharpness in enumerate(SHARPNESSES):
        progress.update(0.5 + 0.5 * done / len(SHARPNESSES))
        guesses = _normalised(softmax(sharpness * scores / (scores.std() + 1e-12)) * mixes)
        guesses = _normalised(guesses * (mixes / (speakers.means(guesses) + 1e-9)) ** 0.8)
        contrasts = speakers.centre(guesses).astype(np.float32)
        weights = from_sources + influence.T @ contrasts
        scores = (centred @ weights - own_pull * contrasts) / (1 - own_pull)
    return weights, guesses


def settle(
    whitening: Affine, centres: Matrix, scores: Matrix, guesses: Matrix, speakers: Speakers
) -> tuple[Affine, Matrix]:
    """Move the sources' scale, centres and origin to where the target's scores lie."""
    scores = whitening.apply(scores)
    contrasts, within = speakers.centre(guesses), speakers.centre(scores)
    centres = np.linalg.solve(
        contrasts.T @ contrasts + _ROWS_TO_MOVE_A_CENTRE * np.eye(len(centres)),
        contrasts.T @ within + _ROWS_TO_MOVE_A_CENTRE * USUAL_GAIN * centres,
    )
    centres -= centres.mean(axis=0)
    offset = (scores - guesses @ centres).mean(axis=0)
    scale = np.sqrt((((within - contrasts @ centres) ** 2).mean() + 1e-6) / _FINAL_NOISE)
    return Affine(whitening.weights / scale, (whitening.bias - offset) / scale), centres / scale / _FINAL_GAIN


def _normalised(amounts: Matrix) -> Matrix:
    return np.asarray(amounts / amounts.sum(axis=1, keepdims=True))
