"""The example study, which a newcomer can explore and report without touching their own project."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.report import save_report
from xemo.study.suggestion import fitted
from xemo_gui.pages.study.controls import DesignControls
from xemo_gui.pages.study.gathering import answer
from xemo_gui.pages.study.view import StudyView
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import STRETCH, button, column, label, panel, row
from xemo_gui.widgets.empty_state import EmptyOr
from xemo_gui.widgets.file_dialogs import ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.notice import Notice
from xemo_gui.workspace.project import Project


class ExampleView(QWidget):
    """Shows the example with the controls and views of the Findings page."""

    def __init__(self, project: Project, data: StudyData, back: Callable[[], object]) -> None:
        super().__init__()
        self._data = data
        self.study: Study | None = None
        self.estimator, self.saving = Runner(self), JobBar()
        self.banner, self.controls = Notice(), DesignControls()
        self.view = StudyView(project, self.saving.notice)
        self.back_button = button(tr("Back to Start"), "arrow-left", back)
        self.report_button = button(tr("Save the report…"), "file-document-outline", self._save_report, True)
        self._answer = EmptyOr(QWidget(), panel(column(self.view.models_own, (self.view, 1))))
        title = label(tr("Example: a simulated trial"), "title", wrap=False)
        top = row(title, STRETCH, self.back_button, self.report_button)
        self.setLayout(column(top, self.banner, self.controls, (self._answer, 1), self.saving))
        self.controls.changed.connect(self._ask)
        self.estimator.failed.connect(self._refuse)
        self._ask(None)

    def _ask(self, wanted: StudyDesign | None) -> None:
        """Start to answer a question, or without one the question that XEmo suggests."""
        self.study = None
        self.report_button.setEnabled(False)
        self.controls.show_design(self._data, design := fitted(self._data, wanted))
        self.estimator.start(lambda _: answer(self._data, design), self._show)

    def _show(self, study: Study) -> None:
        """Show the example's answer with its cautions, and offer its report."""
        self.study = study
        self.controls.show_study(study)
        self.view.show_study(study)
        self._answer.set_filled(True)
        self.banner.warn(" ".join(study.cautions))
        self.report_button.setEnabled(True)

    def _refuse(self, error: XemoError | OSError) -> None:
        """Say why a question has no answer, as when a filter leaves nothing to compare."""
        self._answer.set_filled(False)
        self.banner.say(explain(error), problem=True)

    def _save_report(self) -> None:
        assert self.study
        if path := ask_save_path(self, tr("Save the report"), tr("Example report") + ".html", "*.html"):
            self.saving.save_to_open(path, partial(save_report, self.study, path, ""))
