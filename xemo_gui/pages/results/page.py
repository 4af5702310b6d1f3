"""The Results page: the model's score, and saving and opening models."""

import pkgutil
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QTabWidget

from xemo.language import tr
from xemo.model import file
from xemo.model.model import Model
from xemo_gui.pages.results.score_tab import ScoreTab
from xemo_gui.widgets.basics import button, column, panel
from xemo_gui.widgets.empty_state import EmptyOr, EmptyState
from xemo_gui.widgets.file_dialogs import ask_file, ask_save_path
from xemo_gui.widgets.job_bar import JobBar
from xemo_gui.widgets.page import Page
from xemo_gui.workspace.project import Project

MODEL_FILES = tr("XEmo models") + f" (*{file.SUFFIX})"
# Each is built when first shown; all at once, they would hold up the window as training ends.
TABS = {
    "compare": (tr("Compare methods"), "xemo_gui.pages.compare.tab:CompareTab"),
    "trust": (tr("How good is it on my language?"), "xemo_gui.pages.trust.tab:TrustTab"),
    "groups": (tr("Valence by group"), "xemo_gui.pages.trust.groups_tab:GroupsTab"),
}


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
        self._add_tab(tr("This model")).addWidget(self._body)
        self._places = {name: self._add_tab(title) for name, (title, _) in TABS.items()}
        self._built: dict[str, Any] = {}
        self.tabs.currentChanged.connect(self._build_current)
        self.score_tab.check_wanted.connect(lambda: self.show_tab("trust"))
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

    def show_tab(self, name: str) -> Any:
        self.tabs.setCurrentIndex(1 + list(TABS).index(name))
        return self._built[name]

    def _add_tab(self, title: str) -> QBoxLayout:
        layout = column()
        layout.setContentsMargins(0, 10, 0, 0)
        self.tabs.addTab(panel(layout), title)
        return layout

    def _build_current(self, index: int) -> None:
        name = list(TABS)[index - 1]
        if index > 0 and name not in self._built:
            tab = self._built[name] = pkgutil.resolve_name(TABS[name][1])(self.project)
            tab.go_to.connect(self.go_to)
            self._places[name].addWidget(tab)
            tab.show()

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
