"""Every kind of label table as sheets of cells: Kaldi's, IEMOCAP's and audformat's, and ordinary ones."""

import re
from collections.abc import Iterator
from pathlib import Path

from xemo.corpus.tables.cells import Sheet, read_bytes, read_cells, sheet_of, to_text
from xemo.progress import Progress

_KALDI_FILES = ("wav.scp", "utt2spk", "utt2emo", "segments")
_IEMOCAP_LINE = re.compile(r"\[[\d.]+ - [\d.]+\]\s+(\S+)\s+(\w+)\s+\[([\d.]+), ([\d.]+), ([\d.]+)\]")
_IEMOCAP_CODES = {"xxx": "", "exc": "excitement", "fru": "frustration", "oth": "other"}


def read_sheets(path: Path, progress: Progress) -> list[Sheet]:
    if path.name in _KALDI_FILES:
        return [sheet_of(path, _kaldi(path), progress)]
    if path.name == "db.yaml" and path.is_file():
        tables = sorted([*path.parent.glob("db.*.csv"), *path.parent.glob("db.*.parquet")])
        return [sheet for table in tables for sheet in read_cells(table, progress)]
    if path.suffix.lower() == ".txt" and len(rows := list(_iemocap(path))) > 1:
        return [sheet_of(path, rows, progress)]
    return read_cells(path, progress)


def _lines(path: Path) -> list[str]:
    return to_text(path, read_bytes(path)).splitlines()


def _kaldi(chosen: Path) -> Iterator[tuple[int, list[str]]]:
    """Whichever of the files is chosen, the others beside it are joined to it by the utterance's id."""

    def pairs(name: str) -> dict[str, str]:
        path = chosen.with_name(name)
        lines = _lines(path) if path == chosen or path.exists() else []
        return {fields[0]: "".join(fields[1:]).strip() for line in lines if (fields := line.split(None, 1))}

    files, speakers, emotions, segments = map(pairs, _KALDI_FILES)
    yield 0, ["file", "speaker", "emotion" if emotions else "", "start", "end"]
    for number, utterance in enumerate(segments or files | speakers | emotions, 1):
        recording, start, end, *_ = [*segments.get(utterance, utterance).split(), "", "", ""]
        file = files.get(recording, recording)
        if file.endswith(
            "|"
        ):  # A command, which is never run: the first word with an extension is its input.
            file = next((word for word in file.split()[1:] if re.search(r"\.[a-zA-Z]\w+$", word)), recording)
        yield number, [file, speakers.get(utterance, ""), emotions.get(utterance, ""), start, end]


def _iemocap(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The times are within the whole dialogue, and each turn has a file of its own, so they are left out."""
    yield 0, ["file", "emotion", "valence", "activation", "dominance"]
    for number, line in enumerate(_lines(path), 1):
        if match := _IEMOCAP_LINE.match(line.strip()):
            file, code, *ratings = match.groups()
            yield number, [file, _IEMOCAP_CODES.get(code, code), *ratings]
