"""Proposing how one participant sheet is matched with the recordings."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from xemo.corpus.listing import Listing
from xemo.corpus.settings import SheetColumns
from xemo.corpus.sources.atoms import Code, key_of
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.name_parts import Kind, NameParts
from xemo.corpus.sources.sheet_entries import SheetLayout
from xemo.corpus.sources.sheets import with_a_row_for_each_file, with_ids_filled
from xemo.corpus.spellings import in_commonest_spelling, speaker_key
from xemo.corpus.suggest.evidence import determines
from xemo.corpus.suggest.file_columns import file_columns, people_column
from xemo.corpus.suggest.id_candidates import IdCandidate, IdSearch, Strength, are_unlike
from xemo.corpus.suggest.id_choice import NO_COLUMN, answer_for, doubt_about_numbers, unbeaten, which_reading
from xemo.corpus.suggest.sheet_keys import SheetKey, level_key, narrowed, propose_keys
from xemo.corpus.suggest.visits import Visits
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid, place_of


@dataclass(frozen=True)
class SheetMatch:
    """Who each recording is according to one sheet. Recordings go by their places among the rows."""

    layout: SheetLayout
    participants: Mapping[int, str]
    keys: Mapping[str, Sequence[str]]
    """Every recording's value in each column that tells a participant's rows apart."""
    visit: str = ""
    """The heading of the sheet's column of visits, if it has one."""
    own_parts: tuple[str, ...] = ()
    """The headings of the parts of the names that identify the participants."""
    key_parts: tuple[str, ...] = ()
    """The headings of the parts of the names that hold the keys."""
    doubtful_parts: tuple[str, ...] = ()
    """The headings of those key parts that may tell apart people, and not only their tasks."""
    is_by_speaker: bool = False
    """Whether the IDs were found in the speakers that a table or the user gave, and not in the paths."""
    notes: tuple[str, ...] = ()
    has_the_names_visits: bool = False
    """Whether the sheet's column of visits was matched with the visits in the names."""
    is_exact: bool = False
    """Whether the sheet has the participants' very codes, and not only their numbers."""


@dataclass(frozen=True)
class SheetOutcome:
    match: SheetMatch | None = None
    questions: tuple[Question, ...] = ()


