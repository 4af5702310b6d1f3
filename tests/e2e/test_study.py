"""From a folder of interviews and a participant sheet to a report, in the real window."""

import csv
import html
import shutil

import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QAbstractButton, QPushButton

from made_up import xemo
from planted_study import GROUPS, MISNAMED, awkward_study, planted_interviews
from section_steps import mark_by_searching, write_transcript
from window_fixtures import cells_of, click_cell, drop_on
from xemo.text.numbers import parse_number
from xemo_gui.pages.study.filter_dialog import FilterDialog
from xemo_gui.widgets.manifest.match_dialog import MatchDialog

NOT_ON_BUTTONS = 3
"""Two clicks are on cells, and one is on Save in a file dialog, which the test answers."""


class Clicks(QObject):
    count = 0

    def eventFilter(self, watched, event):
        self.count += event.type() == QEvent.Type.MouseButtonRelease and isinstance(watched, QAbstractButton)
        return False


def nearly(cell):
    return cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-3, abs=1.5e-4)


def rows_of(path):
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return [
        {name: cell if parse_number(cell) is None else float(cell) for name, cell in row.items()}
        for row in rows
    ]


def test_twelve_interviews_and_an_awkward_sheet_give_a_report_with_the_planted_change(
    launch, app, corpora, encoders, tmp_path, answer, click, until
):
    # The starter learned from nEMO, so this tries the way through and is no measure of accuracy.
    folder, sheet = awkward_study(corpora / "nemo", tmp_path)
    window = launch()
    assert window.current_page == "start"
    app.installEventFilter(clicks := Clicks())
    drop_on(window, folder, sheet)
    start = window.page("start")
    editor = start.review.editor
    until(lambda: editor.is_ready and editor.contents.corpus.manifest.sheets)
    assert (
        editor.counts.text() == "7 participants · 2 visits · 12 recordings · 1 missing · 1 not in the sheet"
    )
    assert (start.job.runner.busy, window.project.model) == (False, None)

    grid = editor.participants
    click_cell(grid.table, f"not in the sheet: {MISNAMED}")
    click(grid.match_button)
    dialog = window.findChild(MatchDialog)
    assert cells_of(dialog.entries)[0][:2] == ["P05", "none for “after”"]
    click_cell(dialog.entries, "P05")
    click(dialog.match_button)
    until(lambda: editor.counts.text() == "6 participants · 2 visits · 12 recordings")
    assert {cells[0]: cells[-1] for cells in cells_of(grid.table)} == GROUPS

    click(start.review.confirm_button)
    until(lambda: window.current_page == "study")
    page = window.page("study")
    until(lambda: page.study)
    answer(report := tmp_path / "report.html")
    click(page.save_buttons.report_button)
    until(lambda: report.name in page.saving.notice.text())
    app.removeEventFilter(clicks)
    assert 0 < clicks.count <= 8 - NOT_ON_BUTTONS

    study = page.study
    assert study.data.participants.levels == tuple(GROUPS)
    assert list(study.factors.values()) == [("before", "after"), ("control", "treatment")]
    for measure, sign in (("valence_score", 1), ("share_negative", -1)):
        controls, treated, interaction, *_ = (
            each.best for own in study.analyses for each in own.effects if each.measure.key == measure
        )
        # The starter learns again without these actors, so it hears only a part of the planted change.
        assert not controls.is_found
        assert min(sign * treated.estimate, sign * interaction.estimate) > 0.25
        assert abs(controls.estimate) < 0.15
    assert study.primary.best.is_found
    written = html.unescape(report.read_text("utf-8"))
    assert "from “before” to “after” was more positive for “treatment” than for “control”" in study.headline
    assert all(each in written for each in (study.headline, *study.cautions))

    options = [word for name in study.factors for word in ("--by", name)]
    tables = {"--csv": "Participants (CSV)…", "--effects-csv": "Effects (CSV)…"}
    options += [word for option in tables for word in (option, tmp_path / f"command{option}.csv")]
    # The match by hand must give what the command gives once the typo is mended.
    mended = shutil.copytree(folder, tmp_path / "mended" / folder.name)
    (mended / MISNAMED).rename(mended / "P05_after.wav")
    finished = xemo("study", mended, "--sheet", sheet, *options)
    assert finished.returncode == 0, finished.stderr
    for option, title in tables.items():
        answer(path := tmp_path / f"window{option}.csv")
        next(each for each in page.save_buttons.menu.actions() if each.text() == title).trigger()
        until(lambda path=path: path.name in page.saving.notice.text())
        # Sums on another number of threads can move the last digit that is written.
        expected = rows_of(tmp_path / f"command{option}.csv")
        assert rows_of(path) == [{name: nearly(cell) for name, cell in row.items()} for row in expected]

    click(
        next(
            each
            for each in page.view.interviewer.findChildren(QPushButton)
            if each.isVisible() and "Yes" in each.text()
        )
    )
    assert page.study is None
    until(lambda: page.study)
    assert not page.view.interviewer.isVisible()
    assert {each.recording.speaker for each in page.study.data.predictions if each.label} == set(GROUPS)
    assert page.study.effects[1].best.estimate == pytest.approx(study.effects[1].best.estimate, abs=0.1)


