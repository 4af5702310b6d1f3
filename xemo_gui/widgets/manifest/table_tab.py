"""What the table's two views share: a search, and the buttons that act on the selected recordings."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QWidget

from xemo.corpus.clips import Recording
from xemo.corpus.manifest import Row
from xemo.language import tr
from xemo_gui.widgets.basics import button, column, label, relabel, row
from xemo_gui.widgets.editable_table import EditableTable
from xemo_gui.widgets.manifest.contents import TableContents
from xemo_gui.widgets.manifest.match_dialog import MatchDialog
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.player import PlayButton
from xemo_gui.widgets.table_view import CellMark

EDITED = CellMark("pencil", is_bold=True)
DOUBLE = CellMark("content-copy", is_warning=True)
NO_ROW = CellMark("help-circle-outline", is_warning=True)


class TableTab(QWidget):
    """A view of the table. Each kind of view says which rows its selected cells stand for."""

    def __init__(
        self, name: str, identity: Callable[[Any], object], hint: str, reviser: Reviser, notice: Notice
    ) -> None:
        super().__init__()
        self.reviser = reviser
        self.contents: TableContents | None = None
        self.table = EditableTable(name, identity)
        self.play_button = PlayButton(self._first_recording, notice)
        self.match_button = button(tr("Match with a row…"), "link-variant", self._match)
        self.match_button.setToolTip(tr("Say which row of the participant sheet this recording belongs to."))
        self.leave_button = button(tr("Leave out"), "minus-circle-outline", self._leave_out_or_take_back)
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search the table"))
        self.tools = row(self.play_button, self.match_button, self.leave_button, (self.search, 1))
        self.hints = row((label(hint, "muted"), 1))
        parts = self.tools, (self.table, 1), self.hints
        self.setLayout(column(*parts, spacing=6, margins=(0, 8, 0, 0)))
        self.table.selection_changed.connect(self._offer)

    def selected(self) -> list[Row]:
        """Return the manifest's rows that the selected cells stand for."""
        raise NotImplementedError

    def width_for(self, texts: list[str], most: int = 280) -> int:
        """Return a width that fits the longest of these texts, beside an icon."""
        return min(self.fontMetrics().horizontalAdvance(max(texts, key=len)) + 44, most)

    def _offer(self) -> None:
        """Enable and name the buttons to suit the selected recordings."""
        rows, corpus = self.selected(), self.reviser.corpus
        for each in (self.play_button, self.match_button, self.leave_button):
            each.setEnabled(bool(rows))
        self.match_button.setVisible(bool(corpus and corpus.manifest.sheets))
        if _are_left_out(rows):
            text, icon = tr("Take back"), "plus-circle-outline"
        else:
            text, icon = tr("Leave out"), "minus-circle-outline"
        relabel(self.leave_button, f"{text} ({len(rows):,})" if rows[1:] else text, icon)

    def _first_recording(self) -> Recording | None:
        rows, root = self.selected(), self.reviser.root
        if not (rows and root):
            return None
        span, channel = rows[0].stretch
        return Recording(root / rows[0].file, span=span, channel=channel)

    def _match(self) -> None:
        """Open the dialog that matches the selected recordings with a row of the sheet."""
        assert self.contents
        rows = self.selected()
        dialog = MatchDialog(self, self.contents, rows)
        dialog.matched.connect(partial(self.reviser.match, rows))
        dialog.open()

    def _leave_out_or_take_back(self) -> None:
        rows = self.selected()
        if _are_left_out(rows):
            self.reviser.take_back(rows)
        else:
            self.reviser.leave_out([each for each in rows if each.counts])


def _are_left_out(rows: list[Row]) -> bool:
    return bool(rows) and not any(each.counts for each in rows)
