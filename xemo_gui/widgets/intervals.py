"""Values with their intervals, on one scale with a line to hold them against."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from xemo_gui.theme import look

_EDGE = 8


@dataclass(frozen=True)
class ErrorBar:
    value: float
    interval: tuple[float, float] | None
    name: str = ""


@dataclass(frozen=True)
class Tick:
    value: float
    text: str


class Intervals(QWidget):
    def __init__(self, name: str, low: Tick, high: Tick) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._ends, self._line = (low, high), low
        self.spans: Sequence[ErrorBar] = ()

    def set_spans(self, spans: Sequence[ErrorBar], line: Tick) -> None:
        self.spans, self._line = spans, line
        self.setFixedHeight((len(spans) + 1) * self._row_height)
        self.update()

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 4

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, colours, height, (low, high) = self.fontMetrics(), look.colours, self._row_height, self._ends
        widest = max((metrics.horizontalAdvance(span.name) for span in self.spans), default=0)
        names = min(widest + _EDGE, self.width() // 3) if widest else 0
        left, right, bottom = names + _EDGE, self.width() - _EDGE, len(self.spans) * height

        def at(value: float, y: float) -> QPointF:
            return QPointF(left + (right - left) * (value - low.value) / (high.value - low.value), y)

        def stroke(colour: str, width: float, start: QPointF, end: QPointF) -> None:
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(start, end)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, span in enumerate(self.spans):
                middle = (number + 0.5) * height
                stroke(colours.border, 2, at(low.value, middle), at(high.value, middle))
                if span.interval:
                    stroke(colours.accent, 6, at(span.interval[0], middle), at(span.interval[1], middle))
                painter.setPen(QColor(colours.text))
                painter.setBrush(QColor(colours.text))
                painter.drawEllipse(at(span.value, middle), 5, 5)
                name = metrics.elidedText(span.name, Qt.TextElideMode.ElideRight, names)
                painter.drawText(
                    QRectF(0, number * height, names, height), Qt.AlignmentFlag.AlignVCenter, name
                )
            stroke(colours.muted, 1, at(self._line.value, 1), at(self._line.value, bottom))
            painter.drawText(
                QRectF(left, bottom, right - left, height), Qt.AlignmentFlag.AlignRight, high.text
            )
            width, centre = metrics.horizontalAdvance(self._line.text), at(self._line.value, 0).x()
            painter.drawText(QRectF(max(centre - width / 2, 0), bottom, width + 2, height), self._line.text)
            if centre - width / 2 > left + metrics.horizontalAdvance(low.text) + _EDGE:
                painter.drawText(QRectF(left, bottom, right - left, height), low.text)
