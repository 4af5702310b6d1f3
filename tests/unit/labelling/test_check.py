import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import balanced_accuracy_score, cohen_kappa_score

from xemo.labelling.check import agreement, check


def test_accuracy_has_wilsons_interval_and_uar_is_the_mean_recall():
    truths, labels = "a" * 30 + "b" * 10, "a" * 27 + "b" * 9 + "a" * 4
    found = check("abc", truths, labels)
    wilson = stats.binomtest(33, 40).proportion_ci(method="wilson")
    assert (found.accuracy.low, found.accuracy.high) == pytest.approx(np.multiply(wilson, 100), abs=0.01)
    assert found.uar.value == pytest.approx(100 * balanced_accuracy_score(list(truths), list(labels)))
    assert found.unheard == ("c",)


def test_a_perfect_sample_is_not_certain_and_one_class_gives_no_uar():
    assert check("ab", "ab" * 10, "ab" * 10).uar.low < 85
    assert check("ab", "a" * 20, "a" * 20).uar is None


@pytest.mark.parametrize(
    ("shares", "recalls"), [([0.5, 0.5], [0.8, 0.8]), ([0.85, 0.15], [0.95, 0.5]), ([0.2] * 5, [0.9] * 5)]
)
def test_the_interval_of_uar_covers_the_truth(shares, recalls):
    random, classes, covered = np.random.default_rng(0), range(len(shares)), []
    for _ in range(600):
        truths = random.choice(classes, 40, p=shares)
        labels = np.where(random.random(40) < np.take(recalls, truths), truths, (truths + 1) % len(shares))
        if uar := check(classes, truths.tolist(), labels.tolist()).uar:
            covered.append(uar.low <= 100 * np.mean(recalls) <= uar.high)
    assert 0.9 <= np.mean(covered) < 0.995


def test_kappa_is_cohens():
    first, second = "aaaabbbbccccaabbccab", "aaabbbbaccccabbbcaab"
    found = agreement(first, second)
    assert found.kappa.value == pytest.approx(cohen_kappa_score(list(first), list(second)))
    assert 0.2 < found.kappa.low < found.kappa.value < found.kappa.high < 0.95
    assert (found.count, found.percent) == (20, 80)


def test_kappa_at_its_edges():
    assert agreement("a" * 10, "a" * 10).kappa is None
    perfect = agreement("ab" * 5, "ab" * 5).kappa
    assert perfect.value == perfect.high == 1
    assert perfect.low < 0.8
