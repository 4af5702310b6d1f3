"""Kernel canonical correlation analysis on principal component subspaces.

H. Sagha, J. Deng, M. Gavryukova, J. Han, B. Schuller: Cross lingual speech emotion recognition using
canonical correlation analysis on principal component subspace. ICASSP 2016.

All clips are seen twice: on the source's principal axes and on the target's. Equation 5,

    (Kx + κI)⁻¹ Ky (Ky + κI)⁻¹ Kx α = λ² α,

finds what the two views share. With K = UΛUᵀ and D = (Λ / (Λ + κ))^½, the λ are the singular values of
Dx Uxᵀ Uy Dy, and a left singular vector p gives the variate Kx α = Ux Dx p.
"""

from collections.abc import Callable

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.subspaces import (
    Components,
    Scatter,
    landmark_notes,
    leading,
    linear_components,
    rbf_components,
    size_for_variance,
)
from xemo.arrays import Matrix, Vector
from xemo.dataset import Labelled, Unlabelled
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import map_rows
from xemo.steps.linear import Affine, Select

COMPONENTS_PER_VARIATE = 6
"""The leading variates lie almost wholly in this many times as many of each kernel's leading components."""


def linear(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    return _fit(source.rows, target.rows, recipe, progress, linear_components, ())


def rbf(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    count = COMPONENTS_PER_VARIATE * max(recipe.kcca.sizes)

    def components(view: Matrix, progress: Progress) -> Components:
        return rbf_components(view, count, recipe.seed, progress)

    notes = landmark_notes(len(source) + len(target))
    return _fit(source.rows, target.rows, recipe, progress, components, notes)


def canonical_variates(
    first: Components, second: Components, kappa: float, count: int
) -> tuple[Matrix, Vector]:
    """The weights that turn the first view's scores into its leading variates, and each one's λ."""
    first_scale, second_scale = ((view.eigenvalues + kappa) ** -0.5 for view in (first, second))
    cross = first_scale[:, None] * (first.scores.T @ second.scores) * second_scale
    squares, directions = np.linalg.eigh(cross @ cross.T)
    count = min(count, *cross.shape)
    correlations = np.sqrt(np.maximum(squares[::-1][:count], 0))
    return first_scale[:, None] * directions[:, ::-1][:, :count], correlations


def _fit(
    source: Matrix,
    target: Matrix,
    recipe: Recipe,
    progress: Progress,
    components: Callable[[Matrix, Progress], Components],
    notes: tuple[str, ...],
) -> Adaptation:
    settings = recipe.kcca
    axes = [Scatter.of(rows, progress).axes() for rows in (source, target)]
    size = max(size_for_variance(eigenvalues, settings.variance) for _, eigenvalues in axes)
    # A small corpus spans fewer axes than that; the rest would be arbitrary.
    views = [
        leading(onto, min(size, len(rows) - 1))
        for (onto, _), rows in zip(axes, (source, target), strict=True)
    ]
    first, second = (
        components(
            np.concatenate([map_rows((view,), rows, progress) for rows in (source, target)]),
            progress.part(0.1 + 0.4 * number, 0.5 + 0.4 * number),
        )
        for number, view in enumerate(views)
    )
    weights, _ = canonical_variates(first, second, settings.kappa, max(settings.sizes))
    weights /= (first.scores @ weights).std(axis=0)
    variates = first.step.then(Affine(weights, np.zeros(weights.shape[1])))
    sizes = sorted({min(size, weights.shape[1]) for size in settings.sizes})
    return Adaptation((views[0], variates), tuple((Select(np.arange(size)),) for size in sizes), notes=notes)
