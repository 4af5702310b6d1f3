"""Templates for file names that are made of several cells, such as `dia{Dialogue}_utt{Utterance}`."""

import re

from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.tables.grid import Grid, place_of

_FIELD = re.compile(r"\{([^{}]+)\}")


def is_template(heading: str | None) -> bool:
    return bool(heading and _FIELD.search(heading))


def with_names(grid: Grid, template: str, index: FileIndex) -> Grid:
    """Add a column of the names that a template makes, if the grid has all the columns in its braces."""
    names = _filled(grid, template)
    if names is None or place_of(grid, template) is not None:
        return grid
    return grid.with_column(template, list(map(index.as_padded, names)))


def _filled(grid: Grid, template: str) -> list[str] | None:
    """Return the name that a template makes of each row, or None if the grid lacks one of its columns."""
    places = [place for heading in _FIELD.findall(template) if (place := place_of(grid, heading)) is not None]
    first, *texts = _FIELD.split(template)[::2]
    if len(places) < len(texts):
        return None
    return [
        first + "".join(_whole(cells[place]) + text for place, text in zip(places, texts, strict=True))
        for _, cells in grid.rows
    ]


def _whole(cell: str) -> str:
    """Return a number without decimals, since pandas and spreadsheets may write the ID 7 as `7.0`."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell) if cell.endswith("0") else cell
