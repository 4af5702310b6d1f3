"""Noticing a corrected list that would undo later changes to the participant sheet."""

from collections.abc import Sequence
from pathlib import Path

from xemo.corpus.manifest import Manifest, Origin
from xemo.language import tr
from xemo.questions import Answer, Question


def about_an_old_list(
    proposed: Manifest, corrected: Manifest, listed: Path, sheets: Sequence[Path], root: Path
) -> Question | None:
    """Return a question if the user's corrected list of recordings disagrees with a later sheet, or None.

    The list does not record what it said when it was written, so a correction looks like an old value.
    """
    newer = [sheet for sheet in sheets if sheet.stat().st_mtime_ns > listed.stat().st_mtime_ns]
    before = {row.key: row.cells for row in proposed.rows} if newer else {}
    differing = (
        (row, heading, cell)
        for row in corrected.rows
        for heading, cell in before.get(row.key, {}).items()
        if cell.origin is Origin.SHEET
        and heading in row.cells
        and row.cells[heading].origin is Origin.CORRECTION
    )
    for row, heading, cell in differing:
        name = listed.relative_to(root).as_posix()
        text = tr(
            "For {}, {} has “{}” under “{}”, but the newer {} has “{}”. Which counts? For now the list does."
        )
        text = text.format(row.file, name, row.value(heading), heading, newer[0].name, cell.value)
        keep = Answer(tr("The list"), "table", name)
        return Question(
            "sheet", text, (keep, Answer(tr("The sheet: do not use the list"), "table", "")), proposed=keep
        )
    return None
