"""Which of the sheets are joined, and what they say together."""

from collections.abc import Sequence
from pathlib import Path

from xemo.corpus.listing import Listing
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sheet.match import SheetMatch, SheetMatcher
from xemo.corpus.sheet.rows import SheetEntry
from xemo.corpus.sheet.visit_column import level_key
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.tables.grid import place_of


def choose_sheets(
    matcher: SheetMatcher, listing: Listing, settings: CorpusSettings
) -> tuple[list[SheetMatch], tuple[str, ...]]:
    """The fullest first, and notes on the rest. A fault in a sheet that nobody chose stops nothing."""
    grids, matches, reasons = matcher.grids, [], {}
    for _, heading in settings.sheet_columns if settings.sheet else ():
        if heading and all(place_of(grid, heading) is None for grid in grids):
            known = some_of([f"“{each}”" for grid in grids for each in grid.headings], 12)
            problem = tr("{} has no column “{}”. It has {}.")
            raise XemoError(problem.format(Path(settings.sheet or "").name, heading, known))
    for grid in grids:
        try:
            matches.append(matcher.match(grid, settings.sheet_columns))
        except XemoError as error:
            if settings.sheet:
                raise
            reasons[grid.sheet.path] = str(error)
    found = sorted(filter(None, matches), key=lambda each: (-len(each.entries), -len(each.grid.headings)))
    kept = [each for each in found if each.is_convincing] or (found[:1] if settings.sheet else [])
    if settings.sheet and not kept:
        problem = tr(
            "No column of {} matches a part of the recordings' names, such as {}. A participant sheet needs "
            "a column with each participant's ID, as it is in the names of the files or folders."
        )
        raise XemoError(problem.format(Path(settings.sheet).name, listing.audio[0]))
    used = {each.grid.sheet.path for each in kept}
    nobody = tr("It names none of the recordings or speakers.")
    by_reason: dict[str, list[str]] = {}
    for path in dict.fromkeys(grid.sheet.path for grid in grids if grid.sheet.path not in used):
        if settings.table is None or path in reasons:
            by_reason.setdefault(reasons.get(path, nobody), []).append(_name(path, listing))
    return kept, tuple(
        tr("Not used: {}. {}").format(some_of(names, 10), why) for why, names in by_reason.items()
    )


def merged_entries(
    matches: Sequence[SheetMatch], listing: Listing
) -> tuple[dict[int, SheetEntry], Question | None]:
    """Where two sheets disagree, the cell is left empty, and the user is asked."""
    entries, first, question = dict(matches[0].entries), matches[0].grid.sheet, None
    disputed: set[tuple[int, str]] = set()
    for match in matches[1:]:
        for place, entry in match.entries.items():
            earlier = entries.get(place, entry)
            columns = dict(earlier.columns)
            headings = {name.casefold(): name for name in columns}
            for name, cell in entry.columns.items():
                known = headings.get(name.casefold(), name)
                if name == match.participant and earlier is not entry:
                    continue
                if (place, known) in disputed or level_key(columns.setdefault(known, cell)) != level_key(
                    cell
                ):
                    disputed.add((place, known))
                    other = columns.pop(known, "")
                    question = question or _which_sheet(
                        matches,
                        listing,
                        first.name,
                        match.grid.sheet.name,
                        entry.participant,
                        known,
                        other,
                        cell,
                    )
            entries[place] = SheetEntry(earlier.participant, columns, earlier.has_row or entry.has_row)
    return entries, question


def _which_sheet(matches: Sequence[SheetMatch], listing: Listing, *details: str) -> Question:
    text = tr("{} and {} disagree about {}: “{}” is “{}” in one and “{}” in the other, so it is left empty.")
    names = list(dict.fromkeys(_name(each.grid.sheet.path, listing) for each in matches))
    answers = tuple(Answer(tr("Use only {}").format(name), "sheet", name) for name in names if names[1:])
    return Question("sheet", text.format(*details), answers)


def _name(path: Path, listing: Listing) -> str:
    return (path.relative_to(listing.root) if path.is_relative_to(listing.root) else path).as_posix()
