"""The score by ear on the user's recordings, once there is one. It follows new labels and models."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.labelling.check import Check
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.language import tr
from xemo_gui.pages.check.cards import about_check
from xemo_gui.pages.check.figure import Figure
from xemo_gui.pages.check.rounds import preparing
from xemo_gui.widgets.basics import STRETCH, button, card, column, label, row
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.wording import selected
from xemo_gui.workspace.predictions import PredictionInputs
from xemo_gui.workspace.project import Project


class EarCard(QWidget):
    """Shows how often the model agrees with the user's labels by ear. It is hidden until there is a score."""

    changed = Signal()
    _outdated = Signal()

    def __init__(self, project: Project, page: QWidget) -> None:
        """Make the card, which works out its score only while `page` is in view."""
        super().__init__()
        self._project = project
        self._inputs: PredictionInputs | None = None
        self._labelling: LabellingRound | None = None
        self.check: Check | None = None
        self.heading, self.figure, self.text, self.job = label(kind="heading"), Figure(), label(), JobBar()
        self.more_button = button(tr("Check more…"), "ear-hearing")
        words = column(self.heading, self.text, STRETCH, spacing=4)
        parts = (self.figure, 2), (words, 3), column(self.more_button, STRETCH)
        self.setLayout(column(card(row(*parts, spacing=24))))
        self.hide()
        for change in (project.predictions_changed, project.plan_changed, project.labels_changed):
            change.connect(self._outdated)
        self.job.cancel_button.clicked.connect(self._offer_resume)
        Refresher(page, self._outdated, self.job.runner, self._catch_up)

    def _catch_up(self) -> None:
        """Show the score for the current labels, predicting the target again if that is needed."""
        project, target = self._project, self._project.target
        if (inputs := project.inputs_of(target) if target else None) != self._inputs:
            self._inputs, self._labelling = inputs, None
            self.job.notice.clear()
        if target and not self._labelling and any(each.purpose is Purpose.CHECK for each in project.labels):
            self.job.runner.start(preparing(project, target), self._take_round)
        self._show()

    def _offer_resume(self) -> None:
        advice = tr("The model has to hear your recordings before your labels give a score.")
        self.job.notice.say(advice, button(tr("Go on"), "play", self._catch_up))

    def _take_round(self, labelling: LabellingRound) -> None:
        self._labelling = labelling
        self._show()

    def _show(self) -> None:
        """Show the score from the check by ear, or hide the card if there is none yet."""
        project, labelling, target = self._project, self._labelling, self._project.target
        self.check = found = labelling.check(project.labels) if labelling else None
        self.setVisible(found is not None)
        if found and labelling and target:
            title = selected(f"“{project.title_of(target)}”", project.selection_of(target))
            self.heading.setText(tr("By your ear, on {}").format(title))
            self.figure.show_uar(found.uar, found.chance)
            self.text.setText(about_check(found, labelling.model, labelling.sadness_check(project.labels)))
            self.more_button.setEnabled(any(labelling.checkable(project.labels)))
        self.changed.emit()
