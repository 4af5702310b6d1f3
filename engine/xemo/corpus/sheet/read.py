"""The sheets that may be about the participants, each cut down to its header and its rows."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from xemo.corpus.atoms import code_of, key_of
from xemo.corpus.listing import Listing
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.chosen import chosen_grids
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.label_tables.rows import Tabled
from xemo.corpus.suggest.label_tables import find_other_sheets
from xemo.corpus.suggest.table_kinds import ABOUT_PEOPLE, names_people
from xemo.corpus.visits import are_groups, occasions_in
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.cells import Sheet
from xemo.tables.grid import Grid, grid_below
from xemo.tables.headings import rank_as
from xemo.text.emotions import Meaning

_HEADER_WITHIN = 50


@dataclass(frozen=True)
class ParticipantSheets:
    grids: Sequence[Grid] = ()
    encoding: Question | None = None


def read_participant_sheets(
    listing: Listing, settings: CorpusSettings, tabled: Tabled, meaning_of: Meaning, progress: Progress
) -> ParticipantSheets:
    if settings.sheet:
        path = listing.root / settings.sheet
        reader = TableReader(listing, settings.changed(columns={}), progress)
        sheets = [grid.sheet for grid in chosen_grids(path, reader)]
        return ParticipantSheets(_grids(sheets), reader.decoder.question([path]))
    if settings.sheet == "":
        return ParticipantSheets()
    more = [] if settings.table is None else find_other_sheets(listing, settings, meaning_of, progress)
    return ParticipantSheets(_grids([*tabled.others, *more]))


def _grids(sheets: Sequence[Sheet]) -> list[Grid]:
    """A workbook's sheets with the same headings, such as one for each group, make one table."""
    alike = defaultdict(list)
    for sheet in sheets:
        if (grid := _without_notes(_headed(sheet))).rows:
            alike[sheet.path, *map(key_of, grid.headings)].append(grid)
    return [_stacked(grids) if grids[1:] else grids[0] for grids in alike.values()]


def _headed(sheet: Sheet) -> Grid:
    start = 0 if sheet.is_headed else _header_place([cells for _, cells in sheet.rows[:_HEADER_WITHIN]])
    if start > 0 and sheet.rows[start - 1][0] + 1 == sheet.rows[start][0]:
        # In a header of two rows, a heading with nothing below it stands in the upper one.
        (_, upper), (number, lower) = sheet.rows[start - 1 : start + 1]
        if sum(map(bool, upper)) > 1:
            header = [cell or "".join(upper[at : at + 1]) for at, cell in enumerate(lower)]
            return grid_below(replace(sheet, rows=[(number, header), *sheet.rows[start + 1 :]]), 0)
    return grid_below(sheet, start)


def _header_place(opening: list[list[str]]) -> int:
    """The row with the most known headings, or else the first that is as full as the rest; -1 for none."""
    filled = [sum(map(bool, cells)) for cells in opening]
    usual = max(
        Counter(count for count in filled if count > 1).items(), key=lambda x: x[::-1], default=(1, 0)
    )[0]
    # A data frame's index has no heading.
    full = [at for at, cells in enumerate(opening) if filled[at] + (not cells[0]) >= usual]
    repeats = Counter(cell for cells in opening for cell in set(cells))

    def fit(at: int) -> tuple[int, bool, int]:
        known = [cell for cell in opening[at] if _is_known(cell)]
        # Alone, `patient` may be a value, and `Participants` a title.
        counts = known[1:] or (at in full and any(repeats[cell] == 1 for cell in known) and not is_data(at))
        return len(known) if counts else 0, at in full, -at

    def is_data(at: int) -> bool:
        return bool(code_of(next(filter(None, opening[at]))))

    best = max(range(len(opening)), key=fit)
    if fit(best)[0] or not is_data(best):
        return best
    # A header may leave columns without a name.
    return next((at for at in reversed(range(best)) if filled[at] > 1 and not is_data(at)), -1)


def _is_known(heading: str) -> bool:
    return names_people(heading) or any(rank_as(role, heading) is not None for role in ABOUT_PEOPLE)


def _without_notes(grid: Grid) -> Grid:
    """A lone cell below the table, such as `Version 2`, is no participant. An ID like the others is."""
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
    first, titles = grids[0], [grid.sheet.title for grid in grids]
    heading = "visit" if all(any(occasions_in(title)) for title in titles) else "sheet"
    heading = "group" if are_groups(titles) else heading
    if heading in map(key_of, first.headings):
        heading = "worksheet"
    rows = [(number, [*cells, grid.sheet.title]) for grid in grids for number, cells in grid.rows]
    return Grid(replace(first.sheet, title=""), [*first.headings, heading], [*first.given, heading], rows)
