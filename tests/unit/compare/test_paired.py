from pathlib import Path

import numpy as np
import pytest
from scipy.stats import ttest_rel

from xemo.compare.cell import Cell
from xemo.compare.paired import paired_test
from xemo.compare.plan import Split, Trial
from xemo.corpus.clips import Recording
from xemo.evaluate.metrics import score_labels
from xemo.evaluate.scoring import ScoredClip
from xemo.evaluate.significance import holm

FILE = Path("long.wav")


def cell(right, speakers, truths, target=1):
    clips = tuple(
        ScoredClip(
            Recording(FILE, str(speaker), span=(number, number + 1)),
            str(truth),
            (str(truth if hit else 1 - truth),),
            False,
        )
        for number, (hit, speaker, truth) in enumerate(zip(right, speakers, truths, strict=True))
    )
    return Cell(Trial(Split((0,), target), "any"), None, "", clips)


def two_methods(random, speakers, truths, gain=0.0):
    """Each suits some speakers better than the other does."""
    skills = random.uniform(0.3, 0.85, (2, speakers.max() + 1)) + np.array([[gain], [0]])
    return random.random((2, len(speakers))) < skills[:, speakers]


def test_it_is_the_paired_t_test_where_speakers_are_alike():
    speakers, truths = np.repeat(np.arange(10), 60), np.tile([0, 1], 300)
    rights = two_methods(np.random.default_rng(0), speakers, truths, 0.1)
    found = paired_test([tuple(cell(right, speakers, truths) for right in rights)])
    uars = 100 * rights.reshape(2, 10, 60).mean(axis=2)
    assert found.points == pytest.approx(uars[0].mean() - uars[1].mean())
    assert found.p == pytest.approx(ttest_rel(*uars).pvalue)


def test_equal_methods_seldom_differ_though_speakers_are_uneven():
    random = np.random.default_rng(1)
    speakers = np.repeat(np.arange(8), [8, 10, 15, 20, 20, 30, 40, 60])
    truths = (random.random(len(speakers)) < np.linspace(0, 0.6, 8)[speakers]).astype(int)
    p_values = [
        paired_test(
            [tuple(cell(right, speakers, truths) for right in two_methods(random, speakers, truths))]
        ).p
        for _ in range(300)
    ]
    assert 0.005 < np.mean(np.array(p_values) < 0.05) < 0.07


def test_a_target_used_twice_is_no_more_evidence_but_a_second_target_is():
    speakers, truths = np.repeat(np.arange(10), 60), np.tile([0, 1], 300)
    rights = two_methods(np.random.default_rng(0), speakers, truths, 0.1)
    first, second = (tuple(cell(right, speakers, truths, target) for right in rights) for target in (1, 2))
    assert paired_test([first, first]).p == pytest.approx(paired_test([first]).p)
    assert paired_test([first, second]).p < paired_test([first]).p


def test_few_speakers_prove_nothing():
    truths = np.tile([0, 1], 20)
    better, worse = np.ones(40, bool), np.arange(40) % 20 > 0
    for speakers, expected in (
        (np.zeros(40, int), None),
        (np.arange(40) // 20, pytest.approx(0.392, abs=1e-3)),
    ):
        assert paired_test([(cell(better, speakers, truths), cell(worse, speakers, truths))]).p == expected


def test_holms_correction():
    assert holm([0.01, 0.04, 0.03, 0.005], 4) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.01, 0.5], 20) == pytest.approx([0.2, 1])


def test_analysing_the_same_clips_again_does_not_narrow_the_interval():
    truths, labels = ["a", "b"] * 20, ["a", "b", "a", "a"] * 10
    once = score_labels("ab", truths, labels, [""] * 40)
    often = score_labels("ab", truths * 10, labels * 10, [""] * 400, rounds=10)
    assert (often.uar, often.count) == (once.uar, 40)


def test_a_span_that_has_two_labels_does_not_set_a_method_apart_from_itself():
    clips = tuple(ScoredClip(Recording(FILE, span=(0, 1)), truth, ("a",), False) for truth in "ab")
    twice = Cell(Trial(Split((0,), 1), "any"), None, "", clips)
    assert paired_test([(twice, twice)]).points == 0
