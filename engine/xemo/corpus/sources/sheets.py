"""Reading participant sheets as people keep them, into tables with a row for each participant or visit."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from xemo.audio.formats import SUFFIXES
from xemo.corpus.sources.atoms import code_of, key_of
from xemo.corpus.sources.name_parts import Kind, parts_of
from xemo.corpus.sources.visits import is_visit, occasions_in
from xemo.corpus.vocabulary import are_groups
from xemo.language import tr
from xemo.tables.grid import Grid
from xemo.tables.header import find_grid
from xemo.tables.sheet import Sheet, SheetRow
from xemo.text.file_names import suffix_of
from xemo.text.spelling import folded

_REDCAP_ARM = re.compile(r"_arm_(\d+)[a-z]?$| \(Arm (\d+)(?::.*)?\)$")


def participant_grids(sheets: Sequence[Sheet]) -> list[Grid]:
    """Return a table for each sheet. Worksheets that have the same headings, or are visits, make one."""
    alike = defaultdict(list)
    for sheet in sheets:
        if (grid := _without_notes(find_grid(sheet, _begins_with_a_code))).rows:
            kind = () if is_visit(sheet.title) else map(folded, grid.headings)
            alike[sheet.path, *kind].append(grid)
    return [_with_redcap_events(_stacked(grids) if grids[1:] else grids[0]) for grids in alike.values()]


def with_ids_filled(grid: Grid, column: int) -> Grid:
    """Fill in the IDs that were typed in only one of a participant's rows."""
    if sum(not cells[column] for _, cells in grid.rows) < 2:
        return grid
    # REDCap repeats its own number in every row, but has a study's code only at one event.
    for other in range(len(grid.headings)):
        pairs = {(cells[other], cells[column]) for _, cells in grid.rows if cells[column]}
        ids = dict(pairs)
        if 1 < len(ids) == len(pairs) == len(set(ids.values())) and _runs_through(grid, other):
            return replace(
                grid,
                rows=[
                    (number, [*cells[:column], ids.get(cells[other], ""), *cells[column + 1 :]])
                    for number, cells in grid.rows
                ],
            )
    # Somebody who types an ID in several rows has not left the others empty to save repeating it.
    return grid if grid.repeats(column) else _with_ids_filled_down(grid, column)


def _runs_through(grid: Grid, column: int) -> bool:
    """Tell whether a column is filled throughout, and most of its values stand in several rows."""
    counts = Counter(cells[column] for _, cells in grid.rows)
    return "" not in counts and 2 * sum(count > 1 for count in counts.values()) > len(counts)


def _with_ids_filled_down(grid: Grid, column: int) -> Grid:
    """Copy an ID down into the rows below it that have none, and that seem to be further visits."""
    # A row of totals has no ID either, but it repeats none of the other rows' words, such as the visit.
    counts = Counter(item for _, cells in grid.rows for item in enumerate(cells) if item[1])
    rows: list[SheetRow] = []
    for number, cells in grid.rows:
        follows = rows and rows[-1][0] + 1 == number
        is_worded = any(
            counts[at, cell] > 1 and _may_be_a_visit(grid, at, cell) for at, cell in enumerate(cells)
        )
        if follows and not cells[column] and is_worded:
            cells = [*cells[:column], rows[-1][1][column], *cells[column + 1 :]]
        rows.append((number, cells))
    return replace(grid, rows=rows)


def with_a_row_for_each_file(grid: Grid, columns: Sequence[int]) -> Grid:
    """Turn a wide sheet, with a column of file names for each visit, into a long one.

    The last two columns of the result hold the visit and the file's name. Headings such as `Mother` or
    `Part 1` give a role or a part in place of the visit.
    """
    kept = [at for at in range(len(grid.headings)) if at not in columns]
    visits = _differing_words([grid.headings[at] for at in columns])
    rows = [
        (number, [*(cells[at] for at in kept), visit, cells[column]])
        for number, cells in grid.rows
        for column, visit in zip(columns, visits, strict=True)
        if cells[column]
    ]
    headings, given = ([own[at] for at in kept] for own in (grid.headings, grid.given))
    narrow = Grid(grid.sheet, headings, given, rows)
    kinds = {part.kind for visit in visits for part in parts_of(visit)}
    meaning = "role" if Kind.ROLE in kinds else "part" if kinds == {Kind.TAKE} else "visit"
    added = [unused_heading(narrow, meaning), unused_heading(narrow, "recording")]
    return Grid(grid.sheet, [*headings, *added], [*given, *added], rows)


