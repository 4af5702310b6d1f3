"""Reading a table's times, and checking their unit against the lengths of the recordings."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from xemo.audio.decode import Span
from xemo.audio.lengths import Header, read_header, seconds_up_to
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.errors import XemoError
from xemo.language import tr
from xemo.questions import Answer, Question
from xemo.tables.headings import SECONDS_IN, is_blank, unit_in
from xemo.text.numbers import parse_seconds

UNITS = {
    "s": tr("Seconds"),
    "ms": tr("Milliseconds"),
    "min": tr("Minutes"),
    "samples": tr("Samples"),
    "": tr("Use whole files"),
}

_TO_THE_END = 7 * 24 * 3600.0
"""The end of a clip that runs to the end of its file, which is later than any real one."""
_MEASURED_FILES = 5
_MOST_DECODED_SECONDS = 120


def span_of(cell: Mapping[str, str], units: Mapping[str, str], audio: Path) -> Span | None:
    """Return a row's start and end in seconds, or None for the whole file. `cell` holds its cells by role."""
    role = "end" if "end" in cell else "duration"
    is_open = is_blank(cell[role]) or cell[role] == "-1"
    first = (
        0.0
        if is_blank(cell["start"]) and (is_open or role != "end")
        else _seconds(cell, units, "start", audio)
    )
    last = _TO_THE_END if is_open else _seconds(cell, units, role, audio) + first * (role != "end")
    if not 0 <= first < last:
        raise XemoError(tr("a clip cannot start at {} and end at {}.").format(cell["start"], cell[role]))
    return None if (first, last) == (0, _TO_THE_END) else (first, round(last, 9))


def which_unit(table: LabelTable, index: FileIndex) -> Question | None:
    """Ask for the unit of the times if, in most of a few files, a clip starts after the file has ended."""
    latest: dict[Path, float] = {}
    for _, cells in table.grid.sample if "start" in table.roles else ():
        for place in index.find(cells[table.roles["file"]]).files[:1]:
            path = index.listing.root / index.listing.audio[place]
            with suppress(XemoError):
                if (span := span_of(table.by_role(cells), table.units, path)) and span[0]:
                    latest[path] = max(span[0], latest.get(path, 0))
    sample = list(latest.items())[:: 1 + len(latest) // _MEASURED_FILES]
    late = [(start, length) for path, start in sample if 0 < (length := _length(path, start)) <= start]
    if not late or 2 * len(late) < len(sample):
        return None
    text = tr("{} has a clip start at {:g} s, in a file that is {:.1f} s long. What are its times?")
    answers = tuple(Answer(title, "times", unit) for unit, title in UNITS.items())
    return Question("times", text.format(table.grid.sheet.name, *late[0]), answers)


def _seconds(cell: Mapping[str, str], units: Mapping[str, str], role: str, audio: Path) -> float:
    """Read one time in seconds. A unit in the cell itself counts over that of its column."""
    text, unit = cell[role], units[role]
    if (typed := re.fullmatch(r"([\d.,]+) ?([a-zA-Z]+)", text)) and (own := unit_in(f"time {typed[2]}")):
        text, unit = typed[1], own
    if unit == "frames":
        raise XemoError(tr("frames can be of any length. Give the times in seconds."))
    if unit == "min.s" and (parts := re.fullmatch(r"(\d+)(?:[.,](\d\d?))?", text)):
        return 60 * float(parts[1]) + float((parts[2] or "").ljust(2, "0"))
    if (number := parse_seconds(text)) is None:
        raise XemoError(tr("“{}” is not a time. Give it in seconds.").format(text))
    if ":" in text:
        return number * (60 if unit == "h" and text.count(":") == 1 else 1)
    return round(number / _rate(audio) if unit == "samples" else number * SECONDS_IN.get(unit, 1), 9)


def _rate(audio: Path) -> int:
    """Return a file's sample rate, or raise `XemoError` if its header gives none."""
    if not (rate := _header(audio, audio.stat().st_mtime_ns).rate):
        problem = tr("{} does not say how many samples a second has. Give the times in seconds.")
        raise XemoError(problem.format(audio.name))
    return rate


@lru_cache(8)
def _header(audio: Path, _date: int) -> Header:
    """Return a file's header. The date is an argument only so that a changed file is read again."""
    return read_header(audio)


def _length(audio: Path, latest: float) -> float:
    """Return a file's length in seconds. It is decoded only if its header says that it ends by `latest`."""
    if (stated := read_header(audio).seconds) > min(latest, _MOST_DECODED_SECONDS):
        return stated
    return seconds_up_to(audio, min(latest, _MOST_DECODED_SECONDS))
