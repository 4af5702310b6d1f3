"""The table of who is who, as a researcher corrects and confirms it."""

import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog, QLineEdit

from made_up import folder_of
from window_fixtures import cells_of, click_cell
from xemo.corpus.manifest import Role
from xemo_gui.widgets.manifest.match_dialog import MatchDialog

CONTROL = Qt.KeyboardModifier.ControlModifier
NAMES = ["P01_pre", "P01_post", "P02_pre", "P02_pre (2)", "P02_post", "P03_pre", "P30_post"]
SHEET = "Code,Group\nP01,control\nP02,patient\nP03,patient\nP04,control\n"


@pytest.fixture
def study(speech, tmp_path):
    (sheet := tmp_path / "people.csv").write_text(SHEET)
    return folder_of(tmp_path / "study", [f"{name}.flac" for name in NAMES], speech[::40]), sheet


@pytest.fixture
def editor(window, study, drop, until):
    drop(*study)
    editor = window.page("start").review.editor
    until(lambda: editor.is_ready and editor.contents.corpus.manifest.sheets)
    return editor


@pytest.fixture
def settle(editor, until):
    return lambda: until(lambda: editor.is_ready)


def type_into(table, text):
    """Types over the current cell, as in a spreadsheet."""
    QTest.keyClicks(table, text[0])
    (field,) = (each for each in table.findChildren(QLineEdit) if each.isVisible())
    QTest.keyClicks(field, text[1:])
    QTest.keyClick(field, Qt.Key.Key_Return)
    QTest.qWait(1)


def by_file(editor, heading):
    return {row.file[:-5]: row.value(heading) for row in editor.reviser.corpus.manifest.rows if row.counts}


def test_gaps_doubles_and_strays_are_marked_in_words_before_any_long_work(window, editor):
    assert cells_of(editor.participants.table) == [
        ["P01", "P01_pre.flac", "P01_post.flac", "control"],
        ["P02", "double: 2 recordings", "P02_post.flac", "patient"],
        ["P03", "P03_pre.flac", "missing", "patient"],
        ["P04", "missing", "missing", "control"],
        ["P30", "", "not in the sheet: P30_post.flac", ""],
    ]
    assert editor.counts.text().endswith("7 recordings · 3 missing · 1 double · 1 not in the sheet")
    assert (window.page("start").job.runner.busy, window.project.model) == (False, None)


def test_a_double_is_opened_heard_left_out_and_taken_back(editor, settle, click, until, played):
    listed = editor.recordings
    click_cell(editor.participants.table, "double: 2 recordings")
    QTest.keyClick(editor.participants.table, Qt.Key.Key_Return)
    assert [cells[:2] for cells in cells_of(listed.table)] == [
        ["P02_pre (2).flac", "double"],
        ["P02_pre.flac", "double"],
    ]
    click(listed.play_button)
    until(lambda: played)
    click(listed.leave_button)
    settle()
    assert [cells[1] for cells in cells_of(listed.table)] == ["left out: by hand", ""]
    assert "P02_pre (2)" not in by_file(editor, Role.SPEAKER)
    assert listed.leave_button.text() == "Take back"
    click(listed.leave_button)
    settle()
    assert "1 double" in editor.counts.text()


def test_a_match_brings_the_sheets_values_and_is_undone_and_redone(window, editor, settle, click):
    click_cell(editor.participants.table, "not in the sheet: P30_post.flac")
    click(editor.participants.match_button)
    dialog = window.findChild(MatchDialog)
    assert [cells[:2] for cells in cells_of(dialog.entries)] == [
        ["P03", "none for “post”"],
        ["P04", "none yet"],
        ["P01", ""],
        ["P02", ""],
    ]
    assert not dialog.match_button.isEnabled()
    click_cell(dialog.entries, "P03")
    click(dialog.match_button)
    for press, group in ((editor.undo_button, "patient"), (editor.redo_button, ""), (None, "patient")):
        settle()
        assert by_file(editor, "Group")["P30_post"] == group
        if press:
            click(press)


def test_several_cells_are_typed_into_at_once_and_each_says_where_it_is_from(editor, settle):
    editor.tabs.setCurrentWidget(editor.recordings)
    table = editor.recordings.table
    index = click_cell(table, "P01_pre.flac", "Group")
    assert "the participant sheet (people.csv, row 2)" in index.data(Qt.ItemDataRole.ToolTipRole)
    assert index.data(Qt.ItemDataRole.FontRole) is None
    click_cell(table, "P03_pre.flac", "Group", CONTROL)
    type_into(table, "<b>pilot")
    settle()
    assert [name for name, group in by_file(editor, "Group").items() if group == "<b>pilot"] == [
        "P01_pre",
        "P03_pre",
    ]
    assert "“&lt;b&gt;pilot”, from your edit" in index.data(Qt.ItemDataRole.ToolTipRole)
    assert index.data(Qt.ItemDataRole.FontRole).bold()
    assert cells_of(editor.participants.table)[0][-1] == "control / <b>pilot"
    assert len(table.selected_rows) == 2


