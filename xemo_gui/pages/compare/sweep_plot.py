"""The plot of a sweep: the UAR at each value of a setting, with its interval and beside chance."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from xemo.compare.settings import written_value
from xemo.compare.sweep import Sweep
from xemo.language import tr
from xemo_gui.theme import look

_DOT = 4.5
_GRID_STEP = 10


class SweepPlot(QWidget):
    """Draws the values evenly spaced, each with a dot for its UAR and a bar for its 95% interval."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("UAR at each value of the setting"))
        self.setMinimumSize(320, 200)
        self._sweep: Sweep | None = None
        self._title = ""
        self._levels: dict[str, float] = {}
        self._lowest, self._highest = 0, 100

    def show_sweep(self, sweep: Sweep | None, title: str, levels: dict[str, float]) -> None:
        """Show a sweep, or an empty frame, for the setting with this title.

        `levels` are named UARs, such as chance, which are drawn as lines. There must be at least one.
        """
        self._sweep, self._title, self._levels = sweep, title, levels
        uars = [point.entry.uar for point in (sweep.points if sweep else ()) if point.entry]
        heights = [*levels.values(), *(end for uar in uars for end in (uar.low, uar.high))]
        self._lowest = max(int((min(heights) - 1) // _GRID_STEP) * _GRID_STEP, 0)
        self._highest = min(int(max(heights) // _GRID_STEP + 1) * _GRID_STEP, 100)
        self.update()

    def position(self, number: int, uar: float) -> QPointF:
        """Return where a UAR is drawn for the value at this position among the sweep's values."""
        frame, count = self._frame, len(self._sweep.values) if self._sweep else 1
        return QPointF(frame.left() + frame.width() * (number + 0.5) / count, self._height_of(uar))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self._frame, QColor(look.colours.surface))
            self._draw_grid(painter)
            self._draw_levels(painter)
            if self._sweep:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw_values(painter, self._sweep)
                self._draw_scores(painter, self._sweep)

    @property
    def _frame(self) -> QRectF:
        """The area inside the axes, which leaves room on the right for the names of the levels."""
        metrics = self.fontMetrics()
        right = max(map(metrics.horizontalAdvance, self._levels), default=0) + 8
        left, line = metrics.horizontalAdvance("100") + 8, metrics.height()
        return QRectF(self.rect()).adjusted(left, 1.7 * line, -right, -2 * line - 6)

    def _height_of(self, uar: float) -> float:
        frame = self._frame
        return frame.bottom() - frame.height() * (uar - self._lowest) / (self._highest - self._lowest)

    def _draw_grid(self, painter: QPainter) -> None:
        frame, line = self._frame, self.fontMetrics().height()
        for uar in range(self._lowest, self._highest + 1, _GRID_STEP):
            y = self._height_of(uar)
            painter.setPen(QColor(look.colours.border))
            painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y))
            painter.setPen(QColor(look.colours.muted))
            box = QRectF(0, y - line / 2, frame.left() - 6, line)
            painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(uar))
        painter.drawText(QRectF(0, 0, self.width(), line), tr("UAR (%), with its 95% interval"))
        below = QRectF(frame.left(), self.height() - line, frame.width(), line)
        painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._title)

    def _draw_levels(self, painter: QPainter) -> None:
        """Draw a dashed, named line for each score to compare with, such as chance."""
        frame, line = self._frame, self.fontMetrics().height()
        painter.setPen(QPen(QColor(look.colours.text), 1, Qt.PenStyle.DashLine))
        free_from = 0.0
        for name, uar in sorted(self._levels.items(), key=lambda level: -level[1]):
            y = self._height_of(uar)
            painter.drawLine(QPointF(frame.left(), y), QPointF(frame.right(), y))
            # Where two levels are close, the lower one's name moves down.
            top = max(y - line / 2, free_from)
            painter.drawText(QRectF(frame.right() + 6, top, self.width(), line), name)
            free_from = top + line

    def _draw_values(self, painter: QPainter, sweep: Sweep) -> None:
        frame = self._frame
        width = frame.width() / len(sweep.values)
        painter.setPen(QColor(look.colours.muted))
        for number, value in enumerate(sweep.values):
            box = QRectF(frame.left() + number * width, frame.bottom() + 4, width, self.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignHCenter, written_value(value))

    def _draw_scores(self, painter: QPainter, sweep: Sweep) -> None:
        """Draw each value's UAR as a dot with its interval, and join neighbouring dots."""
        accent = QColor(look.colours.accent)
        painter.setPen(QPen(accent, 1.5))
        painter.setBrush(accent)
        uars = {number: point.entry.uar for number, point in enumerate(sweep.points) if point.entry}
        dots = {number: self.position(number, uar.value) for number, uar in uars.items()}
        for left, right in pairwise(dots):
            if right == left + 1:
                painter.drawLine(dots[left], dots[right])
        cap = QPointF(_DOT, 0)
        for number, uar in uars.items():
            ends = self.position(number, uar.low), self.position(number, uar.high)
            painter.drawLine(*ends)
            for end in ends:
                painter.drawLine(end - cap, end + cap)
            painter.drawEllipse(dots[number], _DOT, _DOT)
