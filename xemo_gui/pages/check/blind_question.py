"""The question, before a study's check, of whether the listener is blind to the groups and visits."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row


class BlindQuestion(QWidget):
    answered = Signal(bool)
    """The argument is true if the listener is blind."""
    stopped = Signal()

    def __init__(self) -> None:
        super().__init__()
        question = tr("Do you know, or could you tell by the voices, who is in which group or visit?")
        reason = tr(
            "Knowing it can sway a label, so your answer is kept with your labels for the study's report. "
            "The check works either way."
        )
        self.setAccessibleName(question)
        self.setAccessibleDescription(reason)
        self.no_button = button(tr("No, I cannot tell"), "eye-off-outline", lambda: self.answered.emit(True))
        self.yes_button = button(tr("Yes, I might"), "eye-outline", lambda: self.answered.emit(False))
        later = button(tr("Go on later"), "pause", self.stopped.emit)
        answers = row(self.yes_button, self.no_button, STRETCH, later)
        self.setLayout(column(card(label(question, "heading"), label(reason, "muted"), answers), STRETCH))
        QShortcut(QKeySequence("Esc"), self).activated.connect(self.stopped)