def test_three_visits_give_a_report_on_one_section_with_a_slope_adjusted_for_age(
    launch, corpora, encoders, tmp_path, answer, click, until
):
    folder, rows = tmp_path / "Interviews", ["Participant,Visit,Age,PHQ-9"]
    for name, visit, negative, interview in planted_interviews(corpora / "nemo", with_follow_up=True):
        path = interview.save(folder / f"{name}_{visit}.wav")
        if path.stem != "P04_after":
            write_transcript(path, interview)
        rows.append(f"{name},{visit},{30 + 7 * int(name[-1]) % 23},{2 * negative + 1}")
    (sheet := tmp_path / "Participants.csv").write_text("\n".join(rows), "utf-8")
    window = launch()
    drop_on(window, folder, sheet)
    review = window.page("start").review
    until(lambda: review.editor.is_ready and review.editor.contents.corpus.manifest.sheets)
    assert review.editor.counts.text() == "6 participants · 3 visits · 18 recordings"
    click(review.confirm_button)
    until(lambda: window.current_page == "study")
    page = window.page("study")
    until(lambda: page.study)
    assert page.study.primary.contrast.name.lower() == "visit: overall"
    whole_seconds = sum(each.seconds for each in page.study.observations)

    mark_by_searching(window, until, "how did you sleep", "sleep")
    window.show_page("study")
    until(lambda: page.study and "section" in page.study.data.columns)
    click(page.controls.filter_button)
    dialog = page.findChild(FilterDialog)
    dialog.boxes["section"][""].setCheckState(0, Qt.CheckState.Unchecked)
    click(dialog.apply_button)
    until(lambda: page.study)
    for box, text in ((page.controls.against, "PHQ-9"), (page.controls.factors[0], "nothing")):
        box.setCurrentText(text)
        box.activated.emit(box.currentIndex())
        until(lambda: page.study)
    next(each for each in page.controls.adjust_menu.actions() if each.text() == "Age").trigger()
    until(lambda: page.study)
    answer(report := tmp_path / "report.html")
    click(page.save_buttons.report_button)
    until(lambda: report.name in page.saving.notice.text())

    study, written = page.study, html.unescape(report.read_text("utf-8"))
    assert study.headline.startswith("Where “section” is “sleep”, a participant’s valence was lower when")
    assert "adjusted for “Age”" in study.headline
    assert page.view.slope_figure.isVisible()
    assert study.headline in page.view.findings.toPlainText()
    assert 0.2 < sum(each.seconds for each in study.observations) / whole_seconds < 0.9
    assert "Left out, with no speech in “sleep” of “section”: P04_after.wav." in study.notes
    assert all(each in written for each in (study.headline, "P04_after.wav", "“Age” (as a number)"))
    window.project.save_wanted.emit()
    options = ["--against", "PHQ-9", "--adjust", "age", "--only", "section=sleep"]
    assert study.headline in xemo("study", window.project.database.path, *options).stdout
