"""The shared-hidden-layer autoencoder, as Sagha et al. (2016) describe it in section 1.

One hidden layer h = tanh(xW + b) feeds two output layers, one that rebuilds the source and one the target:

    ½ mean ‖hVs + cs − x‖² over the source + ½ mean ‖hVt + ct − x‖² over the target
        + ½ decay (‖W‖² + ‖Vs‖² + ‖Vt‖²).

For any hidden layer the best output layers are ridge regressions, so L-BFGS searches over W and b alone,
which takes far fewer steps. The hidden layer's outputs go to the classifier.

The paper gives the shape and sizes alone. Of the decays 0.001, 0.01, 0.1 and 1, the default best rebuilt
held-out clips of EmoDB and nEMO.
"""

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.sampling import Sample
from xemo.data.arrays import Matrix
from xemo.data.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.numeric.minimise import minimise
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.linear import Affine
from xemo.steps.nonlinear import Tanh

MOST_ROWS = 5000
MOST_STEPS = 200
TOLERANCE = 2e-5


def fit(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Train an autoencoder of each size, and return each one's hidden layer as a view."""
    sample = Sample.of(source.rows, target.rows, MOST_ROWS, recipe.seed)
    autoencoder = Autoencoder([sample.rows[side] for side in sample.sides], recipe.shla.decay)
    random = np.random.default_rng(recipe.seed)
    sizes = sorted(set(recipe.shla.sizes))
    views = tuple(
        (autoencoder.train(size, random, progress.item(number, len(sizes))), Tanh())
        for number, size in enumerate(sizes)
    )
    return Adaptation(
        views=views, notes=sample.notes(tr("The autoencoders came from {:,} landmarks among {:,} clips."))
    )


class Autoencoder:
    """Trains hidden layers from which every one of the given corpora can be rebuilt."""

    def __init__(self, corpora: list[Matrix], decay: float) -> None:
        self._means = [rows.mean(axis=0, dtype=np.float64) for rows in corpora]
        self._centred = [
            (rows - mean).astype(np.float32) for rows, mean in zip(corpora, self._means, strict=True)
        ]
        self._variance = sum(float(rows.var(axis=0, dtype=np.float64).sum()) for rows in corpora)
        self._decay = decay

    def train(self, size: int, random: np.random.Generator, progress: Progress) -> Affine:
        """Train a hidden layer of `size` units from a random start, and return its W and b."""
        width = len(self._means[0])
        start = np.vstack([random.normal(0, 0.3 / np.sqrt(width), (width, size)), np.zeros(size)])
        layer = minimise(self.loss, start, MOST_STEPS, TOLERANCE, progress)
        return Affine(layer[:-1], layer[-1])

    def loss(self, layer: Matrix) -> tuple[float, Matrix]:
        """Return the objective under the best output layers, and its gradient. `layer` is W above b."""
        weights, bias = layer[:-1], layer[-1]
        value = self._variance + self._decay * float((weights**2).sum())
        gradient = np.vstack([self._decay * weights, np.zeros(len(bias))])
        for rows, mean in zip(self._centred, self._means, strict=True):
            hidden = np.tanh(rows @ weights.astype(np.float32) + (mean @ weights + bias).astype(np.float32))
            centred = hidden - hidden.mean(axis=0)
            cross = (centred.T @ rows).astype(np.float64) / len(rows)
            precise = centred.astype(np.float64)
            output = np.linalg.inv(precise.T @ precise / len(rows) + self._decay * np.eye(len(bias))) @ cross
            value -= float((output * cross).sum())
            error = centred @ (output @ output.T).astype(np.float32) - rows @ output.T.astype(np.float32)
            error *= (1 - hidden**2) / len(rows)
            total = error.sum(axis=0, dtype=np.float64)
            gradient[:-1] += rows.T @ error + np.outer(mean, total)
            gradient[-1] += total
        return value / 2, gradient
