"""A sortable, searchable table of any values. Cells are made only as they are drawn, so size costs little."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QFont, QIcon, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView

from xemo.language import tr
from xemo_gui.theme import Colours, icon, look, marked
from xemo_gui.widgets.basics import tooltip

Index = QModelIndex | QPersistentModelIndex
_TOP = QModelIndex()
_ROLE = Qt.ItemDataRole
_ROLES_OF_MARKS = {_ROLE.DecorationRole, _ROLE.BackgroundRole, _ROLE.FontRole}
_READ_ONLY = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_DIGITS = re.compile(r"\d+")
MOST_SORTED_NATURALLY = 3000
"""The most rows that are sorted by `natural_key`, since more would stall the window."""


def natural_key(text: str) -> str:
    """Return a sort key by which take2 comes before take10."""
    return _DIGITS.sub(lambda digits: digits[0].zfill(12), text.casefold())


class CellMark(NamedTuple):
    """What makes a cell stand out. It always has an icon, so that colour is never the only sign."""

    icon: str
    is_warning: bool = False
    is_bold: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Any], str]
    width: int = 0
    """The width in pixels. Columns with a width of 0 share the spare room."""
    key: Callable[[Any], Any] | None = None
    """A function for the value that an item is sorted by, where that is not the cell's text."""
    colour: Callable[[Any], str | None] | None = None
    tip: Callable[[Any], str] | None = None
    """A function for a cell's tooltip, where that says more than its text."""
    mark: Callable[[Any], CellMark | None] | None = None
    value: Callable[[Any], str] | None = None
    """A function for the text that typing into a cell starts from, where that is not the text on show."""
    edit: Callable[[list[Any], str], object] | None = None
    """Takes the selected items and the text that was typed for them. See `EditableTable`."""


def class_column(title: str, class_of: Callable[[Any], str], width: int = 0, blank: str = "") -> Column:
    """Make a column that shows each item's class, with the shape and colour of its valence."""
    return Column(
        title,
        lambda item: marked(class_of(item)) or blank,
        width,
        colour=lambda item: look.colours.of_class(class_of(item)),
    )


@cache
def _look_of(mark: CellMark, colours: Colours) -> dict[int, object]:
    """Return a marked cell's icon, background and font. The icon is drawn once, since that is slow."""
    font = QFont()
    font.setBold(mark.is_bold)
    return {
        _ROLE.DecorationRole: QIcon(icon(mark.icon, "text" if mark.is_warning else "muted").pixmap(48, 48)),
        _ROLE.BackgroundRole: QColor(colours.warning_tint) if mark.is_warning else None,
        _ROLE.FontRole: font,
    }


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[Column] = ()
        self.shown: list[Any] = []

    def rowCount(self, parent: Index = _TOP) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        wanted = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.columns[section].title if wanted else None

    def data(self, index: Index, role: int = 0) -> object:
        """Return what Qt asks about a cell, such as its text, colour or tooltip."""
        column, item = self.columns[index.column()], self.shown[index.row()]
        if role == _ROLE.DisplayRole:
            return column.text(item)
        if role in _ROLES_OF_MARKS:
            mark = column.mark and column.mark(item)
            return _look_of(mark, look.colours)[role] if mark else None
        if role == _ROLE.ForegroundRole:
            colour = column.colour and column.colour(item)
            return QColor(colour) if colour else None
        if role == _ROLE.ToolTipRole:
            return tooltip((column.tip or column.text)(item))
        return (column.value or column.text)(item) if role == _ROLE.EditRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.isValid() and self.columns[index.column()].edit else _READ_ONLY


