"""Which columns tell apart the rows that have one ID: the visit, and the group."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from xemo.corpus.atoms import code_of, key_of
from xemo.corpus.sheet.ids import IdColumn, cells_in, searched_columns
from xemo.corpus.sheet.index import NameIndex
from xemo.corpus.sheet.synonyms import same_visits
from xemo.corpus.visits import occasions_in, visit_key
from xemo.tables.grid import Grid
from xemo.tables.headings import rank_as

_MOST_LEVELS = 200


@dataclass(frozen=True)
class KeyColumn:
    column: int
    keys: dict[int, str]
    """Its value for each name that has one, as a `level_key`."""
    synonyms: dict[str, str] = field(default_factory=dict)
    """The sheet's words for the names' own, where they are others."""


def level_key(cell: str) -> str:
    """The folder `patients` is the group `Patient`, and `pre` is `Before`."""
    key = visit_key(cell)
    return key.removesuffix("s") if len(key) > 3 else key


def spellings_of(cell: str) -> set[str]:
    return {key_of(cell), level_key(cell), f"{level_key(cell)}s"}


def find_group(grid: Grid, ids: IdColumn, index: NameIndex) -> KeyColumn | None:
    """`control/01` and `patients/01` are two people, if the sheet has such groups."""
    for column in searched_columns(grid):
        cells = cells_in(grid, column)
        is_group = rank_as("group", grid.given[column]) is not None or "patient" in map(level_key, cells)
        if is_group and column != ids.column:
            hits = index.words({key for cell in cells for key in spellings_of(cell)}, ids.located.hits).hits
            # In a name, `treatment` may be part of `after treatment`.
            repeats = _varies(grid, ids, column)
            keys = {place: level_key(hit.key) for place, hit in hits.items() if hit.level or repeats}
            if len(set(keys.values())) > 1 or (keys and repeats):
                return KeyColumn(column, keys)
    return None


def find_visits(
    grid: Grid,
    ids: IdColumn,
    index: NameIndex,
    visits: Sequence[str],
    columns: Sequence[int],
    is_chosen: bool,
) -> list[KeyColumn]:
    """Of these columns, the one that finds most recordings a row; or several that do, with other rows."""
    hits = ids.located.hits
    found: dict[tuple[bool, int], dict[frozenset[tuple[int, int]], KeyColumn]] = defaultdict(dict)
    for column in columns:
        cells = cells_in(grid, column)
        is_headed = is_chosen or rank_as("visit", grid.given[column]) is not None
        are_visits = 2 * sum(any(occasions_in(cell)) for cell in cells) > len(cells)
        if not (is_chosen or (is_headed and are_visits) or _varies(grid, ids, column)):
            continue
        rows = defaultdict(list)
        for at, (_, row) in enumerate(grid.rows):
            rows[ids.key(row[ids.column]), level_key(row[column])].append(at)
        for each in _readings(column, cells, ids, index, visits, by_order=is_headed or are_visits):
            own = (
                (place, rows.get((hits[place].key, key))) for place, key in each.keys.items() if place in hits
            )
            outcome = frozenset((place, at[0]) for place, at in own if at)
            if is_chosen or (outcome and (is_headed or are_visits or 2 * len(outcome) > len(hits))):
                found[is_headed and 2 * len(outcome) > len(hits), len(outcome)].setdefault(outcome, each)
    best = list(found[max(found)].values()) if found else []
    return list({each.column: each for each in reversed(best)}.values())[::-1]


def _readings(
    column: int, cells: set[str], ids: IdColumn, index: NameIndex, visits: Sequence[str], by_order: bool
) -> list[KeyColumn]:
    """The ways in which the names may hold a column's values."""
    pairs = same_visits(set(visits) - {""}, cells, by_order) if len(cells) <= _MOST_LEVELS else {}
    named = {place: level_key(pairs[visit]) for place, visit in enumerate(visits) if visit in pairs}
    synonyms = {name: cell for name, cell in sorted(pairs.items()) if key_of(name) != key_of(cell)}
    words = index.words(set(map(key_of, cells)), ids.located.hits).hits
    spelt = {place: level_key(hit.key) for place, hit in words.items()}
    found = [KeyColumn(column, spelt | named, synonyms)]
    codes = {code: level_key(cell) for cell in cells if (code := code_of(cell))}
    by_number = {code.number: key for code, key in codes.items()}
    if not named and len(by_number) == len(codes):
        numbers = index.numbers(codes, ids.located.hits, of_people=False).hits
        found.append(KeyColumn(column, {place: by_number[hit.key] for place, hit in numbers.items()}))
    return found


def _varies(grid: Grid, ids: IdColumn, column: int) -> bool:
    pairs = {
        (ids.key(cells[ids.column]), level_key(cells[column])) for _, cells in grid.rows if cells[column]
    }
    pairs = {pair for pair in pairs if pair[0]}
    return len(dict(pairs)) < len(pairs)
