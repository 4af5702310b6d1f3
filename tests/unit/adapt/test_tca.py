import numpy as np
import pytest
from scipy.linalg import eigh

from made_up import labelled
from xemo.adapt.sampling import Sample
from xemo.adapt.subspaces import rbf_components
from xemo.adapt.tca import transfer_components
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.train import fit


@pytest.mark.parametrize("mu", [1, 0.01])
def test_the_components_solve_the_generalised_eigenproblem(two_corpora, centred_rbf, mu):
    sample = Sample.of(*two_corpora(80), most=150, seed=0)
    kernel, mmd = centred_rbf(sample.rows), np.outer(sample.contrast, sample.contrast)
    _, vectors = eigh(kernel @ kernel, kernel @ mmd @ kernel + mu * np.eye(150))
    expected = kernel @ vectors[:, ::-1][:, :6]

    components = rbf_components(sample.rows, 150, 0, SILENT)
    found = components.step.apply(sample.rows) @ transfer_components(components, sample.contrast, mu, 6)
    np.testing.assert_allclose(np.abs(np.corrcoef(found.T, expected.T).diagonal(6)), 1, atol=1e-5)
    np.testing.assert_allclose(found.std(axis=0), 1, atol=1e-4)


def test_the_model_says_that_it_is_a_stand_in():
    model = fit(labelled(), labelled(seed=1).without_labels(), Recipe(method="tdr"))
    assert any("stand-in" in note and "MMDE" in note for note in model.pipeline.notes)
