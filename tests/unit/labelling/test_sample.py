"""The even order of a study's check, without any audio."""

import numpy as np
import pytest

from xemo.labelling.sample import even_order


def design(sizes=(60, 30), visits=2, dropouts=0):
    """Return the stratum, participant, group and visit of each utterance. Strata have 1 to 5 of them."""
    people = [group for group, size in enumerate(sizes) for _ in range(size)]
    strata = [
        (person, group, visit)
        for person, group in enumerate(people)
        for visit in range(1 if dropouts and person % dropouts == 0 else visits)
    ]
    return np.array([(at, *each) for at, each in enumerate(strata) for _ in range(1 + at % 5)]).T


def drawn(seed, strata, *traits):
    return even_order(strata, np.random.default_rng(seed), *traits)


def test_every_utterance_comes_once_and_no_stratum_gets_a_turn_ahead():
    strata = design((4, 3))[0] * 7 + 3
    order = drawn(0, strata)
    assert sorted(order) == list(range(len(strata)))
    laps = [list(strata[order[:at]]).count(strata[each]) for at, each in enumerate(order)]
    assert laps == sorted(laps)
    assert list(order) == list(drawn(0, strata)) != list(drawn(1, strata))
    assert not len(drawn(0, strata[:0]))


@pytest.mark.parametrize("visits", [2, 3])
def test_any_first_draws_are_spread_over_participants_groups_and_visits(visits):
    strata, people, groups, times = columns = design(visits=visits)
    for seed in range(20):
        order = drawn(seed, *columns)[: strata.max() + 1]
        assert len(set(people[order[:80]])) == 80
        cells = np.eye(2 * visits)[(groups * visits + times)[order]]
        surplus = np.abs((cells - cells.mean(axis=0)).cumsum(axis=0))
        # Strata in a random order stray by 6 to 10.
        assert surplus.max() < 4
        assert surplus[9::10].max() <= 2


def test_each_stratum_and_each_of_its_utterances_has_the_same_chance():
    columns = design((7, 2), visits=3, dropouts=4)
    strata, count = columns[0], 1000
    times = np.bincount(np.concatenate([drawn(seed, *columns)[:7] for seed in range(count)]))
    expected = count * 7 / (strata.max() + 1) / np.bincount(strata)[strata]
    assert np.abs((times - expected) / np.sqrt(expected)).max() < 3.5


def test_the_order_does_not_give_away_the_group_or_the_visit():
    _, _, groups, visits = columns = design((20, 20))
    orders = np.array([drawn(seed, *columns)[:80] for seed in range(50)])
    for trait in (groups[orders], visits[orders]):
        assert abs(trait[:, 0].mean() - 0.5) < 0.25
        for lag in (1, 2, 3, 4, 10):
            assert abs((trait[:, lag:] == trait[:, :-lag]).mean() - 0.5) < 0.08
