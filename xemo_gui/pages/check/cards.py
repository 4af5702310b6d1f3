"""What the labels given so far say, and the buttons that ask for more."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from xemo.data.tasks import Task
from xemo.labelling.batch import Batch
from xemo.labelling.check import Check, SadnessCheck
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import FEWEST_FOR_A_SCORE, LabellingRound
from xemo.language import tr
from xemo.model.model import Model
from xemo_gui.pages.check.figure import Figure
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

    def show_labels(self, labelling: LabellingRound | None, labels: Sequence[HumanLabel], free: bool) -> None:
        """Show the score that the labels give.

        The buttons work only while the page is `free` of other work.
        """
        found = labelling.check(labels) if labelling else None
        count = len(labelling.counted(labels)) if labelling else 0
        self.figure.show_uar(found.uar if found else None, found.chance if found else 0)
        has_more = labelling is not None and any(labelling.checkable(labels))
        if labelling is None:
            text = tr("Once the model has heard your recordings, you can check it on a few of them.")
        elif found:
            text = about_check(found, labelling.model, labelling.sadness_check(labels))
        elif count:
            text = tr("Checked: {}. A score appears at {}.").format(count, FEWEST_FOR_A_SCORE)
        elif not has_more:
            text = tr("No clip is left to check. Clips that the model learned from cannot count.")
        elif not free:
            # A study asks for more clips than this card's button does.
            text = tr("Listen to clips picked at random, and press one key for each.")
        else:
            text = tr(
                "Listen to {} clips picked at random, and press one key for each. It takes a few minutes."
            )
            text = text.format(_next_size(labelling, Purpose.CHECK, labels))
        self.text.setText(text)
        self.raters.setText(_raters(labelling, labels) if labelling else "")
        self.raters.setVisible(bool(self.raters.text()))
        self.check_button.setText(tr("Check more") if count else tr("Check by ear"))
        self.check_button.setEnabled(free and has_more)
        self.second_button.setEnabled(
            bool(free and labelling and found and any(labelling.left_for_second(labels)))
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

    def show_labels(self, labelling: LabellingRound | None, labels: Sequence[HumanLabel], free: bool) -> None:
        """Show how far teaching has come. The buttons work only while the page is `free` of other work."""
        count = len(labelling.taught_classes(labels)) if labelling else 0
        learned = labelling.model.card.taught_by_ear if labelling else 0
        behind = bool(labelling and labelling.has_more_to_learn(labels))
        if labelling is None:
            text = tr("Then you can also teach it.")
        elif behind:
            text = tr(
                "Clips labelled for teaching: {}. Press Retrain for the model to learn from them."
            ).format(count)
        elif not (learned or labelling.teachable(labels)):
            text = tr("No clip is left to teach with. It takes some that are neither checked nor learned.")
        elif learned:
            text = tr("The model has learned from {} of your labels. They never count in the check.").format(
                learned
            )
        else:
            text = tr("Label {} clips that would teach the model most, then retrain it.")
            text = text.format(_next_size(labelling, Purpose.TEACH, labels))
        self.text.setText(text)
        self.effect.setText(_effect(labelling, labels) if labelling and learned else "")
        self.teach_button.setText(tr("Teach more") if count else tr("Teach"))
        self.teach_button.setEnabled(bool(free and labelling and labelling.teachable(labels)))
        self.improve_button.setEnabled(free and behind)


def about_check(found: Check, model: Model, sadness: SadnessCheck | None) -> str:
    """Say in words how far the model agrees with the listener, and what limits that figure."""
    accuracy = found.accuracy
    agrees = tr("The model agrees with you on {:.0f}% ({:.0f} to {:.0f}) of {:,} clips.")
    said = [agrees.format(accuracy.value, accuracy.low, accuracy.high, found.count)]
    if model.card.task is Task.VALENCE:
        said.append(tr("Here calm speech counts as positive, in your labels too."))
    if found.is_like_chance:
        said.append(tr("So far, that cannot be told from guessing."))
    if not model.knows_copies:
        sources = ", ".join(model.card.sources)
        said.append(tr("Too high if your clips come from {}: it learned from those.").format(sources))
    if found.unheard:
        said.append(tr("You have heard no {} yet.").format(", ".join(found.unheard)))
    if sadness:
        ranked = tr(
            "Its score for sounding sad puts your {} sad clips above the others {:.0f}% of the time "
            "({:.0f} to {:.0f}; guessing gives 50)."
        )
        said.append(ranked.format(sadness.sad, sadness.area.value, sadness.area.low, sadness.area.high))
    return " ".join(said)


def _next_size(labelling: LabellingRound, purpose: Purpose, labels: Sequence[HumanLabel]) -> int:
    """Count the labels that there will be after the next batch for this purpose."""
    return Batch.next(labelling, purpose, labels).reachable(labels)


def _raters(labelling: LabellingRound, labels: Sequence[HumanLabel]) -> str:
    """Say how far the two raters agree, or return an empty text if there is only one."""
    if (found := labelling.agreement(labels)) is None:
        return ""
    text = tr("The two raters agree on {:.0f}% of {:,} clips").format(found.percent, found.count)
    if kappa := found.kappa:
        beyond = tr("{}: kappa {:.2f} ({:.2f} to {:.2f}), where 0 is chance and 1 is full agreement.")
        return beyond.format(text, kappa.value, kappa.low, kappa.high)
    return tr("{}, but gave only one class.").format(text)


def _effect(labelling: LabellingRound, labels: Sequence[HumanLabel]) -> str:
    """Say how teaching has changed the score by ear."""
    before, after = labelling.check(labels, taught=False), labelling.check(labels)
    if not (before and before.uar and after and after.uar):
        return tr("Check by ear to see what that did.")
    text = tr("On the {} checked clips: {:.0f}% before, {:.0f}% now.")
    text = text.format(after.count, before.uar.value, after.uar.value)
    if after.uar.low <= before.uar.value <= after.uar.high:
        text += " " + tr("So few clips cannot show a small change.")
    return text
