"""What the page's plots share: titled axes, the look, and finding the point that was clicked."""

from collections.abc import Sequence
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from xemo_gui.theme import look
from xemo_gui.widgets.basics import column

Place = tuple[float, float]
PLAY_KEYS = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space
_REACH_PIXELS = 14


class PointPlot(QWidget):
    picked = Signal(int)
    """Carries the index in `places` of the point that the user wants to hear."""

    def __init__(self, name: str, bottom: Any = None) -> None:
        super().__init__()
        self.places: Sequence[Place] = ()
        self.chosen: int | None = None
        self.view = pg.PlotWidget(axisItems={"bottom": bottom} if bottom else None, enableMenu=False)
        self.view.setMouseEnabled(x=False, y=False)
        self.view.hideButtons()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setCursor(Qt.CursorShape.PointingHandCursor)
        self.view.getPlotItem().layout.setContentsMargins(2, 6, 10, 2)
        self.view.getAxis("left").enableAutoSIPrefix(False)
        self.view.getAxis("left").setStyle(maxTickLevel=0, maxTextLevel=0)
        self.view.getAxis("left").setTickDensity(1.6)
        self.view.getAxis("bottom").enableAutoSIPrefix(False)
        self._ring = pg.ScatterPlotItem(size=17, brush=None)
        self._ring.setZValue(10)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(100)
        self.setLayout(column(self.view))
        self.view.scene().sigMouseClicked.connect(self._click)

    def begin(self, across: str, up: str) -> None:
        """Clear the plot, and put these titles on its axes."""
        colours = look.colours
        self.view.clear()
        self.view.setBackground(colours.surface)
        for side, title in (("bottom", across), ("left", up)):
            axis = self.view.getAxis(side)
            axis.setPen(colours.border)
            axis.setTextPen(colours.muted)
            axis.setLabel(escape(title), color=colours.text)
        self.view.addItem(self._ring, ignoreBounds=True)

    def choose(self, number: int | None) -> None:
        """Draw a ring round the point with this index, or round none."""
        self.chosen = number
        pen = pg.mkPen(look.colours.accent if self.hasFocus() else look.colours.text, width=2)
        self._ring.setData(pos=[] if number is None else [self.places[number]], pen=pen)

    def pixel_of(self, number: int) -> QPoint:
        """Return where a point is drawn, in the pixels of `view`."""
        scene = self.view.getViewBox().mapViewToScene(QPointF(*self.places[number]))
        return QPoint(self.view.mapFromScene(scene))

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.choose(self.chosen)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.choose(self.chosen)

    def _click(self, event: Any) -> None:
        """Pick the point nearest to a click, if it is within reach."""
        box = self.view.getViewBox()
        at, (width, height) = box.mapSceneToView(event.scenePos()), box.viewPixelSize()
        gaps = [abs(complex((x - at.x()) / width, (y - at.y()) / height)) for x, y in self.places]
        if gaps and min(gaps) <= _REACH_PIXELS:
            self.picked.emit(gaps.index(min(gaps)))
