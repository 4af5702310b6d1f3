"""Run with an installed app's own Python. It fails if the installer left out too much."""

import ast
import importlib
import sys
from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import xemo
import xemo_gui
from xemo.cli.terminal import show
from xemo.doctor import State, examine, report
from xemo_gui.app import prepare, start
from xemo_gui.help.about import LICENCES
from xemo_gui.window import PAGES


def import_all_that_the_app_names() -> None:
    """Those inside functions too, which only some feature would reach."""
    for package in (xemo, xemo_gui):
        for path in Path(package.__path__[0]).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    for alias in node.names:
                        importlib.import_module(alias.name)
                elif isinstance(node, ast.ImportFrom) and node.module:
                    __import__(node.module, fromlist=[alias.name for alias in node.names])


def show_every_page() -> None:
    faults: list[BaseException] = []
    sys.excepthook = lambda kind, error, at: faults.append(error)
    app = QApplication([])
    prepare(app)
    assert not app.windowIcon().pixmap(32).isNull(), "Qt cannot draw SVG"
    window = start([])
    assert QTest.qWaitForWindowExposed(window, 60_000)
    for name in PAGES:
        window.show_page(name)
        QTest.qWait(200)
    window.close()
    sys.excepthook = sys.__excepthook__
    if faults:
        raise BaseExceptionGroup("the window had faults", faults)


findings = examine()
show(report(findings))
states = {each.part: each.state for each in findings}
assert State.FAILED not in states.values()
assert states["Speech encoder"] is states["Fast encoder"] is State.OK
assert (LICENCES / "numpy.txt").exists()
import_all_that_the_app_names()
show_every_page()
show("The installed app works.")
