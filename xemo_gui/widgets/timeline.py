"""A waveform above valence over time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QSizePolicy, QWidget

from xemo.audio.envelope import outline
from xemo.audio.signal import NO_SAMPLES
from xemo.data.arrays import Samples
from xemo.data.tasks import NEGATIVE, POSITIVE
from xemo.language import tr
from xemo_gui.theme import look, marked
from xemo_gui.widgets.axes import TitledAxes
from xemo_gui.widgets.basics import column
from xemo_gui.wording import clock

# One plot holds both: valence runs from -1 to 1, and the waveform rides above it.
_WAVE_CENTRE, _WAVE_HEIGHT = 1.9, 0.6
LOWEST, HIGHEST = -1.15, _WAVE_CENTRE + _WAVE_HEIGHT


@dataclass(frozen=True)
class Mark:
    start: float
    end: float
    valence: float
    label: str


class ClockAxis(pg.AxisItem):  # type: ignore[misc]
    def tickSpacing(self, first: float, last: float, size: float) -> list[tuple[float, float]]:
        least = (last - first) * 90 / max(size, 1)
        steps = (0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
        return [(next((step for step in steps if step >= least), 7200), 0)]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [clock(value, tenths=spacing < 1) for value in values]


class Timeline(QWidget):
    clicked = Signal(float)

    def __init__(self, zoomable: bool) -> None:
        super().__init__()
        self._peaks, self._peaks_start = NO_SAMPLES, 0.0
        self.marks: Sequence[Mark] = ()
        self._view = pg.PlotWidget(axisItems={"bottom": ClockAxis("bottom")}, enableMenu=False)
        self._view.setAccessibleName(tr("Waveform, and valence over time"))
        self._view.setMouseEnabled(x=zoomable, y=False)
        self._view.hideButtons()
        self._view.setXRange(0, 1, padding=0)
        self._above: tuple[list[tuple[float, str]], float] = [], HIGHEST
        self._set_axis([], LOWEST, 0)
        self._zero = pg.InfiniteLine(0, angle=0)
        self._wave = pg.PlotCurveItem(connect="pairs", skipFiniteCheck=True)
        self._fills, self._caps = (pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[]) for _ in range(2))
        self._trace = pg.PlotCurveItem(connect="finite", antialias=True)
        self._chosen = pg.LinearRegionItem(movable=False, pen=pg.mkPen(None))
        self._playhead = pg.InfiniteLine(0)
        for item in (
            self._chosen,
            self._zero,
            self._wave,
            self._fills,
            self._caps,
            self._trace,
            self._playhead,
        ):
            self._view.addItem(item, ignoreBounds=True)
        self.setLayout(column(TitledAxes(self._view, tr("Time (min:s)"), tr("Valence"))))
        self.setMinimumHeight(165)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.set_chosen(None)
        self.set_playhead(None)
        self._view.getViewBox().sigXRangeChanged.connect(self._draw_wave)
        self._view.scene().sigMouseClicked.connect(self._click)
        look.changed.connect(self._colour)
        self._colour()

    @property
    def shown_span(self) -> tuple[float, float]:
        first, last = self._view.viewRange()[0]
        return first, last

    def set_sound(self, peaks: Samples, start: float, view: tuple[float, float]) -> None:
        """Draw a waveform that begins at the second `start`, and show the span of seconds in `view`."""
        self._peaks, self._peaks_start = peaks, start
        self._view.setLimits(xMin=min(start, view[0]), xMax=view[1], minXRange=min(0.5, view[1] - view[0]))
        self._view.setXRange(*view, padding=0)
        self._draw_wave()

    def set_marks(self, marks: Sequence[Mark]) -> None:
        """Draw a bar over each marked stretch, as high as its valence and in the colour of its class."""
        self.marks = marks
        solid = {mark.label: QColor(look.colours.of_class(mark.label)) for mark in marks}
        faint = {
            name: QColor(colour.red(), colour.green(), colour.blue(), 70) for name, colour in solid.items()
        }
        where = {
            "x0": [mark.start for mark in marks],
            "x1": [mark.end for mark in marks],
            "pen": pg.mkPen(None),
        }
        heights = [mark.valence for mark in marks]
        self._fills.setOpts(**where, y0=0, y1=heights, brushes=[faint[mark.label] for mark in marks])
        self._caps.setOpts(
            **where,
            y0=[height - 0.05 for height in heights],
            y1=[height + 0.05 for height in heights],
            brushes=[solid[mark.label] for mark in marks],
        )
        self._fills.setVisible(bool(marks))
        self._caps.setVisible(bool(marks))

    def set_trace(self, points: Sequence[tuple[float, float]]) -> None:
        """Draw a line through these (time, valence) points. A valence of NaN leaves a gap."""
        self._trace.setData([time for time, _ in points], [valence for _, valence in points])

    def set_chosen(self, span: tuple[float, float] | None) -> None:
        """Shade this span of seconds, and scroll to it if it is out of view."""
        self._chosen.setVisible(span is not None)
        if span:
            self._chosen.setRegion(span)
            first, last = self.shown_span
            if span[1] < first or span[0] > last:
                middle, half = sum(span) / 2, (last - first) / 2
                self._view.setXRange(middle - half, middle + half, padding=0)

    def set_playhead(self, time: float | None) -> None:
        self._playhead.setVisible(time is not None)
        self._playhead.setValue(time or 0)

    def _set_axis(self, below: list[tuple[float, str]], lowest: float, pixels: int) -> None:
        """Label the vertical axis, with these further names and room for them below the valence."""
        self._below = below, lowest, pixels
        above, highest = self._above
        sides = [(-0.8, marked(NEGATIVE)), (0.8, marked(POSITIVE)), (_WAVE_CENTRE, tr("sound"))]
        axis = self._view.getAxis("left")
        axis.setTicks([[*sides, *below, *above]])
        axis.setStyle(tickLength=0)
        widths = (self.fontMetrics().horizontalAdvance(name) for _, name in (*sides, *above))
        axis.setWidth(max(pixels, *widths) + 14)
        self._view.setYRange(lowest, highest, padding=0)

    def _set_lanes_above(self, names: list[tuple[float, str]], highest: float) -> None:
        """Make room above the waveform for lanes with these names, each given with its height."""
        self._above = names, highest
        self._set_axis(*self._below)

    def _draw_wave(self) -> None:
        times, heights = outline(self._peaks, self._peaks_start, self.shown_span, max(self.width(), 200))
        self._wave.setData(times, _WAVE_CENTRE + _WAVE_HEIGHT * heights, connect="pairs")

    def _click(self, event: Any) -> None:
        self.clicked.emit(self._view.getViewBox().mapSceneToView(event.scenePos()).x())

    def _colour(self) -> None:
        """Repaint the plot in the current look."""
        colours = look.colours
        self._view.setBackground(colours.surface)
        for side in ("left", "bottom"):
            self._view.getAxis(side).setPen(colours.border)
            self._view.getAxis(side).setTextPen(colours.muted)
        self._zero.setPen(colours.border)
        self._wave.setPen(colours.muted)
        self._trace.setPen(colours.text, width=1.5)
        self._playhead.setPen(colours.accent, width=2)
        self._chosen.setBrush(colours.tint)
        self.set_marks(self.marks)
