"""Finding the column of a table that names the recordings, by looking its cells up among the files."""

from dataclasses import dataclass

from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.tables.grid import Grid
from xemo.tables.headings import TIMES, is_heading_for, is_index_heading
from xemo.text.numbers import parse_number

_RIVAL_SHARE = 0.8
"""A column is a rival of the best one if it names at least this share of as many files."""


@dataclass(frozen=True)
class _Candidate:
    """A column in which some cells name recordings."""

    column: int
    files: dict[int, list[int]]
    """The files that each of its cells names, by the row's number."""
    weight: int
    """The weight of the evidence: each different cell counts, and a path counts more than a bare name."""
    has_names: bool
    """Whether those cells are more than bare numbers, which any column of numbers may match by chance."""
    has_file_heading: bool

    @property
    def file_count(self) -> int:
        return len({place for files in self.files.values() for place in files})


def is_file_heading(heading: str) -> bool:
    """Tell whether a heading is clearly about files. `ID` and `Name` could as well be about people."""
    return is_heading_for(heading, "file") and not is_heading_for(heading, "any_id")


def find_file_columns(grid: Grid, index: FileIndex) -> list[int]:
    """Return the column that names the recordings best, followed by any others that could be meant.

    The list is empty if no column names a recording. Bare numbers need a heading such as `file` or `ID`,
    except as the rival of another column.
    """
    candidates = _candidates(grid, index, is_thorough=False)
    # A sample can miss the few rows of a large table whose recordings are present.
    if len(grid.sample) < len(grid.rows) and not any(each.has_names for each in candidates):
        candidates = _candidates(grid, index, is_thorough=True)
    usable = [each for each in candidates if each.has_names or grid.is_headed(each.column, "file")]
    if not usable:
        return []
    best = max(usable, key=lambda each: (each.has_names, each.weight, each.has_file_heading))
    rivals = [each for each in candidates if _is_rival(each, best)]
    return [each.column for each in sorted([best, *rivals], key=lambda each: -each.file_count)]


def _candidates(grid: Grid, index: FileIndex, is_thorough: bool) -> list[_Candidate]:
    """List the columns whose cells name recordings. Unless `is_thorough`, only a sample of rows is tried."""
    # Columns of numbers are many in a table of measurements, and matter only beside a heading for files.
    may_be_numbered = grid.has("file") and index.has_numbered_files
    candidates = []
    for column, heading in enumerate(grid.given):
        is_headed = is_heading_for(heading, "file")
        may_be_numbers = is_headed or (may_be_numbered and not _has_another_role(heading))
        if not may_be_numbers and grid.is_measured(column):
            continue
        rows = grid.rows if is_thorough else grid.sample
        cells = {row[column] for _, row in rows} - {""}
        matches = {
            cell: match
            for cell in cells
            if (match := index.find(cell)).files and (may_be_numbers or parse_number(cell) is None)
        }
        if matches:
            files = {number: matches[row[column]].files for number, row in rows if row[column] in matches}
            weight = sum(1 + match.closeness for match in matches.values())
            has_names = any(parse_number(cell) is None for cell in matches)
            candidates.append(_Candidate(column, files, weight, has_names, is_file_heading(heading)))
    return candidates


def _has_another_role(heading: str) -> bool:
    """Tell whether a heading means something other than a file, such as a time or a label."""
    roles = (*TIMES, "emotion", "valence", "arousal", "channel", "rater", "trait")
    return is_index_heading(heading) or is_heading_for(heading, *roles)


def _is_rival(other: _Candidate, best: _Candidate) -> bool:
    """Tell whether a column could as well be the file's, and would give some row another recording."""
    is_weaker = (other.has_names < best.has_names and other.has_file_heading <= best.has_file_heading) or (
        other.has_file_heading < best.has_file_heading and other.has_names <= best.has_names
    )
    if is_weaker or other.file_count < _RIVAL_SHARE * best.file_count:
        return False
    return any(set(files).isdisjoint(best.files.get(row, ())) for row, files in other.files.items())
