"""Fixtures for a user who starts the app, labels by ear, and comes back."""

import shutil

import pytest
from PySide6.QtWidgets import QApplication, QMenu

from xemo.system.paths import data_dir
from xemo_gui import app as application
from xemo_gui.widgets import player

KEYS = {"negative": "1", "neutral": "2", "positive": "3"}


@pytest.fixture
def launch(app, qtbot, until, no_thread_left):
    """Starts the app as `xemo-gui [PATH]` does, and waits for its project. It has never run before."""
    windows = []

    def forget():
        (data_dir() / "settings.ini").unlink(missing_ok=True)
        shutil.rmtree(data_dir() / "projects", ignore_errors=True)

    def start(*paths):
        windows.append(window := application.start(list(paths)))
        qtbot.waitExposed(window)
        with qtbot.waitActive(window):
            window.activateWindow()
        until(lambda: not window.controller.job.runner.busy)
        return window

    forget()
    yield start
    for window in windows:
        window.close()
        window.deleteLater()
    forget()


@pytest.fixture
def played(monkeypatch):
    """The sounds that went to the loudspeaker."""
    sounds = []
    monkeypatch.setattr(player, "play", lambda samples, progress: sounds.append(samples))
    return sounds


@pytest.fixture
def press(qtbot):
    """Types at whatever has the keyboard."""
    return lambda key, *modifiers: qtbot.keyClick(QApplication.focusWidget(), key, *modifiers)


@pytest.fixture
def label_round(press, until, click):
    """Presses a button, then one key for each clip until the round ends. Gives the clips' paths."""

    def run(tab, button, valence_of):
        click(button)
        first_clip(tab, until)
        asked = []
        while tab.candidate:
            asked.append(tab.candidate.recording.path)
            press(KEYS[valence_of(asked[-1])])
            assert len(asked) <= 80
        return asked

    return run


def first_clip(tab, until):
    """Waits for a batch's first clip. If a study asks, the listener says that they are blind."""
    until(lambda: tab.candidate or tab.question.isVisible())
    if tab.question.isVisible():
        tab.question.no_button.click()
    return tab.candidate


def settled_page(window, name, until):
    """Turns to a page, and returns it once its work is done."""
    page = window.show_page(name)
    until(lambda: not page.job.runner.busy)
    return page


def menu_item(window, *texts):
    """The action that is reached by the entries that begin with these words."""
    menu = window.menuBar()
    for text in texts:
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
        menu = next((each for each in window.findChildren(QMenu) if each.menuAction() is action), None)
    return action
