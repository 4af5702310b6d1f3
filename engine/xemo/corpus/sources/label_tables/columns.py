"""Finding which column of a label table is the speaker, the emotion, and so on."""

import re

from xemo.corpus.settings import Columns
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.tables.grid import Grid, place_of
from xemo.tables.headings import ROLES, TIMES, is_heading_for, rank_as
from xemo.text.emotions import meaning_of
from xemo.text.spelling import folded

_RIVALS = {
    "speaker": tr("{} has several columns that could be the speaker: {}."),
    "start": tr("{} has several columns that could be the start: {}."),
    "end": tr("{} has several columns that could be the end: {}."),
    "valence": tr("{} has several columns that could be the valence: {}."),
    "emotion": tr("{} has several columns that could be the emotion: {}."),
}
_PREDICTIONS = re.compile(r"predict|(?<![a-z])preds?(?![a-z])")


def find_roles(grid: Grid, file_column: int, chosen: Columns) -> dict[str, int]:
    """Return the place of the column for each role that has one. The user's choices stand."""
    roles = {role: place for role, name in chosen if name and (place := place_of(grid, name)) is not None}
    roles["file"] = file_column
    for role in (*_RIVALS, "duration", "channel"):
        if getattr(chosen, role) is not None or (role not in _RIVALS and chosen.end is not None):
            continue
        free = [place for place in range(len(grid.headings)) if place not in roles.values()]
        columns = _by_heading(grid, role, free)
        if role == "emotion":
            columns = _emotion_columns(grid, columns, free, has_valence="valence" in roles)
        if role in _RIVALS and len({tuple(grid.values(column)) for column in columns}) > 1:
            names = some_of([f"“{grid.headings[column]}”" for column in columns])
            advice = tr("Choose one, or leave only one called “{}”.").format(role)
            raise XemoError(f"{_RIVALS[role].format(grid.sheet.name, names)} {advice}")
        if columns:
            roles[role] = columns[0]
    # Beside a duration, an offset is where the clip starts.
    if roles.keys() & TIMES == {"end", "duration"} and folded(grid.given[roles["end"]]).startswith("offset"):
        roles["start"] = roles.pop("end")
    if "start" in roles and roles.keys() & {"end", "duration"}:
        unused = ("duration",) if "end" in roles else ()
        return {role: roles[role] for role in ROLES if role in roles and role not in unused}
    return {role: roles[role] for role in ROLES if role in roles and role not in TIMES}


def _by_heading(grid: Grid, role: str, free: list[int]) -> list[int]:
    """Return the columns with the role's most usual heading, leaving out those that are empty."""
    ranks = {
        column: rank
        for column in free
        if (rank := rank_as(role, grid.given[column])) is not None and grid.values(column)
    }
    return [column for column, rank in ranks.items() if rank == min(ranks.values())]


def _emotion_columns(grid: Grid, headed: list[int], free: list[int], has_valence: bool) -> list[int]:
    """Return the columns that could be the emotion. Words for emotions count for more than a heading."""
    worded = [column for column in free if _holds_emotion_words(grid, column)]
    return _by_heading(grid, "emotion", worded) or ([] if has_valence else worded) or headed


def _holds_emotion_words(grid: Grid, column: int) -> bool:
    """Tell whether most cells name emotions. An experiment's conditions and a model's answers never count."""
    heading = grid.given[column]
    if is_heading_for(heading, "never") or _PREDICTIONS.search(folded(heading)):
        return False
    values = [] if grid.is_measured(column) else grid.values(column)
    return 2 * sum(meaning_of(value) is not None for value in values) > len(values)
