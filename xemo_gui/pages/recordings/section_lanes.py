"""The timeline with the sections above its waveform, where they are drawn and dragged."""

from dataclasses import dataclass, replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QTransform

from xemo.language import tr
from xemo.segments.sections import Marks, Section
from xemo.segments.voices import Turn
from xemo_gui.pages.recordings.lanes import DRAG_PIXELS, EDGE_PIXELS, LaneTimeline
from xemo_gui.theme import look
from xemo_gui.widgets.timeline import HIGHEST, Mark

_LANE_HEIGHT = 0.85
"""The height of a lane, where valence runs from -1 to 1."""
_BY_HAND, _ON_TIER = HIGHEST + 0.5 * _LANE_HEIGHT, HIGHEST + 1.5 * _LANE_HEIGHT
"""The middles of the two lanes."""


@dataclass(frozen=True)
class _SectionGrip:
    section: Section | None
    """The section that is held, or None if the drag draws a new one."""
    edge: str
    """This is "start" or "end", or empty if the whole section is held."""
    at: QPointF


class _Bands(pg.GraphicsObject):  # type: ignore[misc]
    """Draws sections as named boxes. A name stays in view for as long as any of its box does."""

    def __init__(self) -> None:
        super().__init__()
        self.by_hand: Marks = ()
        self.on_tier: Marks = ()
        self.chosen: Section | None = None

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: object) -> None:
        """Draw each section in view as a box with its name."""
        colours, to_pixels, shown = look.colours, painter.transform(), self.boundingRect()
        painter.setTransform(QTransform())

        def box(start: float, end: float, middle: float) -> QRectF:
            lane = QRectF(start, middle - 0.44 * _LANE_HEIGHT, end - start, 0.88 * _LANE_HEIGHT)
            return to_pixels.mapRect(lane.intersected(shown))

        lane = box(shown.left(), shown.right(), _BY_HAND)
        painter.fillRect(lane, QColor(colours.window))
        if not (self.by_hand or self.chosen):
            self._write(painter, lane, tr("Drag here to mark a section"), colours.muted)
        unchosen = [each for each in self.by_hand if each != self.chosen]
        for sections, middle, fill, pen in (
            (self.on_tier, _ON_TIER, colours.surface, QPen(QColor(colours.muted), 1)),
            (unchosen, _BY_HAND, colours.tint, QPen(QColor(colours.muted), 1)),
            ([self.chosen] if self.chosen else [], _BY_HAND, colours.tint, QPen(QColor(colours.accent), 2)),
        ):
            for each in sections:
                if each.start < shown.right() and shown.left() < each.end:
                    painter.setPen(pen)
                    painter.setBrush(QColor(fill))
                    painter.drawRect(own := box(each.start, each.end, middle))
                    self._write(painter, own, each.name, colours.text)

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: str) -> None:
        """Write a text inside a box, shortened to fit."""
        inside = box.adjusted(5, -4, -2, 4)
        elided = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(inside.width()))
        painter.setPen(QColor(colour))
        painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, elided)


