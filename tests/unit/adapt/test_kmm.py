from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.metrics.pairwise import rbf_kernel

from made_up import labelled
from xemo.adapt import kmm
from xemo.progress import SILENT
from xemo.recipe import KmmSettings, Recipe
from xemo.train import fit


@pytest.mark.parametrize("ridge", [0, 1])
def test_the_weights_solve_the_quadratic_programme(two_corpora, ridge):
    source, target = two_corpora(40)
    kernel = rbf_kernel(source, gamma=0.005) + ridge * np.eye(40)
    pull = rbf_kernel(source, target, gamma=0.005).sum(axis=1)
    expected = minimize(
        lambda weights: (weights @ kernel @ weights / 2 - pull @ weights, kernel @ weights - pull),
        np.ones(40),
        jac=True,
        bounds=[(0, 1.5)] * 40,
        constraints={"type": "eq", "fun": lambda weights: weights.mean() - 1},
        options={"ftol": 1e-12, "maxiter": 500},
    )
    weights = kmm.match_means(source, target, 0.005, KmmSettings(largest_weight=1.5, ridge=ridge), SILENT)
    np.testing.assert_allclose(weights, expected.x, atol=2e-3)
    assert weights.max() == 1.5


def test_the_weights_reach_the_classifier():
    """The source's first column means opposite things in two regions, and the target lies in one."""
    source, target = labelled(200, width=3), labelled(100, width=3, seed=1)
    for data, region in ((source, np.where(np.arange(200) < 60, 1, -1)), (target, np.ones(100))):
        noise = 0.3 * np.random.default_rng(len(data)).normal(size=data.rows.shape)
        sign = np.where(data.valences == "negative", -1, 1)
        data.rows[:] = np.column_stack([sign * region, region, region]) + noise

    def accuracy(method):
        model = fit(source, target.without_labels(), Recipe(method=method, normalisation="source"))
        negative = model.pipeline.probabilities(target.rows)["valence"][:, 0] > 0.5
        return np.mean(negative == (target.valences == "negative"))

    assert accuracy("direct-sc") < 0.5
    assert accuracy("kmm") > 0.9


def test_batches_agree_with_the_whole(two_corpora, monkeypatch):
    rows = two_corpora(300)
    source, target = (
        replace(labelled(300), rows=rows[0]),
        replace(labelled(300).without_labels(), rows=rows[1]),
    )
    whole = kmm.fit(source, target, Recipe(), SILENT)
    monkeypatch.setattr(kmm, "BATCH", 150)
    assert np.corrcoef(whole.weights, kmm.fit(source, target, Recipe(), SILENT).weights)[0, 1] > 0.9
