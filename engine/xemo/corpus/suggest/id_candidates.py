"""Every way in which a column of a sheet can be found in the recordings' names."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from xemo.corpus.sources.atoms import Code, code_of, joined_key, key_of
from xemo.corpus.sources.name_parts import KINDS_OF_ID, Kind, NameColumn, NameParts, Part, parts_of
from xemo.corpus.sources.sheets import with_ids_filled
from xemo.corpus.suggest.evidence import say_the_same
from xemo.corpus.suggest.visits import Visits
from xemo.corpus.vocabulary import is_personal
from xemo.progress import Progress
from xemo.tables.grid import Grid
from xemo.text.numbers import parse_number

_LONGEST_ID = 60


class Strength(IntEnum):
    """How much a match says. Small numbers are in any table, and in many names, by chance."""

    BARE_NUMBER = 0
    NUMBER_OF_A_CODE = 1
    """The cell `7` for the name `P07`, or for a folder `07` that is a speaker's."""
    EXACT = 2


@dataclass(frozen=True, eq=False)
class IdCandidate:
    """One column of a sheet, found in one part of the names."""

    grid: Grid
    column: int
    strength: Strength
    parts: tuple[NameColumn, ...]
    """The parts of the names that hold the IDs."""
    rows: Mapping[int, tuple[int, ...]]
    """For each name that was matched, by its place, the sheet's rows with that ID."""
    torn: Sequence[int] = field(default=())
    """The places of the names that hold two of the IDs."""

    @property
    def heading(self) -> str:
        return self.grid.headings[self.column]

    @property
    def files(self) -> int:
        return len(self.rows)

    @cached_property
    def is_a_code(self) -> bool:
        """Whether it was found in codes, and as more than their letters. `HC` is in `HC01` too."""
        return self.parts[0].is_mostly(Kind.CODE) and any(key[-1:].isdigit() for key in self.cells)

    @cached_property
    def people(self) -> int:
        return len(set(self.rows.values()))

    @cached_property
    def unused_rows(self) -> int:
        """The number of the sheet's rows with an ID that no name matches."""
        used = {row for rows in set(self.rows.values()) for row in rows}
        return sum(bool(cells[self.column]) for _, cells in self.grid.rows) - len(used)

    @cached_property
    def cells(self) -> Counter[str]:
        """How many rows have each value of the column."""
        return Counter(key_of(cells[self.column]) for _, cells in self.grid.rows if cells[self.column])


