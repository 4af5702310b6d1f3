"""Run with an installed app's own Python. It fails if the installer left out too much.

Any arguments, a folder and its participant sheet, are dropped on the first page. A picture of each page
is then left in the current folder.
"""

import ast
import importlib
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

import xemo
import xemo_gui
from xemo.cli.terminal import show
from xemo.doctor import State, examine, report
from xemo.export.onnx.file import save_onnx
from xemo.features.pretrained.store import open_session
from xemo.model.starter import load_starter
from xemo_gui.app import prepare, start
from xemo_gui.help import manual
from xemo_gui.help.about import LICENCES
from xemo_gui.help.topics import TOPICS
from xemo_gui.help.window import HelpWindow
from xemo_gui.pages.registry import PAGES
from xemo_gui.pages.start import example
from xemo_gui.runner import Runner
from xemo_gui.window import MainWindow
from xemo_resources import ROOT

DROPPED = [Path(each).resolve() for each in sys.argv[1:]]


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


def export_the_starter() -> None:
    """Write the ONNX file and run it, which needs ONNX's message classes and the licences that it carries."""
    with tempfile.TemporaryDirectory() as folder:
        save_onnx(load_starter(), path := Path(folder, "starter.onnx"))
        session = open_session(path.read_bytes())
    hiss = np.random.default_rng(0).random(16_000, np.float32)
    assert np.isfinite(np.hstack(session.run(None, {"samples": hiss}))).all()


def settle(window: QWidget) -> None:
    """`QTest.qWait` would keep the GIL from the workers."""
    loop, timer = QEventLoop(), QTimer(interval=300)
    timer.timeout.connect(lambda: any(each.busy for each in window.findChildren(Runner)) or loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def look_at(window: QWidget, name: str) -> None:
    settle(window)
    if DROPPED:
        assert window.grab().save(f"{name}.png")


def read_the_manual(window: MainWindow) -> None:
    assert manual.FOLDER.is_relative_to(ROOT)
    for topic in manual.contents():
        if topic.address:
            for picture in re.findall(r'<img src="(.+?)"', manual.html_of(topic.address.partition("#")[0])):
                assert not QImage(manual.FOLDER / picture).isNull(), picture
    reader = HelpWindow(window)
    for name in PAGES:
        reader.open_at(TOPICS[name])
        assert reader.browser.toPlainText()
    look_at(reader, "help")
    reader.close()


def report_the_example(window: MainWindow) -> None:
    """Go from the first page to the example's report with the buttons that a newcomer presses."""
    page = window.show_page("start")
    page.example_button.click()
    settle(window)
    look_at(window, "example")
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "example.html")
        example.ask_save_path = lambda *_: saved
        page.example.report_button.click()
        settle(window)
        assert "simulated" in saved.read_text("utf-8")
    page.example.back_button.click()


def show_every_page() -> None:
    app = QApplication([])
    prepare(app)
    assert not app.windowIcon().pixmap(32).isNull(), "Qt cannot draw SVG"
    window = start([])
    assert QTest.qWaitForWindowExposed(window, 60_000)
    look_at(window, "first")
    report_the_example(window)
    if DROPPED:
        window.show_page("start")
        window.open_paths(DROPPED)
        look_at(window, "who is who")
        window.page("start").review.confirm_button.click()
        settle(window)
    for name in PAGES:
        window.show_page(name)
        look_at(window, name)
    if DROPPED:
        assert window.page("study").study.effects
    read_the_manual(window)
    window.close()


findings = examine()
show(report(findings))
states = {each.part: each.state for each in findings}
assert State.FAILED not in states.values()
assert states["Speech encoder"] is states["Fast encoder"] is State.OK
for name in (
    "numpy",
    "python-docx",
    "lxml",
    "xlsxwriter",
    "webvtt-py",
    "pyannote",
    "w2v-BERT",
    "Example study",
):
    assert (LICENCES / f"{name}.txt").exists(), name
import_all_that_the_app_names()
export_the_starter()
faults: list[BaseException] = []
sys.excepthook = lambda kind, error, at: faults.append(error)
try:
    show_every_page()
finally:
    sys.excepthook = sys.__excepthook__
if faults:
    raise BaseExceptionGroup("the window had faults", faults)
show("The installed app works.")
