"""Recognising a participant sheet that lists each participant's files by name."""

from collections.abc import Sequence

from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.name_parts import Kind, parts_of
from xemo.corpus.sources.sheets import holds_file_names
from xemo.corpus.suggest.evidence import say_the_same
from xemo.tables.grid import Grid
from xemo.text.numbers import parse_number


def file_columns(grid: Grid, index: FileIndex) -> list[int]:
    """Return the columns that list files: one for each visit in a wide sheet, or one in a long sheet.

    A column of IDs is none, even where the files are called `P01.wav`.
    """
    files: dict[int, set[int]] = {}
    for column in range(len(grid.headings)):
        cells = [] if grid.is_measured(column) else grid.values(column)
        found = [
            own[0] for cell in cells if parse_number(cell) is None and len(own := index.find(cell).files) == 1
        ]
        is_new = all(own.isdisjoint(found) for own in files.values())
        if 2 * len(set(found)) > len(cells) and is_new:
            files[column] = set(found)
    columns = list(files)
    if len(columns) == len(grid.headings) or (
        len(columns) == 1 and not _holds_more_than_ids(grid, columns[0])
    ):
        return []
    return columns


def people_columns(grid: Grid, with_files: Sequence[int]) -> list[int]:
    """Return the columns that may say whose the files are, the likeliest first.

    Each of them groups the files in another way, so there is a question to ask if there are several.
    """
    others = [column for column in range(len(grid.headings)) if column not in with_files]
    possible = [column for column in others if not grid.is_headed(column, "group", "visit", "trait")]
    is_wide = len(with_files) > 1
    found = (
        [column for column in others if _is_in_the_names(grid, column, with_files)]
        or [column for column in others if grid.is_headed(column, "speaker", "participant")]
        or [column for column in possible if is_wide and not grid.repeats(column)]
        or possible
        or others
    )
    # A wide sheet has one row for each participant, and a long one has several.
    fitting = [column for column in found if grid.repeats(column) != is_wide]
    if fitting and not is_wide:
        found = [column for column in found if not _counts_the_rows(grid, column)]
    found.sort(key=lambda at: (at not in fitting, not grid.is_headed(at, "speaker"), grid.is_measured(at)))
    distinct: list[int] = []
    for column in found:
        if not any(say_the_same(grid.cells(column), grid.cells(earlier)) for earlier in distinct):
            distinct.append(column)
    return distinct


def _is_in_the_names(grid: Grid, column: int, with_files: Sequence[int]) -> bool:
    """Tell whether a column's codes mostly occur in the file names of their own rows."""
    count = sum(
        any(part.kind is Kind.CODE and part.key == key_of(cells[column]) for part in parts_of(cells[at]))
        for _, cells in grid.rows
        for at in with_files
    )
    return 2 * count > len(grid.rows)


def _counts_the_rows(grid: Grid, column: int) -> bool:
    """Tell whether a column only numbers the rows from 1."""
    return list(map(parse_number, grid.cells(column))) == list(range(1, len(grid.rows) + 1))


def _holds_more_than_ids(grid: Grid, column: int) -> bool:
    """Tell whether cells are files' names, with an extension, a visit or a take, and not plain IDs."""
    cells = grid.values(column)
    kinds = (Kind.VISIT, Kind.TAKE, Kind.DATE)
    are_numbered = 2 * sum(any(part.kind in kinds for part in parts_of(cell)) for cell in cells) > len(cells)
    return holds_file_names(grid, column) or are_numbered
