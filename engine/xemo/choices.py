"""Looking up a name that the user gave in one of the engine's tables."""

from collections.abc import Mapping
from typing import TypeVar

from xemo.errors import XemoError
from xemo.language import tr

Entry = TypeVar("Entry")


def choose(table: Mapping[str, Entry], name: str | None, missing: str) -> Entry:
    """`missing` is the sentence for a name that the table lacks, with a place for that name."""
    if name is None or name not in table:
        choices = tr("Choose one of: {}.").format(", ".join(table))
        raise XemoError(f"{missing.format(name)} {choices}")
    return table[name]
