"""Whose turn it is in a study's check, given the labels so far.

`xemo.labelling.sample` plans the laps. This module resumes that plan after any labels, and lets recordings
that were added since catch up. Strata that joined the study together form a cohort. Each cohort has a plan of
its own, and the cohort that is least far through its plan goes next.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xemo.data.arrays import Indices, Mask, Vector
from xemo.labelling.candidates import Candidate
from xemo.labelling.labels import HumanLabel, mark_of
from xemo.labelling.sample import even_order, ranks_within

MOST_GROWTH = 1.25
"""A stratum that has grown by more than this factor since it had a turn is given that turn again."""


class Stratum(NamedTuple):
    """One participant at one visit. The turns are spread evenly over the first three fields."""

    participant: Hashable
    group: Hashable = ()
    visit: Hashable = ()
    occasion: Hashable = ()
    """The values of all columns that tell this stratum from the participant's others."""


class Queue(NamedTuple):
    """The clips that the check has yet to ask about."""

    order: Indices
    """The positions in `Turns.clips` of the clips that are left, in the order of the draw."""
    overdue: int
    """How many of them, from the front, it takes to make the sample even again."""


class Turns:
    """Orders a study's clips so that its strata take turns in the check."""

    def __init__(self, clips: Sequence[Candidate], strata: Mapping[int, Hashable]) -> None:
        """Number the strata.

        `clips` are in the order of their hashes, and `strata` is keyed by their rows.
        """
        self.clips = clips
        self._positions = {each: at for at, each in enumerate(clips)}
        files: dict[Hashable, set[str]] = defaultdict(set)
        for each in clips:
            files[strata[each.row]].add(each.file_hash)
        # Numbered by their files, the strata keep their turns when a name or an utterance is corrected.
        keys = sorted(files, key=lambda key: min(files[key]))
        numbers = {key: at for at, key in enumerate(keys)}
        self._strata = np.array([numbers[strata[each.row]] for each in clips], np.intp)
        self._marks = [set(map(mark_of, files[key])) for key in keys]
        self.pool = " ".join(sorted({min(each) for each in self._marks}))
        """What a label that is drawn now stores as `HumanLabel.pool`."""
        described = [key if isinstance(key, Stratum) else Stratum(key) for key in keys]
        self._traits = [_numbered(each[field] for each in described) for field in range(3)]
        self._overlaps: dict[str, Indices] = {}
        self._plans: dict[bytes, tuple[Indices, Indices]] = {}

    def chance_of(self, clip: Candidate, barred: Collection[Candidate]) -> float:
        """Return the chance of a clip at its stratum's turn, where the `barred` clips cannot be drawn."""
        return 1 / int(self._sizes(barred)[self._strata[self._positions[clip]]])

    def queue(
        self, given: Mapping[Candidate, HumanLabel], barred: Collection[Candidate], taken: Iterable[Candidate]
    ) -> Queue:
        """Order the clips that are neither `barred`, nor `taken` already, nor among the labels `given`."""
        is_left = ~self._mask([*barred, *taken, *given])
        drawn = [
            (int(self._strata[self._positions[clip]]), label)
            for clip, label in given.items()
            if label.chance and clip in self._positions and clip not in barred
        ]
        cohorts, merged = self._cohorts(drawn)
        turns, outgrown = self._turns_had(drawn, self._sizes(barred), merged)
        left = np.flatnonzero(is_left)
        left = left[np.argsort(self._strata[left], kind="stable")]
        counts = np.bincount(self._strata[left], minlength=len(turns))
        starts = np.cumsum(counts) - counts

        orders, reached = [left[:0]], 0.0
        times: list[Vector] = [np.zeros(0)]
        for cohort in np.unique(cohorts):
            is_member = cohorts == cohort
            strata, laps = self._plan(is_member)
            is_coming = (laps >= turns[strata]) & (laps < (turns + counts)[strata])
            strata, laps = strata[is_coming], laps[is_coming]
            orders.append(left[starts[strata] + laps - turns[strata]])
            times.append(_times(laps, laps < outgrown[strata], int(is_member.sum())))
            laps_had = np.ceil(np.maximum(turns, outgrown) / merged)
            reached = max(reached, _time_reached(laps_had[is_member]))
        time = np.concatenate(times)
        return Queue(np.concatenate(orders)[np.argsort(time, kind="stable")], int((time < reached).sum()))

    def _mask(self, clips: Iterable[Candidate]) -> Mask:
        """Mark these clips among `self.clips`."""
        mask = np.zeros(len(self.clips), bool)
        mask[[self._positions[each] for each in clips if each in self._positions]] = True
        return mask

    def _sizes(self, barred: Iterable[Candidate]) -> Indices:
        """Count each stratum's clips that are not barred."""
        return np.bincount(self._strata[~self._mask(barred)], minlength=len(self._marks))

    def _cohorts(self, drawn: Sequence[tuple[int, HumanLabel]]) -> tuple[Indices, Indices]:
        """Return each stratum's cohort, and how many strata of the earlier draws are now merged in it.

        Strata merge where the column of visits has gone, as in a hand-over that withholds it.
        """
        # A pool that lacks the label's own stratum is about files that have been rewritten since.
        pools = dict.fromkeys(label.pool for stratum, label in drawn if self._overlap(label.pool)[stratum])
        overlaps = np.array([*map(self._overlap, pools), np.ones(len(self._marks), np.intp)])
        return (overlaps > 0).argmax(axis=0), overlaps.max(axis=0)

    def _overlap(self, pool: str) -> Indices:
        """Count each stratum's files that are in a label's pool."""
        if pool not in self._overlaps:
            marks = set(pool.split())
            self._overlaps[pool] = np.array([len(each & marks) for each in self._marks], np.intp)
        return self._overlaps[pool]

    def _turns_had(
        self, drawn: Sequence[tuple[int, HumanLabel]], sizes: Indices, merged: Indices
    ) -> tuple[Indices, Indices]:
        """Count each stratum's turns that still hold, and its turns from when it had far fewer clips."""
        turns, outgrown = np.zeros((2, len(sizes)), np.intp)
        for stratum, label in drawn:
            assert label.chance
            has_grown = merged[stratum] == 1 and sizes[stratum] * label.chance > MOST_GROWTH
            (outgrown if has_grown else turns)[stratum] += 1
        return turns, outgrown

    def _plan(self, is_member: Mask) -> tuple[Indices, Indices]:
        """Return the stratum and the lap of each of a cohort's turns, in their order."""
        if (key := is_member.tobytes()) not in self._plans:
            strata = np.sort(self._strata[is_member[self._strata]])
            random = np.random.default_rng(int(min(self._marks[strata[0]]), 16))
            strata = strata[even_order(strata, random, *(each[strata] for each in self._traits))]
            self._plans[key] = strata, ranks_within(strata)
        return self._plans[key]


def _times(laps: Indices, is_repeat: Mask, members: int) -> Vector:
    """Say how far through its laps a cohort will be at each coming turn. Repeated turns come first."""
    times = np.full(len(laps), -1.0)
    laps = laps[~is_repeat]
    later_in_lap = np.searchsorted(laps, laps, side="right") - np.arange(len(laps)) - 1
    times[~is_repeat] = laps + (members - later_in_lap - 0.5) / members
    return times


def _time_reached(laps_had: Vector) -> float:
    """Say how far through its laps a cohort was at its latest turn, on the scale of `_times`."""
    most = laps_had.max()
    return float(most - 1 + ((laps_had == most).sum() - 0.5) / len(laps_had)) if most else 0.0


def _numbered(values: Iterable[Hashable]) -> Indices:
    """Give equal values the same number, counting from 0 in the order in which they first occur."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(each, len(numbers)) for each in values], np.intp)
