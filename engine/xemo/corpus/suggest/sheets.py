"""Proposing which participant sheets to join, and joining them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import starmap
from pathlib import Path

from xemo.corpus.manifest import JoinedSheet
from xemo.corpus.report import SheetReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.sheet_entries import SheetLayout, joined_sheet, with_wide_measures
from xemo.corpus.suggest.further_sheets import in_terms_of, reconciled
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.corpus.suggest.sheet_matcher import SheetMatcher
from xemo.corpus.suggest.unused_tables import UnusedTable, name_from, notes_on
from xemo.errors import XemoError
from xemo.language import tr
from xemo.questions import Question
from xemo.tables.grid import Grid, check_heading


@dataclass(frozen=True)
class ProposedSheets:
    matches: Sequence[SheetMatch] = ()
    """The sheets that fit, the main one first."""
    joined: tuple[JoinedSheet, ...] = ()
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def has_the_names_visits(self) -> bool:
        """Whether a sheet's column stands for the visit in the names, which then needs none of its own."""
        return any(match.has_the_names_visits for match in self.matches)

    @property
    def report(self) -> SheetReport | None:
        if not self.matches:
            return None
        paths = tuple(dict.fromkeys(match.layout.grid.sheet.path for match in self.matches))
        main = self.matches[0]
        return SheetReport(
            paths, tuple(main.layout.grid.headings), self.joined[0].id_heading, main.visit, self.notes
        )


def propose_sheets(grids: Sequence[Grid], matcher: SheetMatcher, settings: CorpusSettings) -> ProposedSheets:
    """Join every sheet that fits. A fault in one that the user did not choose stops nothing."""
    if settings.sheet_columns.participant == "":
        return ProposedSheets()
    for _, heading in settings.sheet_columns:
        if heading:
            check_heading(grids, heading)
    matches, questions, reasons = [], list[Question](), dict[Path, str]()
    for grid in grids:
        try:
            outcome = matcher.match(grid, settings.sheet_columns, is_chosen=bool(settings.sheet))
            for row in grid.rows if outcome.match else ():
                grid.check_width(row)
        except XemoError as error:
            if settings.sheet:
                raise
            reasons[grid.sheet.path] = str(error)
            continue
        matches += [outcome.match] if outcome.match else []
        questions += outcome.questions
        if not (outcome.match or outcome.questions):
            reasons.setdefault(grid.sheet.path, tr("It names none of the recordings or speakers."))
    if settings.sheet and not (matches or questions):
        problem = tr(
            "No column of {} matches a part of the recordings' names, such as {}. A participant sheet needs "
            "a column with each participant's ID, as it is in the names of the files or folders."
        )
        raise XemoError(problem.format(Path(settings.sheet).name, matcher.files[0]))
    matches.sort(
        key=lambda match: (not match.is_exact, -len(match.participants), -len(match.layout.grid.headings))
    )
    further = [in_terms_of(matches[0], match) for match in matches[1:]]
    matches[1:] = [each for each in further if isinstance(each, SheetMatch)]
    results = [joined_sheet(_with_hidden_ids(match, matches[0], matcher.is_public)) for match in matches]
    sheets = [sheet for sheet, _ in results]
    for place, (match, sheet) in enumerate(zip(matches, sheets, strict=True)):
        wide = with_wide_measures(sheet, "visit", list(dict.fromkeys(filter(None, matcher.visits.values))))
        if wide is not sheet:
            keys = {"visit": matcher.visits.values}
            sheets[place], matches[place] = (
                wide,
                replace(match, keys=keys, visit="visit", has_the_names_visits=True),
            )
    root = matcher.listing.root
    names = [name_from(root, match.layout.grid.sheet.path) for match in matches]
    joined, disagreement = reconciled(matches, sheets, names)
    questions += filter(None, [disagreement])
    used = {match.layout.grid.sheet.path for match in matches}
    notes = (
        *(note for match in matches if settings.sheet or not matcher.is_public for note in match.notes),
        *(doubt for _, doubts in results for doubt in doubts[:1]),
        *(each for each in further if isinstance(each, str)),
        *notes_on(starmap(UnusedTable, reasons.items()), used, root),
    )
    return ProposedSheets(matches, joined, tuple(questions), notes)


def _with_hidden_ids(match: SheetMatch, main: SheetMatch, is_public: bool) -> SheetLayout:
    """Keep a column of IDs from the recordings where it would only repeat another."""
    layout = match.layout
    repeats = is_public or match is not main or layout.grid.headings[layout.id_column].casefold() == "speaker"
    return replace(layout, hidden=[layout.id_column] if repeats else [])
