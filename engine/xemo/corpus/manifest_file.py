"""A manifest as plain JSON values, which is how a project stores it.

Most cells recur, so each distinct one is written once, and a row lists its cells by their numbers.
"""

from dataclasses import replace
from typing import Any

from pydantic import TypeAdapter

from xemo.corpus.manifest import Cell, Heading, Manifest, Origin, Role, Row
from xemo.corpus.reading import Stretch

_MANIFEST = TypeAdapter(Manifest)


def manifest_to_json(manifest: Manifest) -> dict[str, Any]:
    """Return a manifest as JSON values. Each distinct cell is stored once, and rows give its number."""
    numbers: dict[tuple[Heading, Cell], int] = {}
    rows = [
        [
            row.file,
            *row.stretch,
            [numbers.setdefault(item, len(numbers)) for item in row.cells.items()],
            row.size,
            row.modified,
            row.tracks,
        ]
        for row in (*manifest.rows, *manifest.absent)
    ]
    cells = [
        [True, heading.value, *cell] if isinstance(heading, Role) else [False, heading, *cell]
        for heading, cell in numbers
    ]
    rest, count = _MANIFEST.dump_python(replace(manifest, rows=(), absent=())), len(manifest.rows)
    return {**rest, "cells": cells, "rows": rows[:count], "absent": rows[count:]}


def manifest_from_json(written: dict[str, Any]) -> Manifest:
    """Read a manifest back. Damaged values raise ValueError, TypeError or LookupError."""
    cells = [
        (Role(heading) if is_role else heading, Cell(value, Origin(origin), where))
        for is_role, heading, value, origin, where in written["cells"]
    ]
    rows = tuple(
        Row(
            file,
            Stretch(span and tuple(span), channel),
            dict(cells[number] for number in numbers),
            size,
            modified,
            tuple(tracks),
        )
        for file, span, channel, numbers, size, modified, tracks in (
            *written["rows"],
            *written.get("absent", ()),
        )
    )
    rest, count = _MANIFEST.validate_python({**written, "rows": (), "absent": ()}), len(written["rows"])
    return replace(rest, rows=rows[:count], absent=rows[count:])
