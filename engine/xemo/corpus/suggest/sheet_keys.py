"""Proposing which columns of a sheet tell apart the rows that have one ID: the visit, a task, the group."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from xemo.corpus.sources.atoms import code_of, key_of
from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn, NameParts
from xemo.corpus.sources.visits import occasions_in, same_visits, visit_key
from xemo.corpus.suggest.evidence import determines
from xemo.corpus.suggest.id_candidates import IdCandidate
from xemo.corpus.suggest.visits import Visits
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid
from xemo.text.numbers import parse_number

_MOST_VISITS = 200


@dataclass(frozen=True, eq=False)
class SheetKey:
    """A column of the sheet whose values are also in the names."""

    column: int
    part: NameColumn | None
    """The part of the names that holds the values. It is None for the visit, which may be several parts."""
    cells: Mapping[str, str]
    """The sheet's cell for each of the names' values."""
    named: Sequence[str]
    """Each name's own value."""

    def cell(self, place: int) -> str:
        """Return the sheet's spelling of the value in the name at this position, or "" if it has none."""
        return self.cells.get(self.named[place], "")

    def divides_people(self, ids: IdCandidate) -> bool:
        """Tell whether rows that differ here are clearly different people. Groups may each count from 1."""
        if self.part is None:
            return False
        grid = ids.grid
        is_a_place = self.part.is_mostly(Kind.GROUP) and not self.part.heading.startswith("word")
        comes_first = self.part.position <= ids.parts[0].position
        return (
            is_a_place
            or self.part.is_mostly(Kind.ROLE)
            or self.part.heading == PREFIX
            or (comes_first and grid.is_headed(self.column, "group"))
        )

    def may_divide_people(self, ids: IdCandidate) -> bool:
        """Tell whether the rows could as well be different people as one person's tasks or conditions."""
        if self.part is None or ids.grid.is_headed(self.column, "visit"):
            return False
        rows = set(ids.rows.values())
        # Everybody does a task, but only two Annas need a surname.
        is_rare = self.part.is_mostly(Kind.WORD) and 2 * sum(len(own) > 1 for own in rows) <= len(rows)
        traits_differ = any(ids.grid.is_headed(at, "trait") for at in _varying_columns(ids.grid, ids.rows))
        return is_rare or traits_differ or ids.grid.is_headed(self.column, "group", "member")


def level_key(cell: str) -> str:
    """Return a key under which the folder `patients` is the group `Patient`, and `pre` is `Before`."""
    key = visit_key(cell)
    return key.removesuffix("s") if len(key) > 3 else key


