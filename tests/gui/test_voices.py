"""Choosing and correcting voices in the real window."""

import csv
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QInputDialog, QMessageBox

import xemo
from interviews import Interview
from study import menu_item, settled_page
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.progress import SILENT
from xemo.segments.selection import Selection
from xemo.segments.voices import LEFT_OUT, VoiceSettings
from xemo.system.paths import cache_dir

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def settle(until):
    def wait(page):
        until(lambda: page.findings and not (page.job.runner.busy or page.view.loader.busy))
        return page

    return wait


@pytest.fixture
def folders(interviews, tmp_path):
    """Three interviews, one more, and a fifth."""
    paths = list(interviews)
    for name, own in (("first", paths[:3]), ("second", paths[3:4]), ("loose", paths[4:5])):
        (tmp_path / name).mkdir()
        for path in own:
            shutil.copy(path, tmp_path / name)
    return tmp_path / "first", tmp_path / "second", tmp_path / "loose"


@pytest.fixture
def page(launch, folders, played, settle):
    window = launch()
    window.project.put_corpus(load_corpus(folders[0]))
    (page := window.show_page("recordings")).analyse_target()
    return settle(page)


def pick(box, value):
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def lines(page):
    return [(each.voice.speaker, each.recordings, each.voice.left_out) for each in page.voices.table.shown]


def chosen_in(page):
    """A row of the recording that bears the choice."""
    return next(
        each for each in page.findings.predictions if each.segment.voice.key in page.project.voices.kept
    )


def test_a_voice_is_left_out_of_other_corpora_of_loose_files_and_of_adapting(
    page, folders, interviews, click, settle, played, until, monkeypatch
):
    project = page.project
    page.tables.tabs.setCurrentIndex(3)
    assert [count for _, count, _ in lines(page)] == [3, 1, 1, 1]
    click(page.voices.play_button)
    until(lambda: played)
    click(page.voices.everywhere_button)
    assert not page.export_button.isEnabled()
    settle(page)
    assert "left out" in page._count.text()
    assert "skipped" not in page._count.text()
    project.put_corpus(second := load_corpus(folders[1]))
    page.take_drop(list(folders[1:]))
    assert lines(settle(page)) == [("Interviewer", 5, True), *((f"P{n}", 1, False) for n in range(1, 6))]
    assert len(page.findings.files) == len(page.findings.speakers) == 5

    analysed = [each.recording.span for each in project.predicting(second)(SILENT) if each.label]
    asked, answered = list(interviews.values())[3].seconds_within(analysed)
    assert asked < 0.05 * answered

    project.set_target(second.root)
    click((train := page.window().show_page("train")).train_button)
    until(lambda: not train.job.runner.busy)
    assert train.job.notice.text() == ""
    assert project.model.card.target == "second"
    settle(page.window().show_page("recordings"))

    monkeypatch.setattr(QInputDialog, "getText", lambda *_: ("<b>Dr & Lind", True))
    click(page.voices.name_button)
    assert lines(settle(page))[0] == ("<b>Dr & Lind", 5, True)

    # Taken back in the very recording that bears the choice, it stays out of the others.
    page.tables.utterances.choose(chosen_in(page))
    click(page.voices.here_button)
    assert lines(settle(page))[0] == ("<b>Dr & Lind", 4, True)
    click(page.voices.everywhere_button)
    assert not any(each.segment.voice.left_out for each in settle(page).findings.predictions)


def test_a_choice_outlasts_the_recording_that_it_was_made_in(page, settle, launch):
    page.voices.everywhere_button.click()
    path = chosen_in(settle(page)).recording.path
    page.window().close()
    path.unlink()
    page = settle(launch().show_page("recordings"))
    assert (lines(page)[0], page.job.notice.text()) == (("Interviewer", 2, True), "")
    page.voices.table.choose(page.voices.table.shown[0])
    page.voices.everywhere_button.click()
    assert not any(left_out for *_, left_out in lines(settle(page)))
    assert not any(each.choices for each in page.project.voices.kept.values())


