"""Titles for the axes of a plot that draws none of its own."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget


class _AxisTitle(QLabel):
    def __init__(self, text: str) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setProperty("kind", "muted")

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())


class _UprightTitle(_AxisTitle):
    def minimumSizeHint(self) -> QSize:
        return super().minimumSizeHint().transposed()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.rotate(-90)
            painter.drawText(
                QRect(-self.height(), 0, self.height(), self.width()), self.alignment(), self.text()
            )


class TitledAxes(QWidget):
    def __init__(self, plot: QWidget, across: str, up: str = "", headed: bool = False) -> None:
        """Put the title `across` under a plot, and `up`, if any, beside it.

        A `headed` plot has its columns' names at the top, so `across` goes there too.
        """
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        grid.addWidget(plot, 1, 1)
        grid.addWidget(_AxisTitle(across), 0 if headed else 2, 1)
        if up:
            grid.addWidget(_UprightTitle(up), 1, 0)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(1, 1)
