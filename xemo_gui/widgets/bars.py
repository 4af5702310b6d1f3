"""A small chart of horizontal bars, each between its name and its figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from xemo_gui.theme import look, marked


@dataclass(frozen=True)
class Bar:
    name: str
    """The name of a class, whose valence gives the bar its colour."""
    length: float
    """The share of the track that the bar fills, from 0 to 1."""
    figure: str


class Bars(QWidget):
    def __init__(self, name: str) -> None:
        """Make an empty chart. `name` says what the lengths mean, and is written below the bars."""
        super().__init__()
        self.setAccessibleName(name)
        self.bars: Sequence[Bar] = ()

    def set_bars(self, bars: Sequence[Bar]) -> None:
        self.bars = bars
        self.setFixedHeight((len(bars) + 1) * self._line_height if bars else 0)
        self.setAccessibleDescription(", ".join(f"{bar.name} {bar.figure}" for bar in bars))
        self.update()

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 6

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, colours = self.fontMetrics(), look.colours
        widest = max((metrics.horizontalAdvance(marked(bar.name)) for bar in self.bars), default=0)
        names = min(widest + 12, self.width() // 2)
        figures = max(
            metrics.horizontalAdvance(text) for text in ["100%", *(bar.figure for bar in self.bars)]
        )
        track = self.width() - names - figures - 10
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.muted))
            below = QRectF(0, len(self.bars) * self._line_height, self.width(), self._line_height)
            painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self.accessibleName())
            for number, bar in enumerate(self.bars):
                line = QRectF(0, number * self._line_height, self.width(), self._line_height)
                painter.setPen(QColor(colours.text))
                name = metrics.elidedText(marked(bar.name), Qt.TextElideMode.ElideRight, names - 6)
                painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, name)
                painter.drawText(
                    line, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, bar.figure
                )
                painter.setPen(Qt.PenStyle.NoPen)
                for colour, length in ((colours.sidebar, 1.0), (colours.of_class(bar.name), bar.length)):
                    painter.setBrush(QColor(colour))
                    painter.drawRoundedRect(QRectF(names, line.center().y() - 5, track * length, 10), 3, 3)
