"""Reading the cells of a table file in any format that XEmo knows."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.tables import spss, workbooks
from xemo.tables.delimited import find_delimiter, split_rows
from xemo.tables.encodings import Decoder
from xemo.tables.headings import count_headings
from xemo.tables.limits import check_bytes, check_cells, check_rows
from xemo.tables.parquet import read_parquet
from xemo.tables.records import read_records
from xemo.tables.sheet import Sheet, sheet_of

JSON = (".json", ".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".tab", ".psv", ".parquet", *JSON, *workbooks.SUFFIXES, *spss.SUFFIXES)
"""The extensions of files that are tables by their name."""
UNREAD = (
    ".dta", ".rds", ".rda", ".rdata", ".sas7bdat", ".xpt", ".por", ".omv", ".jasp", ".numbers", ".gsheet",
)  # fmt: skip
"""The extensions of tables that have to be exported from their own programs."""


def read_cells(path: Path, decoder: Decoder, progress: Progress) -> list[Sheet]:
    """Return the file's sheets. Only a workbook has more than one."""
    suffix = path.suffix.lower()
    if suffix in UNREAD:
        problem = tr("XEmo cannot read the format of {}. Export it as CSV or .xlsx.")
        raise XemoError(problem.format(path.name))
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [
            _split_single_column(each, progress) for each in workbooks.read_workbook(path, data, progress)
        ]
    if data.startswith(b"PAR1") and data.endswith(b"PAR1", 8):
        return [_headed_sheet(path, read_parquet(path, data), progress)]
    if suffix in spss.SUFFIXES or data.startswith((b"$FL2", b"$FL3")):
        return [_headed_sheet(path, spss.read_spss(path, data, progress), progress)]
    check_rows(path, data.count(b"\n"))
    text = decoder.decode(path, data)
    if suffix in JSON:
        return [_json_sheet(path, text, progress)]
    check_cells(path, max(map(text.count, "\t;|,")))
    delimiter = find_delimiter(path, text)
    sheet = sheet_of(path, split_rows(path, text, delimiter), progress)
    return [_split_single_column(replace(sheet, splits_at_commas=delimiter == ","), progress)]


def read_bytes(path: Path) -> bytes:
    """Return the content of a table file, unless it is missing or too large."""
    if not path.is_file():
        raise XemoError(tr("There is no table {}.").format(path))
    try:
        check_bytes(path, path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror)) from error


def _headed_sheet(path: Path, rows: Iterable[Iterable[object]], progress: Progress) -> Sheet:
    """Make a sheet whose first row is the header. Its records are numbered from 1."""
    return replace(sheet_of(path, enumerate(rows), progress), is_headed=True)


def _json_sheet(path: Path, text: str, progress: Progress) -> Sheet:
    """Read JSON records as a sheet, with a column for each key."""
    records = read_records(path, text)
    headings = list(dict.fromkeys(key for record in records for key in record))
    check_cells(path, len(records) * len(headings))
    rows = ([record.get(key) for key in headings] for record in records)
    return _headed_sheet(path, [headings, *rows], progress)


def _split_single_column(sheet: Sheet, progress: Progress) -> Sheet:
    """Split a sheet that has each line in one cell, as a spreadsheet saves a CSV that it misread."""
    if not sheet.rows or any(any(cells[1:]) for _, cells in sheet.rows):
        return sheet
    header = sheet.rows[0][1][0]
    delimiter = max(",;|", key=lambda each: count_headings(header.split(each)))
    if count_headings(header.split(delimiter)) < 2:
        return sheet
    rows = (
        (number, row)
        for number, cells in sheet.rows
        for _, row in split_rows(sheet.path, cells[0], delimiter)
    )
    return replace(sheet_of(sheet.path, rows, progress, sheet.title), splits_at_commas=delimiter == ",")
