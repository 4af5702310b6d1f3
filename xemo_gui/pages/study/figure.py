"""Every participant's points and lines, under the means of the groups and their intervals."""

from html import escape
from itertools import pairwise

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QResizeEvent

from xemo.language import tr
from xemo.report.palette import group_colour
from xemo.study.analysis import Study
from xemo.study.observations import Levels
from xemo_gui.pages.study.plot import PLAY_KEYS, Place, PointPlot
from xemo_gui.theme import look

# Each group has a shape too, so that colour is never the only sign.
_SHAPES = (("o", "●"), ("s", "■"), ("t1", "▲"), ("d", "◆"), ("t", "▼"))
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Down: (0, -1), Qt.Key.Key_Up: (0, 1)}


class StudyFigure(PointPlot):
    """Plots a study's `observations` by group, with the estimated means."""

    moved_to = Signal(int)

    def __init__(self) -> None:
        super().__init__(
            tr("Each participant, and the means. Arrow keys choose a point, and Enter plays it.")
        )
        self._study: Study | None = None
        self._levels: tuple[str, ...] = ()
        self._groups: tuple[str, ...] = ()
        look.changed.connect(self._draw)

    @property
    def legend(self) -> str:
        """The name, colour and shape of each group, as HTML. It is empty where there is one factor."""
        assert self._study
        if not self._groups:
            return ""
        entries = [f"<b>{escape(list(self._study.factors)[1 - self._study.axis_factor])}</b>"]
        for at, name in enumerate(self._groups):
            mark = f'<span style="color:{_colour(at).name()}">{_SHAPES[at % len(_SHAPES)][1]}</span>'
            entries.append(f"{mark}&nbsp;{escape(name)}")
        return " &nbsp; ".join(entries)

    def show_study(self, study: Study) -> None:
        levels = list(study.factors.values())
        self._study, self._levels, self.chosen = study, levels.pop(study.axis_factor), None
        self._groups = levels[0] if levels else ()
        self._draw()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _STEPS and self.places:
            self.moved_to.emit(0 if self.chosen is None else self._neighbour(self.chosen, *_STEPS[key]))
        elif key in PLAY_KEYS and self.places:
            self.picked.emit(self.chosen or 0)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._name_levels()

    def _neighbour(self, number: int, across: int, up: int) -> int:
        """Return the point that an arrow key leads to.

        Up and down stay within a level. Sideways leads to the same participant, or else to the nearest value.
        """
        assert self._study
        points = self._study.observations
        here, level = points[number], self._cell(points[number].levels)[0] + across
        there = [at for at, each in enumerate(points) if self._cell(each.levels)[0] == level]
        if not up:
            gaps = {
                at: (points[at].participant != here.participant, abs(points[at].value - here.value))
                for at in there
            }
            return min(gaps, key=gaps.__getitem__, default=number)
        there.sort(key=lambda at: points[at].value)
        return there[min(max(there.index(number) + up, 0), len(there) - 1)]

    def _cell(self, levels: Levels) -> tuple[int, int]:
        """Return the position on the axis and the number of the group for these levels."""
        assert self._study
        axis = self._study.axis_factor
        return self._levels.index(levels[axis]), self._groups.index(levels[1 - axis]) if self._groups else 0

    def _draw(self) -> None:
        """Draw each participant's values and each cell's mean with its interval, group by group."""
        if (study := self._study) is None:
            return
        self.begin(list(study.factors)[study.axis_factor], study.measure.title)
        count = max(len(self._groups), 1)
        room = min(0.8 / count, 0.3)
        # A participant stays at the same side of each column, so that their lines can be followed.
        names = dict.fromkeys(each.participant for each in study.observations)
        aside = {name: room * 0.3 * ((at * 0.618) % 1 - 0.5) for at, name in enumerate(names)}

        def across(levels: Levels, shift: float) -> float:
            level, group = self._cell(levels)
            return level + (group - (count - 1) / 2) * room + shift

        self.places = [
            (across(each.levels, aside[each.participant] - room * 0.15), each.value)
            for each in study.observations
        ]
        for group in range(count):
            own = [at for at, each in enumerate(study.observations) if self._cell(each.levels)[1] == group]
            joined = [
                self.places[at]
                for pair in pairwise(own)
                if len({study.observations[at].participant for at in pair}) == 1
                for at in pair
            ]
            self._add_lines(joined, pg.mkPen(_colour(group, 160 if len(own) < 60 else 70)))
            self._add_points([self.places[at] for at in own], group, 7, _colour(group, 200))
            means = [each for each in study.means if self._cell(each.levels)[1] == group]
            centres = [(across(each.levels, room * 0.2), each.mean) for each in means]
            bars = [
                (x, end)
                for (x, _), each in zip(centres, means, strict=True)
                for end in (each.low, each.high)
                if end is not None
            ]
            trend = [place for pair in pairwise(centres) for place in pair] if joined else []
            self._add_lines([*bars, *trend], pg.mkPen(_colour(group), width=2.5))
            self._add_points(centres, group, 14, _colour(group))
        self.view.setXRange(-0.5, len(self._levels) - 0.5, padding=0)
        self.view.enableAutoRange(axis="y")
        self._name_levels()
        self.choose(self.chosen)

    def _add_lines(self, ends: list[Place], pen: object) -> None:
        if ends:
            self.view.addItem(pg.PlotCurveItem(*np.array(ends).T, connect="pairs", pen=pen, antialias=True))

    def _add_points(self, places: list[Place], group: int, size: int, colour: QColor) -> None:
        """Add points to the plot in the shape that stands for their group."""
        if places:
            shape, edge = (
                _SHAPES[group % len(_SHAPES)][0],
                pg.mkPen(look.colours.surface if size > 9 else None),
            )
            points = pg.ScatterPlotItem(
                pos=places, symbol=shape, size=size, brush=colour, pen=edge, antialias=True
            )
            points.setZValue(size / 2)
            self.view.addItem(points)

    def _name_levels(self) -> None:
        """Write the levels under the axis, shortened to the room that each has."""
        room = (self.width() - 90) // max(len(self._levels), 1)
        names = [
            self.fontMetrics().elidedText(each, Qt.TextElideMode.ElideMiddle, room) for each in self._levels
        ]
        self.view.getAxis("bottom").setTicks([list(enumerate(names))])


def _colour(group: int, opacity: int = 255) -> QColor:
    colour = QColor(group_colour(group))
    colour.setAlpha(opacity)
    return colour
