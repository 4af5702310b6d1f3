"""The table of UARs, which fills as a comparison runs."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from xemo.adapt.table import method
from xemo.compare.comparison import Comparison, ComparisonKey
from xemo.compare.papers import by_paper
from xemo.language import tr
from xemo_gui.pages.compare.grouped_header import GroupedHeader
from xemo_gui.theme import look
from xemo_gui.widgets.basics import tooltip

WIDEST_ROW_TITLE = 230


class _Outlined(QStyledItemDelegate):
    """Draws a frame around the chosen cell, since a fill would hide the shade that shows its score."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        plain = QStyleOptionViewItem(option)
        plain.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
        super().paint(painter, plain, index)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QPen(QColor(look.colours.text), 2))
            painter.drawRect(option.rect.adjusted(1, 1, -1, -1))


class HeatMap(QTableWidget):
    """A comparison's UARs, with a column for each method under its paper. A higher score is shaded deeper."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("UAR of each method: rows are corpora, columns are methods"))
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setItemDelegate(_Outlined(self))
        # The view fills a chosen cell before the delegate paints, which would pass for a higher score.
        self.setStyleSheet("QTableView { selection-background-color: transparent; }")
        self.papers = GroupedHeader(self)
        self.setHorizontalHeader(self.papers)
        across, down = self.papers, self.verticalHeader()
        across.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        across.setMinimumSectionSize(self.fontMetrics().horizontalAdvance("100.0↑") + 10)
        down.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        down.setMinimumSectionSize(self.fontMetrics().height() + 8)
        down.setMaximumWidth(WIDEST_ROW_TITLE)
        down.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        for header in (across, down):
            header.setHighlightSections(False)
            header.setSectionsClickable(False)
        self._comparison: Comparison | None = None
        self._methods: list[str] = []
        self._running = False
        self.currentCellChanged.connect(self.chosen)
        look.changed.connect(self._draw)

    @property
    def place(self) -> ComparisonKey | None:
        """The row and the method of the chosen cell, if one is chosen."""
        if self._comparison is None or self.currentRow() < 0:
            return None
        return self._comparison.rows[self.currentRow()], self._methods[self.currentColumn()]

    @property
    def wanted_height(self) -> int:
        """The height in pixels at which every row is in view."""
        return (self.rowCount() + 3) * (self.verticalHeader().minimumSectionSize() + 2)

    def show_comparison(self, comparison: Comparison, running: bool) -> None:
        is_new = self._comparison is None or self._comparison.plan is not comparison.plan
        self._comparison, self._running = comparison, running
        if is_new:
            self._lay_out(comparison)
        self._draw()

    def _lay_out(self, comparison: Comparison) -> None:
        """Set up the rows and columns for a new comparison, with their headings."""
        self.setCurrentCell(-1, -1)
        self.setRowCount(len(comparison.rows))
        groups = by_paper(comparison.plan.methods)
        self._methods = [name for names in groups.values() for name in names]
        self.setColumnCount(len(self._methods))
        self.papers.set_groups({paper: len(names) for paper, names in groups.items()})
        for number, title in enumerate(map(comparison.title, comparison.rows)):
            self.setVerticalHeaderItem(number, _item(title, title))
        for number, each in enumerate(map(method, self._methods)):
            title = each.title.replace(", ", " ").replace(" ", "\n", 1)
            self.setHorizontalHeaderItem(number, _item(title, each.summary))
        self.setCurrentCell(0, 0)

    def _draw(self) -> None:
        if comparison := self._comparison:
            for y, row in enumerate(comparison.rows):
                best = comparison.best(row)
                for x, name in enumerate(self._methods):
                    self.setItem(y, x, self._cell(comparison, (row, name), name == best))

    def _cell(self, comparison: Comparison, place: ComparisonKey, best: bool) -> QTableWidgetItem:
        """Make the item for one place in the table: its shaded score, its failure, or a blank."""
        if entry := comparison.entries.get(place):
            item = _item(f"{entry.uar.value:.1f}{entry.mark}", f"UAR {entry.uar}. {entry.test}")
            item.setBackground(QColor(look.colours.heat(comparison.shade(entry))))
            font = self.font()
            font.setBold(best)
            item.setFont(font)
        elif cell := comparison.cells.get(place):
            item = _item(tr("failed"), cell.reason)
            item.setBackground(QColor(look.colours.warning_tint))
        else:
            trial = comparison.plan.trials[len(comparison.cells)] if not comparison.finished else None
            item = QTableWidgetItem(
                "…" if self._running and trial and place == (trial.split, trial.method) else ""
            )
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        return item


def _item(text: str, tip: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    item.setToolTip(tooltip(tip))
    return item
