"""Reading any label file as sheets, including the formats of Kaldi, IEMOCAP, Audacity and audformat."""

import re
from collections.abc import Iterator
from pathlib import Path

from xemo.corpus.sources.label_tables.audacity import as_audacity_labels
from xemo.corpus.sources.label_tables.kaldi import KALDI_FILES, kaldi_rows
from xemo.progress import Progress
from xemo.tables.cells import read_bytes, read_cells
from xemo.tables.encodings import Decoder
from xemo.tables.sheet import Sheet, sheet_of

_IEMOCAP_LINE = re.compile(r"\[[\d.]+ - [\d.]+\]\s+(\S+)\s+(\w+)\s+\[([\d.]+), ([\d.]+), ([\d.]+)\]")
_IEMOCAP_CODES = {"xxx": "", "exc": "excitement", "fru": "frustration", "oth": "other"}


def read_sheets(path: Path, decoder: Decoder, progress: Progress) -> list[Sheet]:
    """Return the file's sheets. A file that is part of a set, as Kaldi's are, brings the whole set."""
    if path.name in KALDI_FILES:
        return [sheet_of(path, kaldi_rows(path, decoder), progress)]
    if path.name == "db.yaml" and path.is_file():
        tables = sorted([*path.parent.glob("db.*.csv"), *path.parent.glob("db.*.parquet")])
        return [sheet for table in tables for sheet in read_cells(table, decoder, progress)]
    if path.suffix.lower() == ".txt":
        lines = decoder.decode(path, read_bytes(path)).splitlines()
        if len(rows := list(_iemocap(lines))) > 1:
            return [sheet_of(path, rows, progress)]
        # Audacity does not quote, so a label may hold any mark.
        cells = (line.split("\t", 2) for line in lines)
        if labels := as_audacity_labels(sheet_of(path, enumerate(cells, 1), progress)):
            return [labels]
    return [as_audacity_labels(sheet) or sheet for sheet in read_cells(path, decoder, progress)]


def _iemocap(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Yield a header and a row for each turn. The times are left out, since each turn has its own file."""
    yield 0, ["file", "emotion", "valence", "activation", "dominance"]
    for number, line in enumerate(lines, 1):
        if match := _IEMOCAP_LINE.match(line.strip()):
            file, code, *ratings = match.groups()
            yield number, [file, _IEMOCAP_CODES.get(code, code), *ratings]