def holds_file_names(grid: Grid, column: int) -> bool:
    """Tell whether most of a column's values are names of audio files."""
    values = grid.values(column)
    return 2 * sum(suffix_of(value) in SUFFIXES for value in values) > len(values)


def unused_heading(grid: Grid, wanted: str) -> str:
    """Return the wanted heading, with a number after it if the grid has it already."""
    return f"{wanted} (2)" if wanted in map(key_of, grid.headings) else wanted


def place_in_words(grid: Grid, row: int) -> str:
    """Name a row for the user by its sheet and its number."""
    return tr("{}, row {}").format(grid.sheet.name, grid.rows[row][0])


def _may_be_a_visit(grid: Grid, column: int, cell: str) -> bool:
    return any(occasions_in(cell)) or grid.is_headed(column, "visit", "state")


def _differing_words(headings: Sequence[str]) -> list[str]:
    """Take the words that all headings share out of each, so that `audio_pre` gives `pre`."""
    words = [re.findall(r"[^\W_]+", heading) for heading in headings]
    shared = {word for word in words[0] if all(word in own for own in words)}
    rests = [" ".join(word for word in own if word not in shared) for own in words]
    return list(headings) if any(not rest or rest.isdigit() for rest in rests) else rests


def _begins_with_a_code(cells: list[str]) -> bool:
    return bool(code_of(next(filter(None, cells))))


def _without_notes(grid: Grid) -> Grid:
    """Drop lone cells below the table, such as `Version 2`, unless they are IDs like the others."""
    full = [(number, cells) for number, cells in grid.rows if sum(map(bool, cells)) > 1]
    if not full:
        return grid
    prefixes = {code.prefix for _, cells in full for cell in cells[:3] if (code := code_of(cell))}

    def is_row(number: int, cells: list[str]) -> bool:
        code = code_of(next(filter(None, cells), ""))
        is_near = number <= full[-1][0] + 1
        return sum(map(bool, cells)) > 1 or (code.prefix in prefixes if code else is_near)

    return replace(grid, rows=[row for row in grid.rows if is_row(*row)])


def _stacked(grids: list[Grid]) -> Grid:
    """Put worksheets below one another, with their titles as one more column."""
    first, titles = grids[0], [grid.sheet.title for grid in grids]
    heading = "visit" if all(any(occasions_in(title)) for title in titles) else "sheet"
    heading = "group" if are_groups(titles) else heading
    columns: dict[str, tuple[str, str]] = {}
    for grid in grids:
        for name, typed in zip(grid.headings, grid.given, strict=True):
            columns.setdefault(folded(name), (name, typed))
    heading = "worksheet" if heading in columns else heading
    rows = []
    for grid in grids:
        for number, cells in grid.rows:
            own = dict(zip(map(folded, grid.headings), cells, strict=True))
            rows.append((number, [*(own.get(key, "") for key in columns), grid.sheet.title]))
    headings, given = zip(*columns.values(), strict=True)
    return Grid(replace(first.sheet, title=""), [*headings, heading], [*given, heading], rows)


def _with_redcap_events(grid: Grid) -> Grid:
    """Add columns for the visit and the arm, which REDCap writes as one: `visit_1_arm_2`."""
    for column in range(len(grid.headings)):
        values = grid.values(column)
        if values and all(map(_REDCAP_ARM.search, values)):
            events = grid.cells(column)
            arms = ["".join(arm.groups("")) if (arm := _REDCAP_ARM.search(event)) else "" for event in events]
            grid = grid.with_column(
                unused_heading(grid, "visit"), [_REDCAP_ARM.sub("", each) for each in events]
            )
            return grid.with_column(unused_heading(grid, "arm"), arms) if len(set(arms) - {""}) > 1 else grid
    return grid
