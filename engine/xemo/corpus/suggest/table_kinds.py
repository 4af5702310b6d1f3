"""Telling a participant sheet from a label table, so that a person's mood is never a clip's label."""

from pathlib import Path

from xemo.corpus.listing import list_folder
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.atoms import code_of
from xemo.corpus.sources.label_tables.file_column import find_file_columns, is_file_heading
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.label_table import LABELS
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.name_parts import KINDS_OF_ID, parts_of
from xemo.corpus.sources.sheets import holds_file_names
from xemo.corpus.suggest.file_columns import file_columns
from xemo.corpus.vocabulary import is_personal
from xemo.progress import Progress
from xemo.tables.grid import Grid
from xemo.tables.headings import is_heading_for

_OF_A_STUDY = ("group", "visit", "state")
"""The kinds of headings that describe a study's design."""
_ID_WITHIN_COLUMNS = 3


def is_participant_sheet(path: Path, folder: Path, progress: Progress) -> bool:
    """Tell whether a file that the user brings is about people, and holds no label table for the folder."""
    reader = TableReader(list_folder(folder, progress), CorpusSettings(), progress)
    grids = reader.chosen_grids(path)
    others = [grid for grid in grids if not is_about_people(grid, reader.index)]
    return len(others) < len(grids) and not any(find_file_columns(grid, reader.index) for grid in others)


def is_about_people(grid: Grid, index: FileIndex) -> bool:
    """Tell whether a table's rows are participants or visits, even if the files are called `P01.wav`."""
    if not grid.rows or (grid.has("start") and grid.has("end")) or grid.sheet.is_clip_list:
        return False
    if columns := find_file_columns(grid, index):
        is_sheet = _lists_files_of_participants(grid, index) or _names_people(grid, columns[0])
        return is_sheet and not grid.has("emotion")
    if grid.has(*LABELS) and any(map(_is_only_for_files, grid.given)):
        # This is a label table that does not fit the folder.
        return False
    first_columns = range(min(len(grid.given), _ID_WITHIN_COLUMNS))
    return grid.has(*_OF_A_STUDY, "trait") or any(_holds_personal_codes(grid, at) for at in first_columns)


def _lists_files_of_participants(grid: Grid, index: FileIndex) -> bool:
    """Tell whether a table has a column of files for each visit, or files beside IDs and groups."""
    count = len(file_columns(grid, index))
    is_a_study = grid.has("participant") and grid.has("group", "visit") and not grid.has("speaker", "valence")
    return count > 1 or (count == 1 and is_a_study)


def _names_people(grid: Grid, column: int) -> bool:
    """Tell whether a column that matches the files' whole names holds participants or visits."""
    heading, cells = grid.given[column], grid.values(column)
    if holds_file_names(grid, column):
        return False
    if is_heading_for(heading, "speaker", "visit"):
        return True
    is_a_study, has_codes = grid.has(*_OF_A_STUDY), _holds_personal_codes(grid, column)
    if _is_only_for_files(heading):
        return has_codes and is_a_study and not grid.has("speaker")
    if is_file_heading(heading) and grid.has("valence", "arousal") and not is_a_study:
        return False
    # Bare numbers fit files such as `Anna/1.wav` by chance.
    if is_a_study and (has_codes or (grid.is_measured(column) and not grid.has("valence", "arousal"))):
        return True
    are_ids = 2 * sum(all(part.kind in KINDS_OF_ID for part in parts_of(cell)) for cell in cells) > len(cells)
    are_people = has_codes or (are_ids and (is_a_study or grid.has("trait")))
    return are_people and not _has_other_speakers(grid, len(set(cells)))


def _is_only_for_files(heading: str) -> bool:
    """Tell a heading such as `file` or `path` from `Recording`, under which people put their codes too."""
    return is_file_heading(heading) and not is_heading_for(heading, "recording_id")


def _holds_personal_codes(grid: Grid, column: int) -> bool:
    """Tell whether most cells are codes such as `P05` or `subject 5`."""
    cells = grid.values(column)
    return 2 * sum(is_personal(code.prefix) for code in map(code_of, cells) if code) > len(cells)


def _has_other_speakers(grid: Grid, code_count: int) -> bool:
    """Tell whether a column of speakers has fewer names than there are codes, which then are not people.

    Bare numbers do not count as names, since an exact code is the better evidence.
    """
    named = (set(grid.values(column)) for column in grid.headed("speaker") if not grid.is_measured(column))
    return any(0 < len(names) < code_count for names in named)
