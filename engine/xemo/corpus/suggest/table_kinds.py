"""Telling a participant sheet from a label table, so that a person's mood is never a clip's label."""

from pathlib import Path

from xemo.corpus.listing import list_folder
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.atoms import code_of
from xemo.corpus.sources.label_tables.exports import is_clip_list
from xemo.corpus.sources.label_tables.file_column import find_file_columns, is_file_heading
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.sheets import holds_file_names
from xemo.corpus.suggest.file_columns import file_columns
from xemo.corpus.vocabulary import is_impersonal, is_personal
from xemo.progress import Progress
from xemo.tables.grid import Grid
from xemo.tables.headings import rank_as


def is_participant_sheet(path: Path, folder: Path, progress: Progress) -> bool:
    """Tell whether a file that the user brings is about people, and holds no label table for the folder."""
    reader = TableReader(list_folder(folder, progress), CorpusSettings(), progress)
    grids = reader.chosen_grids(path)
    others = [grid for grid in grids if not is_about_people(grid, reader.index)]
    return len(others) < len(grids) and not any(find_file_columns(grid, reader.index) for grid in others)


def is_about_people(grid: Grid, index: FileIndex) -> bool:
    """Tell whether a table's rows are participants or visits, even if the files are called `P01.wav`."""
    if not grid.rows or grid.has("emotion") or (grid.has("start") and grid.has("end")) or is_clip_list(grid):
        return False
    describes_a_study = grid.has("group", "visit", "state")
    # A wide sheet has a column of files for each visit, and a long one has files beside its IDs and groups.
    listed = len(file_columns(grid, index))
    if listed > 1 or (
        listed
        and grid.has("participant")
        and grid.has("group", "visit")
        and not grid.has("speaker", "valence")
    ):
        return True
    if not (columns := find_file_columns(grid, index)):
        is_rated = grid.has("valence") and any(map(is_file_heading, grid.given))
        has_codes = any(_holds_personal_codes(grid, at) for at in range(min(len(grid.given), 3)))
        return has_codes if is_rated else has_codes or describes_a_study or grid.has("trait", "speaker")
    column = columns[0]
    heading, cells = grid.given[column], grid.values(column)
    if holds_file_names(grid, column):
        return False
    if any(rank_as(role, heading) is not None for role in ("speaker", "visit")):
        return True
    if is_file_heading(heading):
        # Under `Recording`, only codes are people, and a rating beside them alone is of the recording.
        if grid.has("valence") and not describes_a_study:
            return False
        ids = [cell for cell in cells if (code := code_of(cell)) and code.prefix and not is_impersonal(cell)]
    else:
        ids = [cell for cell in cells if code_of(cell) or cell.replace(" ", "").isalpha()]
    are_people = _holds_personal_codes(grid, column) or (describes_a_study and 2 * len(ids) > len(cells))
    return are_people and not _has_other_speakers(grid, len(set(cells)))


def _holds_personal_codes(grid: Grid, column: int) -> bool:
    """Tell whether most cells are codes such as `P05` or `subject 5`."""
    cells = grid.values(column)
    return 2 * sum(is_personal(code.prefix) for code in map(code_of, cells) if code) > len(cells)


def _has_other_speakers(grid: Grid, code_count: int) -> bool:
    """Tell whether a column of speakers has fewer names than there are codes, which then are not people."""
    columns = (at for at, heading in enumerate(grid.given) if rank_as("speaker", heading) is not None)
    return any(0 < len(set(grid.values(column))) < code_count for column in columns)