class IdSearch:
    """Looks for sheets' columns in the names. `P1` is in `P01_T2`, and in neither `P10` nor `SP1`."""

    def __init__(self, names: NameParts, visits: Visits, speakers: Sequence[str], progress: Progress) -> None:
        """Set up a search. `speakers` are those that the names suggest without any sheet."""
        self.names, self._visits, self._speakers, self._progress = names, visits, speakers, progress

    def candidates(self, grid: Grid, columns: Sequence[int], are_chosen: bool) -> list[IdCandidate]:
        """List the ways in which these columns match the names: exactly, by number, or inside their cells."""
        ids = {column: _ids_in(grid, column) for column in columns}
        ids = {column: own for column, own in ids.items() if are_chosen or _may_be_ids(own)}
        wanted = {key_of(cell) for own in ids.values() for cell in own if parse_number(cell) is None}
        found_in_names = self._find_runs(wanted - {""})
        found = []
        for column, own in ids.items():
            self._progress.check()
            keys = {key_of(cell) for cell in own if parse_number(cell) is None} & found_in_names.keys()
            numbers = {code.number for cell in own if (code := code_of(cell))}
            sources = [each for each, places in self._numbers.items() if not numbers.isdisjoint(places)]
            if not (keys or sources):
                continue
            filled = with_ids_filled(grid, column)
            exact = self._exact(filled, column, {key: found_in_names[key] for key in keys}) if keys else None
            by_number = (
                self._by_number(filled, column, source)
                for source in sources
                if not (exact and source in exact.parts)
            )
            found += [each for each in (exact, *by_number) if each and (each.rows or each.torn)]
        if not any(each.strength is Strength.EXACT and each.is_a_code for each in found):
            # Numbers alone are weak evidence, so any column that holds the same numbers is their rival.
            ignores_letters = are_chosen or any(each.strength is not Strength.EXACT for each in found)
            well_found = {each.column for each in found if 2 * each.files > len(self.names.paths)}
            unfound = [column for column in ids if column not in well_found]
            found += filter(None, (self._inside_cells(grid, column, ignores_letters) for column in unfound))
        return found

    def _inside_cells(self, grid: Grid, column: int, ignores_letters: bool) -> IdCandidate | None:
        """Look for the names' codes inside longer cells, such as `DEP-P06`, `P06_2024` or a file's path."""
        if all(parse_number(cell) is not None for cell in grid.values(column)):
            return None
        grid, options = with_ids_filled(grid, column), []
        pieces = NameParts.of([cells[column].replace("\\", "/") for _, cells in grid.rows], self._progress)
        for piece in pieces.columns.values():
            if not (piece.varies and piece.is_mostly(Kind.CODE, Kind.NUMBER)):
                continue
            codes = [part.code if part else None for part in piece.parts]
            codes = [code and Code("", code.number) for code in codes] if ignores_letters else codes
            options += [self._by_codes(grid, column, source, codes) for source in self._numbers]
        best = max(options, key=lambda each: (each.strength, each.files, each.people), default=None)
        return best if best and best.people > 1 and 2 * best.files > len(self.names.paths) else None

    def _exact(self, grid: Grid, column: int, runs: Mapping[str, list[tuple[int, range]]]) -> IdCandidate:
        """Match a column by its whole IDs, given where each occurs in the names. A name with two is torn."""
        hits: dict[int, list[tuple[str, range]]] = defaultdict(list)
        for key, own in runs.items():
            for place, atoms in own:
                hits[place].append((key, atoms))
        rows_by_key = defaultdict(list)
        for row, (_, cells) in enumerate(grid.rows):
            rows_by_key[key_of(cells[column])].append(row)
        rows, torn, headings = {}, [], Counter[tuple[str, ...]]()
        for place, found in sorted(hits.items()):
            # `Anna Maria` is not `Anna`.
            longest = [hit for hit in found if not any(_lies_within(hit[1], other) for _, other in found)]
            of_atoms = [heading for heading, part in self.names.paths[place] for _ in part.atoms]
            headings[tuple(dict.fromkeys(of_atoms[at] for at in longest[0][1]))] += 1
            if len({key for key, _ in longest}) > 1:
                torn.append(place)
            else:
                rows[place] = tuple(rows_by_key[longest[0][0]])
        parts = tuple(self.names.columns[heading] for heading in headings.most_common(1)[0][0])
        # Among `P01` and `P03`, somebody may have typed a bare `2`.
        by_number = (
            self._by_number(grid, column, parts[0], is_strict=True) if parts[0] in self._numbers else None
        )
        more = {place: own for place, own in by_number.rows.items() if place not in hits} if by_number else {}
        strength = by_number.strength if by_number and len(more) > len(hits) else Strength.EXACT
        return IdCandidate(grid, column, strength, parts, rows | more, torn)

    def _by_number(self, grid: Grid, column: int, source: NameColumn, is_strict: bool = False) -> IdCandidate:
        """Match the numbers of codes. Unless `is_strict`, `C01` may also be short for `control01`."""
        codes = [code_of(cells[column]) for _, cells in grid.rows]
        return self._by_codes(grid, column, source, codes, is_strict)

    def _by_codes(
        self,
        grid: Grid,
        column: int,
        source: NameColumn,
        codes: Sequence[Code | None],
        is_strict: bool = False,
    ) -> IdCandidate:
        """Match the rows' codes with one part of the names by their numbers, if the letters allow it."""
        typed: dict[str, list[tuple[int, Code]]] = defaultdict(list)
        for row, code in enumerate(codes):
            if code:
                typed[code.number].append((row, code))
        rows: dict[int, tuple[int, ...]] = {}
        for number in typed.keys() & self._numbers[source].keys():
            for named, places in self._numbers[source][number].items():
                fitting = [(row, code) for row, code in typed[number] if code.may_be(named)]
                fitting = [
                    (row, code) for row, code in fitting if not (is_strict and are_unlike(code, named))
                ]
                if own := tuple(row for row, _ in fitting):
                    rows |= dict.fromkeys(places, own)
        is_a_code = source.is_mostly(Kind.CODE) or source in self._speakers_parts
        strength = Strength.NUMBER_OF_A_CODE if is_a_code else Strength.BARE_NUMBER
        return IdCandidate(grid, column, strength, (source,), rows)

    @cached_property
    def _speakers_parts(self) -> list[NameColumn]:
        return [column for column in self._numbers if say_the_same(column.keys, self._speakers)]

    @cached_property
    def _numbers(self) -> dict[NameColumn, dict[str, dict[Code, list[int]]]]:
        """The names' positions by their number and whole code, for each part that may be an ID."""
        numbers: dict[NameColumn, dict[str, dict[Code, list[int]]]] = {}
        for heading, column in self.names.columns.items():
            for place, part in enumerate(column.parts):
                path = self.names.paths[place]
                # Among `P01_a` and `P02_a`, the name `03_a` has lost its letter.
                if heading == "code" and not part and path and path[0][1].kind is Kind.NUMBER:
                    part = path[0][1]
                if part and part.code and part.kind in KINDS_OF_ID and not self._is_visit(heading, part):
                    by_number = numbers.setdefault(column, {})
                    by_number.setdefault(part.code.number, {}).setdefault(part.code, []).append(place)
        return numbers

    def _find_runs(self, wanted: set[str]) -> dict[str, list[tuple[int, range]]]:
        """Find each wanted key in the names, as the place of the name and the range of its atoms."""
        beginnings = {key[:end] for key in wanted for end in range(1, len(key) + 1)}
        found = defaultdict(list)
        for place, path in enumerate(self.names.paths if wanted else ()):
            self._progress.check()
            atoms: list[str] = []
            for heading, part in path:
                # A slash is in no key, so no run of atoms reaches into a visit.
                atoms += "/" * len(part.atoms) if self._is_visit(heading, part) else part.atoms
            lone_letters = {part.key for _, part in path if len(part.key) == 1}
            for start in range(len(atoms)):
                key = ""
                for end in range(start, len(atoms)):
                    if (key := joined_key((key, atoms[end]))) not in beginnings:
                        break
                    # The group `A` is not in `siteA`.
                    if key in wanted and (len(key) > 1 or key in lone_letters):
                        found[key].append((place, range(start, end + 1)))
        return found

    def _is_visit(self, heading: str, part: Part) -> bool:
        return (heading, part.key) in self._visits.parts


def are_unlike(one: Code, other: Code) -> bool:
    """Tell whether two codes have letters that may set them apart, as `HC01` and `PD01` do."""
    prefixes = {one.prefix, other.prefix} - {""}
    return len(prefixes) > 1 and not all(map(is_personal, prefixes))


def _ids_in(grid: Grid, column: int) -> set[str]:
    """Return a column's values that are short enough to be IDs."""
    return {cell for _, cells in grid.rows if 0 < len(cell := cells[column]) <= _LONGEST_ID}


def _may_be_ids(cells: set[str]) -> bool:
    """Tell a column of codes, numbers or names from one of visits, groups, tasks, emotions or dates."""
    sample = sorted(cells)[:: 1 + len(cells) // 200]
    return 2 * sum(any(part.kind in KINDS_OF_ID for part in parts_of(cell)) for cell in sample) > len(sample)


def _lies_within(inner: range, outer: range) -> bool:
    """Tell whether one range lies inside a longer one."""
    return inner != outer and outer.start <= inner.start and inner.stop <= outer.stop
