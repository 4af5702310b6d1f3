"""The timeline with a lane for each voice, in which turns are picked and dragged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QMouseEvent

from xemo.language import tr
from xemo.segments.voices import OK, OVERLAP, Turn
from xemo_gui.theme import look
from xemo_gui.widgets.timeline import LOWEST, Timeline
from xemo_gui.wording import speaker_in_words

_LANE_HEIGHT, _MOST_HEIGHT = 0.85, 6.0
"""The heights of one lane and of all lanes together, in units in which valence runs from -1 to 1."""
_NAME_PIXELS, EDGE_PIXELS, DRAG_PIXELS = 160, 5, 4


@dataclass(frozen=True)
class Lane:
    name: str
    left_out: bool


@dataclass(frozen=True)
class _Grip:
    """The part of a turn that the pointer has taken hold of, and where it did."""

    turn: Turn
    edge: str
    """This is "start" or "end", or empty if the whole turn is held."""
    at: QPointF


class LaneTimeline(Timeline):
    """Adds a lane for each voice below the valence, and turns mouse gestures in them into signals."""

    turn_picked = Signal(Turn, float)
    """Gives the turn that was pressed, and the time under the pointer."""
    turn_clicked = Signal()
    edge_dragged = Signal(str, float)
    voice_dragged = Signal(int)
    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__(zoomable=True)
        self.lanes: Mapping[int, Lane] = {}
        self.turns: Sequence[Turn] = ()
        self._turn: Turn | None = None
        self._grip: _Grip | None = None
        self._dragging = False
        self._bars = [pg.BarGraphItem(x0=[], x1=[], y0=[], y1=[]) for _ in range(4)]
        self._cursor = pg.InfiniteLine(0)
        for item in (*self._bars, self._cursor):
            self._view.addItem(item, ignoreBounds=True)
        self._view.setAccessibleName(tr("Waveform, valence and voices over time"))
        self._view.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setFocusProxy(self._view)
        self.plot = self._view.viewport()
        self.plot.installEventFilter(self)
        look.changed.connect(self._draw_turns)
        self.set_cursor(None)

    def set_turns(self, lanes: Mapping[int, Lane], turns: Sequence[Turn], chosen: Turn | None) -> None:
        """Show a named lane for each voice with its turns, and highlight the chosen turn."""
        self.lanes, self.turns, self._turn = lanes, turns, chosen
        elided = self.fontMetrics().elidedText
        names = [
            (
                self._middle_of(voice),
                elided(f"{key}  {speaker_in_words(lane.name)}", Qt.TextElideMode.ElideMiddle, _NAME_PIXELS),
            )
            for key, (voice, lane) in enumerate(lanes.items(), 1)
        ]
        self._set_axis(names, LOWEST - len(lanes) * self._lane_height, _NAME_PIXELS if lanes else 0)
        self._draw_turns()

    def set_cursor(self, time: float | None) -> None:
        self._cursor.setVisible(time is not None)
        self._cursor.setValue(time or 0)

    def zoom(self, factor: float, around: float) -> None:
        self._view.getViewBox().scaleBy(x=1 / factor, center=(around, 0))

    def point_of(self, time: float, voice: int) -> QPoint:
        """Return the point of `plot` at which this voice's lane has this time."""
        in_scene = self._view.getViewBox().mapViewToScene(QPointF(time, self._middle_of(voice)))
        return QPoint(self._view.mapFromScene(in_scene))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handle presses and drags that start on a turn. Any others go to the plot, which pans."""
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() in (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick):
            return self._press(event)
        if not (grip := self._grip):
            over = self._grip_at(event.position())
            self.plot.setCursor(
                Qt.CursorShape.SplitHCursor if over and over.edge else Qt.CursorShape.ArrowCursor
            )
            return False
        self._dragging |= (event.position() - grip.at).manhattanLength() >= DRAG_PIXELS
        if event.type() == QEvent.Type.MouseButtonRelease:
            self._release(grip, event.position())
        elif self._dragging:
            self._draw_turns(self._dragged(grip, event.position()))
        return True

    def _press(self, event: QMouseEvent) -> bool:
        """Pick the turn under the pointer, to drag it or open its menu. Tell whether there was one."""
        if not (grip := self._grip_at(event.position())):
            return False
        self.setFocus()
        self.turn_picked.emit(grip.turn, self._place_of(event.position()).x())
        if event.button() == Qt.MouseButton.LeftButton:
            self._grip, self._dragging = grip, False
        elif event.button() == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(event.globalPosition().toPoint())
        return True

    def _release(self, grip: _Grip, at: QPointF) -> None:
        """Signal what the press turned out to be: a click, a dragged edge, or a move to another voice."""
        self._grip, dragged = None, self._dragged(grip, at)
        self._draw_turns()
        if not self._dragging:
            self.turn_clicked.emit()
        elif grip.edge:
            self.edge_dragged.emit(grip.edge, getattr(dragged, grip.edge))
        elif dragged.voice != grip.turn.voice:
            self.voice_dragged.emit(dragged.voice)

    def _dragged(self, grip: _Grip, at: QPointF) -> Turn:
        """Return the turn as it would be if it were dropped at this point."""
        turn, place = grip.turn, self._place_of(at)
        if grip.edge == "start":
            return replace(turn, start=min(place.x(), turn.end))
        if grip.edge == "end":
            return replace(turn, end=max(place.x(), turn.start))
        return replace(turn, voice=self._voice_at(place) or turn.voice)

    def _grip_at(self, at: QPointF) -> _Grip | None:
        """Return the turn under the pointer and which part of it is held, or None if there is none."""
        place, (first, last) = self._place_of(at), self.shown_span
        time, voice = place.x(), self._voice_at(place)
        reach = EDGE_PIXELS * self._view.getViewBox().viewPixelSize()[0]
        near = [
            each
            for each in self.turns
            if voice
            and voice in (each.voice, each.other_voice)
            and each.start - reach < time < each.end + reach
        ]
        if not (near and first <= time <= last):
            return None
        turn = min(near, key=lambda each: max(each.start - time, time - each.end))
        # A turn that is only a few pixels wide is held as a whole, or it could never change lanes.
        if turn.end - turn.start < 3 * reach:
            return _Grip(turn, "", at)
        return _Grip(
            turn, "start" if time < turn.start + reach else "end" if time > turn.end - reach else "", at
        )

    def _place_of(self, at: QPointF) -> QPointF:
        return QPointF(self._view.getViewBox().mapSceneToView(self._view.mapToScene(at.toPoint())))

    @property
    def _lane_height(self) -> float:
        return min(_LANE_HEIGHT, _MOST_HEIGHT / max(len(self.lanes), 1))

    def _middle_of(self, voice: int) -> float:
        return LOWEST - (list(self.lanes).index(voice) + 0.5) * self._lane_height

    def _voice_at(self, place: QPointF) -> int | None:
        return dict(enumerate(self.lanes)).get(int((LOWEST - place.y()) // self._lane_height))

    def _draw_turns(self, dragged: Turn | None = None) -> None:
        """Draw turns that count solid, those that are left out hollow, and overlaps hatched in both lanes."""
        colours, chosen = look.colours, dragged or self._turn
        solid, hollow, hatched = [], [], []
        for turn in self.turns:
            if turn.status == OVERLAP:
                hatched += [turn, replace(turn, voice=turn.other_voice)]
            elif turn.status == OK and not self.lanes[turn.voice].left_out:
                solid.append(turn)
            else:
                hollow.append(turn)
        styles = (
            (solid, pg.mkPen(colours.surface), QBrush(QColor(colours.muted))),
            (hollow, pg.mkPen(colours.disabled), QBrush()),
            (hatched, pg.mkPen(colours.muted), QBrush(QColor(colours.muted), Qt.BrushStyle.BDiagPattern)),
            ([chosen] if chosen else [], pg.mkPen(colours.accent, width=3), QBrush()),
        )
        middles, half = {voice: self._middle_of(voice) for voice in self.lanes}, 0.36 * self._lane_height
        for bars, (turns, pen, brush) in zip(self._bars, styles, strict=True):
            shown = [each for each in turns if each.voice in middles]
            bars.setOpts(
                x0=[each.start for each in shown],
                x1=[each.end for each in shown],
                y0=[middles[each.voice] - half for each in shown],
                y1=[middles[each.voice] + half for each in shown],
                pen=pen,
                brush=brush,
            )
            bars.setVisible(bool(shown))
        self._cursor.setPen(colours.text, style=Qt.PenStyle.DashLine)
