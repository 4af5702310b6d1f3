"""The Results page: the model's score, and saving and opening models."""

from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from xemo.language import tr
from xemo.model import file
from xemo.model.model import Model
from xemo_gui.pages.compare.tab import CompareTab
from xemo_gui.pages.results.score_tab import ScoreTab
from xemo_gui.pages.trust.groups_tab import GroupsTab
from xemo_gui.pages.trust.tab import TrustTab
from xemo_gui.project import Project
from xemo_gui.widgets.basics import button, column, panel
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.file_dialogs import ask_file, ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page

MODEL_FILES = tr("XEmo models") + f" (*{file.SUFFIX})"


class ResultsPage(Page):
    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.job = JobBar()
        self.score_tab = ScoreTab(project)
        self.open_button = button(tr("Open a model…"), "folder-open-outline", self.choose_model)
        self.save_button = button(tr("Save the model…"), "content-save-outline", self.save_model)
        self._next = button(tr("Try it live"), "microphone-outline", lambda: self.go_to.emit("live"), True)
        empty = EmptyState(
            "chart-box-outline",
            tr("No model of your own yet"),
            tr("Train one to see how well it does, or open one that you saved before."),
            button(tr("Go to Train"), "school-outline", lambda: self.go_to.emit("train"), primary=True),
        )
        self._body = EmptyOr(empty, self.score_tab)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(tr("Kinds of result"))
        self._add_tab(self._body, tr("This model"))
        self.compare_tab = CompareTab(project)
        self.compare_tab.go_to.connect(self.go_to)
        self._add_tab(self.compare_tab, tr("Compare methods"))
        self.trust_tab, self.groups_tab = TrustTab(project), GroupsTab(project)
        self.trust_tab.go_to.connect(self.go_to)
        self.score_tab.check_wanted.connect(lambda: self.tabs.setCurrentIndex(2))
        self._add_tab(self.trust_tab, tr("How good is it on my language?"))
        self._add_tab(self.groups_tab, tr("Valence by group"))
        self.lay_out(
            tr("Results"), [self.open_button, self.save_button, self._next], self.job, (self.tabs, 1)
        )
        project.model_changed.connect(self._follow_model)
        self._follow_model()

    def choose_model(self) -> None:
        if path := ask_file(self, tr("Open a model"), MODEL_FILES):
            self.open_model(path)

    def open_model(self, path: Path) -> None:
        self.job.runner.start(lambda _: file.load_model(path), self._opened)

    def save_model(self) -> None:
        if (model := self.project.model) is None:
            return
        suggestion = f"{model.card.target or 'model'}{file.SUFFIX}"
        if path := ask_save_path(self, tr("Save the model"), suggestion, MODEL_FILES):
            saved = tr("Saved as {}").format(path)
            self.job.runner.start(
                lambda _: file.save_model(model, path), lambda _: self.job.notice.say(saved)
            )

    def _add_tab(self, content: QWidget, title: str) -> None:
        layout = column(content)
        layout.setContentsMargins(0, 10, 0, 0)
        self.tabs.addTab(panel(layout), title)

    def _opened(self, model: Model) -> None:
        self.project.set_model(model)
        self.tabs.setCurrentIndex(0)
        target = self.project.target
        if target and target.name == model.card.target and target.classes(model.card.task):
            self.score_tab.corpus.setCurrentIndex(
                self.score_tab.corpus.findText(self.project.title_of(target))
            )
            self.score_tab.score()

    def _follow_model(self) -> None:
        has_model = self.project.model is not None
        self.job.notice.clear()
        self._body.set_filled(has_model)
        self.save_button.setEnabled(has_model)
        self._next.setVisible(has_model)
