"""Kernel canonical correlation analysis on principal component subspaces.

H. Sagha, J. Deng, M. Gavryukova, J. Han, B. Schuller: Cross lingual speech emotion recognition using
canonical correlation analysis on principal component subspace. ICASSP 2016.

All clips are seen twice: on the source's principal axes and on the target's. Equation 5,

    (Kx + κI)⁻¹ Ky (Ky + κI)⁻¹ Kx α = λ² α,

finds what the two views share. With K = UΛUᵀ and D = (Λ / (Λ + κ))^½, the λ are the singular values of
Dx Uxᵀ Uy Dy, and a left singular vector p gives the variate Kx α = Ux Dx p.

It is exact for the linear kernel, and takes the RBF kernel's leading components. The first view's variates go
to one classifier for each size. The defaults are the paper's.
"""

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.subspaces import MOST_ANCHORS, ScatterMatrix, leading, rank, rbf_components, size_for_variance
from xemo.classify.examples import sample_notes
from xemo.data.arrays import Matrix, Vector, chunks
from xemo.data.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.numeric.algebra import eigenpairs, product
from xemo.progress import Progress
from xemo.recipe import KccaSettings, Recipe
from xemo.steps.base import Step, map_rows
from xemo.steps.linear import Affine, Select

SPARE_COMPONENTS = 250
"""How many kernel components are computed beyond the N variates that are wanted.

The leading N variates lie almost wholly within that many of each kernel's leading components.
"""

Variates = tuple[tuple[Step, ...], Vector]
"""The steps that map a clip to the first view's leading variates, each of variance 1, and each one's λ."""


def linear(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by KCCA with the linear kernel."""
    steps, correlations = linear_variates(source.rows, target.rows, recipe.kcca, progress)
    return Adaptation(steps, _sized_views(recipe.kcca, len(correlations)))


def rbf(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by KCCA with the RBF kernel."""
    steps, correlations = rbf_variates(source.rows, target.rows, recipe.kcca, recipe.seed, progress)
    note = tr("The kernel was approximated from {:,} landmarks among {:,} clips.")
    notes = sample_notes(note, MOST_ANCHORS, len(source) + len(target))
    return Adaptation(steps, _sized_views(recipe.kcca, len(correlations)), notes=notes)


def linear_variates(source: Matrix, target: Matrix, settings: KccaSettings, progress: Progress) -> Variates:
    """Find the canonical variates for the linear kernel.

    They follow from the features' scatter matrices, so no matrix here grows with the number of clips.
    """
    of_source, of_target = (ScatterMatrix.of(rows, progress) for rows in (source, target))
    joint = of_source + of_target
    components, eigenvalues = [], []
    views = _two_views([of_source, of_target], settings.variance, progress)
    for number, view in enumerate(views):
        axes, values = joint.through(view, progress).axes(progress.item(number, 2))
        components.append(leading(axes, rank(values)))
        eigenvalues.append(values[: rank(values)])
    first = components[0].weights.T, views[0].weights.T
    cross = product(*first, joint.products, views[1].weights, components[1].weights, progress=progress)
    mixing, correlations = _solve_cca(cross, eigenvalues, joint.count, settings, progress)
    return (views[0].then(components[0].then(mixing)),), correlations


def rbf_variates(
    source: Matrix, target: Matrix, settings: KccaSettings, seed: int, progress: Progress
) -> Variates:
    """Find the canonical variates for the RBF kernel, from each view's leading kernel components."""
    views = _two_views(
        [ScatterMatrix.of(rows, progress) for rows in (source, target)], settings.variance, progress
    )
    views = [Affine(view.weights.astype(np.float32), view.bias) for view in views]
    first, second = (
        rbf_components(
            np.concatenate([map_rows((view,), rows, progress, np.float32) for rows in (source, target)]),
            max(settings.sizes) + SPARE_COMPONENTS,
            seed,
            progress.item(number, 2),
        )
        for number, view in enumerate(views)
    )
    cross = np.zeros((len(first.eigenvalues), len(second.eigenvalues)))
    for chunk in chunks(len(first.scores)):
        progress.check()
        cross += first.scores[chunk].T @ second.scores[chunk]
    eigenvalues = [first.eigenvalues, second.eigenvalues]
    mixing, correlations = _solve_cca(cross, eigenvalues, len(first.scores), settings, progress)
    return (views[0], first.step.then(mixing)), correlations


def _two_views(corpora: list[ScatterMatrix], variance: float, progress: Progress) -> list[Affine]:
    """Return the projection onto each corpus's principal axes, with enough to keep `variance` of both."""
    axes = [scatter.axes(progress) for scatter in corpora]
    size = max(size_for_variance(eigenvalues, variance) for _, eigenvalues in axes)
    # A small corpus spans fewer axes than that; the rest would be arbitrary.
    return [leading(onto, min(size, rank(eigenvalues))) for onto, eigenvalues in axes]


def _solve_cca(
    cross: Matrix, eigenvalues: list[Vector], row_count: int, settings: KccaSettings, progress: Progress
) -> tuple[Affine, Vector]:
    """Return the map from the first view's principal components to its canonical variates, and their λ.

    `cross` holds the products of the first view's principal components with the second's.
    """
    first_scale, second_scale = ((values + settings.kappa) ** -0.5 for values in eigenvalues)
    scaled = first_scale[:, None] * cross * second_scale
    squares, directions = eigenpairs(product(scaled, scaled.T, progress=progress), progress)
    count = min(max(settings.sizes), *cross.shape)
    weights = first_scale[:, None] * directions[:, :count]
    weights /= np.sqrt(eigenvalues[0] @ weights**2 / row_count)
    return Affine(weights, np.zeros(count)), np.sqrt(np.maximum(squares[:count], 0))


def _sized_views(settings: KccaSettings, found: int) -> tuple[tuple[Step, ...], ...]:
    """Return a view of the leading N variates for each size N, which is capped at the number `found`."""
    return tuple((Select(np.arange(size)),) for size in sorted({min(size, found) for size in settings.sizes}))
