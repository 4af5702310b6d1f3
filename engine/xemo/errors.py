"""Failures that the user can understand and act on."""

from collections.abc import Mapping
from typing import TypeVar

from xemo.language import tr

Choice = TypeVar("Choice")


class XemoError(Exception):
    """A failure whose message is shown to the user as it is, and so names the cause in plain words."""


class Cancelled(Exception):
    """The user stopped the work."""


def choose(table: Mapping[str, Choice], name: str | None, missing: str) -> Choice:
    """Look up a name that the user gave. `missing` is the sentence for one that the table lacks."""
    if name is None or name not in table:
        choices = tr("Choose one of: {}.").format(", ".join(table))
        raise XemoError(f"{missing.format(name)} {choices}")
    return table[name]


def explain(error: XemoError | OSError) -> str:
    """Return the message to show the user for an error."""
    if isinstance(error, OSError) and error.filename:
        return tr("Cannot use {}: {}.").format(error.filename, error.strerror)
    return str(error)
