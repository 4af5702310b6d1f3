"""A trail of points on the plane of valence and arousal."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo_gui.theme import look

_DOT = 6
_CENTRED = Qt.AlignmentFlag.AlignCenter


class Plane(QWidget):
    """Plots valence across and arousal upwards, with a large dot for the newest point and a fading trail."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Valence and arousal of the latest speech"))
        self.setMinimumSize(150, 150)
        self.points: Sequence[tuple[float, float]] = ()

    def set_trail(self, points: Sequence[tuple[float, float]]) -> None:
        """Show these points. Each is a valence and an arousal from -1 to 1, and the newest comes last."""
        self.points = points
        newest = tr("Valence {:+z.2f}, arousal {:+z.2f}").format(*points[-1]) if points else ""
        self.setAccessibleDescription(newest)
        self.setToolTip(newest)
        self.update()

    def place(self, valence: float, arousal: float) -> QPointF:
        """Return the position in the widget at which these two scores are drawn."""
        square = self._square
        return square.center() + QPointF(valence, -arousal) * (square.width() / 2)

    @property
    def _square(self) -> QRectF:
        """The largest square that leaves room for the titles of the axes."""
        titles = self.fontMetrics().height() + _DOT
        side = min(self.width(), self.height()) - titles - _DOT - 1
        return QRectF(
            (self.width() - side + titles - _DOT) / 2, (self.height() - side - titles + _DOT) / 2, side, side
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_axes(painter)
            self._draw_trail(painter)

    def _draw_axes(self, painter: QPainter) -> None:
        square, colours, height = self._square, look.colours, self.fontMetrics().height()
        painter.setPen(QColor(colours.border))
        painter.drawRect(square)
        painter.drawLine(self.place(-1, 0), self.place(1, 0))
        painter.drawLine(self.place(0, -1), self.place(0, 1))
        strip = QRectF(0, 0, square.width(), height)
        for title, corner, angle in (
            (tr("Valence"), square.bottomLeft() + QPointF(0, _DOT), 0),
            (tr("Arousal"), square.bottomLeft() - QPointF(height + _DOT, 0), -90),
        ):
            painter.translate(corner)
            painter.rotate(angle)
            painter.setPen(QColor(colours.text))
            painter.drawText(strip, _CENTRED, title)
            painter.setPen(QColor(colours.muted))
            painter.drawText(strip, Qt.AlignmentFlag.AlignLeft, "−1")
            painter.drawText(strip, Qt.AlignmentFlag.AlignRight, "+1")
            painter.resetTransform()

    def _draw_trail(self, painter: QPainter) -> None:
        """Draw the latest point as a dot, behind which the earlier ones trail off."""
        places, colour = [self.place(*point) for point in self.points], QColor(look.colours.accent)
        for number, (start, end) in enumerate(pairwise(places), 1):
            colour.setAlphaF(0.7 * number / len(places))
            painter.setPen(QPen(colour, 1.5))
            painter.setBrush(colour)
            painter.drawLine(start, end)
            painter.drawEllipse(start, 2, 2)
        if places:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(look.colours.accent))
            painter.drawEllipse(places[-1], _DOT, _DOT)
