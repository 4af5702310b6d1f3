"""Telling the people on tiers from their roles."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


def people(intervals: Sequence[tuple[Hashable, str, str]]) -> list[str]:
    """Return who speaks in each interval, given its file, that file's own speaker and its tier's name.

    A name that comes with several people's files is a role, such as "participant", and not one person.
    """
    seen_with, names_in = defaultdict(set), defaultdict(set)
    for file, owner, name in intervals:
        if owner and name:
            seen_with[name].add(owner)
            names_in[file].add(name)

    def person(file: Hashable, owner: str, name: str) -> str:
        if not owner or name == owner or len(seen_with[name]) < 2:
            return name or owner
        return f"{owner} {name}" if len(names_in[file]) > 1 else owner

    return [person(*each) for each in intervals]
