import numpy as np
import pytest
from scipy.special import softmax
from sklearn.metrics import recall_score
from sklearn.svm import LinearSVC

from xemo.classify import linear
from xemo.classify.examples import Examples
from xemo.classify.registry import CLASSIFIERS
from xemo.progress import SILENT
from xemo.recipe import Recipe


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("classes", [2, 3])
def test_rare_classes_count_equally_and_confidence_is_earned(overlapping, name, classes):
    step = CLASSIFIERS[name].fit(overlapping(400, 8, classes), Recipe(), SILENT)
    unseen = overlapping(3000, 8, classes, seed=1)
    probabilities = softmax(step.apply(unseen.rows), axis=1)
    recalls = recall_score(unseen.labels, probabilities.argmax(axis=1), average=None)
    assert recalls.min() > 0.68
    assert np.average(probabilities.max(axis=1), weights=unseen.weights) == pytest.approx(
        recalls.mean(), abs=0.05
    )


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_two_clips_of_each_class_are_enough(examples, name):
    data = examples(np.array([[0, 1], [0.2, 1], [3, 0], [3.1, 0.3]]), [0, 0, 1, 1])
    assert CLASSIFIERS[name].fit(data, Recipe(), SILENT).apply(data.rows).argmax(axis=1).tolist() == [
        0,
        0,
        1,
        1,
    ]


def test_the_linear_svm_matches_scikit_learn(overlapping):
    data = overlapping(300, 5)
    reference = LinearSVC(C=0.5, tol=1e-8, intercept_scaling=100).fit(data.rows, data.labels, data.weights)
    line = linear.solve_svm(data, 1 / (0.5 * 300), SILENT, None)
    np.testing.assert_allclose(line.apply(data.rows), reference.decision_function(data.rows), atol=0.01)


@pytest.mark.parametrize("classes", [2, 3])
def test_logistic_regression_minimises_the_mean_loss_with_its_penalty(overlapping, classes):
    data = overlapping(300, 5, classes)
    line = linear.solve_logistic(data, 0.1, SILENT, None)
    errors = softmax(line.apply(data.rows), axis=1) - np.eye(classes)[data.labels]
    np.testing.assert_allclose(data.rows.T * data.weights @ errors / 300, -0.1 * line.weights, atol=1e-4)


def test_classes_weigh_the_same_and_an_adapters_weights_hold_within_each():
    data = Examples.balanced(np.zeros((4, 1)), np.array([0, 1, 1, 1]), np.full(4, ""), np.array([9, 1, 1, 2]))
    assert data.weights.tolist() == [2, 0.5, 0.5, 1]


def test_splits_keep_speakers_apart(overlapping):
    data = overlapping(120, 3)
    splits = data.splits(3, 0)
    assert np.sum([held for _, held in splits], axis=0).tolist() == [1] * 120
    for kept, held in splits:
        assert not set(data.speakers[kept]) & set(data.speakers[held])


def test_splits_keep_every_class_even_where_one_speaker_holds_it(examples):
    data = examples(np.zeros((60, 1)), np.arange(60) % 6 == 0)
    assert [set(data.labels[kept]) for kept, _ in data.splits(3, 0)] == [{0, 1}] * 3


def test_a_sample_keeps_a_rare_class(examples):
    sample = examples(np.zeros((5000, 1)), np.arange(5000) < 3).sample(100, 0)
    assert np.bincount(sample.labels).tolist() == [99, 3]
