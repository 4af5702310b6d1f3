"""The cells of a text table, JSON, a workbook or a Parquet file, as text."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.tables.delimited import find_delimiter, split_rows
from xemo.tables.encodings import INVISIBLE, Decoder
from xemo.tables.headings import roles_among
from xemo.tables.opendocument import merged_in_opendocument
from xemo.tables.records import read_records

_MB = 2**20
MOST_BYTES = 100 * _MB
MOST_UNPACKED_BYTES = 500 * _MB
MOST_ROWS = 1_000_000
MOST_CELLS = 20_000_000
JSON = (".json", ".jsonl", ".ndjson")
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

_QUOTED = re.compile(r"""=?"([^"]*)"|'([^']*)'|“([^“”]*)”""")

SheetRow = tuple[int, list[str]]
"""Its number, as a spreadsheet or an editor shows it, and its cells."""


@dataclass(frozen=True)
class Sheet:
    path: Path
    rows: list[SheetRow]
    """Empty rows are left out."""
    title: str = ""
    splits_at_commas: bool = False
    is_headed: bool = False
    """Whether its first row is known to be the header."""
    is_own: bool = False
    """Whether it is known to be one of XEmo's exports."""

    @property
    def name(self) -> str:
        return tr("{}, sheet “{}”").format(self.path.name, self.title) if self.title else self.path.name


def read_cells(path: Path, decoder: Decoder, progress: Progress) -> list[Sheet]:
    data = read_bytes(path)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return [_spread(sheet, progress) for sheet in _workbook(path, data, progress)]
    if data.startswith(b"PAR1") and data.endswith(b"PAR1", 8):
        return [sheet_of(path, enumerate(_parquet(path, data), 1), progress)]
    if data.count(b"\n") > MOST_ROWS:
        problem = tr("{} has more than {:,} lines, which is the limit for a label table.")
        raise XemoError(problem.format(path.name, MOST_ROWS))
    text = decoder.decode(path, data)
    if path.suffix.lower() in JSON:
        return [_records(path, text, progress)]
    _check_cells(path, max(map(text.count, "\t;|,")))
    delimiter = find_delimiter(path, text)
    sheet = sheet_of(path, split_rows(path, text, delimiter), progress)
    return [_spread(replace(sheet, splits_at_commas=delimiter == ","), progress)]


def _spread(sheet: Sheet, progress: Progress) -> Sheet:
    """A spreadsheet that expects another delimiter puts each line in one cell, and saves it so."""
    if not sheet.rows or any(any(cells[1:]) for _, cells in sheet.rows):
        return sheet
    delimiter = max(",;|", key=lambda each: roles_among(sheet.rows[0][1][0].split(each)))
    if roles_among(sheet.rows[0][1][0].split(delimiter)) < 2:
        return sheet
    rows = (
        (number, row)
        for number, cells in sheet.rows
        for _, row in split_rows(sheet.path, cells[0], delimiter)
    )
    return replace(sheet_of(sheet.path, rows, progress, sheet.title), splits_at_commas=delimiter == ",")


def read_bytes(path: Path) -> bytes:
    if not path.is_file():
        raise XemoError(tr("There is no table {}.").format(path))
    try:
        if path.stat().st_size > MOST_BYTES:
            problem = tr("{} is larger than {} MB, which is the limit for a label table.")
            raise XemoError(problem.format(path.name, MOST_BYTES // _MB))
        return path.read_bytes()
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror)) from error


def sheet_of(
    path: Path, rows: Iterable[tuple[int, Iterable[object]]], progress: Progress, title: str = ""
) -> Sheet:
    kept = []
    for number, row in rows:
        progress.check()
        if any(cells := list(map(as_text, row))):
            kept.append((number, cells))
        if len(kept) > MOST_ROWS:
            problem = tr("{} has more than {:,} rows, which is the limit for a label table.")
            raise XemoError(problem.format(path.name, MOST_ROWS))
    _check_cells(path, len(kept) * max((len(cells) for _, cells in kept), default=0))
    return Sheet(path, kept, title)


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        cell = int(cell)
    text = "" if cell is None else " ".join(str(cell).split())
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(INVISIBLE)
    if text.endswith(('"', "'", "”")) and (quoted := _QUOTED.fullmatch(text)):
        return "".join(quoted.groups("")).strip()
    # Spreadsheets, and XEmo's own exports, put an apostrophe before what should stay text.
    return re.sub(r"^'(?=[\d=+@-])", "", text) if text.startswith("'") else text


def _records(path: Path, text: str, progress: Progress) -> Sheet:
    records = read_records(path, text)
    headings = list(dict.fromkeys(key for record in records for key in record))
    _check_cells(path, len(records) * len(headings))
    rows = ([record.get(key) for key in headings] for record in records)
    return replace(sheet_of(path, enumerate([headings, *rows]), progress), is_headed=True)


def _workbook(path: Path, data: bytes, progress: Progress) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_unpacked(path, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        mergeable = b"META-INF/manifest.xml" not in data  # The reader has none for OpenDocument.
        merged = {} if mergeable else merged_in_opendocument(data)
        sheets = []
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=mergeable)
            rows = sheet.to_python(skip_empty_area=False)
            # A cell merged downwards, such as a speaker's name, holds for each of its rows.
            ranges = sheet.merged_cell_ranges if mergeable else merged.get(title)
            for (top, left), (bottom, _) in ranges or ():
                for row in rows[top + 1 : bottom + 1]:
                    row[left : left + 1] = rows[top][left : left + 1]
            sheets.append(sheet_of(path, enumerate(rows, 1), progress, title if titles[1:] else ""))
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
        SyntaxError,
        ValueError,
    ) as error:
        raise XemoError(
            tr("{} is damaged, has a password, or is not a spreadsheet.").format(path.name)
        ) from error
    return sheets


def _check_unpacked(path: Path, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
        problem = tr("{} unpacks to more than {} MB, which is the limit for a label table.")
        raise XemoError(problem.format(path.name, MOST_UNPACKED_BYTES // _MB))
    # The reader makes room for every cell up to the farthest one, and aborts the program where it cannot.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            places = re.findall(rb'[<:]c (?:[^>]*? )?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name))
            width = max(map(_column_number, {letters for letters, _ in places}), default=0)
            _check_cells(path, width * max((int(number) for _, number in places), default=0))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _parquet(path: Path, data: bytes) -> Iterator[Iterable[object]]:
    from arro3.io import read_parquet

    try:
        reader = read_parquet(io.BytesIO(data))
        yield reader.schema.names
        for batch in reader:
            yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
    except (KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # Damage makes the library panic, which is no Exception.
        raise XemoError(tr("{} is damaged, or is not a Parquet table.").format(path.name)) from error


def _check_cells(path: Path, count: int) -> None:
    if count > MOST_CELLS:
        problem = tr("{} spans more than {:,} cells, which is the limit for a label table.")
        raise XemoError(problem.format(path.name, MOST_CELLS))
