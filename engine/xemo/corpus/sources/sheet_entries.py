"""What a sheet says of each participant and visit, once it is known which columns identify them."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from xemo.corpus.manifest import JoinedSheet, SheetEntry
from xemo.corpus.sources.name_parts import Kind, parts_of
from xemo.corpus.sources.sheets import place_in_words
from xemo.corpus.sources.visits import LETTERS, same_visits
from xemo.corpus.spellings import in_commonest_spelling, speaker_key
from xemo.corpus.vocabulary import words_in
from xemo.language import tr
from xemo.tables.grid import Grid
from xemo.tables.headings import is_blank, is_heading_for
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_MOST_CODED_GROUPS = 3
_MOST_PARTICIPANTS = 0.75
"""A value that at least this share of the participants has is part of the design, and not a remark."""


@dataclass(frozen=True)
class SheetLayout:
    """Says whom each row of a sheet is about, and which of their visits or tasks."""

    grid: Grid
    id_column: int
    participants: Sequence[str]
    """Each row's participant, or an empty string for a row that is about nobody."""
    keys: Mapping[int, Sequence[str]]
    """For each column that tells a participant's rows apart, every row's value in one spelling."""
    recorded: Collection[int]
    """The rows of visits at which somebody was recorded, unlike a day of enrolment."""
    hidden: Collection[int] = ()
    """The columns that the recordings do not get."""


def joined_sheet(layout: SheetLayout) -> tuple[JoinedSheet, list[str]]:
    """Return the sheet's entries, and a sentence for each value on which two rows disagree."""
    grid, doubts = layout.grid, list[str]()
    is_headed = any(grid.given)
    columns = [
        at for at, name in enumerate(grid.given) if (name or not is_headed) and at not in layout.hidden
    ]
    cells = _tidy_cells(layout, columns)
    rows_of: dict[str, list[int]] = defaultdict(list)
    visits: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for row, participant in enumerate(layout.participants):
        if participant:
            rows_of[participant].append(row)
            visits[participant, *(own[row] for own in layout.keys.values())].append(row)

    def agreed(rows: Sequence[int], among: Sequence[int]) -> dict[int, str]:
        values = {}
        for column in among:
            said = {cells[column][row]: row for row in reversed(rows) if cells[column][row]}
            if len(said) == 1:
                (values[column],) = said
            elif said:
                doubts.append(_disagreement(layout, column, *sorted(said.values())[:2]))
        return values

    def by_heading(values: Mapping[int, str]) -> dict[str, str]:
        return {grid.headings[column]: values[column] for column in sorted(values)}

    lasting_columns = [at for at in columns if _holds_at_every_visit(layout, at, cells[at], rows_of.values())]
    lasting_columns = [at for at in lasting_columns if at not in layout.keys]
    lasting = {participant: agreed(rows, lasting_columns) for participant, rows in rows_of.items()}
    entries = [
        SheetEntry(
            participant,
            by_heading({column: key for column, key in zip(layout.keys, keys, strict=True) if key}),
            by_heading(lasting[participant] | agreed(rows, columns)),
            place_in_words(grid, rows[0]),
        )
        for (participant, *keys), rows in visits.items()
    ]
    sheet = JoinedSheet(
        grid.headings[layout.id_column],
        tuple(grid.headings[column] for column in layout.keys),
        tuple(_told_apart(entries)),
        {participant: by_heading(values) for participant, values in lasting.items()},
    )
    return sheet, doubts


