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
from xemo.corpus.suggest.speakers import Basis
from xemo.corpus.suggest.unused_tables import UnusedTable, name_from, notes_on
from xemo.errors import XemoError
from xemo.language import tr
from xemo.questions import Question
from xemo.tables.grid import Grid, check_heading


@dataclass(frozen=True)
class ProposedSheets:
    """The participant sheets that fit the recordings, and how each would be joined."""

    matches: Sequence[SheetMatch] = ()
    """The sheets that fit, the main one first."""
    joined: tuple[JoinedSheet, ...] = ()
    questions: tuple[Question, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def main(self) -> SheetMatch | None:
        """The sheet that says who is who. There is none if no recording has a row in any."""
        return next((match for match in self.matches if match.participants), None)

    @property
    def visit(self) -> str:
        """The heading of the sheets' column of visits, if they have one."""
        return next((match.visit for match in self.matches if match.visit), "")

    @property
    def used_parts(self) -> set[str]:
        """The headings of the parts of the names that a sheet's column stands for."""
        return {part for match in self.matches for part in (*match.own_parts, *match.key_parts)}

    @property
    def keys(self) -> list[tuple[str, Sequence[str]]]:
        """Every recording's value in each column that tells entries apart, with the main sheet's last."""
        return [item for match in reversed(self.matches) for item in match.keys.items()]

    def participants(self, count: int) -> list[str]:
        """Return the participant of each of `count` recordings. A further sheet may add some people."""
        found: dict[int, str] = {}
        for match in reversed(self.matches[1:]):
            found |= {
                at: name for at, name in match.participants.items() if not self.joined[0].entries_of(name)
            }
        for match in self.matches[:1]:
            found |= match.participants
        return [found.get(place, "") for place in range(count)]

    @property
    def report(self) -> SheetReport | None:
        """What the user is told about the joined sheets, or None if there are none."""
        if not self.matches:
            return None
        paths = tuple(dict.fromkeys(match.layout.grid.sheet.path for match in self.matches))
        main = self.matches[0]
        return SheetReport(
            paths, tuple(main.layout.grid.headings), self.joined[0].id_heading, main.visit, self.notes
        )


def propose_sheets(grids: Sequence[Grid], matcher: SheetMatcher, settings: CorpusSettings) -> ProposedSheets:
    """Propose to join every sheet that fits. The main one has the very codes, or else the most recordings."""
    if not grids or settings.sheet_columns.participant == "":
        return ProposedSheets()
    matches, questions, unused = _match_each(grids, matcher, settings)
    matches.sort(
        key=lambda match: (not match.is_exact, -len(match.participants), -len(match.layout.grid.headings))
    )
    further = [in_terms_of(matches[0], match) for match in matches[1:]]
    matches[1:] = [each for each in further if isinstance(each, SheetMatch)]
    is_public = matcher.speakers.basis is Basis.LAYOUT
    results = [joined_sheet(_with_hidden_ids(match, matches[0], is_public)) for match in matches]
    by_visit = [
        _by_visit(match, sheet, matcher.names.visits.values)
        for match, (sheet, _) in zip(matches, results, strict=True)
    ]
    matches, root = [match for match, _ in by_visit], matcher.listing.root
    paths = [match.layout.grid.sheet.path for match in matches]
    joined, disagreement = reconciled(
        matches, [sheet for _, sheet in by_visit], [name_from(root, path) for path in paths]
    )
    notes = (
        *(note for match in matches if settings.sheet or not is_public for note in match.notes),
        *(doubt for _, doubts in results for doubt in doubts[:1]),
        *(each for each in further if isinstance(each, str)),
        *notes_on(unused, paths, root),
    )
    return ProposedSheets(matches, joined, (*questions, *filter(None, [disagreement])), notes)


def _match_each(
    grids: Sequence[Grid], matcher: SheetMatcher, settings: CorpusSettings
) -> tuple[list[SheetMatch], list[Question], list[UnusedTable]]:
    """Match each sheet by itself. A fault in one that the user did not choose stops nothing."""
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
    return matches, questions, list(starmap(UnusedTable, reasons.items()))


def _by_visit(match: SheetMatch, sheet: JoinedSheet, visits: Sequence[str]) -> tuple[SheetMatch, JoinedSheet]:
    """Give a sheet with columns such as `PHQ_pre` and `PHQ_post` an entry for each visit in the names."""
    wide = with_wide_measures(sheet, "visit", list(dict.fromkeys(filter(None, visits))))
    if wide is sheet:
        return match, sheet
    return replace(match, keys={"visit": visits}, visit="visit", key_parts=("visit",)), wide


def _with_hidden_ids(match: SheetMatch, main: SheetMatch, is_public: bool) -> SheetLayout:
    """Keep a column of IDs from the recordings where it would only repeat another."""
    layout = match.layout
    repeats = is_public or match is not main or layout.grid.headings[layout.id_column].casefold() == "speaker"
    return replace(layout, hidden=[layout.id_column] if repeats else [])
