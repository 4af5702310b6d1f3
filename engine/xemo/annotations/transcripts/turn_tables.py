"""Reading a transcript that is a table, with a row for each turn."""

import math
import re
from itertools import pairwise
from pathlib import Path
from statistics import median

from xemo.annotations.transcripts.cues import Cue, plain, with_missing_ends
from xemo.annotations.transcripts.prefixes import with_speakers
from xemo.progress import Progress
from xemo.tables.cells import read_cells
from xemo.tables.encodings import Decoder
from xemo.tables.headings import SECONDS_IN, TIMES, is_blank, unit_in
from xemo.tables.turns import TurnTable, find_turn_table, turn_time

_LONGEST_USUAL_TURN_SECONDS = 150


def read_turn_table(path: Path, decoder: Decoder, progress: Progress) -> list[Cue]:
    """Return the turns of the first sheet that has any. A time that cannot be read becomes NaN."""
    table = next(filter(None, map(find_turn_table, read_cells(path, decoder, progress))), None)
    if table is None:
        return []
    rows = [{column: cells[place] for column, place in table.columns.items()} for _, cells in table.grid.rows]
    # A row with neither a speaker nor words is a total or a footnote.
    rows = [row for row in rows if row.get("speaker") or row.get("words")]
    times = _times_in_seconds(table, rows)
    starts = times["start"]
    ends = times.get("end", [math.inf] * len(rows))
    if "end" not in times and "duration" in times:
        ends = [start + seconds for start, seconds in zip(starts, times["duration"], strict=True)]
    cues = [
        Cue(start, end, plain(row.get("words", "")), _speaker(row.get("speaker", "")))
        for start, end, row in zip(starts, ends, rows, strict=True)
    ]
    cues = with_missing_ends(cues)
    return cues if "speaker" in table.columns else with_speakers(cues)


def _times_in_seconds(table: TurnTable, rows: list[dict[str, str]]) -> dict[str, list[float]]:
    """Convert each column of times. The check against the speech catches a unit that is guessed wrongly."""
    numbers = {
        column: [_number(row[column], column) for row in rows] for column in TIMES if column in table.columns
    }
    units = {column: unit_in(table.grid.given[table.columns[column]]) for column in numbers}
    usual_unit = units["start"] or _unnamed_unit(numbers["start"])
    return {
        column: [
            _in_seconds(number, row[column], units[column] or usual_unit)
            for number, row in zip(values, rows, strict=True)
        ]
        for column, values in numbers.items()
    }


def _number(cell: str, column: str) -> float:
    """Read a cell that holds a time. An empty one, unless a start, is infinite, and an unreadable one NaN."""
    if is_blank(cell) and column != "start":
        return math.inf
    return math.nan if (number := turn_time(cell)) is None else number


def _in_seconds(number: float, cell: str, unit: str) -> float:
    """Convert a cell's number from its column's unit to seconds.

    A time with a colon is in seconds already.
    """
    if ":" in cell or not math.isfinite(number):
        return number
    if unit == "min.s":
        return 60 * int(number) + round(100 * (number % 1), 3)
    return round(number * SECONDS_IN.get(unit, 1), 6)


def _unnamed_unit(starts: list[float]) -> str:
    """Tell milliseconds, which Whisper writes without saying so, by turns that would last for minutes."""
    known = sorted(set(filter(math.isfinite, starts)))
    steps = [later - start for start, later in pairwise(known)]
    return "ms" if steps and median(steps) > _LONGEST_USUAL_TURN_SECONDS else "s"


def _speaker(cell: str) -> str:
    """Read a speaker's name from a cell, without any colon after it."""
    return "" if is_blank(cell) else plain(re.sub(r":$", "", cell))
