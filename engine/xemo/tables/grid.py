"""A grid: a sheet's rows under their headings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.tables.headings import is_blank, is_heading_for
from xemo.tables.regions import unpack_json_cells
from xemo.tables.sheet import Sheet, SheetRow
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_SAMPLED_ROWS = 2000
_GLANCED_ROWS = 20


@dataclass(frozen=True)
class Grid:
    """A sheet's rows below its header, all of one width."""

    sheet: Sheet
    headings: list[str]
    """A distinct heading for each column. A column that has none is called by its number."""
    given: list[str]
    """The headings as the sheet has them, which may be empty."""
    rows: list[SheetRow]

    @property
    def sample(self) -> list[SheetRow]:
        """An even sample of the rows, which is all of them in a small table."""
        return self.rows[:: 1 + len(self.rows) // _SAMPLED_ROWS]

    def values(self, column: int) -> list[str]:
        """Return an even sample of the column's cells, without the blank ones."""
        return [cells[column] for _, cells in self.sample if not is_blank(cells[column])]

    def has(self, *roles: str) -> bool:
        """Tell whether some column has a known heading for one of these roles."""
        return bool(self.headed(*roles))

    def headed(self, *roles: str) -> list[int]:
        """Return the columns that have a known heading for one of these roles."""
        return [column for column in range(len(self.given)) if self.is_headed(column, *roles)]

    def is_headed(self, column: int, *roles: str) -> bool:
        """Tell whether a column's heading means one of these roles."""
        return is_heading_for(self.given[column], *roles)

    def cells(self, column: int) -> list[str]:
        """Return every row's cell in a column."""
        return [cells[column] for _, cells in self.rows]

    @cached_property
    def _headed_width(self) -> int:
        return max((at + 1 for at, heading in enumerate(self.given) if heading), default=len(self.given))

    def check_width(self, row: SheetRow) -> None:
        """Refuse a row that an unquoted comma has shifted, since its values would be in the wrong columns."""
        number, cells = row
        if self.sheet.splits_at_commas and any(cells[self._headed_width :]):
            problem = tr(
                "{} has more cells than there are headings. If a cell holds a comma, as in 3,5, put "
                "it in quotation marks, or save the table as .xlsx."
            )
            raise XemoError(problem.format(tr("{}, row {}").format(self.sheet.name, number)))

    def with_column(self, heading: str, cells: list[str]) -> "Grid":
        """Return the grid with one more column at its right."""
        rows = [(number, [*row, cell]) for (number, row), cell in zip(self.rows, cells, strict=True)]
        name = heading or tr("The file of the same name")
        return replace(self, headings=[*self.headings, name], given=[*self.given, name], rows=rows)

    def repeats(self, column: int) -> bool:
        """Tell whether some value of a column stands in more than one row."""
        values = self.values(column)
        return len(set(values)) < len(values)

    def is_measured(self, column: int) -> bool:
        """Tell whether a column holds only numbers. Few rows are checked, since columns may be thousands."""
        sample = self.rows[:: 1 + len(self.rows) // _GLANCED_ROWS]
        return all(parse_number(cells[column]) is not None for _, cells in sample)


def grid_below(sheet: Sheet, start: int) -> Grid:
    """Return the rows below the header, which is at place `start` in the rows, or -1 if there is none."""
    width = max((len(cells) for _, cells in sheet.rows), default=0)
    header = sheet.rows[start][1] if start >= 0 else []
    given = _padded(header, width)
    rows = [(number, _padded(cells, width)) for number, cells in sheet.rows[start + 1 :]]
    rows = [row for row in rows if row[1] != given]
    if header:
        given, rows = unpack_json_cells(given, rows)
    seen: Counter[str] = Counter()
    headings = []
    for place, heading in enumerate(given, 1):
        heading = heading or f"Column {place}"
        seen[heading] += 1
        headings.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return Grid(sheet, headings, given, rows)


def place_of(grid: Grid, heading: str) -> int | None:
    """Return the place of the column with this heading, whatever its case and accents."""
    return next((place for place, each in enumerate(grid.headings) if folded(each) == folded(heading)), None)


def check_heading(grids: Sequence[Grid], heading: str) -> None:
    """Refuse a heading that the user has named, if none of the grids has it."""
    if all(place_of(grid, heading) is None for grid in grids):
        known = some_of([f"“{each}”" for grid in grids for each in grid.headings], 12)
        problem = tr("{} has no column “{}”. It has {}.")
        raise XemoError(problem.format(grids[0].sheet.path.name, heading, known))


def _padded(cells: list[str], width: int) -> list[str]:
    return cells if len(cells) == width else cells + [""] * (width - len(cells))
