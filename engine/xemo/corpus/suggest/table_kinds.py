"""Telling a participant sheet from a label table, so that a person's mood is never a clip's label."""

from xemo.audio.decode import SUFFIXES
from xemo.corpus.sources.atoms import code_of
from xemo.corpus.sources.label_tables.columns import find_file_column
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.suggest.file_columns import file_columns
from xemo.corpus.vocabulary import is_personal
from xemo.tables.grid import Grid
from xemo.tables.headings import rank_as
from xemo.text.file_names import suffix_of
from xemo.text.spelling import folded

ABOUT_PEOPLE = ("group", "visit", "state", "trait")
"""The kinds of headings that a participant sheet has beside its IDs."""


def names_people(heading: str) -> bool:
    return rank_as("speaker", heading) is not None or rank_as("participant", heading) is not None


def names_files(grid: Grid) -> bool:
    """By a heading that could not be about people."""
    return any(
        rank_as("file", each) is not None and folded(each) not in ("id", "name") for each in grid.given
    )


def is_about_people(grid: Grid, index: FileIndex) -> bool:
    """Also where its IDs or visits happen to be the whole names of files, as with `P01.wav`."""
    if not grid.rows or grid.has("emotion") or (grid.has("start") and grid.has("end")):
        return False
    if _lists_files_of_participants(grid, index):
        return True
    if names_files(grid):
        return False
    column = find_file_column(grid, index, None)
    if column is None:
        ids = [at for at, heading in enumerate(grid.given) if at == 0 or names_people(heading)]
        return grid.has(*ABOUT_PEOPLE) or any(_are_people(grid.values(at)) for at in ids)
    cells = grid.values(column)
    if any(suffix_of(cell) in SUFFIXES for cell in cells):
        return False
    if any(rank_as(role, grid.given[column]) is not None for role in ("speaker", "visit")):
        return True
    are_ids = 2 * sum(bool(code_of(cell)) or cell.replace(" ", "").isalpha() for cell in cells) > len(cells)
    return not grid.has("speaker") and (
        _are_people(cells) or (are_ids and grid.has("group", "visit", "state"))
    )


def _lists_files_of_participants(grid: Grid, index: FileIndex) -> bool:
    """Tell whether a table has a column of files for each visit, or files beside IDs and groups."""
    columns = file_columns(grid, index)
    is_a_study = grid.has("participant") and grid.has("group", "visit") and not grid.has("speaker", "valence")
    return len(columns) > 1 or (bool(columns) and is_a_study)


def _are_people(cells: list[str]) -> bool:
    return 2 * sum(is_personal(code.prefix) for code in map(code_of, cells) if code) > len(cells)
