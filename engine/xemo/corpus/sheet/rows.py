"""What a sheet's rows say of each recording, once it is known which columns are matched."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from xemo.corpus.atoms import code_of, key_of
from xemo.corpus.sheet.ids import IdColumn
from xemo.corpus.sheet.visit_column import KeyColumn, level_key
from xemo.corpus.spellings import Spellings, speaker_key
from xemo.errors import XemoError
from xemo.language import tr
from xemo.tables.cells import SheetRow
from xemo.tables.grid import Grid
from xemo.tables.headings import is_blank


@dataclass(frozen=True)
class SheetEntry:
    participant: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    has_row: bool = False
    """False also where the participant has rows, but none for this visit."""


def with_ids_filled(grid: Grid, column: int) -> Grid:
    """An ID is often typed, or merged, only in the first of a participant's rows."""
    rows: list[SheetRow] = []
    # A row of totals has no ID either, but it has none of the words that the others have.
    seen = defaultdict[tuple[int, str], int](int)
    for _, cells in grid.rows:
        for at, cell in enumerate(cells):
            seen[at, cell] += bool(cell)
    blanks = sum(not cells[column] for _, cells in grid.rows)
    for number, cells in grid.rows:
        follows = blanks > 1 and rows and rows[-1][0] + 1 == number
        if follows and not cells[column] and any(seen[each] > 1 for each in enumerate(cells)):
            cells = [*cells[:column], rows[-1][1][column], *cells[column + 1 :]]
        rows.append((number, cells))
    return replace(grid, rows=rows)


