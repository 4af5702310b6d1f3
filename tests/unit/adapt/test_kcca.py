import numpy as np
import pytest
from sklearn.decomposition import PCA

from xemo.adapt import kcca, subspaces
from xemo.progress import SILENT
from xemo.recipe import KccaSettings
from xemo.steps.base import run

SETTINGS = KccaSettings(sizes=(8,), variance=0.9)


def equation_5(source, target, kernel):
    """The leading λ and variates Kx α, straight from the paper."""
    size = max(PCA(SETTINGS.variance).fit(rows).n_components_ for rows in (source, target))
    x, y = (kernel(PCA(size).fit(rows).transform(np.vstack([source, target]))) for rows in (source, target))
    kappa = SETTINGS.kappa * np.eye(len(x))
    squares, alphas = np.linalg.eig(np.linalg.inv(x + kappa) @ y @ np.linalg.inv(y + kappa) @ x)
    order = np.argsort(-squares.real)[:8]
    return np.sqrt(squares.real[order]), x @ alphas.real[:, order]


def centred_linear(rows):
    return (rows - rows.mean(axis=0)) @ (rows - rows.mean(axis=0)).T


def assert_same(found, expected, corpora, tolerance):
    (steps, correlations), (expected_correlations, expected_variates) = found, expected
    np.testing.assert_allclose(correlations, expected_correlations, atol=tolerance)
    variates = run(steps, np.vstack(corpora))
    np.testing.assert_allclose(variates.mean(axis=0), 0, atol=1e-4)
    np.testing.assert_allclose(variates.std(axis=0), 1, atol=1e-4)
    agreement = np.corrcoef(variates.T, expected_variates.T).diagonal(8)
    np.testing.assert_allclose(np.abs(agreement), 1, atol=10 * tolerance)


def test_linear_kcca_solves_equation_5(two_corpora):
    corpora = two_corpora(100)
    found = kcca.linear_variates(*corpora, SETTINGS, SILENT)
    assert_same(found, equation_5(*corpora, centred_linear), corpora, 1e-8)


@pytest.mark.parametrize("count", [60, 250], ids=["every component", "subspace iteration"])
def test_rbf_kcca_solves_equation_5(two_corpora, centred_rbf, count):
    corpora = two_corpora(count)
    found = kcca.rbf_variates(*corpora, SETTINGS, 0, SILENT)
    assert_same(found, equation_5(*corpora, centred_rbf), corpora, 1e-4)


def test_landmarks_give_nearly_the_same_correlations(two_corpora, monkeypatch):
    corpora = two_corpora(300)
    _, exact = kcca.rbf_variates(*corpora, SETTINGS, 0, SILENT)
    monkeypatch.setattr(subspaces, "MOST_ANCHORS", 300)
    steps, approximate = kcca.rbf_variates(*corpora, SETTINGS, 0, SILENT)
    assert len(steps[-1].anchors) == 300
    np.testing.assert_allclose(approximate, exact, atol=0.02)