class SectionTimeline(LaneTimeline):
    section_picked = Signal(object)
    """Carries the section under the pointer, or None."""
    section_drawn = Signal(float, float)
    section_moved = Signal(float, float)
    """Carries the new start and end of the picked section."""
    section_opened = Signal()
    """It is sent when the picked section gets a double click."""
    section_menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        self._section_grip: _SectionGrip | None = None
        super().__init__()
        self._bands = _Bands()
        self._view.addItem(self._bands, ignoreBounds=True)
        self._view.setAccessibleName(tr("Sections, waveform, valence and voices over time"))
        look.changed.connect(self._bands.update)
        self.set_sections((), (), None)

    @property
    def sections(self) -> Marks:
        """The sections on show that were marked by hand."""
        return self._bands.by_hand

    def set_sections(self, by_hand: Marks, on_tier: Marks, chosen: Section | None) -> None:
        self._bands.by_hand, self._bands.on_tier, self._bands.chosen = by_hand, on_tier, chosen
        names = [(_BY_HAND, tr("sections")), *([(_ON_TIER, tr("from the tier"))] if on_tier else [])]
        self._set_lanes_above(names, HIGHEST + len(names) * _LANE_HEIGHT)
        self._bands.update()

    def point_in_sections(self, time: float) -> QPoint:
        """Return the point of `plot` at which the lane of sections has that time."""
        return QPoint(
            self._view.mapFromScene(self._view.getViewBox().mapViewToScene(QPointF(time, _BY_HAND)))
        )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Handle the mouse within the lane of sections, and pass all other events on."""
        if not isinstance(event, QMouseEvent) or self._grip:
            return super().eventFilter(watched, event)
        if grip := self._section_grip:
            self._drag_section(grip, event)
        elif not (grip := self._section_grip_at(event.position())):
            return super().eventFilter(watched, event)
        elif event.type() == QEvent.Type.MouseButtonPress:
            self._press_section(grip, event)
        elif event.type() == QEvent.Type.MouseButtonDblClick:
            self.section_opened.emit()
        else:
            self.plot.setCursor(Qt.CursorShape.SplitHCursor if grip.edge else Qt.CursorShape.ArrowCursor)
            # A pan that began elsewhere goes on across this lane.
            return False
        return True

    def _press_section(self, grip: _SectionGrip, event: QMouseEvent) -> None:
        self.setFocus()
        self.section_picked.emit(grip.section)
        if event.button() == Qt.MouseButton.LeftButton:
            self._section_grip, self._dragging = grip, False
        elif event.button() == Qt.MouseButton.RightButton:
            self.section_menu_wanted.emit(event.globalPosition().toPoint())

    def _drag_section(self, grip: _SectionGrip, event: QMouseEvent) -> None:
        """Show a section as it is dragged, and signal its new span once the button is released."""
        self._dragging |= (event.position() - grip.at).manhattanLength() >= DRAG_PIXELS
        dragged = self._dragged_section(grip, event.position())
        is_released = event.type() == QEvent.Type.MouseButtonRelease
        self._bands.chosen = dragged if self._dragging and not is_released else grip.section
        self._bands.update()
        if is_released:
            self._section_grip = None
            if self._dragging:
                (self.section_moved if grip.section else self.section_drawn).emit(dragged.start, dragged.end)

    def _dragged_section(self, grip: _SectionGrip, at: QPointF) -> Section:
        """Return the section as the drag so far would leave it, or a new one over an empty stretch."""
        section, began, time = grip.section, self._place_of(grip.at).x(), self._place_of(at).x()
        if section is None:
            start, end = sorted(map(self._snapped, (began, time)))
            return Section(start, end, "")
        if grip.edge == "start":
            return replace(section, start=min(self._snapped(time), section.end))
        if grip.edge == "end":
            return replace(section, end=max(self._snapped(time), section.start))
        return replace(section, start=section.start + time - began, end=section.end + time - began)

    def _snapped(self, time: float) -> float:
        """Return an utterance's edge if one is within reach, so that none is split by accident."""
        spoken: list[Turn | Mark] = [*self.turns, *self.marks]
        edges = (edge for each in spoken for edge in (each.start, each.end))
        nearest = min(edges, key=lambda edge: abs(edge - time), default=time)
        return nearest if abs(nearest - time) <= self._reach else round(time, 2)

    @property
    def _reach(self) -> float:
        return float(EDGE_PIXELS * self._view.getViewBox().viewPixelSize()[0])

    def _section_grip_at(self, at: QPointF) -> _SectionGrip | None:
        """Return what is held at this point of the lane of sections, or None outside that lane."""
        place, (first, last), reach = self._place_of(at), self.shown_span, self._reach
        time = place.x()
        if abs(place.y() - _BY_HAND) > _LANE_HEIGHT / 2 or not first <= time <= last:
            return None
        near = [each for each in self.sections if each.start - reach < time < each.end + reach]
        section = min(near, key=lambda each: max(each.start - time, time - each.end), default=None)
        if section is None or section.end - section.start < 3 * reach:
            return _SectionGrip(section, "", at)
        edge = "start" if time < section.start + reach else "end" if time > section.end - reach else ""
        return _SectionGrip(section, edge, at)
