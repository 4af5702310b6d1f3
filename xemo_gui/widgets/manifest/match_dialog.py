"""Choosing the row of the participant sheet that a recording belongs to."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from xemo.corpus.manifest import Role, Row, SheetEntry
from xemo.corpus.overview import Mark
from xemo.language import some_of, tr
from xemo_gui.widgets.basics import STRETCH, button, label, row
from xemo_gui.widgets.dialog import Dialog
from xemo_gui.widgets.manifest.contents import TableContents
from xemo_gui.widgets.table_view import CellMark, Column, TableView

_FREE = CellMark("minus", is_warning=True)


class MatchDialog(Dialog):
    """Lists the sheet's rows, those without a recording first."""

    matched = Signal(object)
    """Carries the `SheetEntry` that was chosen."""

    def __init__(self, parent: QWidget, contents: TableContents, rows: Sequence[Row]) -> None:
        super().__init__(parent, tr("Match with a row of the sheet"))
        sheet, overview = contents.corpus.manifest.sheets[0], contents.overview
        free = _free_entries(contents, rows[0].value(overview.visit_heading))
        keys = dict.fromkeys([sheet.id_heading, *sheet.key_headings])
        others = dict.fromkeys(name for entry in sheet.entries for name in entry.values if name not in keys)
        columns = [
            Column(sheet.id_heading, lambda entry: entry.participant, 120),
            *map(_column, sheet.key_headings),
            Column(
                tr("Recording"),
                lambda entry: free.get(id(entry), ""),
                190,
                mark=lambda entry: _FREE if id(entry) in free else None,
            ),
            *map(_column, others),
            Column(tr("Row of the sheet"), lambda entry: entry.where, 200),
        ]
        self.entries = TableView(tr("Rows of the sheet"), columns)
        self.entries.horizontalHeader().setStretchLastSection(True)
        self.entries.set_items(sorted(sheet.entries, key=lambda entry: id(entry) not in free))
        search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        search.setAccessibleName(tr("Search the sheet"))
        self.match_button = button(tr("Match"), "link-variant", self._match, primary=True)
        self.match_button.setDefault(True)
        self.match_button.setEnabled(False)
        files = some_of(list(dict.fromkeys(each.file for each in rows)))
        buttons = row(STRETCH, button(tr("Cancel"), "close", self.reject), self.match_button)
        self.lay_out(
            label(tr("Which row is right for {}?").format(files)), search, (self.entries, 1), buttons
        )
        self.resize(900, 480)
        search.textChanged.connect(self.entries.set_search)
        self.entries.chosen.connect(lambda entry: self.match_button.setEnabled(entry is not None))
        self.entries.triggered.connect(self._match)

    def _match(self) -> None:
        self.matched.emit(self.entries.current)
        self.accept()


def _free_entries(contents: TableContents, visit: str) -> dict[int, str]:
    """Say what each row of the sheet lacks, by the row's `id`: any recording, or one of this visit."""
    manifest, overview = contents.corpus.manifest, contents.overview
    with_gap = {
        row.value(Role.SHEET_ROW)
        for (name, _), rows in overview.rows.items()
        if visit and overview.mark(name, visit) is Mark.GAP
        for row in rows
    }
    # A row that names its own visit cannot take a recording of another.
    lacking = (each for each in manifest.sheets[0].entries if each.where in with_gap and not each.keys)
    free = {id(entry): tr("none for “{}”").format(visit) for entry in lacking}
    return free | {id(entry): tr("none yet") for entry in manifest.unmatched_entries}


def _column(heading: str) -> Column:
    def text(entry: SheetEntry) -> str:
        return entry.keys.get(heading) or entry.values.get(heading, "")

    return Column(heading, text, 110)
