"""Every kind of table as sheets: Kaldi's, IEMOCAP's, Audacity's, audformat's and ordinary ones."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from xemo.annotations.tier_files import OWN_TIERS
from xemo.audio.decode import SUFFIXES as AUDIO_SUFFIXES
from xemo.progress import Progress
from xemo.tables.cells import read_bytes, read_cells
from xemo.tables.encodings import Decoder
from xemo.tables.headings import count_headings
from xemo.tables.sheet import Sheet, sheet_of
from xemo.text.numbers import parse_number

KALDI_FILES = ("wav.scp", "utt2spk", "utt2emo", "segments")
AUDACITY = ["start", "end", "label"]

_KALDI_CHANNEL = re.compile(r"sph2pipe.*? -c ?([12])\b|\bremix ([1-9]) *(?:\||[a-z])")
_FFMPEG_CHANNEL = re.compile(r"-map_channel \d\.\d\.(\d)|pan=\W?(?:mono|1c)\Wc0=c(\d)(?!\s*\+)")
_IEMOCAP_LINE = re.compile(r"\[[\d.]+ - [\d.]+\]\s+(\S+)\s+(\w+)\s+\[([\d.]+), ([\d.]+), ([\d.]+)\]")
_IEMOCAP_CODES = {"xxx": "", "exc": "excitement", "fru": "frustration", "oth": "other"}


def read_sheets(path: Path, decoder: Decoder, progress: Progress) -> list[Sheet]:
    if path.name in KALDI_FILES:
        return [sheet_of(path, _kaldi(path, decoder), progress)]
    if path.name == "db.yaml" and path.is_file():
        tables = sorted([*path.parent.glob("db.*.csv"), *path.parent.glob("db.*.parquet")])
        return [sheet for table in tables for sheet in read_cells(table, decoder, progress)]
    if path.suffix.lower() == ".txt":
        lines = _lines(path, decoder)
        if len(rows := list(_iemocap(lines))) > 1:
            return [sheet_of(path, rows, progress)]
        # Audacity does not quote, so a label may hold any mark.
        cells = (line.split("\t", 2) for line in lines)
        if labels := _as_intervals(sheet_of(path, enumerate(cells, 1), progress)):
            return [labels]
    return [_as_intervals(sheet) or sheet for sheet in read_cells(path, decoder, progress)]


def _lines(path: Path, decoder: Decoder) -> list[str]:
    return decoder.decode(path, read_bytes(path)).splitlines()


def _as_intervals(sheet: Sheet) -> Sheet | None:
    """Where it has no headings, and rows of a start, an end and a label, as Audacity writes them."""

    def times(cells: list[str]) -> list[float]:
        return [number for cell in cells[:2] if (number := parse_number(cell)) is not None]

    def is_label(cells: list[str]) -> bool:
        return (
            len(pair := times(cells)) == 2 and pair[0] <= pair[1] and parse_number("".join(cells[2:])) is None
        )

    # A row that begins with a backslash has a label's frequencies.
    opening = [cells for _, cells in sheet.rows[:100] if cells[0] != "\\"]
    labels = [cells for cells in opening if len(cells) == 3 and is_label(cells)]
    numbered = [cells for cells in opening if times(cells)]
    if 2 * len(labels) <= len(numbered):
        return None
    # Whole numbers may as well be those of a file and a speaker.
    if all(cells[0].isdigit() for cells in labels) and not any(
        sheet.path.with_suffix(each).exists() for each in AUDIO_SUFFIXES
    ):
        return None
    if 2 * len(labels) < len(opening) - 3 or any(
        count_headings(cells) for cells in opening if not times(cells)
    ):
        return None
    # A label at a point has no sound to learn from.
    rows = [(number, cells) for number, cells in sheet.rows if cells[0] != "\\" and times(cells)]
    stretches = [(number, cells) for number, cells in rows if times(cells) != times(cells)[:1] * 2]
    is_own = any(cells[-1].startswith(OWN_TIERS) for _, cells in rows)
    return replace(sheet, rows=[(0, AUDACITY), *stretches], is_headed=True, is_own=is_own)


def _kaldi(chosen: Path, decoder: Decoder) -> Iterator[tuple[int, list[str]]]:
    """Whichever of the files is chosen, the others beside it are joined to it by the utterance's id."""

    def pairs(name: str) -> dict[str, str]:
        path = chosen.with_name(name)
        lines = _lines(path, decoder) if path == chosen or path.exists() else []
        return {fields[0]: "".join(fields[1:]).strip() for line in lines if (fields := line.split(None, 1))}

    files, speakers, emotions, segments = map(pairs, KALDI_FILES)
    inputs = {recording: _kaldi_input(entry, recording) for recording, entry in files.items()}
    has_channels = any(channel for _, channel in inputs.values())
    yield (
        0,
        ["file", "speaker", "emotion" if emotions else "", "start", "end", "channel" if has_channels else ""],
    )
    for number, utterance in enumerate(segments or files | speakers | emotions, 1):
        recording, start, end, *_ = [*segments.get(utterance, utterance).split(), "", "", ""]
        file, channel = inputs.get(recording, (recording, ""))
        yield number, [file, speakers.get(utterance, ""), emotions.get(utterance, ""), start, end, channel]


def _kaldi_input(entry: str, recording: str) -> tuple[str, str]:
    """The file, and its channel from 1. A command is never run: its input is a word with an extension."""
    if not entry.endswith("|"):
        return entry, ""
    words = (word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", entry)[1:])
    file = next((word for word in words if re.search(r"\.[a-zA-Z]\w+$", word)), recording)
    if picked := _FFMPEG_CHANNEL.search(entry):
        return file, str(int(picked[1] or picked[2]) + 1)
    picked = _KALDI_CHANNEL.search(entry)
    return file, picked[1] or picked[2] if picked else ""


def _iemocap(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """The times are within the whole dialogue, and each turn has a file of its own, so they are left out."""
    yield 0, ["file", "emotion", "valence", "activation", "dominance"]
    for number, line in enumerate(lines, 1):
        if match := _IEMOCAP_LINE.match(line.strip()):
            file, code, *ratings = match.groups()
            yield number, [file, _IEMOCAP_CODES.get(code, code), *ratings]