def test_corrections_show_at_once_keep_the_place_and_can_be_undone(page, qtbot, press, settle, small_model):
    table, timeline, editor = page.tables.utterances, page.view.timeline, page.view.editor
    found = page.findings.predictions
    table.choose(max(found[-10:-1], key=lambda each: each.end - each.start))
    settle(page)
    turn, before, scrolled = editor.turn, timeline.turns, table.verticalScrollBar().value()
    timeline.setFocus()
    press("+")
    zoomed, place = timeline.shown_span, timeline.geometry()
    assert scrolled > 0
    assert zoomed[1] - zoomed[0] < 20

    qtbot.mouseClick(timeline.plot, LEFT, pos=timeline.point_of(turn.start + 1, turn.voice))
    press(".")
    press("s")
    assert page.job.runner.busy
    for _ in range(8):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    assert (page.job.height() > 20, timeline.geometry()) == (True, place)
    assert len(timeline.turns) == len(before) + 1
    assert editor.turn.start == pytest.approx(turn.start + 1.1, abs=0.05)
    press("n")
    press(Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    new = editor.turn
    assert (new.voice, len(timeline.lanes), new.end) == (3, 3, pytest.approx(turn.end - 0.1, abs=1e-3))

    settle(page)
    assert table.current.segment.turn == new
    assert (timeline.shown_span, timeline.geometry()) == (zoomed, place)
    assert table.verticalScrollBar().value() == scrolled

    def drag(start, end):
        qtbot.mousePress(timeline.plot, LEFT, pos=timeline.point_of(*start))
        qtbot.mouseMove(timeline.plot, timeline.point_of(*end))
        qtbot.mouseRelease(timeline.plot, LEFT, pos=timeline.point_of(*end))

    drag((new.start, 3), (new.start - 0.5, 3))
    assert editor.turn.start == pytest.approx(new.start - 0.5, abs=0.05)
    assert timeline.turns[timeline.turns.index(editor.turn) - 1].end == editor.turn.start
    drag((new.start, 3), (new.start, turn.voice))
    assert (editor.turn.voice, len(timeline.lanes)) == (turn.voice, 2)
    press(Key.Key_Left)
    press("m")
    assert (editor.turn.start, editor.turn.end) == (turn.start, new.end)
    table.setFocus()
    press("x")
    edited = timeline.turns
    assert settle(page).tables.utterances.current.status == LEFT_OUT

    for _ in range(7):
        press("z", CTRL)
    assert (timeline.turns, page.project.voices) == (before, VoiceSettings())
    assert [each.valence_score for each in settle(page).findings.predictions] == [
        each.valence_score for each in found
    ]
    for _ in range(7):
        menu_item(page.window(), "Edit", "Redo").trigger()
    page.project.set_model(xemo.load_model(small_model))
    assert settle(page).view.timeline.turns == edited
    assert table.current.status == LEFT_OUT

    page.tables.search.setFocus()
    qtbot.keyClicks(page.tables.search, "x1")
    assert (page.tables.search.text(), len(page.project.history.done)) == ("x1", 7)


def test_on_two_channels_each_lane_plays_its_own(
    window, interviews, tmp_path, drop, settle, press, played, until
):
    interview = next(iter(interviews.values()))
    sound = np.zeros((len(interview.sound), 2))
    for start, end, party in interview.turns:
        within = slice(round(start * 16000), round(end * 16000))
        sound[within, party] = 0.7 * interview.sound[within]
    soundfile.write(tmp_path / "call.wav", sound, 16000)
    drop(tmp_path / "call.wav")
    page = settle(window.page("recordings"))
    page.view.timeline.setFocus()
    while page.view.editor.turn.voice == 1:
        press(Key.Key_Right)
    press("n")
    press(Key.Key_Space)
    until(lambda: played)
    assert np.abs(played[0]).max() > 0.1
    row = settle(page).tables.utterances.current
    assert (row.recording.channel, row.segment.turn.voice, row.status) == (1, 3, "ok")


def test_a_transcript_gives_words_to_search_and_is_offered_for_its_names(
    window, folders, interviews, drop, settle, qtbot
):
    cues = [
        f"00:00:{start:06.3f} --> 00:00:{end:06.3f}\n<v {('Dr Lind', 'Ben')[party]}>sentence{number}x"
        for number, (start, end, party) in enumerate(list(interviews.values())[3].turns)
    ]
    (folders[1] / "P4.vtt").write_text("\n\n".join(["WEBVTT", *cues]))
    drop(folders[1] / "P4.wav")
    page = settle(window.page("recordings"))
    qtbot.keyClicks(page.tables.search, "sentence0x")
    assert page.tables.utterances.shown == page.findings.predictions[:1]
    page.tables.search.clear()
    assert "P4.vtt" in page.suggestions.text()
    page.suggestions._buttons[0].click()
    assert lines(settle(page)) == [("Dr Lind", 1, False), ("Ben", 1, False)]
    assert not page.suggestions.isVisible()


def test_a_transcript_that_does_not_fit_is_not_offered_and_the_page_says_why(window, folders, drop, settle):
    (folders[1] / "P4.vtt").write_text("WEBVTT\n\n00:00:01.000 --> 00:00:02.000\n<v Host>all the words")
    drop(folders[1] / "P4.wav")
    page = settle(window.page("recordings"))
    assert "the transcript P4.vtt was set aside: it covers only" in page.job.notice.text()
    assert page.findings.transcripts == []
    assert not any(each.text for each in page.findings.predictions)


def test_arousal_and_on_request_the_measures_are_shown_and_exported(
    page, settle, answer, until, press, tmp_path
):
    def first_row(table):
        model = table.model()
        return {
            model.headerData(at, Qt.Orientation.Horizontal): model.index(0, at).data()
            for at in range(model.columnCount())
        }

    shown = first_row(page.tables.utterances)
    assert float(shown["Arousal"]) == pytest.approx(page.findings.predictions[0].arousal_score, abs=0.006)
    assert "Pitch, st" not in shown
    page.measures.click()
    settle(page)
    for name, table in (("utterances", page.tables.utterances), ("speakers", page.tables.speakers)):
        answer(path := tmp_path / f"{name}.csv")
        page.export_button.export_table(name)
        until(lambda path=path: path.name in page.exporting.notice.text())
        row = next(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
        assert float(first_row(table)["Pitch, st"]) == pytest.approx(float(row["pitch_median_st"]), abs=0.06)
    page.view.timeline.setFocus()
    press("x")
    assert first_row(settle(page).tables.utterances)["Sounds"] == "left out"


def test_after_cancel_old_rows_cannot_be_exported(page, press, click, settle):
    page.view.timeline.setFocus()
    press("x")
    click(page.job.cancel_button)
    assert "from before them" in page.job.notice.text()
    assert not page.export_button.isEnabled()
    click(page.job.notice._buttons[0])
    assert settle(page).findings.predictions[0].status == LEFT_OUT
    assert page.export_button.isEnabled()


def test_wrong_speaker_leaves_an_utterance_out_and_the_other_labels_count(
    page, small_model, press, click, until, settle
):
    window, project = page.window(), page.project
    # The starter has learned from these clips, so they would not be asked about.
    project.set_model(xemo.load_model(small_model))
    tab = settled_page(window, "check", until)
    click(tab.check.check_button)
    for _ in range(3):
        press("1")
    until(lambda: len(tab.panel.waveform.peaks))
    wrong = tab.candidate
    press("x")
    assert tab.candidate not in (wrong, None)
    press(Key.Key_Backspace)
    assert (tab.candidate, project.voices) == (wrong, VoiceSettings())
    press("x")
    press("3")
    press(Key.Key_Escape)
    until(lambda: tab.labelling)
    assert wrong.recording not in [each.recording for each in tab.labelling.candidates]
    assert len(tab.labelling.counted(project.labels)) == 4
    rows = settle(window.show_page("recordings")).findings.predictions
    assert [each.recording.span for each in rows if each.status == LEFT_OUT] == [wrong.recording.span]


def test_the_number_of_voices_and_a_sample_can_be_given(page, speech, tmp_path, settle, answer, until, click):
    options, project = page.voices.options, page.project
    pick(options.own_count, 1)
    assert page.view.editor.turn is None
    assert [len(each.speakers) for each in settle(page).findings.files] == [1, 2, 2]
    project.history.undo()

    def give(path):
        answer(path)
        options.menu.aboutToShow.emit()
        options.menu.actions()[0].trigger()
        until(lambda: not page.exporting.runner.busy)

    give(speech[0])
    assert "under 3 s" in page.exporting.notice.text()
    clips = [each for each in speech if each.name[:2] == "16" and each.name[5] in "NL"][5:11]
    give(sample := Interview.of([clips]).save(tmp_path / "sample.wav"))
    assert lines(settle(page))[0][1:] == (3, True)
    sample.unlink()
    pick(options.count, 2)
    until(lambda: "sample.wav" in page.job.notice.text())
    click(page.job.notice._buttons[0])
    assert settle(page).findings.voices == VoiceSettings(count=2)


def test_deleted_voices_go_from_the_project_and_the_cache(page, click, settle, until, monkeypatch, launch):
    page.tables.tabs.setCurrentIndex(3)
    click(page.voices.everywhere_button)
    options = settle(page).voices.options
    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    options.menu.aboutToShow.emit()
    options.menu.actions()[-1].trigger()
    until(lambda: not options.eraser.busy)
    assert (lines(settle(page)), page.view.timeline.lanes, page.project.history.done) == ([], {}, [])
    assert not any(each.is_file() for each in (cache_dir() / "voices").rglob("*"))
    page.window().close()
    assert b"Interviewer" not in page.project.database.path.read_bytes()
    assert launch().project.voices == VoiceSettings(count=1)


def test_a_project_of_format_1_keeps_its_rows_and_labels(launch, folders, small_model, settle, until):
    corpus, model = load_corpus(folders[1], CorpusSettings(speaker_names="")), xemo.load_model(small_model)
    then = xemo.predict(model, corpus, selection=Selection(voices=VoiceSettings(count=1)))
    window = launch()
    window.project.put_corpus(corpus)
    window.project.set_model(model)
    for each in LabellingRound(then).candidates:
        window.project.add_label(each.labelled(Purpose.CHECK, model.classes()[0]))
    window.close()
    with closing(sqlite3.connect(window.project.database.path)) as connection:
        connection.execute("PRAGMA user_version = 1")

    window = launch()
    assert len(settled_page(window, "check", until).labelling.counted(window.project.labels)) == len(then)
    (page := window.show_page("recordings")).analyse_target()
    rows = settle(page).findings.predictions
    assert [(each.recording, each.valence_score) for each in rows] == [
        (each.recording, each.valence_score) for each in then
    ]
    pick(page.voices.options.count, None)
    assert len(lines(settle(page))) == 2


def test_an_earlier_projects_search_outlasts_deleting_the_voices_until_the_user_moves_on(
    launch, until, monkeypatch
):
    def choose(title):
        options.menu.aboutToShow.emit()
        next(each for each in options.menu.actions() if title in each.text()).trigger()

    monkeypatch.setattr(QMessageBox, "exec", lambda _: QMessageBox.StandardButton.Yes)
    window = launch()
    window.project.set_voices(VoiceSettings(earlier_search=True))
    options = window.show_page("recordings").voices.options
    choose("Delete the voices")
    until(lambda: not options.eraser.busy)
    window.close()
    window = launch()
    options = window.show_page("recordings").voices.options
    assert window.project.voices == VoiceSettings(count=1, earlier_search=True)
    choose("newer search")
    assert not window.project.voices.earlier_search
    menu_item(window, "Edit", "Undo").trigger()
    assert window.project.voices.earlier_search
