"""The order in which a study's utterances are drawn for the check by ear.

The utterances fall into strata, one for each participant at each visit. The draw goes in laps, and in each
lap every stratum that still has an utterance gets one turn. This module needs no audio, so a simulation can
draw exactly as the check does.
"""

from collections import defaultdict

import numpy as np
from numpy.random import Generator

from xemo.data.arrays import Indices

SHUFFLED_TOGETHER = 10
"""Turns are shuffled in blocks of this size. Otherwise groups would alternate, and a listener could tell."""


def even_order(
    strata: Indices,
    random: Generator,
    participants: Indices | None = None,
    groups: Indices | None = None,
    visits: Indices | None = None,
) -> Indices:
    """Return the positions of all utterances, in the order in which they are drawn.

    Each array has a whole number for each utterance. Any first part of the order is spread evenly over the
    strata, and over the participants, groups and visits where those are given. Every stratum has the same
    chance of each place in a lap, and every utterance of a stratum has the same chance of each of its turns.

    Example:
        drawn = even_order(strata, np.random.default_rng(0), participants, groups, visits)[:80]
        chances = 1 / np.bincount(strata)[strata[drawn]]
    """
    _, firsts, strata = np.unique(strata, return_index=True, return_inverse=True)
    if not (count := len(firsts)):
        return np.zeros(0, np.intp)
    alike = np.zeros(count, np.intp)
    places = _places_on_a_circle(
        np.arange(count) if participants is None else participants[firsts],
        alike if groups is None else groups[firsts],
        alike if visits is None else visits[firsts],
        random,
    )
    # Each lap starts at a random point of the circle, which is what makes the strata's chances equal.
    starts = random.integers(count, size=np.bincount(strata).max())
    shuffled = random.permutation(len(strata))
    laps = np.empty_like(shuffled)
    laps[shuffled] = ranks_within(strata[shuffled])
    blocks = (places[strata] + starts[laps]) % count // SHUFFLED_TOGETHER
    return np.lexsort((random.random(len(strata)), blocks, laps))


def ranks_within(codes: Indices) -> Indices:
    """Return, for each item, how many earlier items have the same code."""
    order = np.argsort(codes, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])
    return ranks


def _places_on_a_circle(
    participants: Indices, groups: Indices, visits: Indices, random: Generator
) -> Indices:
    """Place the strata on a circle so that any arc has its share of each participant, group and visit."""
    strata_of: dict[int, list[int]] = defaultdict(list)
    for stratum in np.lexsort((random.random(len(visits)), visits)).tolist():
        strata_of[participants[stratum]].append(stratum)
    # Participants of one group who came to the same visits can stand in for one another.
    peers: dict[tuple[tuple[int, int], ...], list[list[int]]] = defaultdict(list)
    for own in strata_of.values():
        peers[tuple((groups[each], visits[each]) for each in own)].append(own)
    angles = np.empty(len(visits))
    for members in peers.values():
        table = random.permutation(np.array(members))
        people, width = table.shape
        # As in a Latin square, neighbours begin with different visits, and each then goes through the rest.
        first_visits = np.argsort(random.random((people // width + 1, width))).ravel()[:people]
        in_turn = table[np.arange(people), (first_visits + np.arange(width)[:, None]) % width].ravel()
        angles[in_turn] = (np.arange(table.size) + random.random()) / table.size
    return np.argsort(np.argsort(angles))
