"""The example study. No test here depends on its numbers, which change with the starter model."""

import base64
import html
import re

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QPushButton

from xemo.report.palette import group_colour
from xemo.study.example import EXAMPLE_FILE, SIMULATED


@pytest.fixture
def example(window, click, until):
    start = window.page("start")
    click(start.example_button)
    until(lambda: start.example and start.example.study)
    return start.example


def test_two_clicks_lead_to_a_checked_report_that_says_it_is_simulated(
    window, example, click, answer, until, tmp_path, monkeypatch
):
    assert example.study.is_corrected
    assert example.controls.primary.currentText() == (
        "Does the change from before to after differ between treatment and control?"
    )
    assert example.controls.primary.currentData() == "visit: after - before x group: treatment - control"
    assert window.minimumSizeHint().height() <= 650
    answer(path := tmp_path / "example.html")
    click(example.report_button)
    until(lambda: path.name in example.saving.notice.text())
    assert example.banner.banner.isVisible() and SIMULATED in example.banner.text()
    report = html.unescape(path.read_text("utf-8"))
    assert SIMULATED in report and example.study.headline in report
    assert "simulated" in re.search("<h1>(.*)</h1>", report)[1]
    assert "a table or annotation" not in report

    in_window = re.findall("color:(#[0-9a-f]{6})", example.view.legend.text())
    figure = base64.b64decode(re.search(r'svg\+xml;base64,([^"]+)', report)[1]).decode()
    in_report = sorted(set(in_window), key=figure.index)
    assert in_window == in_report == [group_colour(0), group_colour(1)]

    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    click(next(each for each in example.saving.findChildren(QPushButton) if "Open" in each.text()))
    assert opened == [str(path)]
    click(example.back_button)
    assert window.page("start").choose_button.isVisible()
    assert (window.project.corpora, window.project.labels, window.project.state.study) == ({}, [], None)


def test_every_measure_on_offer_has_an_answer_and_no_point_asks_for_sound(example, until, played):
    box = example.controls.measure
    assert box.count() > 1
    for at in range(box.count()):
        box.setCurrentIndex(at)
        box.activated.emit(at)
        until(lambda: not example.estimator.busy)
        assert example.study.measure.key == box.currentData()
    example.view.figure.picked.emit(0)
    assert not example.view.speech.runner.busy
    assert "listen" not in example.view.key.text()


def test_it_is_small_and_names_no_folder():
    assert sum(path.stat().st_size for path in EXAMPLE_FILE.parent.iterdir()) < 2_000_000
    assert not re.search(r"[/\\]", EXAMPLE_FILE.read_text("utf-8").partition('"utterances"')[2])
