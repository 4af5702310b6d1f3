"""The main window: the list of pages, the menus, and drops."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QFrame, QListWidget, QMainWindow, QMenu, QStackedWidget

from xemo.language import tr
from xemo.model.file import SUFFIX
from xemo.project import database, hand_over
from xemo_gui.menus import add_menus
from xemo_gui.runner import Runner
from xemo_gui.theme import icon, look
from xemo_gui.widgets.basics import column, label, panel, row
from xemo_gui.widgets.lazy import Lazy
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.workspace.controller import ProjectController
from xemo_gui.workspace.project import Project

PAGES = {
    "start": (tr("Start"), "home-outline", "start.page:StartPage"),
    "recordings": (tr("Recordings"), "waveform", "recordings.page:RecordingsPage"),
    "check": (tr("Check by ear"), "ear-hearing", "check.page:CheckPage"),
    "study": (tr("Findings"), "account-group-outline", "study.page:StudyPage"),
    "corpora": (tr("Corpora"), "folder-music-outline", "corpora.page:CorporaPage"),
    "train": (tr("Train"), "school-outline", "train.page:TrainPage"),
    "results": (tr("Results"), "chart-box-outline", "results.page:ResultsPage"),
    "compare": (tr("Compare"), "scale-balance", "compare.page:ComparePage"),
    "live": (tr("Live"), "microphone-outline", "live.page:LivePage"),
}
"""Each one's title, icon and class."""
_TITLES = {name: title for name, (title, _, _) in PAGES.items()}


class MainWindow(QMainWindow):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._pages: dict[str, Lazy] = {}
        self._stack = QStackedWidget()
        self._list = QListWidget()
        self._list.setIconSize(QSize(22, 22))
        self._list.setObjectName("pages")
        self._list.setAccessibleName(tr("Pages"))
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.addItems(list(_TITLES.values()))
        self._model_name = label(kind="muted")
        self._on_air = label(tr("● The microphone is on"))
        self._on_air.hide()
        self.controller = ProjectController(project)
        self._sidebar_frame = self._sidebar()
        beside = column(self.controller, (self._stack, 1), spacing=0)
        self.setCentralWidget(panel(row(self._sidebar_frame, (beside, 1), spacing=0)))
        self.setAcceptDrops(True)
        self.resize(QSize(1240, 680).boundedTo(self.screen().availableSize()))

        self._list.currentRowChanged.connect(self._stack.setCurrentIndex)
        controller = self.controller
        controller.job.runner.busy_changed.connect(self._set_waiting)
        controller.leaving.connect(self._remember_page)
        controller.closing.connect(self._stop_pages)
        controller.opened.connect(self._show_project)
        controller.paths_waiting.connect(self.open_paths)
        look.changed.connect(self._draw_icons)
        self._draw_icons()
        self._show_project()

    @property
    def project(self) -> Project:
        return self.controller.project

    def page(self, name: str) -> Any:
        return self._pages[name].content

    def show_page(self, name: str) -> Any:
        self._list.setCurrentRow(list(PAGES).index(name))
        return self.page(name)

    @property
    def current_page(self) -> str:
        return list(PAGES)[self._list.currentRow()]

    def open_paths(self, paths: list[Path]) -> None:
        """Dropped things go to the page in view if it takes them, or else to the page that does."""
        if projects := [path for path in paths if path.suffix.lower() in (database.SUFFIX, hand_over.SUFFIX)]:
            self.controller.open(projects[0])
        elif models := [path for path in paths if path.suffix.lower() == SUFFIX]:
            self.show_page("results").open_model(models[0])
        elif not self.page(self.current_page).take_drop(paths):
            self.show_page(self._page_for(paths)).take_drop(paths)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        # Never a move, after which a file manager would delete the originals.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.controller.let_go():
            event.ignore()
            return
        self.hide()
        for runner in self.findChildren(Runner):
            runner.cancel()
        Runner.stop_all()

    def _page_for(self, paths: list[Path]) -> str:
        if all(map(Path.is_dir, paths)):
            return "corpora"
        if len(paths) == 1 and is_sheet(paths[0]):
            return "study" if self.project.corpora else "start"
        return (
            "start"
            if len(paths) == 2 and any(map(is_sheet, paths)) and any(map(Path.is_dir, paths))
            else "recordings"
        )

    def _sidebar(self) -> QFrame:
        sidebar = QFrame()
        sidebar.setObjectName("sidebar")
        sidebar.setFixedWidth(180)
        parts = (self._list, 1), self._on_air, label(tr("Model"), "heading"), self._model_name
        sidebar.setLayout(column(*parts, spacing=4, margins=(10, 12, 10, 14)))
        return sidebar

    def _remember_page(self) -> None:
        self.project.set_state(replace(self.project.state, open_page=self.current_page))

    def _show_project(self) -> None:
        """Pages and menus are made anew, so that nothing of another project can linger in them."""
        project, old = self.project, self._pages
        self._stop_pages()
        self._pages = {name: Lazy(class_name, project) for name, (_, _, class_name) in PAGES.items()}
        for number, page in enumerate(self._pages.values()):
            page.built.connect(self._connect_page)
            self._stack.insertWidget(number, page)
        kept = project.state.open_page
        self.show_page(kept if kept in PAGES else "start")
        self._stack.setCurrentWidget(self._pages[self.current_page])
        for page in old.values():
            self._stack.removeWidget(page)
            page.deleteLater()
        for menu in self.menuBar().findChildren(QMenu):
            menu.clear()
            menu.deleteLater()
        self.menuBar().clear()
        add_menus(self, self.controller, _TITLES, self.show_page, lambda: self.current_page)
        path = project.database.path
        self.setWindowTitle(f"{path.stem} – XEmo" if path else "XEmo")
        project.model_changed.connect(self._name_model)
        self._name_model()

    def _connect_page(self, page: Page) -> None:
        page.go_to.connect(self.show_page)
        page.call_on.connect(lambda name, action: action(self.show_page(name)))
        page.get_ready.connect(self.page)
        page.microphone_open.connect(self._on_air.setVisible)

    def _set_waiting(self, waiting: bool) -> None:
        """While a project is being opened, nothing can be changed in the one before."""
        for part in (self._sidebar_frame, self._stack, self.menuBar()):
            part.setEnabled(not waiting)
        self.setAcceptDrops(not waiting)

    def _stop_pages(self) -> None:
        for runner in self._stack.findChildren(Runner):
            runner.cancel()

    def _draw_icons(self) -> None:
        for number, (_, name, _) in enumerate(PAGES.values()):
            drawn = QIcon(icon(name).pixmap(QSize(22, 22), 2))
            drawn.addPixmap(drawn.pixmap(QSize(22, 22), 2), QIcon.Mode.Selected)
            self._list.item(number).setIcon(drawn)

    def _name_model(self) -> None:
        self._model_name.setText(self.project.model_title)
