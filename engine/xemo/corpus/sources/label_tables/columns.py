"""Finding a sheet's header, and which column is which."""

import re

from xemo.corpus.settings import Columns
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.tables.grid import SAMPLED_ROWS, Grid, place_of
from xemo.tables.headings import ROLES, TIMES, rank_as
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_UNLISTED = 1000
_RIVALS = {
    "speaker": tr("{} has several columns that could be the speaker: {}."),
    "emotion": tr("{} has several columns that could be the emotion: {}."),
    "valence": tr("{} has several columns that could be the valence: {}."),
    "start": tr("{} has several columns that could be the start: {}."),
    "end": tr("{} has several columns that could be the end: {}."),
}


def find_file_column(grid: Grid, index: FileIndex, chosen: str | None) -> int | None:
    """None where no column names any of the recordings."""

    def fit(column: int, thorough: bool = False) -> tuple[bool, int, int]:
        rank = rank_as("file", grid.given[column])
        cells = [] if rank is None and grid.is_measured(column) else grid.values(column)
        if thorough and 2 * len(set(cells)) > len(cells):
            cells = [row[column] for _, row in grid.rows if row[column]]
        found = [(cell, match) for cell in cells if (match := index.find(cell)).files]
        if rank is None:  # An index or a rating is no file name, even where the files are numbered.
            found = [(cell, match) for cell, match in found if parse_number(cell) is None]
        named = any(parse_number(cell) is None for cell, _ in found)
        return named, sum(1 + match.closeness for _, match in found), -(_UNLISTED if rank is None else rank)

    if chosen:
        return place_of(grid, chosen)
    fits = list(map(fit, range(len(grid.headings))))
    # A sample misses the few recordings that are present of a large table's.
    if len(grid.rows) >= SAMPLED_ROWS and not any(named for named, _, _ in fits):
        fits = [fit(column, thorough=True) for column in range(len(fits))]
    return fits.index(max(fits)) if fits and max(fits)[1] else None


def find_roles(grid: Grid, file_column: int, chosen: Columns) -> dict[str, int]:
    """The column for each role that has one."""
    roles = {role: place for role, name in chosen if name and (place := place_of(grid, name)) is not None}
    roles["file"] = file_column
    for role in ("speaker", "start", "end", "valence", "emotion"):
        if getattr(chosen, role) is None:
            free = [place for place in range(len(grid.headings)) if place not in roles.values()]
            if (place := _likeliest(grid, role, free, guess="valence" not in roles)) is not None:
                roles[role] = place
    for role in ("duration", "channel"):
        ranked = (
            at for at, name in enumerate(grid.given) if rank_as(role, name) is not None and grid.values(at)
        )
        if getattr(chosen, role) is None and chosen.end is None and (place := next(ranked, None)) is not None:
            roles[role] = place
    # Beside a duration, an offset is where the clip starts.
    if roles.keys() & TIMES == {"end", "duration"} and folded(grid.given[roles["end"]]).startswith("offset"):
        roles["start"] = roles.pop("end")
    timed = "start" in roles and ("end" in roles or "duration" in roles)
    for role in (["duration"] if "end" in roles else []) if timed else TIMES:
        roles.pop(role, None)
    return {role: roles[role] for role in ROLES if role in roles}


def _likeliest(grid: Grid, role: str, free: list[int], guess: bool) -> int | None:
    def fit(column: int) -> tuple[bool, int] | None:
        heading = grid.given[column]
        rank = rank_as(role, heading)
        if role != "emotion":
            return None if rank is None or not grid.values(column) else (True, -rank)
        values = [] if rank is None and grid.is_measured(column) else grid.values(column)
        emotional = 2 * sum(meaning_of(value) is not None for value in values) > len(values)
        if rank is not None and values:
            return emotional, -rank
        if re.search(r"predict|(?<![a-z])preds?(?![a-z])", folded(heading)):
            return None  # Some model's answers must not become the truth.
        hinted = bool(re.search("emo|label", folded(heading)))
        if emotional and (hinted or (guess and rank_as("never", heading) is None)):
            return True, hinted - _UNLISTED
        return None

    fits = {column: found for column in free if (found := fit(column))}
    best = [column for column, found in fits.items() if found == max(fits.values())]
    if len({tuple(grid.values(column)) for column in best}) > 1:
        names = some_of([f"“{grid.headings[column]}”" for column in best])
        advice = tr("Choose one, or leave only one called “{}”.").format(role)
        raise XemoError(f"{_RIVALS[role].format(grid.sheet.name, names)} {advice}")
    return best[0] if best else None