class TableView(QTableView):
    chosen = Signal(object)
    """Carries the current item whenever that changes."""
    triggered = Signal(object)
    """Carries an item that got a double click, Enter or Space."""

    def __init__(self, name: str, columns: Sequence[Column] = (), sortable: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._rows = _Rows()
        self._items: Sequence[Any] = ()
        self._keep: Callable[[Any], bool] | None = None
        self._search = ""
        self.setModel(self._rows)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSectionsClickable(sortable)
        header.setSortIndicatorShown(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.sortIndicatorChanged.connect(self._arrange)
        self.selectionModel().currentRowChanged.connect(lambda: self.chosen.emit(self.current))
        self.doubleClicked.connect(lambda: self.triggered.emit(self.current))
        self._set_columns(columns)

    @property
    def shown(self) -> list[Any]:
        return self._rows.shown

    @property
    def current(self) -> Any:
        index = self.currentIndex()
        return self.shown[index.row()] if index.isValid() else None

    def _set_columns(self, columns: Sequence[Column]) -> None:
        """Replace the columns. Those without a width share the room that is left."""
        self._rows.beginResetModel()
        self._rows.columns = columns
        self._rows.endResetModel()
        for number, each in enumerate(columns):
            mode = QHeaderView.ResizeMode.Interactive if each.width else QHeaderView.ResizeMode.Stretch
            self.horizontalHeader().setSectionResizeMode(number, mode)
            if each.width:
                self.setColumnWidth(number, each.width)

    def set_items(self, items: Sequence[Any], columns: Sequence[Column] = ()) -> None:
        if columns:
            # The old items go first, since the new columns could not read them.
            self.set_items(())
            self._set_columns(columns)
        self._items = items
        self._arrange()

    def replace_items(self, items: Sequence[Any], current: Any, columns: Sequence[Column] = ()) -> None:
        """Show new values for much the same rows.

        The scroll position and the widths stay, and `chosen` is not sent.
        """
        scrolled = [(bar, bar.value()) for bar in (self.verticalScrollBar(), self.horizontalScrollBar())]
        with QSignalBlocker(self):
            self.set_items(())
            if [each.title for each in columns] == [each.title for each in self._rows.columns]:
                self._rows.columns = columns
            elif columns:
                self._set_columns(columns)
            self.set_items(items)
            self.choose(current)
        self.doItemsLayout()
        for bar, value in scrolled:
            bar.setValue(value)

    def set_filter(self, keep: Callable[[Any], bool] | None) -> None:
        self._keep = keep
        self._arrange()

    def set_search(self, text: str) -> None:
        self._search = text.strip().casefold()
        self._arrange()

    def choose(self, item: Any) -> None:
        number = next((number for number, each in enumerate(self.shown) if each is item), None)
        if number is not None:
            self.selectRow(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space)
            and self.current is not None
        ):
            self.triggered.emit(self.current)
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """Offer sorting in the context menu, since the header cannot be reached by keyboard."""
        if self.horizontalHeader().sectionsClickable():
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            for number, each in enumerate(self._rows.columns):
                title = tr("Sort by {}").format(each.title.replace("&", "&&"))
                menu.addAction(title, partial(self._sort_by, number))
            menu.popup(event.globalPos())

    def _sort_by(self, number: int) -> None:
        """Sort by this column, or reverse the order if the table is sorted by it already."""
        header, order = self.horizontalHeader(), Qt.SortOrder
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (number, order.AscendingOrder)
        header.setSortIndicator(number, order.DescendingOrder if again else order.AscendingOrder)

    def _arranged(self, columns: Sequence[Column]) -> list[Any]:
        """Return the items that pass the filter and the search, in the order that the user chose."""
        shown = list(filter(self._keep, self._items) if self._keep else self._items)
        if self._search:
            shown = [
                item for item in shown if any(self._search in each.text(item).casefold() for each in columns)
            ]
        header = self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(columns):
            by = columns[header.sortIndicatorSection()]
            sort_key = natural_key if len(shown) <= MOST_SORTED_NATURALLY else str
            shown.sort(
                key=by.key or (lambda item: sort_key(by.text(item))),
                reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
            )
        return shown

    def _arrange(self) -> None:
        """Filter and sort the items anew, keeping the current one chosen."""
        current, shown = self.current, self._arranged(self._rows.columns)
        self._rows.beginResetModel()
        self._rows.shown = shown
        self._rows.endResetModel()
        if current is not None:
            self.choose(current)
        if self.current is not current:
            self.chosen.emit(self.current)
