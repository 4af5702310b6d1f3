"""The menu bar, which is also where the shortcuts are found."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from xemo.language import tr
from xemo_gui.theme import set_icon

if TYPE_CHECKING:
    from xemo_gui.window import MainWindow


def add_action(
    menu: QMenu, text: str, action: Callable[[], object], keys: str = "", icon: str = ""
) -> QAction:
    made = menu.addAction(text)
    made.setShortcut(QKeySequence(keys))
    made.triggered.connect(lambda: action())
    if icon:
        set_icon(made, icon)
    return made


def add_menus(window: "MainWindow", pages: dict[str, str]) -> None:
    show = window.show_page
    file = window.menuBar().addMenu(tr("&File"))
    add_action(
        file, tr("Add a &corpus…"), lambda: show("corpora").choose_folder(), "Ctrl+D", "folder-plus-outline"
    )
    add_action(
        file, tr("&Open a model…"), lambda: show("results").choose_model(), "Ctrl+O", "folder-open-outline"
    )
    save = add_action(
        file, tr("&Save the model…"), lambda: show("results").save_model(), "Ctrl+S", "content-save-outline"
    )
    starter = add_action(file, tr("&Use the starter model"), lambda: window.project.set_model(None))
    file.addSeparator()
    add_action(file, tr("&Quit"), window.close, "Ctrl+Q")

    go = window.menuBar().addMenu(tr("&Go"))
    for number, (name, title) in enumerate(pages.items(), 1):
        add_action(go, title, partial(show, name), f"Ctrl+{number}")
    go.addSeparator()
    add_action(go, tr("&Train now"), lambda: show("train").train(), "Ctrl+T", "school-outline")
    add_action(
        go, tr("&Listen, or stop"), lambda: show("live").toggle_listening(), "Ctrl+L", "microphone-outline"
    )

    def follow_model() -> None:
        save.setEnabled(window.project.model is not None)
        starter.setEnabled(window.project.model is not None)

    window.project.model_changed.connect(follow_model)
    follow_model()
