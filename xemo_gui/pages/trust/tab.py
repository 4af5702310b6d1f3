"""How good is it on my language? A figure from other speech, a check by ear, and teaching."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError
from xemo.evaluate.answers import Answer, Purpose
from xemo.evaluate.listening import Item, Listening
from xemo.evaluate.scoring import score_predictions
from xemo.features.extract import extract_features
from xemo.language import tr
from xemo.model.model import Model
from xemo.model.predict import judge
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo.project.result import Result
from xemo_gui.pages.trust.answers import AnswerList
from xemo_gui.pages.trust.cards import CheckCard, ImproveCard
from xemo_gui.pages.trust.desk import Desk
from xemo_gui.pages.trust.expectation import Expectation
from xemo_gui.pages.trust.rounds import ADVICE, TITLES, Round
from xemo_gui.project import Project
from xemo_gui.widgets.basics import button, column, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar


class TrustTab(QWidget):
    go_to = Signal(str)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self.listening: Listening | None = None
        self.round: Round | None = None
        self.item: Item | None = None
        self._subject: tuple[Model | None, Corpus | None] = (None, None)
        self._edits_before = 0
        self.job, self._heading = JobBar(), label(kind="muted")
        self.expectation, self.check = Expectation(project), CheckCard(self.begin)
        self.improve = ImproveCard(self.begin, self.retrain)
        self.desk, self.answer_list = Desk(), AnswerList(project, self.job)
        self._lower = QStackedWidget()
        self._lower.addWidget(self.answer_list)
        self._lower.addWidget(self.desk)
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
        self.desk.answered.connect(self._answer)
        self.desk.went_back.connect(self._go_back)
        self.desk.stopped.connect(self._end_round)
        self.answer_list.correction_wanted.connect(self._correct)
        project.answers_changed.connect(self._refresh)
        project.history.changed.connect(self._offer_undo)
        project.model_changed.connect(self._follow_subject)
        project.plan_changed.connect(self._follow_subject)

    def begin(self, purpose: Purpose) -> None:
        if listening := self.listening:
            answers = self._project.answers
            chosen = Round.next(listening, purpose, answers)
            if purpose is Purpose.TEACH:
                self.job.runner.start(lambda _: chosen.item(answers), lambda _: self._start_round(chosen))
            else:
                self._start_round(chosen)

    def retrain(self) -> None:
        project = self._project
        if self.listening and project.target:
            work = partial(_improved, self.listening, project.answers, project.target)
            self.job.runner.start(work, lambda improved: project.set_model(*improved))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_subject()
        if not (self.listening or self.job.runner.busy):
            self._prepare()

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_round()

    def _follow_subject(self) -> None:
        model, target = self._project.model, self._project.target
        if model is not self._subject[0] or target is not self._subject[1]:
            self.job.runner.cancel()
            self.job.notice.clear()
            self.listening, self.round, self._subject = None, None, (None, None)
            if self.isVisible() and target:
                self._prepare()
        self._refresh()

    def _prepare(self) -> None:
        model, target = self._subject = self._project.model, self._project.target
        if target:
            self.job.runner.start(partial(_listen, model, target), self._prepared)

    def _prepared(self, listening: Listening) -> None:
        self.listening = listening
        self._refresh()

    def _offer_resume(self) -> None:
        if self.listening is None:
            advice = tr("The model has to hear your recordings before you can check it.")
            self.job.notice.say(advice, button(tr("Go on"), "play", self._prepare))

    def _correct(self, purpose: Purpose, item: Item) -> None:
        if self.listening:
            self._start_round(Round(self.listening, purpose, 1, item))

    def _start_round(self, chosen: Round) -> None:
        if self.isVisible():
            self.round, self._edits_before = chosen, len(self._project.history.done)
            self.desk.begin(ADVICE[chosen.purpose], chosen.listening.choices)
            self._offer_undo()
            self._refresh()
            self.desk.setFocus()

    def _end_round(self) -> None:
        self.round = None
        self._refresh()

    def _answer(self, emotion: str, valence: str) -> None:
        if not (self.round and self.item):
            return
        current = self.round
        try:
            self._project.add_answer(self.item.answer(current.purpose, emotion, valence))
        except XemoError as error:
            advice = tr("Earlier labels are safe. Press the key again once that is put right.")
            self.desk.notice.say(f"{error} {advice}", problem=True)
        else:
            if current.correcting:
                self._end_round()

    def _go_back(self) -> None:
        try:
            self._project.history.undo()
        except XemoError as error:
            self.desk.notice.fail(error)

    def _offer_undo(self) -> None:
        """This round's labels only: the Edit menu goes further back."""
        self.desk.back_button.setEnabled(len(self._project.history.done) > self._edits_before)

    def _refresh(self) -> None:
        project, listening = self._project, self.listening
        answers, target, was_asking = project.answers, project.target, self.item is not None
        self._body.set_filled(target is not None)
        name = project.model.card.title if project.model else tr("The starter model")
        self._heading.setText(tr("{}, on “{}”").format(name, project.title_of(target)) if target else "")
        self.item = self.round.item(answers) if self.round else None
        self._lower.setCurrentWidget(self.desk if self.item else self.answer_list)
        if self.round and self.item:
            self._ask(self.round, self.item)
        else:
            self.round = None
            self.answer_list.show_answers(listening, answers)
        free = self.round is None and not self.job.runner.busy
        self.check.show_answers(listening, answers, free)
        self.improve.show_answers(listening, answers, free)
        if was_asking and free and self.isVisible():
            retrain = self.improve.improve_button
            (retrain if retrain.isEnabled() else self.answer_list.table).setFocus()

    def _ask(self, current: Round, item: Item) -> None:
        done = 0 if current.correcting else current.done(self._project.answers)
        heading = tr("{}: clip {} of {}").format(TITLES[current.purpose], done + 1, current.goal)
        self.desk.ask(
            item.recording, tr("Label it again") if current.correcting else heading, done, current.goal
        )


def _listen(model: Model | None, target: Corpus, progress: Progress) -> Listening:
    model = model or load_starter()
    hearing = progress.part(0, 0.9, tr("Listening to {}").format(target.name))
    return Listening(
        model, extract_features(target.recordings, model.feature_set, hearing), progress.part(0.9, 1)
    )


def _improved(
    listening: Listening, answers: list[Answer], target: Corpus, progress: Progress
) -> tuple[Model, Result]:
    progress.update(0, tr("Learning from your labels"))
    model = listening.improved(answers)
    return model, Result(target.name, score_predictions(model, target, judge(model, listening.features)))
