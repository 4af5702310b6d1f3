"""Finding a sheet's header below any titles, for label tables and participant sheets alike."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from xemo.tables.grid import Grid, grid_below
from xemo.tables.headings import is_known_heading
from xemo.tables.sheet import Sheet

_HEADER_WITHIN_ROWS = 50

RowTest = Callable[[list[str]], bool]


def find_grid(sheet: Sheet, is_data: RowTest) -> Grid:
    """Return the sheet's rows under their headings.

    `is_data` tells whether a row's cells look like data, for example because one names a recording.
    """
    opening = [cells for _, cells in sheet.rows[:_HEADER_WITHIN_ROWS]]
    start = 0 if sheet.is_headed else _header_place(opening, is_data)
    if start > 0 and sheet.rows[start - 1][0] + 1 == sheet.rows[start][0]:
        # In a header of two rows, a heading with nothing below it stands in the upper one.
        (_, upper), (number, lower) = sheet.rows[start - 1 : start + 1]
        if sum(map(bool, upper)) > 1:
            header = [cell or "".join(upper[at : at + 1]) for at, cell in enumerate(lower)]
            return grid_below(replace(sheet, rows=[(number, header), *sheet.rows[start + 1 :]]), 0)
    return grid_below(sheet, start)


def _header_place(opening: list[list[str]], is_data: RowTest) -> int:
    """Find the row with the most known headings, or else the first that is as full as the rest.

    The result is -1 where the sheet has no header.
    """
    filled = [sum(map(bool, cells)) for cells in opening]
    widths = Counter(count for count in filled if count > 1)
    usual_width = max(widths, key=lambda width: (widths[width], width), default=1)
    repeats = Counter(cell for cells in set(map(tuple, opening)) for cell in set(cells))

    def fit(at: int) -> tuple[int, bool, int]:
        cells = opening[at]
        # A data frame's index has no heading.
        is_full = filled[at] + (not cells[0]) >= usual_width
        # A word such as `patient` is a value if other rows have it too.
        known = set(filter(is_known_heading, cells))
        is_new = any(repeats[cell] == 1 for cell in known)
        # A single known word, such as `Participants`, may be a title.
        counts = is_new and (len(known) > 1 or (is_full and not is_data(cells)))
        return len(known) if counts else 0, is_full, -at

    best = max(range(len(opening)), key=fit)
    if fit(best)[0] or not is_data(opening[best]):
        return best
    # A header may leave some columns without a name, and so be less full than the rows below it.
    return next((at for at in reversed(range(best)) if filled[at] > 1 and not is_data(opening[at])), -1)
