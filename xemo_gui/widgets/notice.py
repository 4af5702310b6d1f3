"""A message in its place on the page, with any buttons that answer it.

Of the notices in view in one window, only the most important shows. A button on it leads through the rest.
A confirmation, such as "Saved as…", shows beside that one for a while, so it can never hide a warning.
"""

from enum import IntEnum, auto
from itertools import count

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from xemo.errors import XemoError, explain
from xemo.language import tr, trn
from xemo_gui.theme import icon, look
from xemo_gui.widgets.basics import button, column, label, row

_CONFIRMATION_MILLISECONDS = 20_000
_moments = count()


class _Importance(IntEnum):
    CONFIRMATION = auto()
    NOTE = auto()
    WARNING = auto()
    QUESTION = auto()
    PROBLEM = auto()
    VITAL = auto()


class Notice(QWidget):
    def __init__(self, vital: bool = False) -> None:
        """Make a hidden notice. A `vital` one, as for work that is not being saved, comes before all else."""
        super().__init__()
        self._vital, self._importance, self._said_at = vital, _Importance.NOTE, 0
        self._icon, self._text = QLabel(), label()
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._buttons: tuple[QPushButton, ...] = ()
        self._answers = row()
        self.more_button = button(tr("More messages"), "chevron-double-right", self._show_next)
        self.banner = QFrame()
        self.banner.setObjectName("notice")
        parts = self._icon, (self._text, 1), self._answers, self.more_button
        self.banner.setLayout(row(*parts, margins=(10, 8, 10, 8)))
        self.setLayout(column(self.banner))
        self._fading = QTimer(self, singleShot=True, interval=_CONFIRMATION_MILLISECONDS)
        self._fading.timeout.connect(self.clear)
        self.hide()
        look.changed.connect(self._draw_icon)

    def text(self) -> str:
        return self._text.text()

    def say(self, text: str, *buttons: QPushButton, problem: bool = False) -> None:
        """Show a note, a question with the buttons that answer it, or a problem. An empty text hides it."""
        importance = _Importance.PROBLEM if problem else _Importance.QUESTION if buttons else _Importance.NOTE
        self._put(text, importance, buttons)

    def warn(self, text: str) -> None:
        """Show a warning that needs no answer, and so can wait behind a question."""
        self._put(text, _Importance.WARNING)

    def confirm(self, text: str, *buttons: QPushButton) -> None:
        """Say that what the user asked for is done. The message goes away by itself."""
        self._put(text, _Importance.CONFIRMATION, buttons)
        self.more_button.hide()
        self.banner.show()
        self._fading.start()

    def fail(self, error: XemoError | OSError) -> None:
        self.say(explain(error), problem=True)

    def clear(self) -> None:
        self.say("")

    def allow_answers(self, allowed: bool) -> None:
        for each in self._buttons:
            each.setEnabled(allowed)

    def showEvent(self, event: QShowEvent) -> None:
        self._show_first()

    def hideEvent(self, event: QHideEvent) -> None:
        self._show_first()

    def _put(self, text: str, importance: _Importance, buttons: tuple[QPushButton, ...] = ()) -> None:
        """Replace the message and its buttons."""
        self._fading.stop()
        for old in self._buttons:
            old.hide()
            old.deleteLater()
        self._buttons = buttons
        for new in buttons:
            self._answers.addWidget(new)
            new.show()
        is_news = (text, importance) != (self.text(), self._importance)
        self._importance = importance
        self._text.setText(text)
        self.banner.setProperty("problem", importance in (_Importance.WARNING, _Importance.PROBLEM))
        self._draw_icon()
        self.style().polish(self.banner)
        if is_news:
            self._said_at = next(_moments)
            self.setVisible(bool(text))
            if self.isVisible():
                self._show_first()

    def _queue(self) -> list["Notice"]:
        """List the messages that compete in this window or dialog, by importance and then newest first."""
        window = self.window()
        speaking = (
            each
            for each in window.findChildren(Notice)
            if each.isVisible() and each._importance is not _Importance.CONFIRMATION
        )
        return sorted(
            (each for each in speaking if each.window() is window),
            key=lambda each: (_Importance.VITAL if each._vital else each._importance, each._said_at),
            reverse=True,
        )

    def _show_first(self) -> None:
        """Show the most important message in this window."""
        if queue := self._queue():
            queue[0]._come_forward(queue)

    def _show_next(self) -> None:
        queue = self._queue()
        following = queue[(queue.index(self) + 1) % len(queue)]
        following._come_forward(queue)
        following.more_button.setFocus()

    def _come_forward(self, queue: list["Notice"]) -> None:
        """Show this message, and hide the others in the queue behind a button that counts them."""
        others = len(queue) - 1
        self.more_button.setText(trn("{} more message", "{} more messages", others).format(others))
        self.more_button.setVisible(others > 0)
        for each in queue:
            each.banner.setVisible(each is self)

    def _draw_icon(self) -> None:
        name = "alert-outline" if self.banner.property("problem") else "information-outline"
        self._icon.setPixmap(icon(name).pixmap(20, 20))
