import random

import pytest

from xemo.study.levels import in_natural_order


@pytest.mark.parametrize(
    "levels",
    [
        ["before", "after"],
        ["Before therapy", "during therapy", "After therapy"],
        ["PRE", "mid", "POST", "Follow-up"],
        ["pre-test", "post-test"],
        ["baseline", "week 2", "Week 10", "3 months", "1 year"],
        ["vorher", "nachher"],
        ["przed", "po"],
        ["control", "active"],
        ["placebo", "5 mg", "20 mg"],
        ["T1", "T2", "T10"],
        ["day-7", "day-1", "day1", "day7"],
        ["Day -7", "Day -1"],
        ["week-1", "week-2", "week-10"],
        ["-1", "0,5", "2", "10"],
        ["low", "medium", "high"],
        ["mild", "moderate", "severe"],
        ["28.11.2023", "3.1.2024", "1.2.2024"],
        ["11/28/2023", "1/3/2024", "2/1/2024"],
        ["2023-11-28", "2024-01-03"],
        ["f", "m"],
        ["no", "yes"],
    ],
)
def test_levels_come_in_their_natural_order(levels):
    for seed in range(4):
        assert in_natural_order(random.Random(seed).sample(levels, len(levels))) == levels
    assert in_natural_order(levels[::-1]) == levels
