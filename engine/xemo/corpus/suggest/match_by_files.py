"""Matching a sheet that lists each participant's files by name."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.name_parts import Kind, NameParts
from xemo.corpus.sources.sheet_entries import SheetLayout
from xemo.corpus.sources.sheets import with_a_row_for_each_file, with_ids_filled
from xemo.corpus.spellings import in_commonest_spelling
from xemo.corpus.suggest.id_choice import NO_COLUMN, column_answer, which_column
from xemo.corpus.suggest.sheet_match import SheetMatch, joined_by
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.tables.grid import Grid, place_of


def match_by_files(
    grid: Grid, columns: list[int], participant: int, index: FileIndex, files: Sequence[str]
) -> SheetMatch:
    """Match a sheet that lists each participant's files, in one column or in one for each visit."""
    heading = grid.headings[participant]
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
        if cell and people[row] and len(found := index.find(cell).files) == 1:
            claims[index.listing.audio[found[0]]].add(row)
    rows = {place: min(claims[file]) for place, file in enumerate(files) if len(claims[file]) == 1}
    visit = max(grid.headed("visit"), default=None)
    return SheetMatch(
        SheetLayout(grid, id_column, people, {file_column: typed}, range(len(grid.rows))),
        {place: people[row] for place, row in rows.items()},
        {grid.headings[file_column]: [typed[rows[at]] if at in rows else "" for at in range(len(files))]},
        "" if visit is None else grid.headings[visit],
        notes=(joined_by(grid, file_column),),
    )


def whose_files(grid: Grid, rivals: Sequence[int]) -> Question:
    """Ask which of several columns says whose the listed files are."""
    examples = [some_of(list(dict.fromkeys(grid.values(column)))) for column in rivals]
    headings = [grid.headings[column] for column in rivals]
    return which_column(grid, list(map(column_answer, headings, examples)))


def about_others_files(match: SheetMatch, names: NameParts, files: Sequence[str]) -> tuple[Question, ...]:
    """Ask where a sheet lists a file that bears one participant's code in the row of another."""
    listed, grid = set(map(key_of, match.layout.participants)), match.layout.grid
    for place, name in match.participants.items():
        codes = {part.key for _, part in names.paths[place] if part.kind is Kind.CODE} & listed
        if codes and key_of(name) not in codes:
            heading = grid.headings[match.layout.id_column]
            yes = Answer(tr("Yes, follow the sheet"), "sheet_columns.participant", heading)
            no = replace(NO_COLUMN, title=tr("No: do not join the sheet"))
            text = tr("{} gives {} to {}, but its name has another code. Is that right? For now it is.")
            text = text.format(grid.sheet.name, files[place], name)
            return (Question("sheet", text, (yes, no), proposed=yes),)
    return ()
