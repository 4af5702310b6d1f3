"""Transfer component analysis (Pan, Tsang, Kwok and Yang, 2011).

It stands in for the TDR of Song et al. (2015), whose maximum mean discrepancy embedding cannot map a new
clip. With K the centred RBF kernel of all clips and eeᵀ the MMD matrix, it takes the leading solutions of

    K² w = ρ (K eeᵀ K + μI) w:

much variance, and little distance between the corpora's means. With K = UΛUᵀ and w = Ua, that is
Λ² a = ρ (ggᵀ + μI) a for g = ΛUᵀe, a problem as small as the number of principal components kept.

Song et al. give neither the number of components nor μ.
"""

import numpy as np

from xemo.adapt.adapter import Adaptation
from xemo.adapt.sampling import Sample
from xemo.adapt.subspaces import MOST_ANCHORS, Components, rbf_components
from xemo.data.arrays import Matrix, Vector
from xemo.data.dataset import Labelled, Unlabelled
from xemo.language import tr
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.steps.linear import Affine, Standardise

SPARE_COMPONENTS = 250
STAND_IN = tr(
    "TDR here is transfer component analysis, a stand-in for the maximum mean discrepancy "
    "embedding (MMDE) that the paper cites, which cannot map new clips."
)


def fit(source: Labelled, target: Unlabelled, recipe: Recipe, progress: Progress) -> Adaptation:
    """Adapt by mapping the source and the target onto their transfer components."""
    settings = recipe.tdr
    sample = Sample.of(source.rows, target.rows, MOST_ANCHORS, recipe.seed)
    scaling = Standardise.fit(sample.rows, progress)
    count = settings.size + SPARE_COMPONENTS
    components = rbf_components(scaling.apply(sample.rows), count, recipe.seed, progress)
    weights = transfer_components(components, sample.contrast, settings.mu, settings.size)
    step = components.step.then(Affine(weights, np.zeros(weights.shape[1])))
    return Adaptation(
        (scaling, step),
        notes=(
            STAND_IN,
            *sample.notes(tr("The transfer components came from {:,} landmarks among {:,} clips.")),
        ),
    )


def transfer_components(components: Components, contrast: Vector, mu: float, count: int) -> Matrix:
    """Return the weights that turn principal components into `count` transfer components of variance 1."""
    root = np.sqrt(components.eigenvalues)
    gap = root * (contrast @ components.scores)
    # With y = Λa the problem is symmetric, and its least eigenvalues are the largest ρ.
    cost = (np.outer(gap, gap) + mu * np.eye(len(gap))) / np.outer(root**2, root**2)
    directions = np.linalg.eigh(cost)[1][:, :count]
    weights: Matrix = directions / root[:, None] * np.sqrt(len(contrast))
    return weights
