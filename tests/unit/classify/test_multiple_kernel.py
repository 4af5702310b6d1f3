import numpy as np
import pytest

from xemo.classify.multiple_kernel import KernelBank, fit, learn_shares, train_machines
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.steps.linear import Affine


def points(seed=0):
    return np.random.default_rng(seed).normal(size=(300, 2))


def chequered(rows):
    return np.sin(2.5 * rows[:, 0]) * np.sin(2.5 * rows[:, 1]) > 0


def test_the_weights_follow_the_shape_of_the_classes(examples):
    rows = points()
    kernels = KernelBank.of(rows, SILENT).kernels
    straight, _ = learn_shares(kernels, examples(rows, rows[:, 0] > 0), SILENT)
    curved, _ = learn_shares(kernels, examples(rows, chequered(rows)), SILENT)
    assert straight[0] > 0.3 > 0.1 > curved[0]
    assert curved[1] > 0.9 > straight[1]


def test_no_other_weights_give_a_lower_objective(overlapping):
    data = overlapping(150, 5)
    bank = KernelBank.of(data.rows, SILENT)

    def objective(shares):
        kernel = bank.combine(shares / np.linalg.norm(shares))
        dual = train_machines(kernel, data, SILENT).weights
        return np.abs(dual).sum() - np.vdot(dual, kernel @ dual) / 2

    shares, _ = learn_shares(bank.kernels, data, SILENT)
    others = [np.ones(4), *np.eye(4), *(shares + 0.1 * np.eye(4)), *np.abs(shares - 0.1 * np.eye(4))]
    assert np.linalg.norm(shares) == pytest.approx(1)
    assert objective(shares) < min(map(objective, others))


def test_the_saved_step_computes_the_kernel_that_training_used():
    rows, shares = points() + 50, np.array([0.1, 0.7, 0.5, 0.5])
    bank = KernelBank.of(rows, SILENT)
    step = bank.step(shares, Affine(np.eye(300), np.zeros(300)))
    np.testing.assert_allclose(step.apply(rows), bank.combine(shares), atol=1e-4)


def test_it_learns_what_no_line_can(examples):
    step, unseen = fit(examples(points(), chequered(points())), Recipe(), SILENT), points(1)
    assert np.mean(step.apply(unseen).argmax(axis=1) == chequered(unseen)) > 0.75
