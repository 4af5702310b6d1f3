"""The Transcript tab: one recording's words by turns, tinted by valence. A click plays the turn."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QShowEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QTextEdit

from xemo.language import tr
from xemo.results.predictions import Prediction
from xemo.results.reading import ReadingTurn, RecordingText
from xemo_gui.theme import look
from xemo_gui.wording import clock, speaker_in_words

_STRONGEST_TINT = 0.36
"""The opacity of the tint at a valence of -1 or +1. Text stays easy to read on it."""
_MOST_HIGHLIGHTS = 500
_HANGING_PIXELS = 56


class ReadingView(QTextEdit):
    turn_picked = Signal(ReadingTurn)
    play_wanted = Signal(ReadingTurn)

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(tr("Transcript"))
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.turns: dict[int, ReadingTurn] = {}
        """The turns on show, by the number of their paragraph."""
        self._text: RecordingText | None = None
        self._written: RecordingText | None = None
        self._columns: Sequence[str] = ()
        self._row: Prediction | None = None
        self._current: int | None = None
        self._search = ""
        self._found: list[QTextCursor] = []
        look.changed.connect(self._rewrite)

    def show_row(self, text: RecordingText, columns: Sequence[str], row: Prediction) -> None:
        """Show a recording's text at the turn that holds this row. `columns` are those that hold sections."""
        self._text, self._columns, self._row = text, columns, row
        if self.isVisible():
            self._catch_up()

    def set_search(self, text: str) -> None:
        self._search = text.strip()
        self._find()
        self.go_to_next_hit(stay=True)

    def go_to_next_hit(self, stay: bool = False) -> None:
        """Pick the next turn that holds the searched text. With `stay`, the current one will do."""
        numbers = [number for each in self._found if (number := each.blockNumber()) in self.turns]
        if numbers and self.isVisible():
            first = (self._current or 0) + (not stay)
            self._pick(next((each for each in numbers if each >= first), numbers[0]))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._catch_up()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        number = self.cursorForPosition(event.position().toPoint()).blockNumber()
        is_click = event.button() == Qt.MouseButton.LeftButton and not self.textCursor().hasSelection()
        if is_click and number in self.turns:
            self._pick(number)
            self.play_wanted.emit(self.turns[number])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        numbers = list(self.turns)
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and numbers:
            at = numbers.index(self._current) + step if self._current in numbers else 0
            self._pick(numbers[min(max(at, 0), len(numbers) - 1)])
        elif (
            event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and self._current is not None
        ):
            self.play_wanted.emit(self.turns[self._current])
        else:
            super().keyPressEvent(event)

    def _rewrite(self) -> None:
        """Mark the text as out of date, and write it again at once if it is in view."""
        self._written = None
        if self.isVisible():
            self._catch_up()

    def _catch_up(self) -> None:
        if self._text and self._text is not self._written:
            self._write(self._text)
        own = (
            number for number, turn in self.turns.items() if any(each.row is self._row for each in turn.lines)
        )
        self._mark_current(next(own, None))

    def _write(self, text: RecordingText) -> None:
        """Write a paragraph for each turn. The words are inserted as plain text, whatever they hold."""
        is_same_file = self._written and self._written.path == text.path
        scrolled = self.verticalScrollBar().value() if is_same_file else 0
        self._written, self.turns, self._found = text, {}, []
        self.clear()
        cursor, muted = QTextCursor(self.document()), _style(look.colours.muted)
        cursor.beginEditBlock()

        def paragraph(layout: QTextBlockFormat) -> None:
            (cursor.setBlockFormat if cursor.atStart() else cursor.insertBlock)(layout)

        if not text.has_words:
            advice = tr("No words are known. Put a transcript beside the recording, under the same name.")
            cursor.insertText(advice, muted)
        sections: tuple[str, ...] = ()
        for turn in text.turns(self._columns):
            if turn.sections != sections:
                sections = turn.sections
                paragraph(_heading_layout())
                heading = " · ".join(sections) or tr("(in no section)")
                cursor.insertText(heading, _style(look.colours.accent, bold=True) if sections else muted)
            paragraph(_turn_layout(turn))
            self.turns[cursor.blockNumber()] = turn
            _write_turn(cursor, turn)
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)
        self._current = None
        self._find()

    def _find(self) -> None:
        """Find the search text in the transcript, and highlight the hits."""

        def hits() -> Iterator[QTextCursor]:
            cursor = QTextCursor(self.document())
            while not (cursor := self.document().find(self._search, cursor)).isNull():
                yield cursor

        self._found = list(islice(hits(), _MOST_HIGHLIGHTS)) if self._search else []
        self._highlight()

    def _pick(self, number: int) -> None:
        self.turn_picked.emit(self.turns[number])
        self._mark_current(number)

    def _mark_current(self, number: int | None) -> None:
        if number is not None and number != self._current:
            self.setTextCursor(QTextCursor(self.document().findBlockByNumber(number)))
        self._current = number
        self._highlight()

    def _highlight(self) -> None:
        """Highlight the search's hits, and the time of the current turn."""
        cursors = list(self._found)
        if self._current is not None:
            cursor = QTextCursor(self.document().findBlockByNumber(self._current))
            length = cursor.block().text().index("\t")
            cursor.movePosition(cursor.MoveOperation.NextCharacter, cursor.MoveMode.KeepAnchor, length)
            cursors.append(cursor)
        style, selections = _style(look.colours.on_accent), []
        style.setBackground(QColor(look.colours.accent))
        for cursor in cursors:
            selection: Any = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, style
            selections.append(selection)
        self.setExtraSelections(selections)


def _write_turn(cursor: QTextCursor, turn: ReadingTurn) -> None:
    """Write the time, speaker, valence and words. The number keeps colour from being the only sign."""
    first, score, colours = turn.lines[0], turn.valence_score, look.colours
    ink = colours.text if first.counts else colours.muted
    cursor.insertText(f"{clock(first.start, tenths=False)}\t", _style(colours.muted))
    if speaker := speaker_in_words(first.recording.speaker):
        cursor.insertText(f"{' '.join(speaker.split())}  ", _style(ink, bold=True))
    if score is not None:
        cursor.insertText(f"{score:+z.2f}  ", _style(ink))
    elif not first.counts:
        cursor.insertText(f"{tr('(left out)')}  ", _style(ink))
    cursor.insertText(" ".join(turn.text.split()), _style(ink))


def _style(colour: str, bold: bool = False) -> QTextCharFormat:
    style = QTextCharFormat()
    style.setForeground(QColor(colour))
    style.setFontWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return style


def _heading_layout() -> QTextBlockFormat:
    layout = QTextBlockFormat()
    layout.setTopMargin(8)
    layout.setBottomMargin(3)
    return layout


def _turn_layout(turn: ReadingTurn) -> QTextBlockFormat:
    """Return the format of a turn's paragraph, which is tinted by its valence."""
    layout = QTextBlockFormat()
    layout.setBottomMargin(4)
    layout.setTabPositions([QTextOption.Tab(_HANGING_PIXELS, QTextOption.TabType.LeftTab)])
    layout.setLeftMargin(_HANGING_PIXELS)
    layout.setTextIndent(-_HANGING_PIXELS)
    if score := turn.valence_score:
        tint = QColor(look.colours.positive if score > 0 else look.colours.negative)
        tint.setAlphaF(_STRONGEST_TINT * min(abs(score), 1))
        layout.setBackground(tint)
    return layout