class SheetRows:
    def __init__(self, grid: Grid, ids: IdColumn, group: KeyColumn | None, visit: KeyColumn | None) -> None:
        self._grid, self._ids, self._group, self._visit = grid, ids, group, visit
        is_headed = any(grid.given)
        self._kept = [at for at, heading in enumerate(grid.given) if heading or not is_headed]
        self._by_id: dict[str, list[int]] = defaultdict(list)
        for at, (_, cells) in enumerate(grid.rows):
            if key := ids.key(cells[ids.column]):
                self._by_id[key].append(at)
        self._people = self._named_people()
        self._rows_of: dict[str, list[int]] = defaultdict(list)
        self._by_visit: dict[tuple[str, str], list[int]] = defaultdict(list)
        for at, person in self._people.items():
            self._rows_of[person].append(at)
            self._by_visit[person, level_key(self._cell(at, visit.column)) if visit else ""].append(at)
        self._visits = (
            {level_key(cells[visit.column]): cells[visit.column] for _, cells in grid.rows[::-1]}
            if visit
            else {}
        )
        self._lasting = [column for column in self._kept if self._is_lasting(column)]
        self._found: dict[tuple[str, str, str], tuple[str, dict[str, str]]] = {}
        self._entries: dict[tuple[str, str], SheetEntry] = {}
        self._spellings = defaultdict[int, Spellings](Spellings)
        """By column, so that `Patient` and `patient.` are one group."""
        self._used: set[int] = set()
        self.doubts: list[str] = []

    def entry(self, place: int) -> SheetEntry:
        """For a name in which an ID was found."""
        hit = self._ids.located.hits[place]
        who = hit.key, hit.prefix, self._group.keys.get(place, "") if self._group else ""
        if who not in self._found:
            person = self._person(*who)
            self._found[who] = person, self._agreed(self._rows_of[person], self._lasting)
        person, lasting = self._found[who]
        if not person:
            return SheetEntry()
        visit = self._visit.keys.get(place, "") if self._visit else ""
        if (person, visit) not in self._entries:
            rows = self._by_visit.get((person, visit), [])
            self._used.update(rows)
            columns = lasting | self._agreed(rows, self._kept)
            if self._visit and visit in self._visits and visit:
                columns[self._grid.headings[self._visit.column]] = self._visits[visit]
            columns[self._grid.headings[self._ids.column]] = person
            in_order = {name: columns[name] for name in self._grid.headings if name in columns}
            self._entries[person, visit] = SheetEntry(person, in_order, bool(rows))
        return self._entries[person, visit]

    def unused(self) -> list[str]:
        """The rows that no entry has come from. Totals and remarks are no participants."""
        ids = [self._cell(at, self._ids.column) for at in self._used]
        are_numbered = all(any(map(str.isdigit, cell)) for cell in ids)
        most_words = max((len(cell.split()) for cell in ids), default=1) + 1
        shown = [each.column for each in (self._group, self._ids, self._visit) if each]
        return [
            f"{self._where(at)}: {' '.join(filter(None, (cells[column] for column in shown)))}"
            for at, (_, cells) in enumerate(self._grid.rows)
            if at not in self._used
            and 0 < len((cell := cells[self._ids.column]).split()) <= most_words
            and (any(map(str.isdigit, cell)) or not are_numbered)
        ]

    def _named_people(self) -> dict[int, str]:
        """Each row's participant, spelt in one way. Where groups share IDs, the group is part of the name."""
        names: dict[int, str] = {}
        groups: dict[str, set[str]] = defaultdict(set)
        for rows in self._by_id.values():
            cells = [self._cell(at, self._ids.column) for at in rows]
            prefixes = [code.prefix[:1] if (code := code_of(cell)) else "" for cell in cells]
            are_one = len(set(prefixes) - {""}) < 2
            first = dict(zip(prefixes[::-1], cells[::-1], strict=True))
            for at, prefix in zip(rows, prefixes, strict=True):
                names[at] = cells[0] if are_one else first[prefix]
                if self._group and (key := level_key(self._cell(at, self._group.column))):
                    groups[names[at]].add(key)
        if not self._group or all(len(each) < 2 for each in groups.values()):
            return names
        spellings: dict[tuple[str, str], str] = {}
        group = ""
        for at in sorted(names):
            group = self._cell(at, self._group.column) or group
            names[at] = spellings.setdefault((level_key(group), key_of(names[at])), f"{group} {names[at]}")
        return names

    def _person(self, key: str, prefix: str, group: str) -> str:
        rows = [
            at
            for at in self._by_id[key]
            if not (code := code_of(self._cell(at, self._ids.column))) or code.may_be(prefix)
        ]
        if group and self._group:
            groups = {at: level_key(self._cell(at, self._group.column)) for at in rows}
            rows = [at for at in rows if groups[at] == group or not any(groups.values())]
        people = list(dict.fromkeys(self._people[at] for at in rows))
        if people[1:]:
            doubt = tr(
                "{} has both “{}” and “{}”, and the names of the recordings do not say which is meant."
            )
            self.doubts.append(doubt.format(self._grid.sheet.name, *people[:2]))
        return people[0] if len(people) == 1 else ""

    def _is_lasting(self, column: int) -> bool:
        """Whether it holds for all visits: it is the same in a person's rows, or only in the first."""
        if self._visit and column == self._visit.column:
            return False
        values = [[speaker_key(self._cell(at, column)) for at in rows] for rows in self._rows_of.values()]
        return all(len(set(own)) == 1 for own in values) or not any(any(own[1:]) for own in values)

    def _agreed(self, rows: Sequence[int], columns: Sequence[int]) -> dict[str, str]:
        grid, agreed = self._grid, {}
        for at in rows if grid.sheet.splits_at_commas else ():
            if any(grid.rows[at][1][self._kept[-1] + 1 :]):
                problem = tr(
                    "{} has more cells than there are headings. If a cell holds a comma, as in 3,5, put "
                    "it in quotation marks, or save the table as .xlsx."
                )
                raise XemoError(problem.format(self._where(at)))
        for column in columns:
            said = {
                speaker_key(cell): at for at in reversed(rows) if not is_blank(cell := self._cell(at, column))
            }
            if len(said) == 1:
                agreed[grid.headings[column]] = self._spellings[column].first(
                    self._cell(min(said.values()), column)
                )
            elif said and column not in (self._ids.column, self._visit and self._visit.column):
                one, other = sorted(said.values())[:2]
                doubt = tr(
                    "{} has two rows for “{}” (rows {} and {}) that disagree: “{}” is “{}” in one and "
                    "“{}” in the other. Nothing in the names tells them apart, so it is left empty."
                )
                numbers = grid.rows[one][0], grid.rows[other][0]
                cells = self._cell(one, column), self._cell(other, column)
                self.doubts.append(
                    doubt.format(grid.sheet.name, self._people[one], *numbers, grid.headings[column], *cells)
                )
        return agreed

    def _cell(self, row: int, column: int) -> str:
        return self._grid.rows[row][1][column]

    def _where(self, row: int) -> str:
        return tr("{}, row {}").format(self._grid.sheet.name, self._grid.rows[row][0])
