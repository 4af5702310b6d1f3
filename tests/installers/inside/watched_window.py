"""Run with an installed app's own Python. It starts the window as `xemo-gui` does, and only watches it.

Several times a second it writes to `screen.json` where each thing that can be clicked lies on the screen.
"""

import json
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QApplication, QFileDialog

from xemo_gui import app
from xemo_gui.runner import Runner


def places_in(window):
    """Yield the text, widget and centre of each enabled button, and of each file in a file dialog."""
    for button in window.findChildren(QAbstractButton):
        if button.isEnabled():
            yield button.text().replace("&", ""), button, button.rect().center()
    if isinstance(window, QFileDialog):
        for view in window.findChildren(QAbstractItemView, "treeView"):
            model, root = view.model(), view.rootIndex()
            for row in range(model.rowCount(root)):
                index = model.index(row, 0, root)
                yield (
                    index.data(Qt.ItemDataRole.DisplayRole),
                    view.viewport(),
                    view.visualRect(index).center(),
                )


def describe(window):
    front = QApplication.activeModalWidget() or window
    check = window.page("check") if window.current_page == "check" else None
    clip = check.candidate.recording if check and check.candidate else None
    screen = {
        "places": {
            text: widget.mapToGlobal(centre).toTuple()
            for text, widget, centre in places_in(front)
            if widget.visibleRegion().contains(centre)
        },
        "page": window.current_page,
        "is_busy": any(each.busy for each in window.findChildren(Runner)),
        "clip": clip and clip.path.stem,
        "labels": len(window.project.labels),
        "next": window.sidebar.next_button.text(),
    }
    Path(".screen").write_text(json.dumps(screen))
    Path(".screen").replace("screen.json")


def start_watched(paths, start=app.start):
    window = start(paths)
    timer = QTimer(window, interval=150)
    timer.timeout.connect(lambda: describe(window))
    timer.start()
    return window


if __name__ == "__main__":
    app.start = start_watched
    app.main()
