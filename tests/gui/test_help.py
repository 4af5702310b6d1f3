import sys
import threading

import pytest
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from xemo.features import smile
from xemo_gui.help.about import AboutDialog
from xemo_gui.help.doctor import DoctorDialog
from xemo_gui.help.faults import FaultReporter, log_path
from xemo_gui.runner import Runner


def choose(window, text):
    next(action for action in window.findChildren(QAction) if action.text() == text).trigger()


def run_events(seconds=0.3):
    loop = QEventLoop()
    QTimer.singleShot(round(seconds * 1000), loop.quit)
    loop.exec()


@pytest.fixture
def reporter(app, monkeypatch, tmp_path):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    made = []
    # pytest-qt sets a hook of its own just before the test runs.
    yield lambda: made.append(FaultReporter(app)) or made[0]
    if made[0].dialog:
        made[0].dialog.close()


def test_about_states_the_terms_and_shows_each_licence(window):
    choose(window, "&About XEmo")
    about = window.findChild(AboutDialog)
    assert "non-commercial" in about.terms.text()
    assert "audEERING" in about.terms.text()
    assert "CC BY-NC-SA" in about.text.toPlainText()
    first, second = (about.parts.visualItemRect(about.parts.item(at)) for at in (0, 1))
    assert first.bottom() < second.top()
    about.parts.setCurrentRow(about.parts.count() - 1)
    assert "OpenAI" in about.text.toPlainText()


def test_about_is_silent_on_opensmile_where_it_is_left_out(window, monkeypatch):
    monkeypatch.setattr(smile, "is_installed", lambda: False)
    assert "openSMILE" not in AboutDialog(window).terms.text()


def test_the_check_gives_a_report_to_copy(window, encoders, until, click):
    choose(window, "&Check this computer…")
    dialog = window.findChild(DoctorDialog)
    until(dialog.copy_button.isEnabled)
    click(dialog.copy_button)
    assert "ok     Speech encoder" in QApplication.clipboard().text()
    assert dialog.job.notice.text() == "No fault was found."


@pytest.mark.parametrize("where", ["slot", "job", "thread"])
def test_a_fault_is_shown_and_logged_and_the_window_stays(window, reporter, where):
    def fail(*_):
        raise KeyError("<b>lost</b>")

    faults = reporter()
    starts = {
        "slot": fail,
        "job": lambda: Runner(window).start(fail),
        "thread": threading.Thread(target=fail).start,
    }
    QTimer.singleShot(0, starts[where])
    for _ in range(100):
        run_events(0.1)
        if faults.dialog:
            break
    assert faults.dialog.isVisible()
    assert "KeyError: '<b>lost</b>'" in faults.dialog.text.toPlainText()
    assert log_path().read_text().strip() == faults.dialog.text.toPlainText().strip()
    assert window.isVisible()


def test_a_fault_that_repeats_is_reported_once(window, reporter):
    faults, timer = reporter(), QTimer(interval=5)
    timer.timeout.connect(lambda: 1 / 0)
    timer.start()
    run_events()
    timer.stop()
    run_events(0.05)
    assert faults.dialog.isVisible()
    assert log_path().read_text().count("ZeroDivisionError") == 1


def test_a_fault_while_starting_is_shown_even_with_nowhere_to_log(reporter, tmp_path):
    (tmp_path / "home").write_text("a file, where a folder should be")
    reporter()
    shown = []

    def read_and_close():
        shown.append(QApplication.activeModalWidget().text.toPlainText())
        QApplication.activeModalWidget().close()

    QTimer.singleShot(0, read_and_close)
    sys.excepthook(ValueError, ValueError("too early"), None)
    assert "ValueError: too early" in shown[0]
