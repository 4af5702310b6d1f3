"""Looking up a name that the user gave in one of the engine's tables."""

from collections.abc import Mapping
from typing import TypeVar

from xemo.errors import XemoError

Entry = TypeVar("Entry")


def choose(table: Mapping[str, Entry], name: str | None, kind: str) -> Entry:
    if name is None or name not in table:
        raise XemoError(f"There is no {kind} called “{name}”. Choose one of: {', '.join(table)}.")
    return table[name]
