"""Unpacking cells that hold JSON, as Label Studio's do: a choice, a rating, or a list of regions."""

import ast
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from xemo.tables.limits import MOST_ROWS
from xemo.tables.sheet import SheetRow, as_text

_CONTENTS = ("labels", "choices", "taxonomy", "rating", "number", "text")
_OPENINGS = ("[{", '["', '{"', "[ {", '[ "', "[]", "['")


def unpack_json_cells(headings: list[str], rows: list[SheetRow]) -> tuple[list[str], list[SheetRow]]:
    """Return the headings and rows with plain text in every cell, and a row for each region."""
    if not any(cell.startswith(_OPENINGS) for _, cells in rows for cell in cells):
        return headings, rows
    more: dict[str, None] = {}
    found = []
    for number, cells in rows:
        for plain, added in _regions(cells):
            more |= dict.fromkeys(name for name in added if name not in headings and len(more) < 20)
            found.append((number, plain, added))
        if len(found) > MOST_ROWS:
            return headings, rows
    headings = [*headings, *more]
    return headings, [
        (
            number,
            [added.get(name, cell) for name, cell in zip(headings, plain + [""] * len(more), strict=True)],
        )
        for number, plain, added in found
    ]


def _regions(cells: list[str]) -> Iterator[tuple[list[str], dict[str, str]]]:
    """Yield each region's cells, and its further values by name, such as its start and end."""
    values = list(map(_parsed, cells))
    regions: dict[tuple[str, str], dict[int | str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for column, items in enumerate(values):
        for item in filter(_is_region, items):
            region = regions[str(item["start"]), str(item["end"])]
            if "labels" in item or (
                item.keys() & _CONTENTS and item.keys() <= {"start", "end", "channel", *_CONTENTS}
            ):
                region[column].append(item)
            else:
                region |= {name: [value] for name, value in item.items()}
    whole = [[item for item in items if not _is_region(item)] for items in values]
    if not regions:
        yield list(map(_plain, whole)), {}
    for place, ((start, end), region) in enumerate(regions.items()):
        # A choice that was made for each region is exported without its times, in the regions' order.
        own = [[items[place]] if len(items) == len(regions) else items for items in whole]
        added = {name: _plain(value) for name, value in region.items() if isinstance(name, str)}
        yield (
            [_plain(region.get(at, items)) for at, items in enumerate(own)],
            added | {"start": start, "end": end},
        )


def _parsed(cell: str) -> list[Any]:
    """Return the items in a cell. A cell of ordinary text is its own single item."""
    # pandas writes a list in Python's notation, with single quotes.
    parse = ast.literal_eval if cell.startswith(("[{'", "['")) else json.loads
    try:
        value = parse(cell) if cell.startswith(_OPENINGS) else cell
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        return [cell]
    return value if isinstance(value, list) else [value]


def _is_region(item: Any) -> bool:
    """Tell whether a JSON value is a region, which has a start and an end."""
    return isinstance(item, dict) and "start" in item and "end" in item


def _plain(value: Any, depth: int = 0) -> str:
    """Return the text in a value, however deeply Label Studio has wrapped it."""
    if isinstance(value, list) and depth < 5:
        return ", ".join(dict.fromkeys(filter(None, (_plain(each, depth + 1) for each in value))))
    if isinstance(value, dict) and depth < 5:
        return _plain(
            next((value[name] for name in _CONTENTS if name in value), list(value.values())), depth + 1
        )
    return as_text(value)
