"""Recognising a table of turns: a transcript with a row for each thing that is said in one recording."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from xemo.audio import decode
from xemo.tables.grid import Grid, grid_below
from xemo.tables.headings import is_heading_for
from xemo.tables.sheet import Sheet
from xemo.text.emotions import is_emotion
from xemo.text.file_names import suffix_of
from xemo.text.numbers import parse_seconds

_HEADER_WITHIN_ROWS = 20
_HEADINGS = {
    "start": ("start", "turn_start"),
    "end": ("end", "turn_end"),
    "duration": ("duration",),
    "words": ("words", "turn_words"),
    "speaker": ("speaker", "turn_speaker"),
}
"""For each column of a transcript, the lists in columns.toml that hold its headings, best first."""
_FRAMES_PER_SECOND = 30


@dataclass(frozen=True)
class TurnTable:
    """A transcript's rows, and which column is its `start`, `end`, `duration`, `words` and `speaker`."""

    grid: Grid
    columns: dict[str, int]


def is_transcript_table(sheet: Sheet) -> bool:
    """Say whether the sheet is a transcript, and therefore neither a label table nor a participant sheet."""
    return find_turn_table(sheet) is not None


def find_turn_table(sheet: Sheet) -> TurnTable | None:
    """Return the sheet as a table of turns, or None if it is anything else.

    A table of turns has start times, and words or speakers. It names no recordings and holds no emotions.
    """
    for place, (_, cells) in enumerate(sheet.rows[:_HEADER_WITHIN_ROWS]):
        columns = _columns_by_heading(cells)
        if "start" in columns and len(columns) > 1:
            table = TurnTable(grid_below(sheet, place), columns)
            return table if not any(map(_belongs_to_label_table, cells)) and _holds_turns(table) else None
    return _without_header(sheet)


def turn_time(cell: str) -> float | None:
    """Read a number or a clock time. It may be in brackets, or end in a count of video frames."""
    cell = cell.strip("[]()#")
    clock, _, frames = cell.replace(";", ":").rpartition(":")
    if clock.count(":") == 2 and frames.isdecimal() and (seconds := parse_seconds(clock)) is not None:
        return seconds + int(frames[:2]) / _FRAMES_PER_SECOND
    return parse_seconds(cell)


def _columns_by_heading(headings: list[str]) -> dict[str, int]:
    """Return the position of each of a transcript's columns that its heading identifies."""
    columns: dict[str, int] = {}
    for column, lists in _HEADINGS.items():
        for name in lists:
            for place, heading in enumerate(headings):
                if is_heading_for(heading, name) and place not in columns.values():
                    columns.setdefault(column, place)
    return columns


def _belongs_to_label_table(heading: str) -> bool:
    """Tell whether a heading is for files or emotions, which a transcript would not have."""
    is_of_turns = is_heading_for(heading, "turn_words", "turn_speaker", "turn_number")
    names_files = is_heading_for(heading, "file") and not is_of_turns
    return names_files or is_heading_for(heading, "emotion", "valence")


def _holds_turns(table: TurnTable) -> bool:
    """Check the values, since a participant sheet may also have the headings `Participant` and `Start`."""
    values = {column: table.grid.values(place) for column, place in table.columns.items()}
    starts = [time for time in map(turn_time, values["start"]) if time is not None]
    speakers = values.get("speaker", [])
    if 2 * len(starts) <= len(values["start"]) or len(set(speakers)) > max(3, len(speakers) / 2):
        return False
    if any(_most(table.grid.values(place), _is_label_or_file) for place in range(len(table.grid.given))):
        return False
    has_ends = "end" in values or "duration" in values
    if not has_ends and 5 * sum(later < time for time, later in pairwise(starts)) > len(starts):
        return False
    if _most(values.get("words", []), lambda cell: turn_time(cell) is None):
        return True
    # Turns without words are known only by having nothing but times and speakers.
    others = [name for place, name in enumerate(table.grid.given) if place not in table.columns.values()]
    is_bare = all(not name or is_heading_for(name, "turn_number") for name in others)
    return has_ends and bool(speakers) and is_bare


def _is_label_or_file(cell: str) -> bool:
    return suffix_of(cell) in decode.SUFFIXES or (cell.isalpha() and len(cell) > 2 and is_emotion(cell))


def _without_header(sheet: Sheet) -> TurnTable | None:
    """Read the layout of Audacity's and ELAN's exports: times, perhaps a speaker, and the words last."""
    if not any(turn_time(cell) is not None for _, cells in sheet.rows[:1] for cell in cells):
        return None
    grid = grid_below(sheet, -1)
    filled = {place: cells for place in range(len(grid.headings)) if (cells := grid.values(place))}
    times = [place for place, cells in filled.items() if _most(cells, lambda c: turn_time(c) is not None)]
    texts = [place for place in filled if place not in times]
    first_row = grid.rows[0][1]
    # ELAN can give each time in several forms, so the end is the first column with a later time.
    ends = [
        place
        for place in times[1:]
        if (turn_time(first_row[place]) or 0) > (turn_time(first_row[times[0]]) or 0)
    ]
    if not (ends and texts):
        return None
    # A word or two after each pair of times are labels, unless speakers and clock times come with them.
    is_wordy = sum(len(cell.split()) - 2 for cell in filled[texts[-1]]) > 0
    if not (is_wordy or (len(texts) == 2 and ":" in first_row[times[0]])):
        return None
    columns = {"start": times[0], "end": ends[0], "words": texts[-1]}
    table = TurnTable(grid, columns | ({"speaker": texts[-2]} if texts[1:] else {}))
    return table if _holds_turns(table) else None


def _most(cells: list[str], test: Callable[[str], bool]) -> bool:
    """Tell whether more than half of the cells pass the test."""
    return 2 * sum(map(test, cells)) > len(cells)
