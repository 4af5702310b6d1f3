from functools import partial

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from xemo.system.paths import data_dir
from xemo_gui.app import prepare
from xemo_gui.window import MainWindow
from xemo_gui.workspace.project import Project


@pytest.fixture(scope="session")
def app(qapp):
    prepare(qapp)
    return qapp


@pytest.fixture
def window(app, qtbot, no_thread_left):
    """The real main window on a new project, with nothing remembered from another test."""
    (data_dir() / "settings.ini").unlink(missing_ok=True)
    window = MainWindow(Project())
    qtbot.addWidget(window)
    window.show()
    qtbot.waitExposed(window)
    with qtbot.waitActive(window):
        window.activateWindow()
    yield window
    window.close()


@pytest.fixture
def answer(monkeypatch):
    """Sets the path that the user picks in the next file or folder dialog."""

    def pick(path):
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        monkeypatch.setattr(QFileDialog, "exec", lambda _: 1)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(path)])

    return pick


@pytest.fixture
def until(qtbot):
    """Waits, with patience enough for a busy machine."""
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=900_000)


@pytest.fixture
def click(qtbot):
    def press(button):
        assert button.isVisible()
        assert button.isEnabled()
        qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    return press


@pytest.fixture
def confirm(until, click):
    """Waits for the table of who is who on a page, and presses the button that confirms it."""

    def press(page):
        until(lambda: page.review.isVisible() and page.review.editor.is_ready)
        click(page.review.confirm_button)

    return press


def cells_of(table):
    """Returns the texts that a table shows, row by row."""
    model = table.model()
    columns = range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in range(model.rowCount())]


def click_cell(table, text, column=None, keys=Qt.KeyboardModifier.NoModifier):
    """Clicks the first cell with this text, or the cell of that row under the heading `column`."""
    row, cells = next((row, cells) for row, cells in enumerate(cells_of(table)) if text in cells)
    place = [each.title for each in table.columns].index(column) if column else cells.index(text)
    table.scrollTo(index := table.model().index(row, place))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, keys, table.visualRect(index).center())
    return index


def drop_on(window, *paths):
    """Drags files or folders onto the window."""
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPoint(400, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(400, 300), *how))


@pytest.fixture
def drop(window):
    return partial(drop_on, window)