def test_edits_in_quick_succession_all_land_and_one_that_cannot_says_why(editor, settle, click):
    rows = editor.reviser.corpus.manifest.rows
    for number, row in enumerate(rows):
        editor.reviser.edit([row], "Room", str(number))
    assert not editor.confirm_button.isEnabled()
    settle()
    assert list(by_file(editor, "Room").values()) == list("0123456")
    editor.participants.table.selectAll()
    click(editor.participants.leave_button)
    settle()
    assert "At least one recording" in editor.job.notice.text()
    assert len(editor.reviser.corpus.clips) == len(NAMES)


def test_a_participants_group_is_corrected_for_every_visit_and_a_new_column_is_typed(
    editor, settle, monkeypatch
):
    click_cell(editor.participants.table, "P01", "Group")
    type_into(editor.participants.table, "patient")
    settle()
    assert [by_file(editor, "Group")[name] for name in NAMES[:2]] == ["patient", "patient"]
    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("Site", True))
    editor.menu.aboutToShow.emit()
    next(each for each in editor.menu.actions() if each.text() == "Add a column").menu().actions()[
        0
    ].trigger()
    click_cell(editor.recordings.table, "P03_pre.flac", "Site")
    type_into(editor.recordings.table, "north")
    settle()
    assert by_file(editor, "Site")["P03_pre"] == "north"


def test_going_back_keeps_a_table_that_was_edited(window, editor, settle, study, click, drop):
    editor.reviser.edit(editor.reviser.corpus.manifest.rows[-1:], Role.SPEAKER, "P03")
    settle()
    click(window.page("start").review.back_button)
    assert not editor.isVisible()
    drop(study[0])
    settle()
    assert (editor.isVisible(), by_file(editor, "Group")["P30_post"]) == (True, "patient")


def test_a_sheet_that_fits_nothing_is_explained_and_the_table_stays(editor, settle, drop, tmp_path):
    before = editor.reviser.corpus
    (tmp_path / "other.csv").write_text("Town,Size\nOslo,big\nBath,small\n")
    drop(tmp_path / "other.csv")
    settle()
    assert "No column of other.csv" in editor.job.notice.text()
    assert editor.reviser.corpus is before


def test_study_offers_the_table_until_it_is_confirmed_and_then_lists_changes(
    window, editor, settle, study, speech, encoders, click, confirm, drop, until
):
    folder, sheet = study
    editor.reviser.edit(editor.reviser.corpus.manifest.rows[-1:], Role.SPEAKER, "P03")
    settle()
    page = window.show_page("study")
    assert page.review.isVisible()
    assert not (page.study or page.job.runner.busy or page.save_buttons.isVisible())
    confirm(page)
    until(lambda: page.study)
    assert not page.changes.isVisible()

    shutil.copy(speech[1], folder / "P04_pre.flac")
    sheet.write_text(SHEET.replace("P02,patient", "P02,control"))
    corpora = window.show_page("corpora")
    drop(folder)
    prompt = corpora.details.editor.prompt
    until(prompt.accept_button.isVisible)
    assert "New: P04_pre.flac" in prompt.changes.text()
    assert "P02 from “patient” to “control”" in prompt.changes.text()
    window.show_page("study")
    until(lambda: page.study)
    assert page.changes.changes.text() == prompt.changes.text()
    assert page.study.data.participants.levels == ("P01", "P02", "P03")
    click(page.changes.accept_button)
    until(lambda: page.study and not page.changes.isVisible())
    assert page.study.data.participants.levels == ("P01", "P02", "P03", "P04")
    assert (by_file(editor, "Group")["P02_post"], by_file(editor, Role.SPEAKER)["P30_post"]) == (
        "control",
        "P03",
    )


@pytest.mark.parametrize("listed", ["study", "."])
def test_the_recordings_page_follows_the_edits(window, editor, settle, encoders, until, tmp_path, listed):
    *_, stray = rows = editor.reviser.corpus.manifest.rows
    editor.reviser.edit([stray], Role.SPEAKER, "P03")
    editor.reviser.leave_out([row for row in rows if "(2)" in row.file])
    settle()
    page = window.show_page("recordings")
    page.take_drop([tmp_path / listed])
    until(lambda: page.findings)
    heard = {each.recording.path.stem: each.recording.speaker for each in page.findings.predictions}
    assert heard == by_file(editor, Role.SPEAKER)
    assert (len(heard), heard["P30_post"]) == (6, "P03")
