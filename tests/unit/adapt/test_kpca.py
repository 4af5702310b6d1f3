from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.decomposition import KernelPCA

from made_up import labelled
from xemo.adapt import kpca
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.steps.base import run


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
def test_the_views_are_the_joint_source_and_target_components(two_corpora, kernel):
    source, target = two_corpora(150)
    unseen, target = target[:30], target[30:]
    adaptation = getattr(kpca, kernel)(
        replace(labelled(150), rows=source),
        replace(labelled(120).without_labels(), rows=target),
        Recipe(kpca={"sizes": (3, 6)}),
        SILENT,
    )
    both = np.vstack([source, target])
    gamma = 1 / (2 * np.median(pdist(both, "sqeuclidean")))
    expected = [
        KernelPCA(size, kernel=kernel, gamma=gamma).fit(rows).transform(unseen)
        for rows in (both, source, target)
        for size in (3, 6)
    ]
    for view, components in zip(adaptation.views, expected, strict=True):
        found = run((*adaptation.shared, *view), unseen)
        np.testing.assert_allclose(found * np.sign((found * components).sum(axis=0)), components, atol=1e-4)
