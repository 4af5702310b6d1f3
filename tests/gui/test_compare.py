import csv
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from small_corpora import small_corpora, small_folder
from window_fixtures import cells_of
from xemo.compare import runner
from xemo.corpus.load import load_corpus
from xemo.recipe import Recipe
from xemo_gui.pages.compare.sweep_dialog import SweepDialog
from xemo_gui.theme import look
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
    for _ in range(6):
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


def test_methods_stand_under_their_papers(window, tab, qtbot):
    methods, box = tab.setup.methods, window.show_page("train").settings.choices["method"]
    listed = [methods.item(number).text().split(":")[0] for number in range(methods.count())]
    assert listed == [box.itemText(number) for number in range(box.count())]
    assert listed[:4] == ["XEmo", "Auto", "Sagha et al. (2016)", "Direct C"]
    assert listed[listed.index("Song et al. (2015)") + 1 :][::3] == ["Direct", "Sparse transfer"]
    qtbot.keyClick(box, Key.Key_Down)
    assert window.project.recipe.method == "direct-c"

    window.show_page("compare")
    methods.tick_only(["kcca-linear", "direct-sc", "direct"])
    tab.setup.against.setCurrentIndex(tab.setup.against.findData("tdr"))
    tab.setup.features.setCurrentIndex(tab.setup.features.findData("is09"))
    press(qtbot, tab, tab.run_button)
    assert tab.heat_map.papers.groups == {"Sagha et al. (2016)": 2, "Song et al. (2015)": 2}
    tab.heat_map.setCurrentCell(0, 2)
    assert tab.details.heading.text().startswith("TDR")
    assert tab.heat_map.horizontalHeaderItem(2).text().startswith("TDR")


def test_a_cell_becomes_the_model_in_use_and_its_score_is_called_optimistic(window, tab, qtbot, click, until):
    press(qtbot, tab, tab.run_button)
    tab.heat_map.setCurrentCell(2, 1)
    assert not tab.details.use_button.isVisible(), "a mean has no one model"
    tab.heat_map.setCurrentCell(1, 1)
    cell = tab.comparison.cells[tab.heat_map.place]
    click(tab.details.use_button)
    until(lambda: window.current_page == "results")
    card, results = window.project.model.card, window.page("results").score_tab
    assert (card.method, card.sources, card.target) == ("kcca-linear", ("<b>two",), "one")
    until(lambda: results.heading.text().endswith("scored on one (optimistic)"))
    assert results.view.uar.text() == f"{cell.score.uar.value:.1f}%"
    assert "A score on “one” is optimistic" in results.notes.text()


@pytest.mark.parametrize("compared", [False, True])
def test_a_method_chosen_on_train_is_optimistic_only_after_a_comparison(window, tab, qtbot, until, compared):
    if compared:
        press(qtbot, tab, tab.run_button)
    window.project.set_recipe(Recipe(method="kcca-linear"))
    window.show_page("train").train()
    until(lambda: window.current_page == "results")
    results = window.page("results").score_tab
    until(lambda: "scored on" in results.heading.text())
    assert results.heading.text().endswith("(optimistic)") == compared


@pytest.fixture
def sweeping(tab, qtbot, click):
    press(qtbot, tab, tab.run_button)
    assert not tab.details.sweep_button.isVisible(), "Direct SC has no setting"
    tab.heat_map.setCurrentCell(0, 1)
    click(tab.details.sweep_button)
    return tab.findChild(SweepDialog)


def test_a_sweep_is_plotted_exported_and_gives_a_model(window, sweeping, click, until, answer, tmp_path):
    sweeping.setting.setCurrentText("Canonical variates (N)")
    sweeping.values.setText("8, many")
    click(sweeping.run_button)
    assert sweeping.job.notice.text() == "“many” is not a number."
    sweeping.values.setText("8, 2")
    click(sweeping.run_button)
    until(lambda: not sweeping.job.runner.busy)
    uars = [point.entry.uar for point in sweeping.sweep.points]
    assert cells_of(sweeping.table) == [["2", str(uars[0])], ["8", str(uars[1])]]
    plot = sweeping.plot
    for number, uar in enumerate(uars):
        dot = plot.position(number, uar.value).toPoint()
        assert plot.grab().toImage().pixelColor(dot).name() == look.colours.accent
    answer(tmp_path / "sweep.csv")
    click(sweeping.export_button)
    until(lambda: "Saved" in sweeping.job.notice.text())
    rows = csv.DictReader((tmp_path / "sweep.csv").read_text("utf-8-sig").splitlines())
    assert [(float(row["value"]), float(row["uar"])) for row in rows] == [
        (value, round(uar.value, 2)) for value, uar in zip((2, 8), uars, strict=True)
    ]

    assert not sweeping.use_button.isEnabled(), "no value is chosen for the user"
    sweeping.table.selectRow(0)
    click(sweeping.use_button)
    until(lambda: window.current_page == "results")
    assert window.project.model.card.recipe["kcca"]["sizes"] == [2]
    assert window.project.result.score.uar == uars[0]
    assert "is optimistic" in window.page("results").score_tab.notes.text()


def test_a_cancelled_sweep_keeps_its_points(sweeping, click, until, monkeypatch):
    turns, run_trial = threading.Semaphore(1), runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *given: turns.acquire(timeout=30) and run_trial(*given))
    click(sweeping.run_button)
    until(lambda: sweeping.sweep.points)
    click(sweeping.job.cancel_button)
    turns.release(10)
    assert (len(sweeping.table.shown), sweeping.run_button.isEnabled()) == (1, True)
    sweeping.reject()
