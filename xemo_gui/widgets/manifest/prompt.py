"""What the user should read above the table: the changes on disk, a question, or else the first notes."""

from collections import deque
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu, QPushButton

from xemo.corpus.clips import Corpus
from xemo.language import tr
from xemo.questions import Answer, Question
from xemo_gui.widgets.basics import STRETCH, button, caption, column, label, row, tooltip, with_menu
from xemo_gui.widgets.manifest.reviser import Reviser

ABOUT_MEANINGS = ("labels", "thresholds")
"""The topics of the questions about what the labels mean."""
_LETTERS_IN_A_ROW = 84
_LETTERS_FOR_AN_ICON = 7
_MOST_ROWS = 3
_MOST_LETTERS = 700


class Prompt(QFrame):
    """A banner above the table.

    Unlike a `Notice`, it never waits behind another message, since confirming the table accepts what it says.
    """

    meanings_asked = Signal()
    """The user wants to say what the labels mean."""

    def __init__(self, reviser: Reviser) -> None:
        super().__init__()
        self.setObjectName("notice")
        self._reviser = reviser
        self._questions: Sequence[Question] = ()
        self._number = 0
        self.changes, self.question = label(), label()
        for each in (self.changes, self.question):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.answer_buttons: list[QPushButton] = []
        self._answer_rows: list[QBoxLayout] = [row(STRETCH) for _ in range(_MOST_ROWS)]
        self.accept_button = button(tr("Accept the changes"), "check", reviser.confirm)
        self.next_button = button(tr("Next question"), "chevron-double-right", self._ask_next)
        texts = column(self.changes, self.question, *self._answer_rows, spacing=6)
        buttons = column(self.accept_button, self.next_button, STRETCH, spacing=4)
        self.setLayout(row((texts, 1), buttons, margins=(12, 8, 10, 8)))
        self.hide()

    def show_for(self, corpus: Corpus, questions: Sequence[Question] = (), notes: Sequence[str] = ()) -> None:
        """Show the corpus's changes and the questions. The notes show only where there are neither."""
        update = corpus.update
        asked = [*(update.questions if update else ()), *questions]
        self._questions, self._number = sorted(asked, key=lambda each: not each.is_about_people), 0
        if update:
            heading = tr("These changes came after you confirmed the table. They count once you accept them.")
            self.changes.setText(_shortened("\n".join([heading, *(f"•  {each}" for each in update.changes)])))
            self.changes.setToolTip(tooltip("\n".join(update.changes)))
        self.changes.setVisible(update is not None)
        self.accept_button.setVisible(update is not None)
        self.next_button.setVisible(len(asked) > 1)
        self._ask("" if update else " ".join(notes))
        self.setProperty("problem", bool(asked or update))
        self.style().polish(self)
        self.setVisible(bool(asked or update or notes))

    def _ask_next(self) -> None:
        self._number = (self._number + 1) % len(self._questions)
        self._ask()

    def _ask(self, otherwise: str = "") -> None:
        """Show the current question with its answers, or the text `otherwise` if there is none."""
        for old in self.answer_buttons:
            old.hide()
            for line in self._answer_rows:
                line.removeWidget(old)
            old.deleteLater()
        question = self._questions[self._number] if self._questions else None
        text = question.text if question else otherwise
        if self._questions[1:]:
            text = tr("Question {} of {}. {}").format(self._number + 1, len(self._questions), text)
        self.question.setText(_shortened(text))
        self.question.setVisible(bool(text))
        self.answer_buttons = []
        if question:
            self._offer_answers(question)

    def _offer_answers(self, question: Question) -> None:
        """Give each answer a button, row after row. Any that find no room go into a menu."""
        waiting = deque(question.answers)
        for line in self._answer_rows:
            room = _LETTERS_IN_A_ROW
            while waiting and (needed := len(caption(waiting[0].title, 60)) + _LETTERS_FOR_AN_ICON) <= room:
                answer, room = waiting.popleft(), room - needed
                self._place(self._button_for(answer, answer == question.proposed), line)
        if waiting:
            menu = QMenu(more := button(tr("More"), "dots-horizontal"))
            for answer in waiting:
                menu.addAction(caption(answer.title), partial(self._reviser.answer, answer))
            self._place(with_menu(more, menu), self._answer_rows[-1])
        if question.topic in ABOUT_MEANINGS:
            meanings = button(tr("Labels and valence…"), "tag-outline", self.meanings_asked.emit)
            self._place(meanings, self._answer_rows[0])

    def _place(self, answer: QPushButton, line: QBoxLayout) -> None:
        self.answer_buttons.append(answer)
        line.insertWidget(line.count() - 1, answer)

    def _button_for(self, answer: Answer, is_proposed: bool) -> QPushButton:
        icon = "radiobox-marked" if is_proposed else "radiobox-blank"
        made = button(caption(answer.title, 60), icon, partial(self._reviser.answer, answer))
        proposed = [tr("The table shows this answer now.")] if is_proposed else []
        made.setToolTip(tooltip("\n".join([answer.title, *proposed])))
        return made


def _shortened(text: str) -> str:
    return text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}…"
