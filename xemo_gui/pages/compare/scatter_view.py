"""The source and the target, before and after adaptation."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QLayout, QWidget

from xemo.compare.scatter import Scatter, View
from xemo.language import tr
from xemo_gui.theme import look
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import column, label, row

_RADIUS = 2.5


class Cloud(QWidget):
    """Dots for the source and crosses for the target, so that colour is not the only sign."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.view: View | None = None

    def titled(self) -> QLayout:
        axes = TitledAxes(self, tr("Main axis 1"), tr("Main axis 2"))
        return column(label(self.accessibleName()), (axes, 1), spacing=2)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = look.colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.border))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            if self.view is None:
                return
            painter.setOpacity(0.75)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.accent))
            for point in self.view.source:
                painter.drawEllipse(self._placed(*point), _RADIUS, _RADIUS)
            painter.setPen(QColor(colours.text))
            for point in self.view.target:
                for arm in (QPointF(_RADIUS, _RADIUS), QPointF(_RADIUS, -_RADIUS)):
                    painter.drawLine(self._placed(*point) - arm, self._placed(*point) + arm)

    def _placed(self, x: float, y: float) -> QPointF:
        return QPointF(8 + x * (self.width() - 16), 8 + (1 - y) * (self.height() - 16))


class ScatterView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = Cloud(tr("Before adaptation")), Cloud(tr("After adaptation"))
        halves = row((self.before.titled(), 1), (self.after.titled(), 1))
        key = label(
            tr("Dots are clips learned from, crosses clips tested on. The more they mix, the better."),
            "muted",
        )
        self.setLayout(column((halves, 1), key, spacing=2))

    def set_scatter(self, scatter: Scatter) -> None:
        self.before.view, self.after.view = scatter.before, scatter.after
        self.update()
