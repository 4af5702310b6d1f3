import csv
import os

import numpy as np
import pytest
import soundfile
import textgrid
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QLabel

from made_up import folder_of
from small_corpora import small_corpora
from sounds import joined
from window_fixtures import cells_of
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.recipe import Recipe
from xemo.segments.voices import VoiceSettings
from xemo.train import train_model


@pytest.fixture
def page(window, small_model, speech, tmp_path, drop, until):
    sound, spans = joined(speech[:13])
    folder_of(tmp_path, ["short.flac"], speech[20:])
    (tmp_path / "broken.wav").write_text("not audio")
    soundfile.write(tmp_path / "talk.wav", np.stack([sound, 0 * sound], axis=1), 16000)
    grid = textgrid.TextGrid()
    grid.append(textgrid.IntervalTier("guest"))
    grid[0].add(*spans[3], "words")
    grid.write(str(tmp_path / "talk.TextGrid"))
    window.project.set_model(load_model(small_model))
    # Or the rows would depend on whether an earlier test has installed the encoders.
    window.project.set_voices(VoiceSettings(count=1))
    drop(tmp_path / "talk.wav", tmp_path / "short.flac", tmp_path / "broken.wav")
    assert window.current_page == "recordings"
    until(lambda: window.page("recordings").findings)
    return window.page("recordings")


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def test_the_table_sorts_and_filters(page, qtbot):
    table = page.tables.utterances
    assert (len(table.shown), len(page.tables.files.shown)) == (15, 3)
    for _ in range(2):
        QApplication.sendEvent(
            table, QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, QPoint(), QPoint())
        )
        menu = QApplication.activePopupWidget()
        menu.setActiveAction(next(each for each in menu.actions() if each.text() == "Sort by Start"))
        qtbot.keyClick(menu, Qt.Key.Key_Return)
    assert table.shown[0].start == max(each.start or 0 for each in table.shown)
    pick(page.tables.only, "")
    assert [each.recording.path.name for each in table.shown] == ["broken.wav"]
    pick(page.tables.only, None)
    qtbot.keyClicks(page.tables.search, "SHORT")
    assert [each.recording.path.name for each in table.shown] == ["short.flac"]


def test_the_summaries_show_the_sheets_columns(window, small_model, speech, tmp_path, drop, until):
    root = folder_of(tmp_path / "study", ["P01_pre.flac", "P01_post.flac"], speech[:2])
    (root / "people.csv").write_text("ID,group\n1,control\n")
    window.project.set_model(load_model(small_model))
    page = window.show_page("recordings")
    drop(*root.glob("*.flac"))
    until(lambda: page.findings)
    files, speakers = page.tables.files.model(), page.tables.speakers.model()
    assert {files.index(row, 3).data() for row in range(2)} == {"pre", "post"}
    assert [speakers.index(0, column).data() for column in range(3)] == ["1", "control", "2"]


