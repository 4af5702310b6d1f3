"""What the labels given so far say, and the buttons that ask for more."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from xemo.evaluate.answers import Answer, Purpose
from xemo.evaluate.listening import FEWEST_FOR_A_SCORE, Listening
from xemo.language import tr
from xemo_gui.pages.trust.figure import Figure
from xemo_gui.pages.trust.rounds import ROUND
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row

Begin = Callable[[Purpose], object]


class CheckCard(QWidget):
    def __init__(self, begin: Begin) -> None:
        super().__init__()
        self.figure, self.text, self.raters = Figure(), label(), label()
        self.check_button = button(
            tr("Check by ear"), "ear-hearing", lambda: begin(Purpose.CHECK), primary=True
        )
        self.second_button = button(
            tr("Second rater"), "account-multiple-outline", lambda: begin(Purpose.SECOND)
        )
        self.second_button.setToolTip(tr("Someone else labels the same clips, to see how far people agree."))
        heading = label(tr("On your recordings, by your ear"), "heading")
        buttons = row(self.check_button, self.second_button, STRETCH)
        self.setLayout(column(card(heading, self.figure, self.text, self.raters, STRETCH, buttons)))

    def show_answers(self, listening: Listening | None, answers: Sequence[Answer], free: bool) -> None:
        """Buttons work only while the tab is `free`."""
        found = listening.check(answers) if listening else None
        count = len(listening.counted(answers)) if listening else 0
        self.figure.show_uar(
            found.uar if found else None, 100 / len(listening.model.classes()) if listening else 0
        )
        if found:
            accuracy = found.accuracy
            text = tr("Accuracy {:.0f}% ({:.0f} to {:.0f}) on {:,} clips.").format(
                accuracy.value, accuracy.low, accuracy.high, found.count
            )
            if listening and not listening.knows_its_sources:
                sources = ", ".join(listening.model.card.sources)
                text += " " + tr("Too high if your clips come from {}: it learned from those.").format(
                    sources
                )
            if found.unheard:
                text += " " + tr("You have heard no {} yet.").format(", ".join(found.unheard))
        elif count:
            text = tr("Checked: {}. A score appears at {}.").format(count, FEWEST_FOR_A_SCORE)
        elif listening and not listening.next_to_check(answers):
            text = tr("No clip is left to check. Clips that the model learned from cannot count.")
        else:
            text = tr(
                "Listen to {} clips picked at random, and press one key for each. It takes a few minutes."
            )
            text = text.format(ROUND)
        self.text.setText(text)
        self.raters.setText(_raters(listening, answers) if listening else "")
        self.raters.setVisible(bool(self.raters.text()))
        self.check_button.setText(tr("Check more") if count else tr("Check by ear"))
        self.check_button.setEnabled(bool(free and listening and listening.next_to_check(answers)))
        self.second_button.setEnabled(
            bool(free and listening and found and listening.next_for_second(answers))
        )


class ImproveCard(QWidget):
    def __init__(self, begin: Begin, improve: Callable[[], object]) -> None:
        super().__init__()
        self.text, self.effect = label(), label()
        self.teach_button = button(tr("Teach"), "human-male-board", lambda: begin(Purpose.TEACH))
        self.improve_button = button(tr("Retrain"), "school-outline", improve, primary=True)
        buttons = row(self.teach_button, self.improve_button, STRETCH)
        self.setLayout(
            column(card(label(tr("Improve"), "heading"), self.text, self.effect, STRETCH, buttons))
        )

    def show_answers(self, listening: Listening | None, answers: Sequence[Answer], free: bool) -> None:
        count = len(listening.lesson(answers)) if listening else 0
        learned = listening.model.card.taught_by_ear if listening else 0
        behind = bool(listening and listening.has_more_to_learn(answers))
        if behind:
            text = tr(
                "Clips labelled for teaching: {}. Press Retrain for the model to learn from them."
            ).format(count)
        elif learned:
            text = tr("The model has learned from {} of your labels. They never count in the check.").format(
                learned
            )
        else:
            text = tr("Label {} clips that would teach the model most, then retrain it.").format(ROUND)
        self.text.setText(text)
        self.effect.setText(_effect(listening, answers) if listening and learned else "")
        self.teach_button.setText(tr("Teach more") if count else tr("Teach"))
        self.teach_button.setEnabled(bool(free and listening and listening.teachable(answers)))
        self.improve_button.setEnabled(free and behind)


def _raters(listening: Listening, answers: Sequence[Answer]) -> str:
    if (found := listening.agreement(answers)) is None:
        return ""
    text = tr("The two raters agree on {:.0f}% of {:,} clips").format(found.percent, found.count)
    if kappa := found.kappa:
        return tr("{}: kappa {:.2f} ({:.2f} to {:.2f}).").format(text, kappa.value, kappa.low, kappa.high)
    return tr("{}. Kappa needs two classes.").format(text)


def _effect(listening: Listening, answers: Sequence[Answer]) -> str:
    before, after = listening.check(answers, taught=False), listening.check(answers)
    if not (before and before.uar and after and after.uar):
        return tr("Check by ear to see what that did.")
    text = tr("On the {} checked clips: {:.0f}% before, {:.0f}% now.")
    text = text.format(after.count, before.uar.value, after.uar.value)
    if after.uar.low <= before.uar.value <= after.uar.high:
        text += " " + tr("So few clips cannot show a small change.")
    return text
