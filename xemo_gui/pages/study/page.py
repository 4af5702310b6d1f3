"""The Findings page, which says whether speech differed between groups or visits, and saves the report."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QWidget

from xemo.corpus.clips import Corpus
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.state import StudyChoice
from xemo.study.analysis import Study
from xemo.study.design import StudyDesign
from xemo.study.suggestion import fitted, has_factors
from xemo_gui.pages.start.analysis import is_analysis_of
from xemo_gui.pages.study.controls import DesignControls
from xemo_gui.pages.study.gathering import Gathered, answer, gathering
from xemo_gui.pages.study.saving import SaveButtons
from xemo_gui.runner import Returned, Runner
from xemo_gui.widgets.basics import button, choice, column, fill, panel, stacked
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.encoder_help import offer_encoder_help
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.lazy import Refresher
from xemo_gui.widgets.manifest.prompt import Prompt
from xemo_gui.widgets.manifest.reviser import Reviser
from xemo_gui.widgets.notice import Notice
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.wording import selected
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.steps import note_check, note_question

if TYPE_CHECKING:
    from xemo_gui.pages.study.view import StudyView
    from xemo_gui.widgets.manifest.review import Review


class StudyPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.study: Study | None = None
        """The study in view. It is None while the controls or the project have changed since its answer."""
        self._gathered: Gathered | None = None
        self._wants_table = False
        self.job, self.saving, self.estimator = JobBar(), JobBar(), Runner(self)
        self.banner, self.controls = Notice(), DesignControls()
        self.corpus_choice = choice(tr("Recordings to study"), 16)
        self.usual_voice = QCheckBox(tr("Allow for each speaker's usual voice"))
        self.check_button = button(tr("Check more by ear"), "ear-hearing", self.check_by_ear)
        self.check_button.hide()
        self.table_button = button(tr("Who is who…"), "table-account", self.show_table)
        self._accepting = JobBar()
        self._reviser = Reviser(project, self._accepting.runner)
        self.changes = Prompt(self._reviser)
        self.save_buttons = SaveButtons(project, self.saving, lambda: self.study)
        self._no_recordings = EmptyState(
            "account-group-outline",
            tr("Did it differ between your groups or visits?"),
            tr("First let XEmo analyse a folder of your recordings. They need no labels."),
            button(tr("Analyse my recordings"), "arrow-left", lambda: self.go_to.emit("start"), primary=True),
        )
        self._no_columns = EmptyState(
            "table-account",
            tr("Who is in which group?"),
            tr(
                "Drop your spreadsheet here, with a row for each participant or visit and columns such as "
                "the group. It needs no file names. Or type the groups into the table."
            ),
            button(tr("Add a participant sheet…"), "table-account", self.add_sheet, primary=True),
            button(tr("Open the table"), "table-edit", self.show_table),
        )
        self._room = column()
        self._answer = EmptyOr(QWidget(), panel(self._room))
        self._content = panel(column(self.banner, self.controls, self.usual_voice, (self._answer, 1)))
        self._body = stacked(self._no_recordings, self._no_columns, self._content)
        self.lay_out(
            tr("Findings"),
            [self.corpus_choice, self.table_button, self.check_button, self.save_buttons],
            self.changes,
            (self._body, 1),
            column(self.job, self.saving, self._accepting, spacing=0),
        )

        self.corpus_choice.activated.connect(lambda: self.choose_corpus(self.corpus_choice.currentData()))
        self.controls.changed.connect(self._ask)
        self.usual_voice.clicked.connect(self._allow_for_usual_voice)
        self.estimator.failed.connect(self._refuse)
        self.job.cancel_button.clicked.connect(self._offer_resume)
        offer_encoder_help(self.job, self._refresh)
        project.predictions_changed.connect(self._forget)
        project.labels_changed.connect(self._withhold)
        for signal in (project.predictions_changed, project.labels_changed):
            Refresher(self, signal, self.job.runner, self._refresh)

    @property
    def corpus(self) -> Corpus | None:
        return self.project.studied

    def choose_corpus(self, root: Path) -> None:
        """Make the corpus in this folder the one that is studied."""
        if self.corpus and root != self.corpus.root:
            self.project.set_state(replace(self.project.state, study=StudyChoice(root)))
            self._forget()
            self._refresh()

    def take_drop(self, paths: list[Path]) -> bool:
        if len(paths) > 1 or not is_sheet(paths[0]) or self.corpus is None:
            return False
        self.add_sheet(paths[0])
        return True

    def add_sheet(self, path: Path | None = None) -> None:
        """Show the table with this sheet joined to it. With no path, one is asked for."""
        self.show_table()
        if path:
            self.review.editor.reviser.use_sheet(path)
        else:
            self.review.editor.menu.choose_sheet()

    def show_table(self) -> None:
        self._wants_table = True
        self._refresh()

    def check_by_ear(self) -> None:
        self.call_on.emit("check", lambda check: check.check_for_study(self.corpus))

    def save_report(self) -> None:
        """Ask where to save the report, if the findings are in view and can be saved."""
        self.save_buttons.report_button.click()

    def _leave_table(self) -> None:
        self._wants_table = False
        self._refresh()

    def _needs_adapting(self, corpus: Corpus) -> bool:
        """Tell whether who is who has changed since the starter was adapted to this corpus.

        Adapting uses the speakers, and the numbers must not depend on whether the sheet came first or later.
        """
        earlier = self.project.adapted_to
        if earlier is None or earlier is corpus or earlier.root != corpus.root:
            return False
        return is_analysis_of(self.project.model_in_use, corpus) and earlier.recordings != corpus.recordings

    def _wanted(self, corpus: Corpus) -> StudyDesign | None:
        """Return the design that the user chose, or None, so that one is suggested for today's columns."""
        state = self.project.state
        return state.design_for(corpus.root) if state.study and state.study.is_chosen else None

    def _keep(self, design: StudyDesign, is_chosen: bool) -> None:
        """Save the design with the project. `is_chosen` tells the user's choice from a suggestion."""
        assert self.corpus
        note_question(self.project, self.corpus, design, is_chosen)

    def _ask(self, design: StudyDesign) -> None:
        """Answer the question that the user has put with the controls."""
        self._keep(design, is_chosen=True)
        self.saving.notice.clear()
        self._refresh()

    def _allow_for_usual_voice(self, allowed: bool) -> None:
        assert self.corpus
        self.project.allow_for_usual_voice(self.corpus.root, allowed)

    def _forget(self) -> None:
        """Discard the gathered data, since the predictions have changed."""
        self._gathered = None
        self._withhold()

    def _withhold(self) -> None:
        """Stop offering the study for saving, since it is out of date."""
        self.estimator.cancel()
        self._set_study(None)

    def _refresh(self) -> None:
        """Take the next step towards the answer. A step that runs in the background calls this again."""
        self.job.runner.cancel()
        self.job.notice.clear()
        self._withhold()
        project, corpus, gathered = self.project, self.corpus, self._gathered
        self._list_corpora()
        self.changes.hide()
        if corpus and (self._wants_table or not corpus.manifest.confirmed):
            self._offer_table(corpus)
            return
        if corpus:
            self._reviser.root = corpus.root
            self.changes.show_for(corpus)
        can_compare = bool(corpus and self._has_columns(corpus))
        self.save_buttons.setVisible(can_compare)
        self.table_button.setVisible(can_compare)
        if not (corpus and can_compare):
            self.check_button.hide()
            self._body.setCurrentWidget(self._no_columns if corpus else self._no_recordings)
            return
        self._body.setCurrentWidget(self._content)
        allowed = project.state.options_for(corpus.root).usual_voice
        self.usual_voice.setVisible(allowed is not None)
        self.usual_voice.setChecked(bool(allowed))
        self.controls.setEnabled(gathered is not None)
        if self._needs_adapting(corpus):
            self._wait_for(project.adapting(corpus), partial(project.take_analysis, corpus))
        elif gathered is None:
            self._wait_for(gathering(project, corpus), self._land)
        elif list(gathered.labels) != project.labels:
            self._wait_for(partial(gathered.with_labels, project.labels), self._land)
        else:
            data, wanted = gathered.data, self._wanted(corpus)
            self.controls.show_design(data, design := fitted(data, wanted))
            self._keep(design, is_chosen=wanted is not None)
            if data.measures[design.measure].is_voice_measure and data.predictions.prosody is None:
                self._wait_for(gathered.with_measures, self._land)
            else:
                self.estimator.start(lambda _: answer(data, design), self._show)

    def _has_columns(self, corpus: Corpus) -> bool:
        """Tell whether there is anything to compare by, or to take a slope on."""
        if self._gathered:
            return bool(self._gathered.data.factors or self._gathered.data.numeric_columns)
        return has_factors(corpus) or bool(self.project.selection_of(corpus).sections.columns)

    def _offer_table(self, corpus: Corpus) -> None:
        """Show who is who in place of any finding."""
        for each in (self.save_buttons, self.table_button, self.check_button):
            each.hide()
        self.review.back_button.setVisible(corpus.manifest.confirmed)
        self.review.editor.show_corpus(corpus.root)
        self._body.setCurrentWidget(self.review)

    def _wait_for(self, work: Callable[[Progress], Returned], done: Callable[[Returned], object]) -> None:
        """Hide the answer while long work runs."""
        self._answer.set_filled(False)
        self.banner.clear()
        self.job.runner.start(work, done)

    def _land(self, gathered: Gathered) -> None:
        """Take the data that the worker has gathered, and go on towards the answer."""
        self._gathered = gathered
        # The view is built now and filled later, since doing both at once would stall the window.
        _ = self.view
        self._refresh()

    def _list_corpora(self) -> None:
        """Offer the project's corpora to study. The choice is hidden while there is only one."""
        project, corpus = self.project, self.corpus
        titles = [
            (selected(project.title_of(each), project.selection_of(each)), root)
            for root, each in project.corpora.items()
        ]
        fill(self.corpus_choice, titles, corpus and corpus.root)
        self.corpus_choice.setVisible(len(titles) > 1)

    @cached_property
    def review(self) -> "Review":
        """The table of who is who, which is built when it is first needed."""
        from xemo_gui.widgets.manifest.review import Review

        self._body.addWidget(review := Review(self.project, tr("Confirm and go on"), self._leave_table))
        review.editor.confirmed.connect(self._leave_table)
        return review

    @cached_property
    def view(self) -> "StudyView":
        """The view of the answer, which is built when it is first needed."""
        from xemo_gui.pages.study.view import StudyView

        view = StudyView(self.project, self.job.notice)
        self._room.addWidget(view.models_own)
        self._room.addWidget(view, 1)
        return view

    def _show(self, study: Study) -> None:
        """Show a study with its cautions, offer the check by ear, and record how far that check has come."""
        assert self._gathered
        self.controls.show_study(study)
        self.view.show_study(study)
        self.view.interviewer.show_for(self._gathered.voices)
        self._answer.set_filled(True)
        check = button(tr("Check by ear"), "ear-hearing", self.check_by_ear)
        can_check = study.measure.is_heard_by_ear and study.data.left_to_check > 0
        buttons = [check] if can_check else []
        self.banner.say(" ".join(study.cautions), *buttons, problem=True)
        self.check_button.setVisible(can_check and not study.cautions)
        self._set_study(study)
        if corpus := self.corpus:
            by_ear, can_go_on = study.data.by_ear, study.data.left_to_check > 0
            note_check(self.project, corpus, len(by_ear.labels), can_go_on, by_ear.passed_over > 0)

    def _set_study(self, study: Study | None) -> None:
        self.study = study
        self.save_buttons.setEnabled(study is not None)

    def _refuse(self, error: XemoError | OSError) -> None:
        """Say why a question has no answer, as when a filter leaves nothing to compare."""
        self._answer.set_filled(False)
        self.banner.say(explain(error), problem=True)

    def _offer_resume(self) -> None:
        self.job.notice.say(tr("The study is not up to date."), button(tr("Go on"), "play", self._refresh))
