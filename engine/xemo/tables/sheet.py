"""A sheet: the rows of a table file or of one worksheet, with every cell as text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from xemo.language import tr
from xemo.progress import Progress
from xemo.tables.encodings import INVISIBLE
from xemo.tables.limits import check_cells, check_rows

_QUOTED = re.compile(r"""=?"([^"]*)"|'([^']*)'|“([^“”]*)”""")

SheetRow = tuple[int, list[str]]
"""A row's number, as a spreadsheet or an editor shows it, and its cells."""


@dataclass(frozen=True)
class Sheet:
    """The rows of one table as its file has them, including any titles and notes."""

    path: Path
    rows: list[SheetRow]
    """The rows, without the empty ones."""
    title: str = ""
    """The worksheet's title, if the workbook has several."""
    splits_at_commas: bool = False
    """Whether commas separate the cells, in which case a decimal comma may have split one in two."""
    is_headed: bool = False
    """Whether the file's format says that the first row is the header."""
    is_own: bool = False
    """Whether the sheet is known to be one of XEmo's exports."""
    is_clip_list: bool = False
    """Whether the sheet began as the list that `xemo corpus` writes."""

    @property
    def name(self) -> str:
        """The name by which messages refer to the sheet."""
        return tr("{}, sheet “{}”").format(self.path.name, self.title) if self.title else self.path.name


def sheet_of(
    path: Path, rows: Iterable[tuple[int, Iterable[object]]], progress: Progress, title: str = ""
) -> Sheet:
    """Make a sheet of numbered rows, whose cells may be of any type."""
    kept = []
    for number, row in rows:
        progress.check()
        if any(cells := list(map(as_text, row))):
            kept.append((number, cells))
            check_rows(path, len(kept))
    check_cells(path, len(kept) * max((len(cells) for _, cells in kept), default=0))
    return Sheet(path, kept, title)


def as_text(cell: object) -> str:
    """Return a cell's value without spare spaces, invisible characters or enclosing quotation marks."""
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    return "" if cell is None else _cleaned(str(cell))


@lru_cache(4096)
def _cleaned(text: str) -> str:
    """Clean a cell's text. The result is cached, since speakers and labels recur in row after row."""
    text = " ".join(text.split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(INVISIBLE)
    if text.endswith(('"', "'", "”")) and (quoted := _QUOTED.fullmatch(text)):
        return "".join(quoted.groups("")).strip()
    # Spreadsheets, and XEmo's own exports, put an apostrophe before what should stay text.
    return re.sub(r"^'(?=[\d=+@-])", "", text) if text.startswith("'") else text
