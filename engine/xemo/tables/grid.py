"""A sheet's rows under their headings."""

from collections import Counter
from dataclasses import dataclass, replace

from xemo.language import tr
from xemo.tables.cells import Sheet, SheetRow
from xemo.tables.headings import is_blank, rank_as
from xemo.tables.regions import unpacked
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

SAMPLED_ROWS = 2000
_GLANCED_ROWS = 20


@dataclass(frozen=True)
class Grid:
    """A sheet's rows below its header, all of one width."""

    sheet: Sheet
    headings: list[str]
    """No two alike. A column without one is called by its number."""
    given: list[str]
    """The headings as the sheet has them, which may be empty."""
    rows: list[SheetRow]

    def values(self, column: int) -> list[str]:
        """A sample of the cells that hold something."""
        sample = self.rows[:: 1 + len(self.rows) // SAMPLED_ROWS]
        return [cells[column] for _, cells in sample if not is_blank(cells[column])]

    def has(self, *roles: str) -> bool:
        """Whether a heading is known for any of them."""
        return any(rank_as(role, heading) is not None for heading in self.given for role in roles)

    def with_column(self, heading: str, cells: list[str]) -> "Grid":
        rows = [(number, [*row, cell]) for (number, row), cell in zip(self.rows, cells, strict=True)]
        name = heading or tr("The file of the same name")
        return replace(self, headings=[*self.headings, name], given=[*self.given, name], rows=rows)

    def is_measured(self, column: int) -> bool:
        """Whether a column is all numbers, by a look that is quick enough for thousands of them."""
        sample = self.rows[:: 1 + len(self.rows) // _GLANCED_ROWS]
        return all(parse_number(cells[column]) is not None for _, cells in sample)


def grid_below(sheet: Sheet, start: int) -> Grid:
    """`start` is the header's place among the rows; -1 for none."""
    width = max((len(cells) for _, cells in sheet.rows), default=0)
    header = sheet.rows[start][1] if start >= 0 else []
    given = _padded(header, width)
    rows = [(number, _padded(cells, width)) for number, cells in sheet.rows[start + 1 :]]
    rows = [row for row in rows if row[1] != given]
    if header:
        given, rows = unpacked(given, rows)
    seen: Counter[str] = Counter()
    headings = []
    for place, heading in enumerate(given, 1):
        heading = heading or f"Column {place}"
        seen[heading] += 1
        headings.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return Grid(sheet, headings, given, rows)


def place_of(grid: Grid, heading: str) -> int | None:
    return next((place for place, each in enumerate(grid.headings) if folded(each) == folded(heading)), None)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))
