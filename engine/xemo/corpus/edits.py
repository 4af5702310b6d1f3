"""Changing a manifest's cells, and giving a recording the values of its row in the participant sheet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from xemo.corpus.manifest import Cell, Heading, JoinedSheet, Manifest, Origin, Role, Row, RowKey, SheetEntry
from xemo.corpus.spellings import speaker_key

Cells = Mapping[Heading, Cell]


def with_cells(manifest: Manifest, changes: Mapping[RowKey, Cells]) -> Manifest:
    """Return the manifest with these cells set in these rows."""
    if not changes:
        return manifest
    rows = (
        edited_row(row, changes[row.key], manifest.sheets) if row.key in changes else row
        for row in manifest.rows
    )
    return replace(manifest, rows=tuple(rows))


def edited_row(row: Row, changes: Cells, sheets: Sequence[JoinedSheet]) -> Row:
    """Set a row's cells. If that changes who it is or which visit, the sheet's values follow."""
    cells = {**row.cells, **changes}
    keys = {heading for sheet in sheets for heading in sheet.key_headings}
    if sheets and Role.SPEAKER in changes:
        cells = with_sheet_values(cells, changes[Role.SPEAKER].value, sheets)
    elif keys.intersection(changes):
        # A speaker such as "P01 mother" has the rows of P01, which the column of IDs remembers.
        cells = with_sheet_values(cells, row.value(sheets[0].id_heading) or row.value(Role.SPEAKER), sheets)
    return replace(row, cells=cells)


def with_sheet_values(cells: Cells, participant: str, sheets: Sequence[JoinedSheet]) -> dict[Heading, Cell]:
    """Replace the cells that came from the sheets by this participant's. Cells of other origins stand."""
    others = {heading: cell for heading, cell in cells.items() if cell.origin is not Origin.SHEET}
    joined: dict[Heading, Cell] = {}
    for sheet in sheets:
        if not (entries := sheet.entries_of(participant)):
            continue
        fitting = [entry for entry in entries if _has_keys(entry, cells)]
        if fitting:
            entry = max(fitting, key=lambda entry: len(entry.keys))
            values = entry.values
            if sheet is sheets[0]:
                joined[Role.SHEET_ROW] = Cell(entry.where, Origin.SHEET)
        else:
            entry = entries[0]
            values = sheet.lasting[entry.participant]
        for heading, value in values.items():
            joined.setdefault(heading, Cell(value, Origin.SHEET, entry.where))
    return joined | others


def with_edits_of(earlier: Manifest, proposal: Manifest) -> Manifest:
    """Carry the edits made by hand over to a new proposal, also where a file has been renamed."""
    new_names = renamed_files(earlier, proposal)
    edits = {
        (new_names.get(row.file, row.file), row.stretch): by_hand
        for row in earlier.rows
        if (by_hand := {heading: cell for heading, cell in row.cells.items() if cell.origin is Origin.HAND})
    }
    return with_cells(proposal, edits)


def renamed_files(earlier: Manifest, later: Manifest) -> dict[str, str]:
    """Pair each file that has gone with the one new file that has its size and date."""
    before, after = ({row.file: (row.size, row.modified) for row in each.rows} for each in (earlier, later))
    gone = {file: mark for file, mark in before.items() if file not in after}
    new = {file: mark for file, mark in after.items() if file not in before}
    counts = Counter([*gone.values(), *new.values()])
    by_mark = {mark: file for file, mark in new.items()}
    return {file: by_mark[mark] for file, mark in gone.items() if mark in by_mark and counts[mark] == 2}


def _has_keys(entry: SheetEntry, cells: Cells) -> bool:
    return all(
        heading in cells and speaker_key(cells[heading].value) == speaker_key(value)
        for heading, value in entry.keys.items()
    )
