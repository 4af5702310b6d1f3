"""Changing a manifest's cells, and giving a recording the values of its row in the participant sheet."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from xemo.corpus.manifest import Cell, Heading, JoinedSheet, Manifest, Origin, Role, Row, RowKey, SheetEntry
from xemo.corpus.spellings import speaker_key
from xemo.text.spelling import folded

Cells = Mapping[Heading, Cell]


def with_cells(manifest: Manifest, changes: Mapping[RowKey, Cells]) -> Manifest:
    """Return the manifest with these cells set in these rows."""
    if not changes:
        return manifest
    rows = (
        edited_row(row, changes[row.key], manifest) if row.key in changes else row for row in manifest.rows
    )
    return replace(manifest, rows=tuple(rows))


def edited_row(row: Row, changes: Cells, manifest: Manifest) -> Row:
    """Set a row's cells. If that changes who it is or which visit, the sheet's values follow."""
    cells, sheets = {**row.cells, **changes}, manifest.sheets
    keys = {heading for sheet in sheets for heading in sheet.key_headings}
    if sheets and (Role.SPEAKER in changes or keys.intersection(changes)):
        speaker = cells[Role.SPEAKER].value if Role.SPEAKER in cells else ""
        cells = with_sheet_values(cells, manifest.participant_of(speaker), sheets)
    return row.with_cells(cells)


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
    headings = {folded(heading): heading for heading in proposal.headings}
    edits: dict[RowKey, Cells] = {}
    for key, row in under_new_names(earlier, renamed_files(earlier, proposal)).items():
        by_hand = {
            headings.get(folded(heading), heading) if isinstance(heading, str) else heading: cell
            for heading, cell in row.cells.items()
            if cell.origin is Origin.HAND
        }
        if by_hand:
            edits[key] = by_hand
    return with_cells(proposal, edits)


def renamed_files(earlier: Manifest, later: Manifest) -> dict[str, str]:
    """Find the files whose size and date are now under another name, also where two have changed places."""
    before, after = ({row.file: (row.size, row.modified) for row in each.rows} for each in (earlier, later))
    gone = {file: mark for file, mark in before.items() if after.get(file) != mark}
    new = {file: mark for file, mark in after.items() if before.get(file) != mark}
    counts = Counter([*gone.values(), *new.values()])
    by_mark = {mark: file for file, mark in new.items()}
    return {file: by_mark[mark] for file, mark in gone.items() if mark in by_mark and counts[mark] == 2}


def under_new_names(manifest: Manifest, new_names: Mapping[str, str]) -> dict[RowKey, Row]:
    """Return the rows by the keys that they have after a renaming. A file that was replaced drops out."""
    stayed = {row.key: row for row in manifest.rows if row.file not in new_names}
    return stayed | {
        (new_names[row.file], row.stretch): row for row in manifest.rows if row.file in new_names
    }


def _has_keys(entry: SheetEntry, cells: Cells) -> bool:
    return all(
        heading in cells and speaker_key(cells[heading].value) == speaker_key(value)
        for heading, value in entry.keys.items()
    )
