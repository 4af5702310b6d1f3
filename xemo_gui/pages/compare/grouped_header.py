"""A table's header with a band above it that names groups of columns."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QWidget

from xemo_gui.theme import look

_GAP = 6


class GroupedHeader(QHeaderView):
    """Draws each group's title above the headings of its columns."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.groups: dict[str, int] = {}

    def set_groups(self, groups: dict[str, int]) -> None:
        """Take each group's title and its number of columns, from left to right."""
        self.groups = groups
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(0, self._band_height)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        super().paintSection(painter, rect.adjusted(0, self._band_height, 0, 0), index)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        colours, first = look.colours, 0
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, 0, self.width(), self._band_height, QColor(colours.surface))
            for title, count in self.groups.items():
                width = sum(map(self.sectionSize, range(first, first + count))) - 2 * _GAP
                box = QRect(self.sectionViewportPosition(first) + _GAP, 0, width, self._band_height - 1)
                painter.setPen(QColor(colours.text))
                shown = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, width)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, shown)
                painter.setPen(QColor(colours.muted))
                painter.drawLine(box.bottomLeft(), box.bottomRight())
                first += count

    @property
    def _band_height(self) -> int:
        return self.fontMetrics().height() + _GAP
