"""The Start page's list of the projects that were open last."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from xemo.language import tr
from xemo_gui.widgets.basics import STRETCH, button, caption, card, column, label, tooltip
from xemo_gui.workspace.recent import other_projects

MOST_LISTED = 4


class RecentList(QWidget):
    """Has a button for each recent project but the open one, and is hidden where there is none."""

    chosen = Signal(Path)

    def __init__(self, open_project: Path | None) -> None:
        super().__init__()
        self.buttons = []
        for path in other_projects(open_project)[:MOST_LISTED]:
            made = button(caption(path.stem, 32), "history", partial(self.chosen.emit, path))
            made.setProperty("kind", "link")
            made.setToolTip(tooltip(str(path)))
            self.buttons.append(made)
        heading = label(tr("Recent projects"), "heading")
        self.setLayout(column(card(heading, column(*self.buttons, spacing=0), STRETCH)))
        if not self.buttons:
            self.hide()
