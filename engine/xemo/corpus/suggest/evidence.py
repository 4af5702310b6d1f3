"""Comparing two columns by how their values go together. Empty values are no evidence."""

from collections import defaultdict
from collections.abc import Sequence


def values_by(keys: Sequence[str], values: Sequence[str]) -> dict[str, set[str]]:
    """Return the values that occur beside each key."""
    found = defaultdict(set)
    for key, value in set(zip(keys, values, strict=True)):
        if key and value:
            found[key].add(value)
    return found


def determines(keys: Sequence[str], values: Sequence[str]) -> bool:
    """Tell whether no key occurs with two values, as a participant has only one group."""
    return all(len(own) == 1 for own in values_by(keys, values).values())


def say_the_same(one: Sequence[str], other: Sequence[str]) -> bool:
    """Tell whether two columns divide the rows in the same way, whatever they call the divisions."""
    return len(set(one)) == len(set(other)) == len(set(zip(one, other, strict=True)))
