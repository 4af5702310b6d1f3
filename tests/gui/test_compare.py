import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from small_corpora import small_corpora, small_folder
from xemo.compare import runner
from xemo.corpus.load import load_corpus
from xemo_gui.widgets import player

Key = Qt.Key


@pytest.fixture
def tab(window, speech, tmp_path):
    for corpus in small_corpora(tmp_path, speech, ["one", "<b>two"]):
        window.project.put_corpus(corpus)
    tab = window.show_page("compare").tab
    setup = tab.setup
    setup.methods.tick_only(["kcca-linear"])
    setup.classifier.setCurrentIndex(setup.classifier.findData("simple-logistic"))
    return tab


def press(qtbot, tab, button):
    qtbot.keyClick(button, Key.Key_Space)
    qtbot.waitUntil(lambda: not tab.job.runner.busy, timeout=120_000)


def test_compare_and_look_into_a_cell_by_keyboard(window, tab, qtbot, monkeypatch):
    played = []
    monkeypatch.setattr(player, "play", lambda samples, progress: played.append(samples))
    press(qtbot, tab, tab.run_button)
    assert QApplication.focusWidget() is tab.heat_map
    qtbot.keyClick(tab.heat_map, Key.Key_Right)
    qtbot.keyClick(tab.heat_map, Key.Key_Down)
    score, details = tab.comparison.cells[tab.heat_map.place].score, tab.details
    assert details.heading.text() == "KCCA, linear: <b>two → one"
    assert tab.heat_map.currentItem().text().startswith(f"{score.uar.value:.1f}")
    assert "against Direct SC" in details.summary.toPlainText()
    assert [each[0] for each in details.speakers.shown] == ["voice03", "voice08", "voice09"]
    assert len(details.scatter.after.view.target) == score.count
    assert len(details.wrong.shown) == score.count - score.confusion.trace() > 0

    details.tabs.setCurrentIndex(2)
    for _ in range(4):
        if QApplication.focusWidget() is not details.wrong:
            qtbot.keyClick(QApplication.focusWidget(), Key.Key_Tab)
    assert QApplication.focusWidget() is details.wrong
    qtbot.keyClick(details.wrong, Key.Key_Down)
    qtbot.keyClick(details.wrong, Key.Key_Return)
    qtbot.waitUntil(lambda: bool(played))
    assert len(played[0]) / 16000 == pytest.approx(details.wrong.current.recording.span[1], abs=0.01)
    details.tabs.setCurrentIndex(3)
    assert not window.grab().isNull()
    assert window.minimumSizeHint().width() <= 1280
    assert window.minimumSizeHint().height() <= 680


def test_the_table_fills_as_it_runs_and_resumes_after_cancel(tab, qtbot, monkeypatch):
    turns, run_trial = threading.Semaphore(1), runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *given: turns.acquire(timeout=30) and run_trial(*given))
    tab.run_button.click()
    qtbot.waitUntil(lambda: bool(tab.comparison and tab.comparison.cells), timeout=60_000)
    assert float(tab.heat_map.item(0, 0).text()) > 0
    assert [tab.heat_map.item(0, 1).text(), tab.heat_map.item(1, 0).text()] == ["…", ""]
    qtbot.keyClick(tab.heat_map, Key.Key_Escape)
    qtbot.waitUntil(tab.resume_button.isVisible)
    turns.release(10)
    assert (tab.conclusion.text(), tab.heat_map.item(0, 1).text()) == ("1 of 4 cells are done.", "")
    press(qtbot, tab, tab.resume_button)
    assert "highest mean UAR" in tab.conclusion.text()
    assert not tab.resume_button.isVisible()


def test_a_failed_cell_shows_its_reason(window, tab, qtbot, speech, tmp_path):
    window.project.put_corpus(load_corpus(small_folder(tmp_path / "copy", speech, 0)))
    tab.setup.methods.tick_only(["direct-c"])
    press(qtbot, tab, tab.run_button)
    tab.heat_map.setCurrentCell(1, 0)
    assert tab.heat_map.currentItem().text() == "failed"
    assert "in a source too" in tab.details.summary.toPlainText()
    assert not tab.details.tabs.isVisible()


def test_every_export(tab, qtbot, tmp_path, answer):
    (tmp_path / "figures-1").mkdir()
    tab.setup.corpora.tick_only([str(tmp_path / "one")])
    tab.setup.methods.tick_only(["direct-c"])
    press(qtbot, tab, tab.run_button)
    names = ("comparison.html", "comparison.csv", "comparison.tex", "")
    for action, name in zip(tab.export_button.menu().actions(), names, strict=True):
        answer(tmp_path / name)
        action.trigger()
        qtbot.waitUntil(lambda: tab.job.notice.text().startswith("Saved"), timeout=60_000)
    for name in (*names[:3], "figures-2/heat-map.svg"):
        assert "Direct C" in (tmp_path / name).read_text("utf-8").replace("direct-c", "Direct C")


def test_a_paper_fixes_the_methods_and_shows_its_claims(tab, qtbot):
    setup = tab.setup
    setup.protocol.setCurrentIndex(setup.protocol.findData("sagha2016"))
    assert len(setup.methods.ticked) == 7
    assert not setup.methods.isEnabled()
    tab.run_button.click()
    qtbot.waitUntil(lambda: bool(tab.comparison and len(tab.comparison.cells) > 1), timeout=60_000)
    tab.job.cancel_button.click()
    tab.paper_button.click()
    assert tab.paper_view.isVisible()
    assert "one → <b>two" in tab.paper_view.toPlainText()
    assert "SHLA beats Direct SC" in tab.paper_view.toPlainText()
    tab.change_button.click()
    setup.protocol.setCurrentIndex(0)
    assert setup.methods.ticked == ["kcca-linear"]


def test_nothing_runs_without_a_method(tab):
    tab.setup.methods.tick_only([])
    assert not tab.run_button.isEnabled()


def test_choosing_a_cell_leaves_its_shade(tab, qtbot):
    def shade():
        box = tab.heat_map.visualItemRect(tab.heat_map.item(1, 1))
        return tab.heat_map.viewport().grab().toImage().pixelColor(box.left() + 8, box.center().y())

    press(qtbot, tab, tab.run_button)
    before = shade()
    tab.heat_map.setCurrentCell(1, 1)
    assert shade() == before
