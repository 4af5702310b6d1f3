"""A table that can be typed into like a spreadsheet, in several rows at once."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QItemSelectionModel, QItemSelectionRange, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QTableView, QWidget

from xemo_gui.widgets.table_view import Column, Index, TableView


class _Typing(QStyledItemDelegate):
    """Reports what was typed into a cell, and leaves it to the table's owner to change the values."""

    typed = Signal(int, int, str)
    """Carries the row, the column and the text."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QLineEdit)
        if editor.isModified():
            # Qt asks again when the editor loses the focus.
            editor.setModified(False)
            self.typed.emit(index.row(), index.column(), editor.text())


class EditableTable(TableView):
    """A table that gives whatever is typed to the column's `edit`, for every selected row."""

    selection_changed = Signal()

    def __init__(self, name: str, identity: Callable[[Any], object]) -> None:
        """Make an empty table. `identity` recognises an item after its values have changed."""
        super().__init__(name)
        self._identity = identity
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.setShowGrid(True)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(typing := _Typing(self))
        typing.typed.connect(self._take_typed)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        # A click on a heading sorts, and must not select the column too.
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        # A header that shares the selection asks every row whether it is selected, which stalls.
        header.setSelectionModel(QItemSelectionModel(self.model(), header))
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.model().modelReset.connect(self.selection_changed)

    @property
    def columns(self) -> Sequence[Column]:
        return self._rows.columns

    @property
    def selected_blocks(self) -> list[QItemSelectionRange]:
        selection = self.selectionModel().selection()
        return [selection.at(number) for number in range(selection.count())]

    @property
    def selected_rows(self) -> list[int]:
        return sorted({row for each in self.selected_blocks for row in range(each.top(), each.bottom() + 1)})

    def show_items(self, items: Sequence[Any], columns: Sequence[Column]) -> None:
        """Show new values. Where the rows and columns are the same ones, selecting and typing carry on."""
        self._items = items
        shown = self._arranged(columns)
        before, after = (list(map(self._identity, each)) for each in (self.shown, shown))
        if before == after and [each.title for each in columns] == [each.title for each in self.columns]:
            self._rows.shown, self._rows.columns = shown, columns
            self.viewport().update()
            self.selection_changed.emit()
            return
        was = self.currentIndex()
        current, place = before[was.row()] if was.isValid() else None, was.column()
        self.replace_items(items, None, columns)
        if current in after:
            self.setCurrentIndex(self.model().index(after.index(current), min(place, len(columns) - 1)))
        self.selection_changed.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Open a cell for typing on Enter, and empty the selected cells on Delete."""
        index = self.currentIndex()
        is_editable = index.isValid() and self.columns[index.column()].edit
        if self.state() == QTableView.State.EditingState:
            # This is the Enter that ends the typing, which the editor passes on.
            event.accept()
        elif is_editable and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit(index)
        elif is_editable and event.key() == Qt.Key.Key_Delete:
            self._take_typed(index.row(), index.column(), "")
        else:
            super().keyPressEvent(event)

    def _take_typed(self, row: int, column: int, text: str) -> None:
        """Give typed text to the column's `edit`, for the selected rows or else for this one."""
        selected = self.selected_rows
        if edit := self.columns[column].edit:
            edit([self.shown[each] for each in (selected if row in selected else [row])], text)
