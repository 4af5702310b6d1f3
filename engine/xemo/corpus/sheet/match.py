"""One sheet, matched with the recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from xemo.corpus.settings import SheetColumns
from xemo.corpus.sheet.ids import IdColumn, cells_in, find_ids, searched_columns
from xemo.corpus.sheet.index import NameIndex
from xemo.corpus.sheet.rows import SheetEntry, SheetRows, with_ids_filled
from xemo.corpus.sheet.visit_column import KeyColumn, find_group, find_visits, spellings_of
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid, place_of
from xemo.text.file_names import stem_of


@dataclass(frozen=True)
class SheetMatch:
    grid: Grid
    is_convincing: bool
    questions: Sequence[Question]
    entries: dict[int, SheetEntry] = field(default_factory=dict)
    """By the name's place."""
    by_speaker: bool = False
    """Whether its IDs are those of speakers who were known already."""
    participant: str = ""
    group: str = ""
    visit: str = ""
    """These three are the headings of the columns that were matched."""
    synonyms: dict[str, str] = field(default_factory=dict)
    unmatched_rows: Sequence[str] = ()


@dataclass
class SheetMatcher:
    grids: Sequence[Grid]
    names: Sequence[str]
    speakers: Sequence[str]
    visits: Sequence[str]
    """Each name's, or none."""
    speakers_are_known: bool
    progress: Progress

    def match(self, grid: Grid, chosen: SheetColumns) -> SheetMatch | None:
        """None where it names nobody."""
        column = place_of(grid, chosen.participant) if chosen.participant else None
        by_speaker = find_ids(grid, self._of_speakers, column) if self.speakers_are_known else []
        by_speaker = [
            each
            for each in by_speaker
            if each.located.hits and (each.is_headed or each.is_convincing(grid, len(self.names)))
        ]
        if not (rivals := by_speaker or find_ids(grid, self._of_names, column)):
            return None
        ids = rivals[0]
        is_convincing = bool(by_speaker) or ids.is_convincing(grid, len(self.names))
        if rivals[1:]:
            return SheetMatch(grid, is_convincing, [_which_column(grid, rivals, "participant")])
        grid = with_ids_filled(grid, ids.column)
        group, visits = self._other_columns(grid, ids, chosen.visit)
        visit = visits[0] if len(visits) == 1 else None
        rows = SheetRows(grid, ids, group, visit)
        entries = {place: entry for place in ids.located.hits if (entry := rows.entry(place)).participant}
        questions = [_which_column(grid, visits, "visit")] if visits[1:] else []
        questions += [self._which_part(grid, ids)] if ids.located.torn else []
        questions += [Question("sheet", doubt) for doubt in rows.doubts[:1]]
        headings = [grid.headings[each.column] if each else "" for each in (ids, group, visit)]
        participant, group_heading, visit_heading = headings
        return SheetMatch(
            grid,
            is_convincing,
            questions,
            entries,
            bool(by_speaker),
            participant,
            group_heading,
            visit_heading,
            visit.synonyms if visit else {},
            rows.unused(),
        )

    def _other_columns(
        self, grid: Grid, ids: IdColumn, chosen: str | None
    ) -> tuple[KeyColumn | None, list[KeyColumn]]:
        column = place_of(grid, chosen) if chosen else None
        group = find_group(grid, ids, self._of_names)
        group = None if group and group.column == column else group
        if chosen == "":
            return group, []
        taken = (ids.column, group.column if group else None)
        free = [at for at in searched_columns(grid) if at not in taken] if column is None else [column]
        return group, find_visits(grid, ids, self._of_names, self.visits, free, column is not None)

    def _which_part(self, grid: Grid, ids: IdColumn) -> Question:
        torn = ids.located.torn
        text = trn(
            "{:,} recording has no row, since “{}” in {} fits its name in two ways: {}.",
            "{:,} recordings have no row, since “{}” in {} fits their names in two ways, such as {}.",
            len(torn),
        ).format(len(torn), grid.headings[ids.column], grid.sheet.name, self.names[torn[0]])
        return Question("pattern", f"{text} {tr('Which part of the names is the speaker?')}")

    @cached_property
    def _wanted(self) -> set[str]:
        cells = (cell for grid in self.grids for at in searched_columns(grid) for cell in cells_in(grid, at))
        return {key for cell in cells if not cell.isdigit() or len(cell) > 7 for key in spellings_of(cell)}

    @cached_property
    def _of_names(self) -> NameIndex:
        trails = [stem_of(name).split("/") for name in self.names]
        return NameIndex(trails, self.speakers, self._wanted, self.progress)

    @cached_property
    def _of_speakers(self) -> NameIndex:
        # As a folder above all others, so that a hit here takes no part of the path.
        trails = [
            (speaker, *[""] * (name.count("/") + 1))
            for speaker, name in zip(self.speakers, self.names, strict=True)
        ]
        return NameIndex(trails, self.speakers, self._wanted, self.progress)


def _which_column(grid: Grid, rivals: Sequence[IdColumn | KeyColumn], role: str) -> Question:
    headings = [grid.headings[each.column] for each in rivals]
    text = (
        tr("In {}, the columns {} fit the names equally well. Which is the participant?")
        if role == "participant"
        else tr("In {}, the columns {} fit the names equally well. Which is the visit?")
    )
    answers = tuple(Answer(heading, f"sheet_columns.{role}", heading) for heading in headings)
    return Question(
        "sheet", text.format(grid.sheet.name, some_of([f"“{each}”" for each in headings])), answers
    )