def with_wide_measures(sheet: JoinedSheet, visit_heading: str, visits: Collection[str]) -> JoinedSheet:
    """Give each visit its value of a measure that has a column for each: `PHQ_pre` and `PHQ_post`."""
    headings = list(dict.fromkeys(heading for entry in sheet.entries for heading in entry.values))
    by_measure: dict[str, dict[str, str]] = defaultdict(dict)
    for heading in headings:
        for part in parts_of(heading):
            if part.kind is Kind.VISIT or (part.code and part.code.prefix in LETTERS):
                measure = re.sub(r"^[\W_]+|[\W_]+$", "", heading.replace(part.text, "", 1))
                by_measure[measure][part.text] = heading
    taken = {"", *map(folded, headings)}
    by_visit: dict[str, dict[str, str]] = defaultdict(dict)
    for measure, own in by_measure.items():
        if len(own) > 1 and folded(measure) not in taken:
            for visit, typed in same_visits(visits, own, by_order=False).items():
                by_visit[visit][measure] = own[typed]
    if not by_visit or sheet.key_headings:
        return sheet
    entries = [
        SheetEntry(
            entry.participant,
            {visit_heading: visit},
            {
                **entry.values,
                **{name: entry.values[own] for name, own in by_visit[visit].items() if own in entry.values},
            },
            entry.where,
        )
        for entry in sheet.entries
        for visit in visits
    ]
    return JoinedSheet(sheet.id_heading, (visit_heading,), tuple(_told_apart(entries)), sheet.lasting)


def _tidy_cells(layout: SheetLayout, columns: Sequence[int]) -> dict[int, Sequence[str]]:
    """Return each column's cells in one spelling, so that `Patient` and `patient.` are one group."""
    tidy: dict[int, Sequence[str]] = {}
    for column in columns:
        typed = ["" if is_blank(cells[column]) else cells[column] for _, cells in layout.grid.rows]
        tidy[column] = in_commonest_spelling(typed, speaker_key)
    return tidy | dict(layout.keys) | {layout.id_column: layout.participants}


def _holds_at_every_visit(
    layout: SheetLayout, column: int, cells: Sequence[str], people: Collection[list[int]]
) -> bool:
    """Tell a column about the participant, such as the group, from one about a visit, such as a remark.

    Nobody has two values in such a column. People type it in every row, or once for nearly everybody, or in
    a row that is no recorded visit. Where the values leave it open, the heading may say.
    """
    filled = [(rows, own) for rows in people if (own := [row for row in rows if cells[row]])]
    if any(len({cells[row] for row in own}) > 1 for _, own in filled):
        return False
    heading = layout.grid.given[column]
    if not layout.keys or is_heading_for(heading, "group", "trait"):
        return True
    if any(is_heading_for(word, "remark") for word in words_in(heading)):
        return False
    repeated = [own == rows for rows, own in filled if len(rows) > 1]
    if (repeated and all(repeated)) or all(row not in layout.recorded for _, own in filled for row in own):
        return True
    visits = {tuple(keys[own[0]] for keys in layout.keys.values()) for _, own in filled}
    is_typed_alike = len(visits) == 1 or all(own[0] == rows[0] for rows, own in filled)
    values = {speaker_key(cells[own[0]]) for _, own in filled}
    # A score was taken at its visit, but numbers that few values cover are a group's codes.
    is_a_score = all(parse_number(value) is not None for value in values) and not (
        len(values) <= _MOST_CODED_GROUPS and 2 * len(values) <= len(filled)
    )
    has_nearly_everybody = len(filled) >= _MOST_PARTICIPANTS * len(people)
    return is_typed_alike and len(values) > 1 and has_nearly_everybody and not is_a_score


def _told_apart(entries: list[SheetEntry]) -> list[SheetEntry]:
    """Give entries that share a row's number, as a wide sheet's do, each a place of its own."""
    if len({entry.where for entry in entries}) == len(entries):
        return entries
    return [
        SheetEntry(each.participant, each.keys, each.values, f"{each.where}, {each.title}")
        for each in entries
    ]


def _disagreement(layout: SheetLayout, column: int, one: int, other: int) -> str:
    """Return the note that two rows of one participant disagree in a column."""
    grid = layout.grid
    return tr(
        "{} has two rows for “{}” (rows {} and {}) that disagree: “{}” is “{}” in one and "
        "“{}” in the other. Nothing in the names tells them apart, so it is left empty."
    ).format(
        grid.sheet.name,
        layout.participants[one],
        grid.rows[one][0],
        grid.rows[other][0],
        grid.headings[column],
        grid.rows[one][1][column],
        grid.rows[other][1][column],
    )
