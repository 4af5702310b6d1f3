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
def page(window, speech, tmp_path):
    for corpus in small_corpora(tmp_path, speech, ["one", "<b>two"]):
        window.project.put_corpus(corpus)
    page = window.show_page("compare")
    setup = page.setup
    setup.methods.tick_only(["kcca-linear"])
    setup.classifier.setCurrentIndex(setup.classifier.findData("simple-logistic"))
    return page


def press(qtbot, page, button):
    qtbot.keyClick(button, Key.Key_Space)
    qtbot.waitUntil(lambda: not page.job.runner.busy, timeout=120_000)


def test_compare_and_look_into_a_cell_by_keyboard(window, page, qtbot, monkeypatch):
    played = []
    monkeypatch.setattr(player, "play", lambda samples, progress: played.append(samples))
    press(qtbot, page, page.run_button)
    assert QApplication.focusWidget() is page.heat_map
    qtbot.keyClick(page.heat_map, Key.Key_Right)
    qtbot.keyClick(page.heat_map, Key.Key_Down)
    score, details = page.comparison.cells[page.heat_map.place].score, page.details
    assert details.heading.text() == "KCCA, linear: <b>two → one"
    assert page.heat_map.currentItem().text().startswith(f"{score.uar.value:.1f}")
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


def test_the_table_fills_as_it_runs_and_resumes_after_cancel(page, qtbot, monkeypatch):
    turns, run_trial = threading.Semaphore(1), runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *given: turns.acquire(timeout=30) and run_trial(*given))
    page.run_button.click()
    qtbot.waitUntil(lambda: bool(page.comparison and page.comparison.cells), timeout=60_000)
    assert float(page.heat_map.item(0, 0).text()) > 0
    assert [page.heat_map.item(0, 1).text(), page.heat_map.item(1, 0).text()] == ["…", ""]
    qtbot.keyClick(page.heat_map, Key.Key_Escape)
    qtbot.waitUntil(page.resume_button.isVisible)
    turns.release(10)
    assert (page.conclusion.text(), page.heat_map.item(0, 1).text()) == ("1 of 4 cells are done.", "")
    press(qtbot, page, page.resume_button)
    assert "highest mean UAR" in page.conclusion.text()
    assert not page.resume_button.isVisible()


def test_a_failed_cell_shows_its_reason(window, page, qtbot, speech, tmp_path):
    window.project.put_corpus(load_corpus(small_folder(tmp_path / "copy", speech, 0)))
    page.setup.methods.tick_only(["direct-c"])
    press(qtbot, page, page.run_button)
    page.heat_map.setCurrentCell(1, 0)
    assert page.heat_map.currentItem().text() == "failed"
    assert "in a source too" in page.details.summary.toPlainText()
    assert not page.details.tabs.isVisible()


def test_every_export(page, qtbot, tmp_path, answer):
    (tmp_path / "figures-1").mkdir()
    page.setup.corpora.tick_only([str(tmp_path / "one")])
    page.setup.methods.tick_only(["direct-c"])
    press(qtbot, page, page.run_button)
    names = ("comparison.html", "comparison.csv", "comparison.tex", "")
    for action, name in zip(page.export_button.menu().actions(), names, strict=True):
        answer(tmp_path / name)
        action.trigger()
        qtbot.waitUntil(lambda: page.job.notice.text().startswith("Saved"), timeout=60_000)
    for name in (*names[:3], "figures-2/heat-map.svg"):
        assert "Direct C" in (tmp_path / name).read_text("utf-8").replace("direct-c", "Direct C")


def test_a_paper_fixes_the_methods_and_shows_its_claims(page, qtbot):
    setup = page.setup
    setup.protocol.setCurrentIndex(setup.protocol.findData("sagha2016"))
    assert len(setup.methods.ticked) == 7
    assert not setup.methods.isEnabled()
    page.run_button.click()
    qtbot.waitUntil(lambda: bool(page.comparison and len(page.comparison.cells) > 1), timeout=60_000)
    page.job.cancel_button.click()
    page.paper_button.click()
    assert page.paper_view.isVisible()
    assert "one → <b>two" in page.paper_view.toPlainText()
    assert "SHLA beats Direct SC" in page.paper_view.toPlainText()
    page.change_button.click()
    setup.protocol.setCurrentIndex(0)
    assert setup.methods.ticked == ["kcca-linear"]


