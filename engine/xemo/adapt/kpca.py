"""Kernel principal components of the source, of the target and of both, with the decisions fused.

The comparison method of Sagha et al. (2016), section 3. Every clip is mapped onto each of the three
subspaces, and a classifier is trained for each subspace and size.

The paper gives no sizes, so they are those of its other methods. The three RBF subspaces share one σ.
"""

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.sampling import Sample
from xemo.adapt.subspaces import MOST_ANCHORS, ScatterMatrix, kernel_axes, leading, rank
from xemo.data.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.base import Step
from xemo.steps.kernel import RbfMap, median_gamma, rbf_kernel
from xemo.steps.linear import Affine, Select

SPARE_COMPONENTS = 150
"""How many components are computed beyond those that are kept, since the last ones are only approximate."""


def linear(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by linear principal components of both corpora together, of the source, and of the target."""
    of_source, of_target = (ScatterMatrix.of(side.rows, progress) for side in (source, target))
    subspaces = []
    for number, scatter in enumerate((of_source + of_target, of_source, of_target)):
        axes, eigenvalues = scatter.axes(progress.item(number, 3))
        subspaces.append(leading(axes, min(max(recipe.kpca.sizes), rank(eigenvalues))))
    return Adaptation((_side_by_side(subspaces),), _views(subspaces, recipe))


def rbf(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by RBF kernel components of both corpora together, of the source, and of the target."""
    sample = Sample.of(source.rows, target.rows, MOST_ANCHORS, recipe.seed)
    anchors, count = sample.rows.astype(np.float32), max(recipe.kpca.sizes)
    gamma = median_gamma(anchors)
    kernel = rbf_kernel(anchors, anchors, gamma)
    subspaces = []
    for number, side in enumerate((slice(None), *sample.sides)):
        axes, _ = kernel_axes(
            kernel[side, side], count + SPARE_COMPONENTS, recipe.seed, progress.item(number, 3)
        )
        axes = leading(axes, count)
        # With no weight on the other side's anchors, all three subspaces share one stored set.
        weights = np.zeros((len(anchors), len(axes.bias)))
        weights[side] = axes.weights
        subspaces.append(Affine(weights, axes.bias))
    together = _side_by_side(subspaces)
    step = RbfMap(anchors, gamma, together.weights, together.bias)
    return Adaptation(
        (step,),
        _views(subspaces, recipe),
        notes=sample.notes(tr("The kernel's components came from {:,} landmarks among {:,} clips.")),
    )


def _side_by_side(subspaces: list[Affine]) -> Affine:
    """Join several projections into one, whose output has their columns side by side."""
    return Affine(
        np.hstack([each.weights for each in subspaces]), np.hstack([each.bias for each in subspaces])
    )


def _views(subspaces: list[Affine], recipe: Recipe) -> tuple[tuple[Step, ...], ...]:
    """Return a view for each subspace and size, which selects its columns from the joined projection."""
    widths = [len(subspace.bias) for subspace in subspaces]
    return tuple(
        (Select(sum(widths[:number]) + np.arange(size)),)
        for number, width in enumerate(widths)
        for size in sorted({min(size, width) for size in recipe.kpca.sizes})
    )