def test_a_click_on_the_timeline_plays_that_utterance(page, qtbot, microphone, until):
    until(lambda: not page.view.loader.busy)
    assert len(page.view.timeline.marks) == 13
    plot = page.view.timeline.childAt(page.view.timeline.rect().center())
    qtbot.mouseClick(plot, Qt.MouseButton.LeftButton, pos=QPoint(plot.width() - 8, plot.height() // 2))
    assert page.tables.utterances.current is page.findings.predictions[12]
    qtbot.waitSignal(page.view.play_button.position_changed, timeout=60_000).wait()


def test_a_channel_or_a_tier_can_be_chosen(page, until):
    pick(page.tier, "guest")
    until(lambda: page.findings.request.tier)
    assert [file.utterances for file in page.findings.files] == [1, 0, 0]
    pick(page.channel, 1)
    until(lambda: page.findings.request.channel)
    assert page.findings.predictions[0].status == "silent"


def test_a_spreadsheet_is_written_for_this_computers_locale(page, tmp_path, answer, until):
    answer(tmp_path / "out.csv")
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    page.export_button.menu().actions()[0].trigger()
    QLocale.setDefault(usual)
    until(lambda: "Saved" in page.exporting.notice.text())
    text = (tmp_path / "out.csv").read_text("utf-8")
    rows = list(csv.DictReader(text.removeprefix("\ufeff").splitlines(), delimiter=";"))
    assert text.startswith("\ufefffile;")
    assert [row["label"] for row in rows] == [each.label for each in page.findings.predictions]
    assert "," in rows[0]["end"]
    assert "kcca-linear" in rows[0]["model"]


def test_a_folder_that_was_refused_does_not_spoil_the_next_drop(window, small_model, speech, tmp_path, until):
    window.project.set_model(load_model(small_model))
    page = window.show_page("recordings")
    page.take_drop([tmp_path])
    until(lambda: "no audio files" in page.job.notice.text())
    page.take_drop(speech[:1])
    until(lambda: not page.job.runner.busy)
    assert [each.status for each in page.findings.predictions] == ["ok"]


def test_what_is_missing_and_what_cannot_be_read_are_shown(page, speech, tmp_path, drop, until):
    (folder := tmp_path / "more").mkdir()
    soundfile.write(folder / "half.wav", *soundfile.read(speech[0]))
    os.truncate(folder / "half.wav", 40_044)
    (folder / "call.vox").write_bytes(bytes(range(256)))
    drop(folder)
    until(lambda: len(page.findings.files) == 5)
    model = page.tables.utterances.model()
    cells = {
        model.index(row, at).data() for row in range(model.rowCount()) for at in range(model.columnCount())
    }
    assert "cut short: sound is missing after 1.2 s" in cells
    assert any(cell.startswith("unreadable: it has no header") for cell in cells)


def test_undo_brings_back_a_cleared_list_and_leaves_the_labels(page, until):
    project, rows = page.project, len(page.findings.predictions)
    project.add_label(HumanLabel(Purpose.CHECK, "sound", "place", "", 0, 1, valence="negative"))
    page.clear()
    assert (page.findings, project.state.recordings.paths) == (None, ())
    project.history.undo()
    until(lambda: page.findings)
    assert (len(page.findings.predictions), len(project.labels)) == (rows, 1)
    project.history.redo()
    assert page.findings is None


def test_calm_speech_is_shown_as_neutral_and_exported_as_the_command_does(
    window, speech, tmp_path, answer, until
):
    def exported():
        answer(path := tmp_path / f"{len(list(tmp_path.iterdir()))}.csv")
        page.export_button.export_table("utterances")
        until(lambda: path.name in page.exporting.notice.text())
        return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))

    source, target = small_corpora(tmp_path, speech, ["one", "two"])
    model = train_model([source], target, Recipe(features="is09"))
    two, three = (predict(model, target, task).labels for task in (None, "valence3"))
    window.project.put_corpus(target)
    window.project.set_model(model)
    (page := window.show_page("recordings")).take_drop([target.root])
    until(lambda: page.findings)
    assert [each.label for each in page.tables.utterances.shown] == three
    assert "neutral" in set(three) - set(two)
    assert page.tables.speakers.model().headerData(4, Qt.Orientation.Horizontal) == "● neutral"
    page.tables.utterances.selectRow(row := three.index("neutral"))
    assert "● neutral" in cells_of(page.tables.utterances)[row]
    assert [mark.label for mark in page.view.timeline.marks] == ["neutral"]
    assert [page.task.itemData(at) for at in range(page.task.count())] == ["valence3", "emotion"]

    rows = exported()
    assert ([row["label"] for row in rows], "p_neutral" in rows[0]) == (two, False)
    page.export_button.two_classes.trigger()
    until(lambda: not page.job.runner.busy)
    rows = exported()
    assert ([row["label"] for row in rows], "p_neutral" in rows[0]) == (three, True)


def test_a_two_class_model_says_so_and_offers_no_choice_of_classes(window, speech, tmp_path, until):
    source, target = small_corpora(tmp_path, speech, ["one", "two"])
    window.project.set_model(train_model([source], target, Recipe(method="kcca-linear")))
    (page := window.show_page("recordings")).take_drop([target.root])
    until(lambda: page.findings)
    assert (page.task.isVisible(), page.export_button.two_classes.isVisible()) == (False, False)
    texts = " ".join(each.text() for each in page.findChildren(QLabel) if each.isVisible())
    assert ("counts calm speech as positive" in texts, "arousal" in texts) == (True, False)
    rows = page.findings.predictions
    calm = next(each for each in rows if each.label == "positive" and each.valence_score < 0)
    page.tables.utterances.choose(calm)
    assert [mark.label for mark in page.view.timeline.marks] == ["neutral"]
