"""What every page has: a title, its buttons beside it, and a way to send the user to another page."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.tables.cells import SUFFIXES as TABLE_SUFFIXES
from xemo_gui.widgets.basics import STRETCH, LayoutItem, column, label, row
from xemo_gui.workspace.project import Project


class Page(QWidget):
    go_to = Signal(str)
    """The name of the page to show."""
    call_on = Signal(str, object)
    """The name of the page to show, and a function that is then given that page."""
    get_ready = Signal(str)
    """The name of a page to build now, since building it and showing it in one go would stall."""
    project_wanted = Signal(Path)
    """The file of a project to open in place of this one."""
    microphone_open = Signal(bool)

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project = project

    def lay_out(self, title: str, buttons: list[QWidget], *parts: LayoutItem) -> None:
        top = row(label(title, "title", wrap=False), STRETCH, *buttons)
        self.setLayout(column(top, *parts, spacing=10, margins=(20, 14, 20, 14)))

    def take_drop(self, paths: list[Path]) -> bool:
        """Use files or folders that were dropped on the page, or return False if it has no use for them."""
        return False


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in TABLE_SUFFIXES and path.is_file()
