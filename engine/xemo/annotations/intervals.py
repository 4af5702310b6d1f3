"""Tiers of labelled intervals, and how several of them make one."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from xemo.text.spelling import folded


class Interval(NamedTuple):
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: list[Interval]
    participant: str = ""
    shared_names: tuple[str, ...] = ()
    """They mean this tier with others like it: `emotion` for `emotion@A`. The last is the widest."""
    glosses: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What its controlled vocabulary says of each value: a description, or the same in other languages."""
    untimed: int = 0
    """How many of its annotations could be given no times."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.shared_names

    @property
    def kind(self) -> str:
        return self.names[-1]

    def may_share_a_voice_with(self, other: "Tier") -> bool:
        return self.participant == other.participant or not (self.participant and other.participant)


class Marked(NamedTuple):
    interval: Interval
    participant: str
    texts: list[str]
    """Its own text, then that of each other coder who marked the same stretch."""


def named(name: str, tiers: Iterable[Tier]) -> list[Tier]:
    return [tier for tier in tiers if name in tier.names]


def names_of(tiers: Iterable[Tier]) -> list[str]:
    """Each tier's own name, and the names that mean several."""
    meant: dict[str, set[str]] = {}
    for tier in tiers:
        for name in reversed(tier.names):
            meant.setdefault(name, set()).add(tier.name)
    return [name for name, own in meant.items() if name in own or len(own) > 1]


def merged(tiers: Iterable[Tier]) -> list[Marked]:
    """The intervals of one recording's tiers, in order of time. What several coders marked comes once."""
    done: list[tuple[Tier, list[Interval], dict[Interval, Marked]]] = []
    for tier in sorted(tiers, key=lambda tier: not tier.participant):
        earlier = [(kept, marks) for other, kept, marks in done if tier.may_share_a_voice_with(other)]
        own = {}
        for interval in tier.intervals:
            same = [marks[each] for kept, marks in earlier for each in coinciding(interval, kept)]
            for mark in same:
                mark.texts.append(interval.text)
            if not same:
                own[interval] = Marked(interval, tier.participant, [interval.text])
        done.append((tier, list(own), own))
    return sorted(mark for _, _, marks in done for mark in marks.values())


def agreed(texts: list[str], meaning_of: Callable[[str], object]) -> str:
    """What most of the coders say, in whichever word; empty where there is no majority."""
    if len(texts) < 2:
        return "".join(texts)
    meanings = [meaning_of(text) or folded(text) for text in texts]
    [(most, count)] = Counter(meanings).most_common(1)
    return texts[meanings.index(most)] if 2 * count > len(texts) else ""


def coinciding(one: Interval, others: Sequence[Interval]) -> list[Interval]:
    """Those of a tier's intervals that share with this one more than half of the shorter."""
    start = attrgetter("start")
    near = others[
        max(bisect_right(others, one.start, key=start) - 1, 0) : bisect_left(others, one.end, key=start)
    ]
    return [
        each
        for each in near
        if 2 * (min(each.end, one.end) - max(each.start, one.start))
        > min(each.end - each.start, one.end - one.start)
    ]
