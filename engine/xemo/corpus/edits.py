"""Changing a manifest's cells, and giving a recording the values of its row in the participant sheet."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from xemo.corpus.manifest import (
    Cell,
    Cells,
    Heading,
    JoinedSheet,
    Manifest,
    Origin,
    Role,
    Row,
    RowKey,
    SheetEntry,
)
from xemo.corpus.moved_files import heirs
from xemo.corpus.respelling import Respelling
from xemo.corpus.spellings import speaker_key


def with_cells(manifest: Manifest, changes: Mapping[RowKey, Cells]) -> Manifest:
    """Return the manifest with these cells set in these rows."""
    if not changes:
        return manifest
    rows = [
        edited_row(row, changes[row.key], manifest) if row.key in changes else row for row in manifest.rows
    ]
    taken_back = {
        place: file
        for place, row in enumerate(manifest.rows)
        if row.key in changes and (file := row.counted_as) and rows[place].counts
    }
    meetings: dict[str, list[Row]] = {file: [] for file in taken_back.values()}
    for row in rows if meetings else ():
        if row.file in meetings:
            meetings[row.file].append(row)
    for place, file in taken_back.items():
        # A copy whose name says that it is somebody else's has values of its own.
        origins = {cell.origin for cell in rows[place].cells.values()}
        if meetings[file] and origins <= {Origin.HAND, Origin.SHEET}:
            rows[place] = _as_its_meeting(rows[place], meetings[file], manifest)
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
    """Carry the edits made by hand over to a new proposal, and keep those of files that have gone."""
    edited = [row.with_cells(row.edits) for row in (*earlier.absent, *earlier.rows) if row.edits]
    if not edited:
        return proposal
    respelling = Respelling(earlier, proposal)
    present, new_names = {row.key for row in proposal.rows}, heirs(earlier, proposal)
    # A file's edits never stay with its name once another file has moved in under that name.
    replaced = set(new_names.values()) - new_names.keys()
    rows = under_new_names([row for row in edited if row.file not in replaced], new_names)
    edits = {key: respelling.of(row.cells) for key, row in rows.items() if key in present}
    absent = tuple(replace(row, file=key[0], tracks=()) for key, row in rows.items() if key not in present)
    return replace(with_cells(proposal, edits), absent=absent)


def under_new_names(rows: Sequence[Row], new_names: Mapping[str, str]) -> dict[RowKey, Row]:
    """Return the rows by the keys that they have after a renaming. A file that was replaced drops out."""
    stayed = {row.key: row for row in rows if row.file not in new_names}
    return stayed | {(new_names[row.file], row.stretch): row for row in rows if row.file in new_names}


def _as_its_meeting(copy: Row, meeting: Sequence[Row], manifest: Manifest) -> Row:
    """Give a copy that is taken back the values that hold throughout the file that counted in its place."""
    first, *others = meeting
    shared: Cells = {
        heading: cell
        for heading, cell in first.cells.items()
        if heading is not Role.LEFT_OUT and all(row.value(heading) == cell.value for row in others)
    }
    return edited_row(copy.with_cells(shared), copy.edits, manifest)


def _has_keys(entry: SheetEntry, cells: Cells) -> bool:
    """Tell whether a recording's cells match all the keys of a sheet's entry, such as its visit."""
    return all(
        heading in cells and speaker_key(cells[heading].value) == speaker_key(value)
        for heading, value in entry.keys.items()
    )