@dataclass
class SheetMatcher:
    """Holds what is known of each row before any sheet is read."""

    listing: Listing
    files: Sequence[str]
    names: NameParts
    visits: Visits
    speakers: Sequence[str]
    speakers_are_given: bool
    """Whether a table, an annotation, a public layout or the user has said who speaks."""
    progress: Progress
    is_public: bool
    corrected_speakers: Collection[str]
    """The speakers in a corrected list, which is applied after the sheets have been joined."""

    def match(self, grid: Grid, chosen: SheetColumns, is_chosen: bool) -> SheetOutcome:
        """Match a sheet. One that the user did not choose has to fit a good part of the recordings."""
        column = place_of(grid, chosen.participant) if chosen.participant else None
        if not self.is_public and (with_files := file_columns(grid, self._file_index)):
            match = self._match_by_files(grid, with_files, column)
            return SheetOutcome(match, self._about_others_files(match) if column is None else ())
        columns = range(len(grid.headings)) if column is None else [column]
        for search in self._searches:
            found = search.candidates(grid, columns, are_chosen=column is not None)
            rivals = unbeaten(found, len(self.files))
            if rivals and (self._is_convincing(rivals[0]) or (is_chosen and search is self._searches[-1])):
                return self._outcome(rivals, chosen, search.names is not self.names, column is not None)
        if column is None:
            column = self._column_of_corrected_speakers(grid)
        if column is None and is_chosen and not any(self.speakers) and grid.has("speaker", "participant"):
            column = people_column(grid, [])
        return SheetOutcome(None if column is None else _to_match_by_hand(grid, column))

    def _column_of_corrected_speakers(self, grid: Grid) -> int | None:
        """Return the only column that holds most of the speakers whom the user typed into a list, if any."""
        typed = set(map(speaker_key, self.corrected_speakers))
        fitting = [
            column
            for column in range(len(grid.headings) if typed else 0)
            if 2 * len(typed.intersection(map(speaker_key, grid.cells(column)))) > len(typed)
        ]
        return fitting[0] if len(fitting) == 1 else None

    def _outcome(
        self, rivals: list[IdCandidate], chosen: SheetColumns, is_by_speaker: bool, column_is_chosen: bool
    ) -> SheetOutcome:
        ids = rivals[0]
        keys, about_visits = propose_keys(ids, self.names, self.visits, chosen.visit)
        match, clashes = self._match_by_ids(ids, keys, is_by_speaker)
        if rivals[1:]:
            return SheetOutcome(match, (which_reading(rivals, self.files),))
        questions = [about_visits, self._about_torn_names(ids)]
        if not column_is_chosen and self._cuts_across_speakers(ids, match):
            reason = tr("The same number comes with several speakers, so it may count their takes.")
            return SheetOutcome(None, (self._is_it_right(ids, reason, is_joined=False),))
        reason = clashes or doubt_about_numbers(ids)
        if reason and not column_is_chosen and not self.is_public:
            questions.insert(0, self._is_it_right(ids, reason, is_joined=True))
        return SheetOutcome(match, tuple(filter(None, questions)))

    def _match_by_ids(
        self, ids: IdCandidate, keys: list[SheetKey], is_by_speaker: bool
    ) -> tuple[SheetMatch, str]:
        """Return the match, and a sentence on any different codes that claim one row. Those get no row."""
        grid, rows = ids.grid, dict(ids.rows)
        dividing = [key for key in keys if key.divides_people(ids)]
        others = [key for key in keys if key not in dividing]
        for key in dividing:
            rows = narrowed(grid, rows, key)
        people = _participants(ids, dividing)
        candidates = {own: {people[row] for row in own} for own in set(rows.values())}
        participants = {
            place: min(candidates[own]) for place, own in rows.items() if len(candidates[own]) == 1
        }
        clashes = _clashes(ids, participants)
        levels = {key.column: in_commonest_spelling(grid.cells(key.column), level_key) for key in others}
        values = {key.column: self._values_of(key, levels[key.column]) for key in others}
        named = set(zip(*values.values(), strict=True))
        recorded = {
            row for row in range(len(grid.rows)) if tuple(own[row] for own in levels.values()) in named
        }
        visit = next((key for key in others if key.part is None or grid.is_headed(key.column, "visit")), None)
        identifying = [*(() if is_by_speaker else ids.parts), *(key.part for key in dividing)]
        joined_by = _joined_by(grid, ids.column, *(key.column for key in keys))
        match = SheetMatch(
            layout=SheetLayout(grid, ids.column, people, levels, recorded),
            participants={place: name for place, name in participants.items() if name not in clashes},
            keys={grid.headings[column]: own for column, own in values.items()},
            visit=grid.headings[visit.column] if visit else "",
            own_parts=tuple(part.heading for part in identifying if part),
            key_parts=tuple(key.part.heading for key in others if key.part),
            doubtful_parts=tuple(
                key.part.heading for key in others if key.part and key.may_divide_people(ids)
            ),
            is_by_speaker=is_by_speaker,
            notes=(joined_by, *_synonyms(visit), *list(clashes.values())[:1]),
            has_the_names_visits=visit is not None and visit.part is None,
            is_exact=ids.strength is Strength.EXACT,
        )
        return match, next(iter(clashes.values()), "")

    def _match_by_files(self, grid: Grid, columns: list[int], chosen: int | None) -> SheetMatch:
        """Match a sheet that lists each participant's files, in one column or in one for each visit."""
        heading = grid.headings[people_column(grid, columns) if chosen is None else chosen]
        file_column = columns[0]
        if columns[1:]:
            grid = with_a_row_for_each_file(grid, columns)
            file_column = len(grid.headings) - 1
        id_column = place_of(grid, heading) or 0
        grid = with_ids_filled(grid, id_column)
        people = in_commonest_spelling(grid.cells(id_column), key_of)
        if (role := place_of(grid, "role")) is not None:
            people = [
                name and f"{name} {cells[role]}".strip()
                for name, (_, cells) in zip(people, grid.rows, strict=True)
            ]
        typed = grid.cells(file_column)
        claims = defaultdict(set)
        for row, cell in enumerate(typed):
            if cell and people[row] and len(found := self._file_index.find(cell).files) == 1:
                claims[self.listing.audio[found[0]]].add(row)
        rows = {place: min(claims[file]) for place, file in enumerate(self.files) if len(claims[file]) == 1}
        visit = max(grid.headed("visit"), default=None)
        return SheetMatch(
            SheetLayout(grid, id_column, people, {file_column: typed}, range(len(grid.rows))),
            {place: people[row] for place, row in rows.items()},
            {
                grid.headings[file_column]: [
                    typed[rows[at]] if at in rows else "" for at in range(len(self.files))
                ]
            },
            "" if visit is None else grid.headings[visit],
            notes=(_joined_by(grid, file_column),),
        )

    def _about_others_files(self, match: SheetMatch) -> tuple[Question, ...]:
        """Ask where a sheet lists a file that bears one participant's code in the row of another."""
        listed, grid = set(map(key_of, match.layout.participants)), match.layout.grid
        for place, name in match.participants.items():
            codes = {part.key for _, part in self.names.paths[place] if part.kind is Kind.CODE} & listed
            if codes and key_of(name) not in codes:
                heading = grid.headings[match.layout.id_column]
                yes = Answer(tr("Yes, follow the sheet"), "sheet_columns.participant", heading)
                no = replace(NO_COLUMN, title=tr("No: do not join the sheet"))
                text = tr("{} gives {} to {}, but its name has another code. Is that right? For now it is.")
                text = text.format(grid.sheet.name, self.files[place], name)
                return (Question("sheet", text, (yes, no), proposed=yes),)
        return ()

    def _values_of(self, key: SheetKey, levels: Sequence[str]) -> list[str]:
        """Return each recording's value of a key: as the sheet spells it, or else as its name does."""
        spellings = {level_key(level): level for level in levels}
        own = key.part.values if key.part else key.named
        return [spellings[level_key(cell)] if (cell := key.cell(at)) else own[at] for at in range(len(own))]

    def _is_convincing(self, ids: IdCandidate) -> bool:
        is_a_code = ids.strength is Strength.EXACT and any(part.code for part in ids.parts[0].counts)
        return (
            is_a_code
            or 2 * (ids.files + len(ids.torn)) > len(self.files)
            or (ids.people > 1 and not ids.unused_rows)
        )

    def _cuts_across_speakers(self, ids: IdCandidate, match: SheetMatch) -> bool:
        """Tell whether a bare number would make one participant of `Anna/1` and `Bob/1`."""
        people = [match.participants.get(place, "") for place in range(len(self.files))]
        return ids.strength is Strength.BARE_NUMBER and not determines(people, self.speakers)

    def _is_it_right(self, ids: IdCandidate, reason: str, is_joined: bool) -> Question:
        yes = answer_for(ids, self.files)
        text = tr("Is “{}” in {} the participant? It fits the names by its numbers alone. {}")
        for_now = tr("For now it is.") if is_joined else tr("For now the sheet is not joined.")
        text = f"{text.format(ids.heading, ids.grid.sheet.name, reason)} {for_now}"
        return Question("sheet", text, (yes, NO_COLUMN), proposed=yes if is_joined else NO_COLUMN)

    def _about_torn_names(self, ids: IdCandidate) -> Question | None:
        if not ids.torn or self.speakers_are_given:
            return None
        text = trn(
            "{:,} recording has no row, since its name holds two values of “{}”: {}.",
            "{:,} recordings have no row, since their names hold two values of “{}”, such as {}.",
            len(ids.torn),
        ).format(len(ids.torn), ids.heading, self.files[ids.torn[0]])
        answers = tuple(
            Answer(part.text, "speaker_columns", heading)
            for heading, part in self.names.paths[ids.torn[0]]
            if part.key in ids.cells
        )
        return (
            Question("speaker_columns", f"{text} {tr('Which is the participant?')}", answers)
            if answers
            else None
        )

    @cached_property
    def _file_index(self) -> FileIndex:
        return FileIndex(self.listing)

    @cached_property
    def _searches(self) -> list[IdSearch]:
        """The places to look for IDs, in their order: the speakers that were given, and then the paths."""
        in_paths = [] if self.is_public else [IdSearch(self.names, self.visits, self.speakers, self.progress)]
        if not self.speakers_are_given:
            return in_paths
        names = NameParts.of([speaker.replace("/", " ") for speaker in self.speakers], self.progress)
        return [IdSearch(names, Visits(()), self.speakers, self.progress), *in_paths]


