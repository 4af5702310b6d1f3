"""A support vector machine on a learned sum of kernels: one linear, and RBF kernels of several widths.

This is ℓ₂-norm multiple kernel learning (Kloft, Brefeld, Sonnenburg and Zien, 2011). It alternates between
training the machines, each class against the rest, on K = Σ θₘKₘ, and the θ that are best for them:

    θₘ ∝ ‖wₘ‖^⅔,  where ‖wₘ‖² = θₘ² Σ αᵀKₘα and ‖θ‖₂ = 1.

Song et al. (2015) name no kernels, and cite a two-layer scheme, which this is not.
"""

from dataclasses import dataclass

import numpy as np

from xemo.classify import linear
from xemo.classify.examples import Examples, sample_notes
from xemo.data.arrays import Matrix, Vector
from xemo.language import tr
from xemo.numeric.algebra import eigenpairs
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.kernel import KernelSum, median_gamma, squared_distances
from xemo.steps.linear import Affine

MOST_EXACT = 2000
"""Past this many rows, a sample gives the kernel weights, and landmarks stand in for the kernel."""
LANDMARKS = 1000
WIDTHS = (0.25, 1, 4)
"""The σ² of each RBF kernel, as a multiple of the median squared distance."""
COST = 1.0
FOLDS = 3
MOST_ROUNDS = 20
TOLERANCE = 2e-3


@dataclass(frozen=True)
class KernelBank:
    """The base kernel matrices among some rows, the linear one first. Each is scaled to a variance of 1."""

    anchors: Matrix
    centre: Vector
    gammas: Vector
    scales: Vector
    kernels: Matrix

    @classmethod
    def of(cls, rows: Matrix, progress: Progress) -> "KernelBank":
        """Compute the rows' linear kernel and an RBF kernel of each width, each scaled to unit variance."""
        centre = rows.mean(axis=0, dtype=np.float64)
        anchors = (rows - centre).astype(np.float32)
        gammas = median_gamma(anchors) / np.array(WIDTHS)
        progress.check()
        products = anchors @ anchors.T
        distances = squared_distances(anchors, anchors, products)
        kernels = np.stack([products, *(np.exp(-float(gamma) * distances) for gamma in gammas)])
        variances = np.array([each.diagonal().mean() - each.mean(dtype=np.float64) for each in kernels])
        scales = 1 / np.maximum(variances, 1e-6)
        kernels *= scales.astype(np.float32)[:, None, None]
        return cls(anchors, centre, gammas, scales, kernels)

    def combine(self, shares: Vector) -> Matrix:
        """Return the sum of the kernel matrices, weighted by `shares`."""
        return np.tensordot(shares.astype(np.float32), self.kernels, 1)

    def step(self, shares: Vector, output: Affine) -> KernelSum:
        """Return the step that applies `output` to a new row's combined kernel values.

        Anchors on which `output` puts no weight are left out.
        """
        used, scaled = output.weights.any(axis=1), shares * self.scales
        return KernelSum(
            self.centre,
            self.anchors[used],
            scaled[0],
            self.gammas,
            scaled[1:],
            output.weights[used],
            output.bias,
        )


def fit(examples: Examples, recipe: Recipe, progress: Progress) -> KernelSum:
    """Learn the kernel weights, and return a calibrated SVM on the weighted sum of the kernels."""
    sample = examples.sample(MOST_EXACT, recipe.seed)
    bank = KernelBank.of(sample.rows, progress)
    shares, machines = learn_shares(bank.kernels, sample, progress.part(0, 0.6))
    kernel = bank.combine(shares)
    if len(examples.labels) > MOST_EXACT:
        return bank.step(shares, _fit_on_landmarks(examples, bank, shares, recipe, progress.part(0.6, 1)))
    held_out = np.zeros((len(kernel), examples.class_count))
    for number, (kept, held) in enumerate(examples.splits(FOLDS, recipe.seed)):
        progress.update(0.6 + 0.4 * number / FOLDS)
        # With C raised to make up for the rows held out, a fold's margins are as wide as the final ones.
        fold = train_machines(kernel[kept][:, kept], examples.take(kept), progress, COST / kept.mean())
        held_out[held] = fold.apply(kernel[held][:, kept])
    factor, _ = examples.calibrate(held_out)
    return bank.step(shares, Affine(factor * machines.weights, factor * machines.bias))


def notes(row_count: int) -> tuple[str, ...]:
    """Return a note that a sample and landmarks were used, if there were too many rows for an exact fit."""
    note = tr(
        "The kernel weights came from about {:,} clips. The support vector machine then learned "
        "from all {:,}, through {:,} landmarks."
    )
    return sample_notes(note, MOST_EXACT, row_count, LANDMARKS)


def learn_shares(kernels: Matrix, examples: Examples, progress: Progress) -> tuple[Vector, Affine]:
    """Return the kernel weights θ, and the support vector machines that were trained with them."""
    better = np.full(len(kernels), len(kernels) ** -0.5)
    for done in range(MOST_ROUNDS):
        progress.update(done / MOST_ROUNDS)
        shares = better
        machines = train_machines(np.tensordot(shares.astype(np.float32), kernels, 1), examples, progress)
        dual = machines.weights.astype(np.float32)
        strengths = np.array([max(float(np.vdot(dual, kernel @ dual)), 1e-12) for kernel in kernels])
        better = np.cbrt(shares**2 * strengths)
        better /= np.linalg.norm(better)
        if np.abs(better - shares).max() < TOLERANCE:
            break
    return shares, machines


def train_machines(kernel: Matrix, examples: Examples, progress: Progress, cost: float = COST) -> Affine:
    """Train an SVM for each class, and return the map from a row's kernel values to each class's margin."""
    from sklearn.svm import SVC  # Slow to import, and prediction never needs it.

    kernel, classes = kernel.astype(np.float64), examples.class_count
    weights, bias = np.zeros((len(kernel), classes)), np.zeros(classes)
    # With two classes, the second machine is the mirror image of the first.
    for label in range(1 if classes == 2 else classes):
        progress.check()
        machine = SVC(C=cost, kernel="precomputed").fit(kernel, examples.labels == label, examples.weights)
        weights[machine.support_, label], bias[label] = machine.dual_coef_[0], machine.intercept_[0]
    if classes == 2:
        weights[:, 1], bias[1] = -weights[:, 0], -bias[0]
    return Affine(weights, bias)


def _fit_on_landmarks(
    examples: Examples, bank: KernelBank, shares: Vector, recipe: Recipe, progress: Progress
) -> Affine:
    """Train a linear SVM on Nyström features, which is the kernel SVM with only landmarks as its support."""
    chosen = np.random.default_rng(recipe.seed).permutation(len(bank.anchors))[:LANDMARKS]
    values, vectors = eigenpairs(bank.combine(shares)[chosen][:, chosen], progress)
    kept = values > 1e-6 * values[0]
    weights = np.zeros((len(bank.anchors), kept.sum()))
    weights[chosen] = vectors[:, kept] / np.sqrt(values[kept])
    whiten = Affine(weights, np.zeros(kept.sum()))
    features = examples.through(bank.step(shares, whiten), progress)
    return whiten.then(linear.fit(linear.solve_svm, features, recipe, progress))
