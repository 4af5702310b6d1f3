"""The entries that hold a project's sections. Each recording's marks have an entry of their own."""

import json
from typing import Any

from xemo.project.entries import Entries, named, parsed, plain
from xemo.segments.sections import Sections

_PREFIX = "sections:"
_KINDS = ("marks", "handed_over")


def read_sections(entries: Entries) -> Sections:
    """Read the sections' entries. Raises ValueError where they are damaged."""
    return parsed(Sections, {kind: named(entries, _PREFIX + kind) for kind in _KINDS})


def section_changes(old: Sections, new: Sections) -> tuple[list[str], dict[str, str]]:
    """Return the entries that have gone, and those to write."""
    before, after = _values(old), _values(new)
    changed = {
        name: json.dumps(value, default=plain) for name, value in after.items() if value != before.get(name)
    }
    return list(before.keys() - after.keys()), changed


def _values(sections: Sections) -> dict[str, Any]:
    """Return the sections as values for the project's entries, by the entries' names."""
    return {
        f"{_PREFIX}{kind}:{key}": value for kind in _KINDS for key, value in getattr(sections, kind).items()
    }
