"""Turning typed values into the JSON of a project's entries, and back."""

from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Any, TypeVar

from pydantic import TypeAdapter

Entries = dict[str, Any]
"""Plain JSON values by the name of their entry."""

_Value = TypeVar("_Value")
_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def named(entries: Entries, kind: str) -> Entries:
    """Return the entries that are called `KIND:NAME`, by NAME."""
    prefix = f"{kind}:"
    return {name.removeprefix(prefix): value for name, value in entries.items() if name.startswith(prefix)}


def parsed(kind: type[_Value], value: Any) -> _Value:
    """Check a JSON value and return it as that type. Raises ValueError where it does not fit."""
    typed: _Value = _adapter(kind).validate_python(value)
    return typed


def plain(value: object) -> Any:
    """Return a dataclass or a path as JSON values, without the fields that are at their defaults."""
    # Pydantic's own JSON mode refuses file names whose bytes are not text.
    return _with_text_paths(_adapter(type(value)).dump_python(value, exclude_defaults=True))


def _with_text_paths(value: Any) -> Any:
    """Return a nested value with every path turned into a string."""
    if isinstance(value, dict):
        return {_with_text_paths(name): _with_text_paths(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_text_paths, value))
    return str(value) if isinstance(value, PurePath) else value
