"""Proposing how one participant sheet is matched with the recordings, and asking where that is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from xemo.corpus.listing import Listing
from xemo.corpus.settings import SheetColumns
from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.name_parts import NameParts
from xemo.corpus.sources.sheet_entries import SheetLayout
from xemo.corpus.sources.sheets import with_ids_filled
from xemo.corpus.spellings import in_commonest_spelling
from xemo.corpus.suggest.evidence import determines
from xemo.corpus.suggest.file_columns import file_columns, people_columns
from xemo.corpus.suggest.id_candidates import IdCandidate, IdSearch, Strength
from xemo.corpus.suggest.id_choice import NO_COLUMN, answer_for, doubt_about_numbers, unbeaten, which_reading
from xemo.corpus.suggest.match_by_files import about_others_files, match_by_files, whose_files
from xemo.corpus.suggest.match_by_ids import match_by_ids
from xemo.corpus.suggest.names import Names
from xemo.corpus.suggest.sheet_keys import level_key, propose_keys
from xemo.corpus.suggest.sheet_match import SheetMatch, SheetOutcome
from xemo.corpus.suggest.speakers import Basis, Speakers
from xemo.corpus.suggest.visits import Visits
from xemo.language import tr, trn
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid, place_of


@dataclass
class SheetMatcher:
    """Holds what is known of each row before any sheet is read."""

    listing: Listing
    files: Sequence[str]
    names: Names
    speakers: Speakers
    """The speakers as they would be without any sheet."""
    progress: Progress

    def match(self, grid: Grid, chosen: SheetColumns, is_chosen: bool) -> SheetOutcome:
        """Match a sheet. One that the user did not choose has to fit a good part of the recordings."""
        column = place_of(grid, chosen.participant) if chosen.participant else None
        if self.speakers.basis is not Basis.LAYOUT and (with_files := file_columns(grid, self._file_index)):
            return self._by_files(grid, with_files, column)
        columns = range(len(grid.headings)) if column is None else [column]
        weak: list[IdCandidate] = []
        for search in self._searches:
            rivals = unbeaten(
                search.candidates(grid, columns, are_chosen=column is not None), len(self.files)
            )
            if rivals and self._is_convincing(rivals[0]):
                return self._outcome(rivals, chosen)
            weak = rivals or weak
        if weak and is_chosen:
            return self._outcome(weak, chosen)
        is_wanted = is_chosen or grid.has("group", "visit")
        if (
            column is None
            and is_wanted
            and not any(self.speakers.cells)
            and grid.has("speaker", "participant")
        ):
            column = people_columns(grid, [])[0]
        return SheetOutcome(None if column is None else _to_match_by_hand(grid, column))

    def _by_files(self, grid: Grid, with_files: list[int], chosen: int | None) -> SheetOutcome:
        """Join a sheet that lists the files by name, and ask unless it is clear whose they are."""
        rivals = people_columns(grid, with_files) if chosen is None else [chosen]
        match = match_by_files(grid, with_files, rivals[0], self._file_index, self.files)
        if rivals[1:]:
            return SheetOutcome(match, (whose_files(grid, rivals),))
        doubts = about_others_files(match, self.names.parts, self.files) if chosen is None else ()
        return SheetOutcome(match, doubts)

    def _outcome(self, rivals: list[IdCandidate], chosen: SheetColumns) -> SheetOutcome:
        """Join the sheet by the likeliest candidate, with a question for each doubt about that."""
        ids = rivals[0]
        keys, about_visits = propose_keys(ids, self.names.parts, self.names.visits, chosen.visit)
        match, clashes = match_by_ids(ids, keys, self.names.parts)
        if rivals[1:]:
            return SheetOutcome(match, (which_reading(rivals, self.files),))
        questions = [about_visits, self._about_torn_names(ids)]
        if not chosen.participant and self.speakers.basis is not Basis.LAYOUT:
            if self._cuts_across_speakers(ids, match):
                reason = tr("The same number comes with several speakers, so it may count their takes.")
                return SheetOutcome(None, (self._is_it_right(ids, reason, is_joined=False),))
            if reason := clashes or doubt_about_numbers(ids, self.names.parts):
                questions.insert(0, self._is_it_right(ids, reason, is_joined=True))
        return SheetOutcome(match, tuple(filter(None, questions)))

    def _is_convincing(self, ids: IdCandidate) -> bool:
        """Tell whether a column matches exact codes, or most of the files, or with all its rows."""
        is_a_code = ids.strength is Strength.EXACT and any(part.code for part in ids.parts[0].counts)
        return (
            is_a_code
            or 2 * (ids.files + len(ids.torn)) > len(self.files)
            or (ids.people > 1 and not ids.unused_rows)
        )

    def _cuts_across_speakers(self, ids: IdCandidate, match: SheetMatch) -> bool:
        """Tell whether a bare number would make one participant of `Anna/1` and `Bob/1`."""
        people = [match.participants.get(place, "") for place in range(len(self.files))]
        return ids.strength is Strength.BARE_NUMBER and not determines(people, self.speakers.names)

    def _is_it_right(self, ids: IdCandidate, reason: str, is_joined: bool) -> Question:
        """Return the question of whether a column that fits by numbers alone is the participant."""
        yes = answer_for(ids, self.files)
        text = tr("Is “{}” in {} the participant? It fits the names by its numbers alone. {}")
        for_now = tr("For now it is.") if is_joined else tr("For now the sheet is not joined.")
        text = f"{text.format(ids.heading, ids.grid.sheet.name, reason)} {for_now}"
        return Question("sheet", text, (yes, NO_COLUMN), proposed=yes if is_joined else NO_COLUMN)

    def _about_torn_names(self, ids: IdCandidate) -> Question | None:
        """Return the question of which part is the participant, where a name holds two IDs."""
        if not ids.torn or self.speakers.basis.is_stated:
            return None
        text = trn(
            "{:,} recording has no row, since its name holds two values of “{}”: {}.",
            "{:,} recordings have no row, since their names hold two values of “{}”, such as {}.",
            len(ids.torn),
        ).format(len(ids.torn), ids.heading, self.files[ids.torn[0]])
        answers = tuple(
            Answer(part.text, "speaker_columns", heading)
            for heading, part in self.names.parts.paths[ids.torn[0]]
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
        """The places to look for IDs, in their order: any speakers that were stated, and then the paths."""
        speakers = self.speakers.names
        in_paths = IdSearch(self.names.parts, self.names.visits, speakers, self.progress)
        if not self.speakers.basis.is_stated:
            return [in_paths]
        names = NameParts.of([speaker.replace("/", " ") for speaker in speakers], self.progress)
        return [IdSearch(names, Visits(()), speakers, self.progress), in_paths]


def _to_match_by_hand(grid: Grid, column: int) -> SheetMatch:
    """Keep a sheet that fits no name, such as `ZOOM0001`, so that the user can give each file its row."""
    grid = with_ids_filled(grid, column)
    people = in_commonest_spelling(grid.cells(column), key_of)
    visits = grid.headed("visit")[:1]
    keys = {at: in_commonest_spelling(grid.cells(at), level_key) for at in visits}
    layout = SheetLayout(grid, column, people, keys, range(len(grid.rows)))
    return SheetMatch(layout, {}, {}, grid.headings[visits[0]] if visits else "")
