"""The menu bar, which is also where the shortcuts are found."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from xemo.language import tr
from xemo_gui.help.about import AboutDialog
from xemo_gui.help.topics import GLOSSARY, TOPICS
from xemo_gui.pages.registry import PAGES
from xemo_gui.runner import Runner
from xemo_gui.theme import set_icon
from xemo_gui.workspace.controller import Entries, ProjectController


def add_action(
    menu: QMenu, text: str, action: Callable[[], object], keys: str = "", icon: str = ""
) -> QAction:
    """Add an entry to a menu, with any shortcut and icon, and return it."""
    made = menu.addAction(text, QKeySequence(keys))
    made.triggered.connect(lambda: action())
    if icon:
        set_icon(made, icon)
    return made


def add_menus(
    window: QMainWindow,
    controller: ProjectController,
    show: Callable[[str], Any],
    in_view: Callable[[], str],
) -> None:
    """Fill the menu bar. `show` turns to a page and returns it, and `in_view` names the page in view."""
    file = window.menuBar().addMenu(tr("&File"))
    add_action(file, tr("&New project…"), controller.choose_new, "Ctrl+N", "file-outline")
    add_action(file, tr("Open a &project…"), controller.choose_project, "Ctrl+O", "folder-open-outline")
    _add_list(file, tr("Open &recent"), controller.recent_projects)
    add_action(file, tr("Save a cop&y of the project…"), controller.save_copy)
    add_action(file, tr("&Hand over…"), controller.hand_over, icon="package-variant-closed")
    file.addSeparator()
    add_action(
        file, tr("Add a &corpus…"), lambda: show("corpora").choose_folder(), "Ctrl+D", "folder-plus-outline"
    )
    add_action(
        file,
        tr("&Open a model…"),
        lambda: show("results").choose_model(),
        "Ctrl+Shift+O",
        "folder-open-outline",
    )
    save = add_action(
        file, tr("&Save the model…"), lambda: show("results").save_model(), "Ctrl+S", "content-save-outline"
    )
    starter = add_action(file, tr("&Use the starter model"), lambda: controller.project.set_model(None))
    _add_list(file, tr("&Earlier models"), controller.earlier_models)
    file.addSeparator()
    add_action(file, tr("Se&ttings…"), controller.show_settings, "Ctrl+,", "cog-outline")
    add_action(file, tr("&Quit"), window.close, "Ctrl+Q")
    _add_edit_menu(window, controller)

    go = window.menuBar().addMenu(tr("&Go"))
    for number, (name, page) in enumerate(PAGES.items(), 1):
        add_action(go, page.title, partial(show, name), f"Ctrl+{number}")
    go.addSeparator()
    add_action(go, tr("&Train now"), lambda: show("train").train(), "Ctrl+T", "school-outline")
    add_action(
        go, tr("&Listen, or stop"), lambda: show("live").toggle_listening(), "Ctrl+L", "microphone-outline"
    )

    _add_help_menu(window, in_view)

    def follow_model() -> None:
        save.setEnabled(controller.project.model is not None)
        starter.setEnabled(controller.project.model is not None)

    controller.project.model_changed.connect(follow_model)
    follow_model()


def _add_list(parent: QMenu, title: str, entries: Callable[[], Entries]) -> None:
    """Add a submenu that asks for its entries each time it opens."""
    menu = parent.addMenu(title)

    def fill() -> None:
        menu.clear()
        for text, action in entries():
            add_action(menu, text.replace("&", "&&"), action)
        if menu.isEmpty():
            menu.addAction(tr("None yet")).setEnabled(False)

    menu.aboutToShow.connect(fill)


def _add_help_menu(window: QMainWindow, in_view: Callable[[], str]) -> None:
    loader = Runner(window)

    def read(address: str) -> None:
        # Importing the Markdown parser would slow the start, or stall the window.
        loader.start(lambda _: import_module("xemo_gui.help.manual"), lambda _: show(address))

    def show(address: str) -> None:
        from xemo_gui.help.window import HelpWindow

        (window.findChild(HelpWindow) or HelpWindow(window)).open_at(address)

    def check() -> None:
        from xemo_gui.help.doctor import DoctorDialog  # It imports every part that it checks.

        DoctorDialog(window).open()

    menu = window.menuBar().addMenu(tr("&Help"))
    add_action(menu, tr("&Help on this page"), lambda: read(TOPICS[in_view()]), "F1", "help-circle-outline")
    add_action(menu, tr("&Glossary"), lambda: read(GLOSSARY), icon="book-alphabet")
    menu.addSeparator()
    add_action(menu, tr("&Check this computer…"), check, icon="stethoscope")
    add_action(menu, tr("&About XEmo"), lambda: AboutDialog(window).open(), icon="information-outline")


def _add_edit_menu(window: QMainWindow, controller: ProjectController) -> None:
    """Add the Edit menu, whose Undo and Redo name the edit that they would act on."""
    edit = window.menuBar().addMenu(tr("&Edit"))
    history, attempt = controller.project.history, controller.attempt
    undo = add_action(edit, "", partial(attempt, history.undo), "Ctrl+Z", "undo")
    redo = add_action(edit, "", partial(attempt, history.redo), icon="redo")
    redo.setShortcuts(QKeySequence.StandardKey.Redo)

    def follow_history() -> None:
        for action, text, edits in (
            (undo, tr("&Undo {}"), history.done),
            (redo, tr("&Redo {}"), history.undone),
        ):
            action.setEnabled(bool(edits))
            action.setText(text.format(edits[-1].title.replace("&", "&&") if edits else "").strip())

    history.changed.connect(follow_history)
    follow_history()
