"""The scatter plot of a slope, with the fitted line and its interval."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent

from xemo.language import tr
from xemo.report.palette import group_colour
from xemo.study.estimates import Scatter
from xemo_gui.pages.study.plot import PLAY_KEYS, PointPlot
from xemo_gui.theme import look

_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class SlopeFigure(PointPlot):
    """A plot whose points are those of a `Scatter`."""

    moved_to = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            tr("The slope, and the participants. Left and Right choose a point, and Enter plays it.")
        )
        self.scatter: Scatter | None = None
        self._measure = ""
        look.changed.connect(self._draw)

    def show_scatter(self, scatter: Scatter, measure: str) -> None:
        self.scatter, self._measure, self.chosen = scatter, measure, None
        self.places = list(zip(scatter.x.tolist(), scatter.y.tolist(), strict=True))
        self._draw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and self.places:
            order = sorted(range(len(self.places)), key=self.places.__getitem__)
            at = 0 if self.chosen is None else order.index(self.chosen) + _STEPS[key]
            self.moved_to.emit(order[at % len(order)])
        elif key in PLAY_KEYS and self.places:
            self.picked.emit(self.chosen or 0)
        else:
            super().keyPressEvent(event)

    def _draw(self) -> None:
        """Draw the points, and the slope's line with its interval."""
        if (scatter := self.scatter) is None:
            return
        self.begin(*scatter.axis_titles(self._measure))
        height, low, high = scatter.line.T
        if np.isfinite(low).all():
            (shade := QColor(look.colours.text)).setAlpha(28)
            edges = (pg.PlotCurveItem(scatter.line_x, each) for each in (low, high))
            self.view.addItem(pg.FillBetweenItem(*edges, brush=shade))
        line = pg.mkPen(look.colours.text, width=2.5)
        self.view.addItem(pg.PlotCurveItem(scatter.line_x, height, pen=line, antialias=True))
        self.view.addItem(
            pg.ScatterPlotItem(pos=self.places, size=8, brush=group_colour(0), pen=None, antialias=True)
        )
        self.view.enableAutoRange()
        self.choose(self.chosen)
