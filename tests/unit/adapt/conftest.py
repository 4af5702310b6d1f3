import numpy as np
import pytest


@pytest.fixture
def two_corpora():
    """Rows with a falling spectrum, as speech features have, and a target that is shifted and skewed."""

    def make(count, width=20):
        random = np.random.default_rng(0)
        mixing = random.normal(size=(width, width)) * 0.9 ** np.arange(width)[:, None]
        skewed = mixing + 0.15 * random.normal(size=mixing.shape)
        source, target = random.normal(size=(2, count, width))
        return source @ mixing, target @ skewed + random.normal(size=width)

    return make


@pytest.fixture
def centred_rbf():
    def kernel(rows):
        distances = ((rows[:, None] - rows) ** 2).sum(axis=2)
        centring = np.eye(len(rows)) - 1 / len(rows)
        median = np.median(distances[np.triu_indices(len(rows), 1)])
        return centring @ np.exp(-distances / (2 * median)) @ centring

    return kernel
