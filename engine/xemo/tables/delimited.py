"""Splitting text that has commas, semicolons, tabs, bars or spaces between its cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.tables.headings import count_headings

_DELIMITERS = "\t;|, "

# Label Studio puts all of a recording's regions in one cell.
csv.field_size_limit(2**24)


def find_delimiter(path: Path, text: str) -> str:
    """Return the delimiter that gives known headings and rows of even length.

    The standard library's `csv.Sniffer` is not used, since titles and decimal commas mislead it.
    """
    opening = list(islice(filter(str.strip, io.StringIO(text, None)), 100))

    def fit(delimiter: str) -> tuple[bool, int, float]:
        rows = [cells for _, cells in _split(path, opening, delimiter) if len(cells) > 1]
        headings = max(map(count_headings, rows), default=0)
        evenness = max(Counter(map(len, rows)).values(), default=0) / max(len(opening), 1)
        # Spaces come last, since they also lie between the words of a title and after commas.
        common = delimiter != " " and 2 * len(rows) >= len(opening)
        return common or (delimiter != " " and headings > 1), headings, round(evenness, 1)

    return max(_DELIMITERS, key=fit)


def split_rows(path: Path, text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of its first line. A quotation mark that is left open is an error."""
    for number, cells in _split(path, io.StringIO(text, None), delimiter):
        if any(_swallows_rows(cell, delimiter, len(cells)) for cell in cells if "\n" in cell):
            raise _unclosed_quote_error(path, number)
        yield number, cells


def _split(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise _unclosed_quote_error(path, number) from None


def _swallows_rows(cell: str, delimiter: str, width: int) -> bool:
    """Tell whether a cell of several lines holds the table's next rows, rather than a note."""
    later = [line for line in cell.split("\n")[1:] if line]
    rows = sum(line.count(delimiter) >= max(width - 1, 1) and f"{delimiter} " not in line for line in later)
    return 2 * rows > len(later)


def _unclosed_quote_error(path: Path, number: int) -> XemoError:
    return XemoError(
        tr("{}, row {}: a quotation mark is opened and not closed. Remove it.").format(path.name, number)
    )