def _to_match_by_hand(grid: Grid, column: int) -> SheetMatch:
    """Keep a sheet that fits no name, such as `ZOOM0001`, so that the user can give each file its row."""
    grid = with_ids_filled(grid, column)
    people = in_commonest_spelling(grid.cells(column), key_of)
    visits = grid.headed("visit")[:1]
    keys = {at: in_commonest_spelling(grid.cells(at), level_key) for at in visits}
    layout = SheetLayout(grid, column, people, keys, range(len(grid.rows)))
    return SheetMatch(layout, {}, {}, grid.headings[visits[0]] if visits else "")


def _participants(ids: IdCandidate, dividing: Sequence[SheetKey]) -> list[str]:
    """Name each row's participant. Where groups share IDs, the group is a part of the name."""
    rows = [cells for _, cells in ids.grid.rows]
    people = in_commonest_spelling([cells[ids.column] for cells in rows], key_of)
    used = [people[own[0]] for own in set(ids.rows.values())]
    # A row of totals or a remark is nobody, where all the IDs that were found have digits.
    if used and all(any(map(str.isdigit, name)) for name in used):
        most_words = max(len(name.split()) for name in used) + 1
        people = [
            name if any(map(str.isdigit, name)) and len(name.split()) <= most_words else "" for name in people
        ]
    for key in dividing:
        groups = in_commonest_spelling([cells[key.column] for cells in rows], level_key)
        if not determines(people, groups):
            comes_first = key.part is not None and key.part.position <= ids.parts[0].position
            pairs = zip(groups, people, strict=True)
            people = [
                name and " ".join((group, name) if comes_first else (name, group)).strip()
                for group, name in pairs
            ]
    return people


