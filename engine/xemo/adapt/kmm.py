"""Kernel mean matching (Gretton et al., 2009), reference 5 of Sagha et al. (2016).

Source clips are weighted so that their mean in an RBF kernel's space comes closest to the target's:

    min ½ βᵀ(K + ρI)β − κᵀβ,  κᵢ = (n / m) Σⱼ k(sourceᵢ, targetⱼ),  with 0 ≤ βᵢ ≤ B and mean β = 1.

The ridge ρ is an addition; 0 gives the original. Without it the weights also chase the sampling noise in the
target's mean, and most source clips get none. The classifier takes the weights.

With no ridge, nEMO's 1,481 clips count as 450 when matched to EmoDB, and the mean valence UAR over the pairs
of EmoDB, nEMO and RAVDESS is about two points under Direct SC's. The ridge was added with that in view, and
only ρ = 1 was tried. The paper gives no settings.
"""

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.sampling import Sample
from xemo.data.arrays import Matrix, Vector, chunks
from xemo.data.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import KmmSettings, Recipe
from xemo.steps.kernel import median_gamma, rbf_kernel

BATCH = 2000
"""A source with more rows than this is weighted in random batches, each matched to the target."""
MOST_TARGET_ROWS = 4000
MOST_STEPS = 1000
TOLERANCE = 1e-5


def fit(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Weight the source's rows so that they resemble the target."""
    random = np.random.default_rng(recipe.seed)
    gamma = median_gamma(Sample.of(source.rows, target.rows, 1000, recipe.seed).rows)
    goal = target.rows[random.permutation(len(target))[:MOST_TARGET_ROWS]]
    batches = np.array_split(random.permutation(len(source)), -(-len(source) // BATCH))
    weights = np.empty(len(source))
    for number, batch in enumerate(batches):
        matching = progress.item(number, len(batches))
        weights[batch] = match_means(source.rows[batch], goal, gamma, recipe.kmm, matching)

    effective = weights.sum() ** 2 / (weights**2).sum()
    notes = [
        tr("Once weighted, the {:,} training clips count as much as {:,.0f} equal ones.").format(
            len(source), effective
        )
    ]
    if len(batches) > 1 or len(goal) < len(target):
        notes.append(
            tr(
                "The weights were found in mini-batches of up to {:,} training clips, each matched to {:,} "
                "of the {:,} new clips."
            ).format(BATCH, len(goal), len(target))
        )
    return Adaptation(weights=weights, notes=tuple(notes))


def match_means(
    source: Matrix, target: Matrix, gamma: float, settings: KmmSettings, progress: Progress
) -> Vector:
    """Return the weights β that bring the source's mean in the kernel's space closest to the target's.

    They are found by accelerated projected gradient steps, restarted whenever the momentum points uphill.
    """
    pull = np.empty(len(source))
    for chunk in chunks(len(source), 512):
        pull[chunk] = rbf_kernel(source[chunk], target, gamma).mean(axis=1, dtype=np.float64)
        progress.check()
    kernel = rbf_kernel(source, source, gamma)
    # In terms of β − 1, which sums to zero, the kernel can be centred. That drops its one huge eigenvalue.
    means = kernel.mean(axis=0, dtype=np.float64)
    slope = len(source) * (means - pull)
    kernel -= means.astype(kernel.dtype)
    kernel -= kernel.mean(axis=1, keepdims=True)
    # The Frobenius norm bounds the largest eigenvalue.
    step = 1 / (float(np.linalg.norm(kernel)) + settings.ridge + 1e-6)
    kernel[np.diag_indices(len(kernel))] += settings.ridge

    weights: Vector = np.ones(len(source))
    ahead, run = weights, 0
    for done in range(MOST_STEPS):
        progress.update(done / MOST_STEPS)
        gradient = kernel @ (ahead - 1).astype(kernel.dtype) + slope
        moved = _project(ahead - step * gradient, settings.largest_weight)
        if np.abs(moved - ahead).max() < TOLERANCE:
            return moved
        run = 0 if (ahead - moved) @ (moved - weights) > 0 else run + 1
        weights, ahead = moved, moved + run / (run + 3) * (moved - weights)
    return weights


def _project(point: Vector, largest: float) -> Vector:
    """Return the nearest weights that lie within the bounds and have mean 1: `point`, shifted and clipped."""
    # As the shift grows the clipped sum grows piecewise linearly, with a corner where a weight meets a bound.
    corners = np.concatenate([-point, largest - point])
    order = np.argsort(corners)
    free = np.cumsum(np.where(order < len(point), 1, -1))
    sums = np.concatenate([[0], np.cumsum(free[:-1] * np.diff(corners[order]))])
    projected: Vector = np.clip(point + np.interp(len(point), sums, corners[order]), 0, largest)
    return projected
