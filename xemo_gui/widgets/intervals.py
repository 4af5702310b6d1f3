"""A percentage with its interval, on a scale from 0 to 100 with a line at chance."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from xemo.evaluate.metrics import Estimate
from xemo.language import tr
from xemo_gui.theme import look

_EDGE = 8


class IntervalBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("The interval, beside guessing"))
        self._estimate, self._chance = Estimate(0, 0, 0), 0.0

    def set_estimate(self, estimate: Estimate, chance: float) -> None:
        self._estimate, self._chance = estimate, chance
        self.setFixedHeight(2 * (self.fontMetrics().height() + 4))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, colours, estimate, height = (
            self.fontMetrics(),
            look.colours,
            self._estimate,
            self.height() / 2,
        )
        below = QRectF(_EDGE, height, self.width() - 2 * _EDGE, height)

        def at(percent: float, y: float = height / 2) -> QPointF:
            return QPointF(_EDGE + below.width() * percent / 100, y)

        def stroke(colour: str, width: float, start: QPointF, end: QPointF) -> None:
            painter.setPen(QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(start, end)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            stroke(colours.border, 2, at(0), at(100))
            stroke(colours.accent, 6, at(estimate.low), at(estimate.high))
            painter.setPen(QColor(colours.text))
            painter.setBrush(QColor(colours.text))
            painter.drawEllipse(at(estimate.value), 5, 5)
            stroke(colours.muted, 1, at(self._chance, 1), at(self._chance, height))
            painter.drawText(below, Qt.AlignmentFlag.AlignRight, "100")
            width = metrics.horizontalAdvance(tr("guessing"))
            left = at(self._chance).x() - width / 2
            painter.drawText(QRectF(max(left, 0), height, width + 2, height), tr("guessing"))
            if left > metrics.horizontalAdvance("0") + 2 * _EDGE:
                painter.drawText(below, "0")
