import numpy as np
import pytest
from scipy.optimize import check_grad
from sklearn.linear_model import Ridge

from xemo.adapt.shla import Autoencoder
from xemo.progress import SILENT

DECAY = 0.1


def objective(layer, corpora):
    """The whole network's, with an output layer fitted for each corpus."""
    value = DECAY * (layer[:-1] ** 2).sum()
    for rows in corpora:
        hidden = np.tanh(rows @ layer[:-1] + layer[-1])
        output = Ridge(DECAY * len(rows)).fit(hidden, rows)
        value += ((output.predict(hidden) - rows) ** 2).sum() / len(rows) + DECAY * (output.coef_**2).sum()
    return value / 2


def test_the_loss_and_its_gradient_are_those_of_a_network_with_two_outputs(two_corpora):
    corpora = two_corpora(40, width=6)
    layer = np.random.default_rng(1).normal(0, 0.3, (7, 3))
    value, gradient = Autoencoder(list(corpora), DECAY).loss(layer)
    assert value == pytest.approx(objective(layer, corpora), rel=1e-5)
    error = check_grad(
        lambda flat: objective(flat.reshape(7, 3), corpora), lambda _: gradient.ravel(), layer.ravel()
    )
    assert error < 1e-3 * np.linalg.norm(gradient)


def test_training_converges_from_any_seed(two_corpora):
    autoencoder = Autoencoder(list(two_corpora(200)), DECAY)
    layers = [autoencoder.train(8, np.random.default_rng(seed), SILENT) for seed in range(3)]
    values = [autoencoder.loss(np.vstack([layer.weights, layer.bias]))[0] for layer in layers]
    untrained, _ = autoencoder.loss(np.zeros((21, 8)))
    assert max(values) < 0.4 * untrained
    assert max(values) < 1.01 * min(values)
    assert not np.allclose(layers[0].weights, layers[1].weights, atol=0.01)
