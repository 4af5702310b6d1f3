"""Templates for file names that are made of several cells, such as `dia{Dialogue}_utt{Utterance}`."""

import re
from collections import Counter
from itertools import islice, product

from xemo.corpus.sources.label_tables.file_index import FileIndex, unpadded
from xemo.tables.grid import Grid, place_of
from xemo.tables.headings import TIMES, is_index_heading
from xemo.text.file_names import stem_of
from xemo.text.spelling import folded

_FIELD = re.compile(r"\{([^{}]+)\}")
_PIECE = re.compile(r"(\d+|[^\W\d_]+)")
_MOST_TRIED = 50
_MOST_COLUMNS = 50
_SAMPLED_FILES = 200


def is_template(heading: str | None) -> bool:
    return bool(heading and _FIELD.search(heading))


def with_names(grid: Grid, template: str, index: FileIndex) -> Grid:
    """Add a column of the names that a template makes, if the grid has all the columns in its braces."""
    names = _filled(grid, template)
    if names is None or place_of(grid, template) is not None:
        return grid
    return grid.with_column(template, list(map(index.as_padded, names)))


def guess_template(grid: Grid, index: FileIndex) -> str | None:
    """Return a template that gives most recordings a row each, or most rows a recording, if there is one."""
    stems = [stem_of(name).rpartition("/")[2] for name in index.listing.audio]
    columns = [
        place
        for place, heading in enumerate(grid.headings[:_MOST_COLUMNS])
        if not set("{}") & set(heading)
        and not (any(grid.given) and is_index_heading(grid.given[place]))
        and not grid.is_headed(place, *TIMES, "valence")
    ]
    values = {place: {unpadded(_whole(cells[place])) for _, cells in grid.rows} for place in columns}
    wanted = set(map(unpadded, stems))

    def options(piece: str, before: str) -> list[str]:
        """List the columns that hold a piece of a name, then the piece itself. `dia` favours `Dialogue`."""
        holding = [grid.headings[at] for at in columns if piece.isalnum() and unpadded(piece) in values[at]]
        holding.sort(key=lambda heading: not (before and folded(heading).startswith(folded(before)[:3])))
        return [*(f"{{{heading}}}" for heading in holding), piece]

    def candidates(stem: str) -> list[str]:
        pieces = list(filter(None, _PIECE.split(stem)))
        befores = ["".join(re.findall(r"[^\W\d_]+", "".join(pieces[:at]))[-1:]) for at in range(len(pieces))]
        made = map("".join, islice(product(*map(options, pieces, befores)), 100 * _MOST_TRIED))
        distinct = (each for each in made if 0 < len(fields := _FIELD.findall(each)) == len(set(fields)))
        return list(islice(distinct, _MOST_TRIED))

    def fit(template: str) -> int:
        rows = Counter(map(unpadded, _filled(grid, template) or ()))
        return sum(rows[name] == 1 for name in wanted)

    # A file that the table lacks would spell no template, so the one with the most known pieces is tried.
    sample = stems[:: 1 + len(stems) // _SAMPLED_FILES]
    example = max(sample, key=lambda stem: sum(len(options(piece, "")) > 1 for piece in _PIECE.findall(stem)))
    fits = {template: fit(template) for template in candidates(example)[: 1 + 2_000_000 // len(grid.rows)]}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and 2 * fits[best] >= min(len(wanted), len(grid.rows)) else None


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
