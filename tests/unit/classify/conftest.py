import numpy as np
import pytest

from xemo.classify.examples import Examples


@pytest.fixture
def examples():
    """Examples spoken by six speakers in turn."""

    def make(rows, labels):
        return Examples.balanced(rows, np.asarray(labels, int), (np.arange(len(rows)) % 6).astype(str), None)

    return make


@pytest.fixture
def overlapping(examples):
    """Classes of unequal size that differ only in the first columns, one column to a class."""

    def make(count, width, classes=3, seed=0):
        random = np.random.default_rng(seed)
        labels = random.choice(classes, count, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
        return examples(random.normal(size=(count, width)) + 1.5 * np.eye(width)[labels], labels)

    return make
