import pytest
from PySide6.QtWidgets import QApplication

from xemo.paths import data_dir
from xemo_gui.app import prepare
from xemo_gui.project import Project
from xemo_gui.window import MainWindow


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
    QApplication.setActiveWindow(window)
    yield window
    window.close()
