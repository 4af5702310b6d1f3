"""Recognising a participant sheet that lists each participant's files by name."""

from collections.abc import Sequence

from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.name_parts import Kind, parts_of
from xemo.corpus.sources.sheets import holds_file_names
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


def people_column(grid: Grid, with_files: Sequence[int]) -> int:
    """Return the column that says whose the files are.

    That is one whose codes are in the files' names, or else one that is headed as participants. A column
    that repeats its values goes before one that merely numbers the rows.
    """

    def fit(column: int) -> tuple[bool, bool, bool, bool]:
        in_names = sum(
            any(part.kind is Kind.CODE and part.key == key_of(cells[column]) for part in parts_of(cells[at]))
            for _, cells in grid.rows
            for at in with_files
        )
        is_speaker, is_participant = grid.is_headed(column, "speaker"), grid.is_headed(column, "participant")
        values = grid.values(column)
        return (
            2 * in_names > len(grid.rows),
            is_speaker or is_participant,
            len(set(values)) < len(values),
            is_speaker,
        )

    return max((column for column in range(len(grid.headings)) if column not in with_files), key=fit)


def _holds_more_than_ids(grid: Grid, column: int) -> bool:
    """Tell whether cells are files' names, with an extension, a visit or a take, and not plain IDs."""
    cells = grid.values(column)
    kinds = (Kind.VISIT, Kind.TAKE, Kind.DATE)
    are_numbered = 2 * sum(any(part.kind in kinds for part in parts_of(cell)) for cell in cells) > len(cells)
    return holds_file_names(grid, column) or are_numbered
