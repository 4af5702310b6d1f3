"""Small pieces of the report's English."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """Write a number with its noun, as in "1 clip" or "3 clips"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    """Join items as in "a, b and c"."""
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
