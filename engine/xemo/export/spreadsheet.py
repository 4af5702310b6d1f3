"""Writing CSV files in which a spreadsheet cannot mistake the user's text for a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from xemo.system.outputs import write_output

CsvCell = str | Path | float | None
CsvTable = Iterable[Sequence[CsvCell]]

_FORMULA_SIGNS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(table: CsvTable, decimal_comma: bool = False, byte_order_mark: bool = False) -> bytes:
    """Return a table as the content of a CSV file.

    The defaults suit the command line. A spreadsheet expects its locale's decimal mark, and a byte-order
    mark.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_comma else ",", lineterminator="\n")
    writer.writerows([_cell_text(cell, decimal_comma) for cell in row] for row in table)
    return text.getvalue().encode("utf-8-sig" if byte_order_mark else "utf-8", "backslashreplace")


def save_csv(table: CsvTable, path: Path, kind: str, **marks: bool) -> None:
    """Write a table as a CSV file.

    `kind` is as in `write_output`, and `marks` are the options of `to_csv`.
    """
    write_output(path, kind, to_csv(table, **marks))


def _cell_text(cell: CsvCell, decimal_comma: bool) -> str:
    """Format one cell. Text that begins like a formula gets a prefix, so that it stays text."""
    if cell is None:
        return ""
    if isinstance(cell, str | Path):
        # A path is guarded in a way that leaves it a path to the same file.
        guard = "./" if isinstance(cell, Path) else "'"
        return (guard if str(cell).lstrip(" ").startswith(_FORMULA_SIGNS) else "") + str(cell)
    return str(cell).replace(".", ",") if decimal_comma else str(cell)