def test_nothing_runs_without_a_method(page):
    page.setup.methods.tick_only([])
    assert not page.run_button.isEnabled()


def test_choosing_a_cell_leaves_its_shade(page, qtbot):
    def shade():
        box = page.heat_map.visualItemRect(page.heat_map.item(1, 1))
        return page.heat_map.viewport().grab().toImage().pixelColor(box.left() + 8, box.center().y())

    press(qtbot, page, page.run_button)
    before = shade()
    page.heat_map.setCurrentCell(1, 1)
    assert shade() == before


def test_methods_stand_under_their_papers(window, page, qtbot):
    methods, box = page.setup.methods, window.show_page("train").settings.choices["method"]
    listed = [methods.item(number).text().split(":")[0] for number in range(methods.count())]
    assert listed == [box.itemText(number) for number in range(box.count())]
    assert listed[:4] == ["XEmo", "Auto", "Sagha et al. (2016)", "Direct C"]
    assert listed[listed.index("Song et al. (2015)") + 1 :][::3] == ["Direct", "Sparse transfer"]
    qtbot.keyClick(box, Key.Key_Down)
    assert window.project.recipe.method == "direct-c"

    window.show_page("compare")
    methods.tick_only(["kcca-linear", "direct-sc", "direct"])
    page.setup.against.setCurrentIndex(page.setup.against.findData("tdr"))
    page.setup.features.setCurrentIndex(page.setup.features.findData("is09"))
    press(qtbot, page, page.run_button)
    assert page.heat_map.papers.groups == {"Sagha et al. (2016)": 2, "Song et al. (2015)": 2}
    page.heat_map.setCurrentCell(0, 2)
    assert page.details.heading.text().startswith("TDR")
    assert page.heat_map.horizontalHeaderItem(2).text().startswith("TDR")


def test_a_cell_becomes_the_model_in_use_and_its_score_is_called_optimistic(
    window, page, qtbot, click, until
):
    press(qtbot, page, page.run_button)
    page.heat_map.setCurrentCell(2, 1)
    assert not page.details.use_button.isVisible(), "a mean has no one model"
    page.heat_map.setCurrentCell(1, 1)
    cell = page.comparison.cells[page.heat_map.place]
    click(page.details.use_button)
    until(lambda: window.current_page == "results")
    card, results = window.project.model.card, window.page("results").scores
    assert (card.method, card.sources, card.target) == ("kcca-linear", ("<b>two",), "one")
    until(lambda: results.heading.text().endswith("scored on one (optimistic)"))
    assert results.view.uar.text() == f"{cell.score.uar.value:.1f}%"
    assert "A score on “one” is optimistic" in results.notes.text()


@pytest.mark.parametrize("compared", [False, True])
def test_a_method_chosen_on_train_is_optimistic_only_after_a_comparison(window, page, qtbot, until, compared):
    if compared:
        press(qtbot, page, page.run_button)
    window.project.set_recipe(Recipe(method="kcca-linear"))
    window.show_page("train").train()
    until(lambda: window.current_page == "results")
    results = window.page("results").scores
    until(lambda: "scored on" in results.heading.text())
    assert results.heading.text().endswith("(optimistic)") == compared


@pytest.fixture
def sweeping(page, qtbot, click):
    press(qtbot, page, page.run_button)
    assert not page.details.sweep_button.isVisible(), "Direct SC has no setting"
    page.heat_map.setCurrentCell(0, 1)
    click(page.details.sweep_button)
    return page.findChild(SweepDialog)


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
    assert "is optimistic" in window.page("results").scores.notes.text()


def test_a_cancelled_sweep_keeps_its_points(sweeping, click, until, monkeypatch):
    turns, run_trial = threading.Semaphore(1), runner.run_trial
    monkeypatch.setattr(runner, "run_trial", lambda *given: turns.acquire(timeout=30) and run_trial(*given))
    click(sweeping.run_button)
    until(lambda: sweeping.sweep.points)
    click(sweeping.job.cancel_button)
    turns.release(10)
    assert (len(sweeping.table.shown), sweeping.run_button.isEnabled()) == (1, True)
    sweeping.reject()
