"""Tiers of labelled intervals, and the merging of several coders' or participants' tiers."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from xemo.text.spelling import folded


class Interval(NamedTuple):
    """A stretch of a recording, in seconds, with its label or words."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Tier:
    """One row of intervals in a TextGrid or an ELAN file."""

    name: str
    intervals: list[Interval]
    participant: str = ""
    shared_names: tuple[str, ...] = ()
    """Names that select this tier along with similar ones, as `emotion` does `emotion@A`, narrowest first."""
    glosses: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The descriptions and translations that the tier's controlled vocabulary gives for each value."""
    untimed: int = 0
    """The number of the tier's annotations that could not be given times."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.shared_names

    @property
    def kind(self) -> str:
        """The widest of the tier's names, which says what it holds but not whose it is."""
        return self.names[-1]

    def may_share_a_voice_with(self, other: "Tier") -> bool:
        """Say whether both tiers could be about the same person."""
        return self.participant == other.participant or not (self.participant and other.participant)


class Marked(NamedTuple):
    """An interval of merged tiers, with everything that the coders wrote there."""

    interval: Interval
    participant: str
    texts: list[str]
    """The interval's own text comes first, and then that of each other coder who marked the same stretch."""


def named(name: str, tiers: Iterable[Tier]) -> list[Tier]:
    """Return the tiers that a name selects."""
    return [tier for tier in tiers if name in tier.names]


def names_of(tiers: Iterable[Tier]) -> list[str]:
    """Return the names to choose from: each tier's own, and those that select several tiers."""
    meant: dict[str, set[str]] = {}
    for tier in tiers:
        for name in reversed(tier.names):
            meant.setdefault(name, set()).add(tier.name)
    return [name for name, own in meant.items() if name in own or len(own) > 1]


def merged(tiers: Iterable[Tier]) -> list[Marked]:
    """Merge one recording's tiers in order of time. A stretch that several coders marked appears once."""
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
    """Return the label that most coders gave, counting synonyms together, or "" if there is no majority."""
    if len(texts) < 2:
        return "".join(texts)
    meanings = [meaning_of(text) or folded(text) for text in texts]
    [(most, count)] = Counter(meanings).most_common(1)
    return texts[meanings.index(most)] if 2 * count > len(texts) else ""


def coinciding(one: Interval, others: Sequence[Interval]) -> list[Interval]:
    """Return the intervals of a tier that overlap this one by more than half of the shorter of the two."""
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