def propose_keys(
    ids: IdCandidate, names: NameParts, visits: Visits, chosen_visit: str | None
) -> tuple[list[SheetKey], Question | None]:
    """Add one key after another, for as long as recordings have several rows that a part can choose among."""
    grid, rows = ids.grid, dict(ids.rows)
    keys: list[SheetKey] = []
    question = None
    if chosen_visit != "":
        chosen = [
            at for at, heading in enumerate(grid.headings) if key_of(heading) == key_of(chosen_visit or "")
        ]
        best = _best(_visit_keys(ids, names, visits, chosen if chosen_visit else []), grid, rows, least=1)
        if best[1:]:
            question = _which_visit(grid, best)
        keys += best[:1]
    parts = [
        part
        for part in names.columns.values()
        if part not in ids.parts and not any((part.heading, each.key) in visits.parts for each in part.counts)
    ]
    for _ in range(len(parts)):
        for key in keys:
            rows = narrowed(grid, rows, key)
        free = [at for at in _varying_columns(grid, rows) if at not in (key.column for key in keys)]
        free = [
            at for at in free if at != ids.column and not (chosen_visit == "" and grid.is_headed(at, "visit"))
        ]
        options = [key for column in free for part in parts for key in _keys_in(grid, column, part)]
        # The parts of one interview are not its visits.
        options = [key for key in options if not (_counts_takes(key) and grid.is_headed(key.column, "visit"))]
        options = [key for key in options if _is_by_design(key, grid, rows)]
        if not (best := _best(options, grid, rows, least=len(rows) // 2 + 1)):
            break
        keys.append(best[0])
        parts = [part for part in parts if part is not best[0].part]
    if not keys and chosen_visit is None and not any(visits.values) and not visits.are_chosen:
        question = _which_part_is_the_visit(ids, parts)
    return keys, question


def narrowed(grid: Grid, rows: Mapping[int, tuple[int, ...]], key: SheetKey) -> dict[int, tuple[int, ...]]:
    """Keep, for each name, the rows that have its value of a key."""
    levels = [level_key(cells[key.column]) for _, cells in grid.rows]
    cases = {(own, key.cell(place)) for place, own in rows.items()}
    kept = {
        (own, cell): tuple(row for row in own if cell and levels[row] == level_key(cell))
        for own, cell in cases
    }
    return {place: kept[own, key.cell(place)] for place, own in rows.items()}


def _visit_keys(ids: IdCandidate, names: NameParts, visits: Visits, chosen: list[int]) -> Iterator[SheetKey]:
    """Yield the sheet's columns that may be the visit, each paired with the visits in the names."""
    grid, named = ids.grid, set(visits.values) - {""}
    varying = _varying_columns(grid, ids.rows)
    for column in chosen or range(len(grid.headings)):
        cells = {cells[column] for _, cells in grid.rows} - {""}
        if column == ids.column or len(cells) > _MOST_VISITS:
            continue
        are_visits = 2 * sum(any(occasions_in(cell)) for cell in cells) > len(cells)
        is_headed = bool(chosen) or grid.is_headed(column, "visit")
        if chosen or column in varying or (is_headed and are_visits):
            pairs = same_visits(named, cells, by_order=is_headed or are_visits)
            # A score may hold the numbers of the visits by chance, but it holds others too.
            if is_headed or are_visits or len(pairs) == len(cells):
                yield SheetKey(column, None, pairs, visits.values)
        if chosen and not named:
            for part in names.columns.values():
                yield from _keys_in(grid, column, part) if part not in ids.parts else ()


def _keys_in(grid: Grid, column: int, part: NameColumn) -> Iterator[SheetKey]:
    """Yield the ways in which a part holds a column's values: as they are, or by their numbers."""
    cells = list(dict.fromkeys(cells[column] for _, cells in grid.rows if cells[column]))[::-1]
    by_key = {level_key(cell): cell for cell in cells}
    if same := {each.key: by_key[key] for each in part.counts if (key := level_key(each.text)) in by_key}:
        yield SheetKey(column, part, same, part.keys)
    by_number = {code.number: cell for cell in cells if (code := code_of(cell))}
    numbered = {each.key: by_number.get(each.code.number, "") for each in part.counts if each.code}
    if len(by_number) == len(by_key) and any(numbered.values()):
        yield SheetKey(column, part, numbered, part.keys)


def _best(
    options: Iterator[SheetKey] | list[SheetKey], grid: Grid, rows: Mapping[int, tuple[int, ...]], least: int
) -> list[SheetKey]:
    """Return the key that finds a row for the most recordings, and any that does as well with other rows."""
    by_outcome: dict[frozenset[tuple[int, tuple[int, ...]]], SheetKey] = {}
    for key in sorted(options, key=lambda key: not grid.is_headed(key.column, "visit")):
        found = frozenset((place, own) for place, own in narrowed(grid, rows, key).items() if own)
        by_outcome.setdefault(found, key)
    most = max(map(len, by_outcome), default=0)
    return [key for found, key in by_outcome.items() if len(found) == most >= least]


def _varying_columns(grid: Grid, rows: Mapping[int, tuple[int, ...]]) -> list[int]:
    """Return the columns that differ among the rows that one recording could have."""
    several = [own for own in set(rows.values()) if len(own) > 1]
    return [
        column
        for column in range(len(grid.headings))
        if any(len({level_key(grid.rows[row][1][column]) for row in own} - {""}) > 1 for own in several)
    ]


def _counts_takes(key: SheetKey) -> bool:
    """Tell whether a key is matched with a part of the names that only numbers the takes."""
    return key.part is not None and key.part.is_mostly(Kind.TAKE)


def _is_by_design(key: SheetKey, grid: Grid, rows: Mapping[int, tuple[int, ...]]) -> bool:
    """Tell a column that counts sessions from a score that happens to have the same small numbers.

    Sessions are headed as such, or else they rise from each of a participant's rows to the next.
    """
    if grid.is_headed(key.column, "visit", "group", "member"):
        return True
    runs = ([parse_number(grid.rows[row][1][key.column]) for row in own] for own in set(rows.values()))
    return all(run == sorted(run, key=lambda number: number or 0) for run in runs)


def _which_part_is_the_visit(ids: IdCandidate, parts: Sequence[NameColumn]) -> Question | None:
    """Ask for the visit, where the sheet has a row for each and the names say it in some unknown way."""
    grid = ids.grid
    visits = [column for column in _varying_columns(grid, ids.rows) if grid.is_headed(column, "visit")]
    people = [str(ids.rows.get(place, "")) for place in range(len(ids.parts[0].parts))]
    answers = [
        Answer(tr("The visits are {}").format(part.examples), "visit_column", part.heading)
        for part in parts
        if not determines(people, part.keys)
    ]
    if not (visits and answers):
        return None
    none = Answer(tr("The names do not say"), "visit_column", "")
    text = tr("{} has a row for each “{}”. Which part of the names says which is which? For now, none does.")
    return Question(
        "visit_column",
        text.format(grid.sheet.name, grid.headings[visits[0]]),
        (*answers, none),
        proposed=none,
    )


def _which_visit(grid: Grid, rivals: Sequence[SheetKey]) -> Question:
    """Return the question of which of several columns is the visit."""
    headings = [grid.headings[key.column] for key in rivals]
    answers = tuple(Answer(heading, "sheet_columns.visit", heading) for heading in headings)
    text = tr("In {}, the columns {} could each be the visit. Which is it? For now it is “{}”.")
    text = text.format(grid.sheet.name, some_of([f"“{heading}”" for heading in headings]), headings[0])
    return Question("sheet", text, answers, proposed=answers[0])
