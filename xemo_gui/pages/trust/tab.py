"""How good is it on my language? A figure from other speech, a check by ear, and teaching."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.evaluate.scoring import score_predictions
from xemo.features.extract import extract_features
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.labelling.round import Candidate, LabellingRound
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import judge
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo.project.result import TrainingResult
from xemo_gui.pages.trust.cards import CheckCard, ImproveCard
from xemo_gui.pages.trust.expectation import Expectation
from xemo_gui.pages.trust.label_list import LabelList
from xemo_gui.pages.trust.labelling_panel import LabellingPanel
from xemo_gui.pages.trust.rounds import ADVICE, TITLES, Batch
from xemo_gui.widgets.basics import button, column, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.workspace.project import Project


class TrustTab(QWidget):
    go_to = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.labelling: LabellingRound | None = None
        self.round: Batch | None = None
        self.item: Candidate | None = None
        self._subject: tuple[Model | None, Corpus | None] = (None, None)
        self._edits_before = 0
        self.job, self._heading = JobBar(), label(kind="muted")
        self.expectation, self.check = Expectation(project), CheckCard(self.begin)
        self.improve = ImproveCard(self.begin, self.retrain)
        self.panel, self.label_list = LabellingPanel(), LabelList(project, self.job)
        self._lower = QStackedWidget()
        self._lower.addWidget(self.label_list)
        self._lower.addWidget(self.panel)
        empty = EmptyState(
            "ear-hearing",
            tr("Which recordings is the model for?"),
            tr("Add them under Corpora, and choose them under Train. Then you can check the model by ear."),
            button(tr("Go to Train"), "school-outline", lambda: self.go_to.emit("train"), primary=True),
        )
        cards = row((self.expectation, 10), (self.check, 11), (self.improve, 9), spacing=10)
        self._body = EmptyOr(
            empty, panel(column(self._heading, cards, self.job, (self._lower, 1), spacing=6))
        )
        self.setLayout(column(self._body))

        offer_encoder_help(self.job, self._prepare)
        self.job.runner.busy_changed.connect(self._refresh)
        self.job.cancel_button.clicked.connect(self._offer_resume)
        self.panel.answered.connect(self._answer)
        self.panel.went_back.connect(self._go_back)
        self.panel.stopped.connect(self._end_round)
        self.label_list.correction_wanted.connect(self._correct)
        project.labels_changed.connect(self._refresh)
        project.history.changed.connect(self._offer_undo)
        project.model_changed.connect(self._follow_subject)
        project.plan_changed.connect(self._follow_subject)

    def begin(self, purpose: Purpose) -> None:
        if labelling := self.labelling:
            labels = self._project.labels
            chosen = Batch.next(labelling, purpose, labels)
            if purpose is Purpose.TEACH:
                self.job.runner.start(lambda _: chosen.item(labels), lambda _: self._start_round(chosen))
            else:
                self._start_round(chosen)

    def retrain(self) -> None:
        project = self._project
        if self.labelling and project.target:
            work = partial(_improved, self.labelling, project.labels, project.target)
            self.job.runner.start(work, lambda improved: project.set_model(*improved))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_subject()
        if not (self.labelling or self.job.runner.busy):
            self._prepare()

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_round()

    def _follow_subject(self) -> None:
        model, target = self._project.model, self._project.target
        if model is not self._subject[0] or target is not self._subject[1]:
            self.job.runner.cancel()
            self.job.notice.clear()
            self.labelling, self.round, self._subject = None, None, (None, None)
            if self.isVisible() and target:
                self._prepare()
        self._refresh()

    def _prepare(self) -> None:
        model, target = self._subject = self._project.model, self._project.target
        if target:
            self.job.runner.start(partial(_listen, model, target), self._prepared)

    def _prepared(self, labelling: LabellingRound) -> None:
        self.labelling = labelling
        self._refresh()

    def _offer_resume(self) -> None:
        if self.labelling is None:
            advice = tr("The model has to hear your recordings before you can check it.")
            self.job.notice.say(advice, button(tr("Go on"), "play", self._prepare))

    def _correct(self, purpose: Purpose, item: Candidate) -> None:
        if self.labelling:
            self._start_round(Batch(self.labelling, purpose, 1, item))

    def _start_round(self, chosen: Batch) -> None:
        if self.isVisible():
            self.round, self._edits_before = chosen, len(self._project.history.done)
            self.panel.begin(ADVICE[chosen.purpose], chosen.labelling.choices)
            self._offer_undo()
            self._refresh()
            self.panel.setFocus()

    def _end_round(self) -> None:
        self.round = None
        self._refresh()

    def _answer(self, emotion: str, valence: str) -> None:
        if not (self.round and self.item):
            return
        current = self.round
        try:
            self._project.add_label(self.item.answer(current.purpose, emotion, valence))
        except XemoError as error:
            advice = tr("Earlier labels are safe. Press the key again once that is put right.")
            self.panel.notice.say(f"{error} {advice}", problem=True)
        else:
            if current.correcting:
                self._end_round()

    def _go_back(self) -> None:
        try:
            self._project.history.undo()
        except XemoError as error:
            self.panel.notice.fail(error)

    def _offer_undo(self) -> None:
        """This round's labels only: the Edit menu goes further back."""
        self.panel.back_button.setEnabled(len(self._project.history.done) > self._edits_before)

    def _refresh(self) -> None:
        project, labelling = self._project, self.labelling
        labels, target, was_asking = project.labels, project.target, self.item is not None
        self._body.set_filled(target is not None)
        name = project.model.card.title if project.model else tr("The starter model")
        self._heading.setText(tr("{}, on “{}”").format(name, project.title_of(target)) if target else "")
        self.item = self.round.item(labels) if self.round else None
        self._lower.setCurrentWidget(self.panel if self.item else self.label_list)
        if self.round and self.item:
            self._ask(self.round, self.item)
        else:
            self.round = None
            self.label_list.show_labels(labelling, labels)
        free = self.round is None and not self.job.runner.busy
        self.check.show_labels(labelling, labels, free)
        self.improve.show_labels(labelling, labels, free)
        if was_asking and free and self.isVisible():
            retrain = self.improve.improve_button
            (retrain if retrain.isEnabled() else self.label_list.table).setFocus()

    def _ask(self, current: Batch, item: Candidate) -> None:
        done = 0 if current.correcting else current.done(self._project.labels)
        heading = tr("{}: clip {} of {}").format(TITLES[current.purpose], done + 1, current.goal)
        self.panel.ask(
            item.recording, tr("Label it again") if current.correcting else heading, done, current.goal
        )


def _listen(model: Model | None, target: Corpus, progress: Progress) -> LabellingRound:
    model = model or load_starter()
    hearing = progress.part(0, 0.9, tr("Listening to {}").format(target.name))
    return LabellingRound(
        model, extract_features(target.recordings, model.feature_set, hearing), progress.part(0.9, 1)
    )


def _improved(
    labelling: LabellingRound, labels: list[HumanLabel], target: Corpus, progress: Progress
) -> tuple[Model, TrainingResult]:
    progress.update(0, tr("Learning from your labels"))
    model = labelling.improved(labels)
    return model, TrainingResult(
        target.name, score_predictions(model, target, judge(model, labelling.features))
    )
