"""From a folder of interviews and a participant sheet to a report, in the real window."""

import csv
import html
import shutil

import pytest
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QAbstractButton, QPushButton

from made_up import xemo
from planted_study import GROUPS, MISNAMED, awkward_study
from window_fixtures import cells_of, click_cell, drop_on
from xemo.text.numbers import parse_number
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
            each.best for each in study.all_effects if each.measure.key == measure
        )
        assert (controls.is_found, treated.is_found, interaction.is_found) == (False, True, True)
        assert sign * treated.estimate > 0.5
        assert abs(controls.estimate) < 0.15
    written = html.unescape(report.read_text("utf-8"))
    assert "For “treatment”, valence was higher for “after” than for “before”" in written
    assert "For “control”, valence showed no clear difference between “after” and “before”" in written
    assert all(each in written for each in (*study.findings, *study.cautions))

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
