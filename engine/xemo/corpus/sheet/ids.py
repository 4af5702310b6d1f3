"""Which of a sheet's columns names the participants."""

from dataclasses import dataclass, replace

from xemo.corpus.atoms import code_of, is_date, key_of
from xemo.corpus.folder_words import is_impersonal
from xemo.corpus.sheet.index import Located, NameIndex
from xemo.corpus.suggest.table_kinds import ABOUT_PEOPLE, names_people
from xemo.corpus.visits import LETTERS, MOST_LETTERED, occasions_in
from xemo.tables.grid import Grid
from xemo.tables.headings import rank_as
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number

_SEARCHED_COLUMNS = 40
_LONGEST_CELL = 60


@dataclass(frozen=True)
class IdColumn:
    column: int
    located: Located
    is_headed: bool
    """Whether its heading says that it names people."""
    values: int
    """How many different ones it has."""

    def key(self, cell: str) -> str:
        """As the hits have it."""
        if not self.located.by_number:
            return key_of(cell)
        return code.number if (code := code_of(cell)) else ""

    def is_convincing(self, grid: Grid, names: int) -> bool:
        """Enough for a sheet that nobody chose. Numbers are in any table, and in many names, by chance."""
        located = self.located
        if self.is_headed and located.is_marked and located.hits:
            return True
        leads = self.column == 0 and (located.is_marked or grid.has(*ABOUT_PEOPLE))
        is_plausible = self.is_headed or not located.by_number or leads
        is_full = located.torn or (2 * len(located.hits) > names and 2 * len(located.keys) >= self.values)
        return bool(is_plausible and is_full and (self.is_headed or len(located.keys) > 1))


def searched_columns(grid: Grid) -> list[int]:
    return [at for at, heading in enumerate(grid.given) if at < _SEARCHED_COLUMNS or names_people(heading)]


def cells_in(grid: Grid, column: int) -> set[str]:
    return {cell for _, cells in grid.rows if 0 < len(cell := cells[column]) <= _LONGEST_CELL}


def find_ids(grid: Grid, index: NameIndex, chosen: int | None) -> list[IdColumn]:
    """The column that fits best; or several that fit as well, and say different things."""
    columns = searched_columns(grid) if chosen is None else [chosen]
    found = [each for at in columns if (each := _fitted(grid, at, index, is_chosen=chosen is not None))]
    most = max((len(each.located.keys) for each in found), default=0)

    def fit(each: IdColumn) -> tuple[bool, bool, int]:
        # A running number may match more of the names than the IDs do.
        is_near = 2 * len(each.located.keys) >= most or (each.is_headed and bool(each.located.torn))
        return is_near and each.is_headed, is_near and not each.located.by_number, len(each.located.keys)

    top = max(map(fit, found), default=None)
    by_outcome = {_outcome(grid, each): each for each in reversed(found) if fit(each) == top}
    return sorted(by_outcome.values(), key=lambda each: each.column)


def _fitted(grid: Grid, column: int, index: NameIndex, is_chosen: bool) -> IdColumn | None:
    heading, cells = grid.given[column], cells_in(grid, column)
    is_headed = is_chosen or names_people(heading)
    if not is_headed and (
        any(rank_as(role, heading) is not None for role in ABOUT_PEOPLE)
        or 2 * sum(_is_no_person(cell, len(cells)) for cell in cells) > len(cells)
    ):
        return None
    keys = set(map(key_of, cells))
    words, numbers = (
        index.words(keys, {}),
        index.numbers(filter(None, map(code_of, cells)), {}, of_people=True),
    )
    located = numbers if len(numbers.keys) > len(words.keys) or not (words.hits or words.torn) else words
    if len(numbers.keys) == len(words.keys) and numbers.hits.keys() > words.hits.keys():
        located = numbers
    if located is words:
        # `1002`, where `1001b` stands in other names.
        places = {(hit.level, hit.start) for hit in words.hits.values()}
        bare = {
            at: hit
            for at, hit in numbers.hits.items()
            if hit.key in keys and (hit.level, hit.start) in places
        }
        located = replace(words, hits={at: bare[at] for at in bare.keys() - words.torn} | words.hits)
    return IdColumn(column, located, is_headed, len(keys)) if located.hits or located.torn else None


def _is_no_person(cell: str, values: int) -> bool:
    is_visit = any(each.kind not in LETTERS or values <= MOST_LETTERED for each in occasions_in(cell))
    is_measured = parse_number(cell) is not None and not code_of(cell)
    return (
        is_visit
        or is_measured
        or is_impersonal(cell)
        or is_date(key_of(cell))
        or meaning_of(cell) is not None
    )


def _outcome(grid: Grid, ids: IdColumn) -> frozenset[tuple[int, int]]:
    """Each name's first row."""
    rows = {ids.key(cells[ids.column]): at for at, (_, cells) in reversed(list(enumerate(grid.rows)))}
    return frozenset((place, rows.get(hit.key, -1)) for place, hit in ids.located.hits.items())
