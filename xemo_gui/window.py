"""The main window: the sidebar, the page in view, the menus, and files that are dropped on it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from xemo.model.file import SUFFIX
from xemo.project import database, hand_over
from xemo_gui.menus import add_menus
from xemo_gui.pages.registry import PAGES
from xemo_gui.runner import Runner
from xemo_gui.sidebar import Sidebar
from xemo_gui.widgets.basics import column, panel, row
from xemo_gui.widgets.lazy import Lazy
from xemo_gui.widgets.page import Page, is_sheet
from xemo_gui.workspace.controller import ProjectController
from xemo_gui.workspace.project import Project
from xemo_gui.workspace.steps import next_step


class MainWindow(QMainWindow):
    def __init__(self, project: Project) -> None:
        super().__init__()
        self._pages: dict[str, Lazy] = {}
        self._stack = QStackedWidget()
        self.controller = ProjectController(project)
        self.sidebar = Sidebar(project)
        beside = column(self.controller, (self._stack, 1), spacing=0)
        self.setCentralWidget(panel(row(self.sidebar, (beside, 1), spacing=0)))
        self.setAcceptDrops(True)
        self.resize(QSize(1240, 680).boundedTo(self.screen().availableSize()))

        self.sidebar.page_chosen.connect(lambda name: self._stack.setCurrentWidget(self._pages[name]))
        self.sidebar.next_wanted.connect(self._take_next_step)
        controller = self.controller
        controller.job.runner.busy_changed.connect(self._set_waiting)
        controller.leaving.connect(self._remember_page)
        controller.closing.connect(self._stop_pages)
        controller.opened.connect(self._show_project)
        controller.paths_waiting.connect(self.open_paths)
        self._show_project()

    @property
    def project(self) -> Project:
        return self.controller.project

    def page(self, name: str) -> Any:
        """Return the page with this name, building it first if it has not been needed yet."""
        return self._pages[name].content

    def show_page(self, name: str) -> Any:
        """Bring the page with this name into view, and return it."""
        self.sidebar.choose(name)
        return self.page(name)

    @property
    def current_page(self) -> str:
        return self.sidebar.current_page

    def open_paths(self, paths: list[Path]) -> None:
        """Give dropped files and folders to the page in view, or else to the page that has a use for them."""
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
        # The drop must count as a copy, since a file manager deletes the originals after a move.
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
        """Name the page that best suits these dropped paths."""
        if all(map(Path.is_dir, paths)):
            return "corpora"
        if len(paths) == 1 and is_sheet(paths[0]):
            return "study" if self.project.corpora else "start"
        return (
            "start"
            if len(paths) == 2 and any(map(is_sheet, paths)) and any(map(Path.is_dir, paths))
            else "recordings"
        )

    def _take_next_step(self) -> None:
        if step := next_step(self.project):
            step.begin(self.show_page(step.page))

    def _remember_page(self) -> None:
        self.project.set_state(replace(self.project.state, open_page=self.current_page))

    def _show_project(self) -> None:
        """Make the pages and menus anew for the open project, so that nothing of another lingers in them."""
        project, old = self.project, self._pages
        self._stop_pages()
        self._pages = {name: Lazy(page.class_name, project) for name, page in PAGES.items()}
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
        add_menus(self, self.controller, self.show_page, lambda: self.current_page)
        path = project.database.path
        self.setWindowTitle(f"{path.stem} – XEmo" if path else "XEmo")
        self.sidebar.follow(project)

    def _connect_page(self, page: Page) -> None:
        page.go_to.connect(self.show_page)
        page.call_on.connect(lambda name, action: action(self.show_page(name)))
        page.get_ready.connect(self.page)
        page.microphone_open.connect(self.sidebar.on_air.setVisible)
        page.project_wanted.connect(self.controller.open)

    def _set_waiting(self, waiting: bool) -> None:
        """Disable the window while a project is being opened, so that the one before cannot be changed."""
        for part in (self.sidebar, self._stack, self.menuBar()):
            part.setEnabled(not waiting)
        self.setAcceptDrops(not waiting)

    def _stop_pages(self) -> None:
        for runner in self._stack.findChildren(Runner):
            runner.cancel()
