from dataclasses import replace
from itertools import islice

import numpy as np
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from xemo.classify.simple_logistic import Boosting, choose_rounds, fit
from xemo.progress import SILENT
from xemo.recipe import Recipe


def logit_boost(data, rounds):
    """The published algorithm, one class and one feature at a time."""
    classes = data.class_count
    scores = np.zeros((len(data.rows), classes))
    for _ in range(rounds):
        probabilities, lines = softmax(scores, axis=1), []
        for label in range(classes):
            truth, p = data.labels == label, probabilities[:, label]
            response = np.clip((truth - p) / (p * (1 - p)), -3, 3)
            weight = data.weights * (truth - p) / response
            fits = [np.polyval(np.polyfit(x, response, 1, w=np.sqrt(weight)), x) for x in data.rows.T]
            lines.append(min(fits, key=lambda line: weight @ (line - response) ** 2))
        lines = np.column_stack(lines)
        scores += (classes - 1) / classes * (lines - lines.mean(axis=1, keepdims=True))
    return softmax(scores, axis=1)


def boosted(data, weights, rounds):
    return softmax(next(islice(Boosting(data, weights), rounds - 1, None)), axis=1).swapaxes(1, 2)


def test_each_round_is_logitboost(overlapping):
    data = overlapping(150, 6)
    np.testing.assert_allclose(boosted(data, data.weights[None], 12)[0], logit_boost(data, 12), atol=1e-5)


def test_runs_side_by_side_do_not_see_each_others_rows(overlapping):
    data = overlapping(150, 6)
    half = np.arange(150) < 75
    together = boosted(data, np.array([data.weights * half, data.weights]), 8)
    only = type(data)(data.rows[half], data.labels[half], data.weights[half], data.speakers[half])
    np.testing.assert_allclose(together[0, half], logit_boost(only, 8), atol=1e-5)


def test_many_rounds_reach_logistic_regression(overlapping):
    data = overlapping(400, 4, classes=2)
    expected = LogisticRegression(C=1e9, tol=1e-8).fit(data.rows, data.labels, data.weights)
    found = boosted(data, data.weights[None], 200)[0]
    np.testing.assert_allclose(found, expected.predict_proba(data.rows), atol=1e-4)


def test_it_picks_the_few_features_that_matter(overlapping):
    used = fit(overlapping(400, 60), Recipe(), SILENT).weights.any(axis=1)
    assert used[:3].all()
    assert used.sum() < 20


def test_it_stops_at_once_on_noise(examples):
    random = np.random.default_rng(0)
    assert (
        choose_rounds(examples(random.normal(size=(200, 40)), random.integers(2, size=200)), 0, SILENT) <= 3
    )


def test_the_units_of_a_feature_change_nothing(overlapping):
    data = overlapping(200, 4)
    rescaled = replace(data, rows=data.rows * [1e-3, 1, 1e4, 5] + [0, 100, -7, 0])
    np.testing.assert_allclose(
        *(fit(each, Recipe(), SILENT).apply(each.rows) for each in (data, rescaled)), atol=1e-4
    )
