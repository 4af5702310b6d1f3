"""Reading the visible worksheets of Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from functools import reduce
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.tables.limits import check_cells, check_unpacked_bytes
from xemo.tables.opendocument import merged_in_opendocument
from xemo.tables.sheet import Sheet, sheet_of

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_workbook(path: Path, data: bytes, progress: Progress) -> list[Sheet]:
    """Return a sheet for each worksheet that is not hidden."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if data.startswith(b"PK"):
            _check_size(path, zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        titles = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        # The library gives the merged cells of Excel's formats only.
        is_excel = b"META-INF/manifest.xml" not in data
        merged = {} if is_excel else merged_in_opendocument(data)
        sheets = []
        for title in titles:
            sheet = book.get_sheet_by_name(title, load_merged_cells=is_excel)
            rows = sheet.to_python(skip_empty_area=False)
            # A cell merged downwards, such as a speaker's name, holds for each of its rows.
            ranges = sheet.merged_cell_ranges if is_excel else merged.get(title)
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


def _check_size(path: Path, archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that would be too large once it is unpacked."""
    check_unpacked_bytes(path, sum(member.file_size for member in archive.infolist()))
    # The library makes room for every cell up to the farthest one, and aborts the program where it cannot.
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            places = re.findall(rb'[<:]c (?:[^>]*? )?r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', archive.read(name))
            width = max(map(_column_number, {letters for letters, _ in places}), default=0)
            check_cells(path, width * max((int(number) for _, number in places), default=0))


def _column_number(letters: bytes) -> int:
    """Convert a column's letters to its number, so that A is 1 and AA is 27."""
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