def _clashes(ids: IdCandidate, participants: Mapping[int, str]) -> dict[str, str]:
    """Find the participants whom unlike codes both claim by their number, each with a sentence about it."""
    if ids.strength is Strength.EXACT:
        return {}
    claims: dict[str, dict[Code, str]] = defaultdict(dict)
    for place, name in participants.items():
        if (part := ids.parts[0].parts[place]) and part.code and part.code.prefix:
            claims[name].setdefault(part.code, part.text)
    shared = {name: list(own.items())[:2] for name, own in claims.items() if len(own) > 1}
    # One `PP03` among `P01` and `P02` is a slip of the pen, but a `PT` beside every `P` is somebody else.
    is_usual = 2 * len(shared) > len(claims)
    text = tr("{} and {} would both be “{}”, so neither is given that row.")
    return {
        name: text.format(one_text, other_text, name)
        for name, ((one, one_text), (other, other_text)) in shared.items()
        if is_usual or are_unlike(one, other)
    }


def _joined_by(grid: Grid, *columns: int) -> str:
    headings = ", ".join(f"“{grid.headings[column]}”" for column in columns)
    return tr("The participant sheet {} is joined by {}.").format(grid.sheet.name, headings)


def _synonyms(visit: SheetKey | None) -> list[str]:
    pairs = sorted(visit.cells.items()) if visit and visit.part is None else []
    unlike = [tr("“{}” is “{}”").format(name, cell) for name, cell in pairs if key_of(name) != key_of(cell)]
    return [tr("Of the visits in the names, {}.").format(some_of(unlike, 6))] if unlike else []
