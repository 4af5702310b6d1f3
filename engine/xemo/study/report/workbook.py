"""A study's tables as one Excel workbook, for R, SPSS and jamovi."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Any

import xlsxwriter

from xemo.progress import Progress
from xemo.study.analysis import Study
from xemo.study.report.document import plain
from xemo.study.tables import (
    contrast_table,
    effects_table,
    exclusion_table,
    label_table,
    means_table,
    participant_table,
    score_table,
    utterance_table,
)

MOST_SHEET_ROWS = 1_048_575
_RESERVED_IN_SPSS = re.compile(r"all|and|by|eq|g[et]|l[et]|ne|not|or|to|with", re.IGNORECASE)
_LONGEST_NAME_BYTES = 56
"""The longest a column's name may be. SPSS takes 64 bytes, and a number may follow."""


def as_workbook(study: Study, progress: Progress) -> bytes:
    """Return the study's tables as the content of an Excel file, with a worksheet for each."""
    tables = {
        "participants": participant_table(study),
        "means": means_table(study),
        "effects": effects_table(study),
    }
    if (utterances := int(study.rows.counts.sum())) <= MOST_SHEET_ROWS:
        tables["utterances"] = utterance_table(study)
    if study.data.by_ear.labels:
        tables |= {"labels": label_table(study), "scores": score_table(study)}
    tables |= {"contrasts": contrast_table(study), "left_out": exclusion_table(study)}
    book = xlsxwriter.Workbook(content := io.BytesIO(), {"in_memory": True})
    bold = book.add_format({"bold": True})
    for name, table in tables.items():
        sheet, rows = book.add_worksheet(name), iter(table)
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(_variable_names(map(str, next(rows)))):
            sheet.write_string(0, column, heading, bold)
            sheet.set_column(
                column, column, 48 if heading in ("contrast", "file") else max(len(heading) + 2, 13)
            )
        for row, cells in enumerate(rows, 1):
            progress.update(row / utterances if name == "utterances" else 0)
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    _write_text(sheet, row, column, plain(cell))
                elif cell is not None:
                    sheet.write_number(row, column, cell)
    book.close()
    return content.getvalue()


def _variable_names(headings: Iterable[str]) -> Iterator[str]:
    """Turn headings into names that SPSS takes: a letter first, no signs, and no two alike in any case."""
    taken = set()
    for heading in headings:
        kept = "".join(
            sign if unicodedata.category(sign)[0] in "LM" or sign.isdecimal() else " " for sign in heading
        )
        stem = "_".join(kept.encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore").split())
        if not stem[:1].isalpha() or _RESERVED_IN_SPSS.fullmatch(stem):
            stem = f"x{stem}"
        name, number = stem, 1
        while name.casefold() in taken:
            name = f"{stem}_{(number := number + 1)}"
        taken.add(name.casefold())
        yield name


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take it for its own markup, but escapes it in pieces.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
