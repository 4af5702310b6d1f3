import gc
import html
import re
import shlex
import subprocess
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

import xemo
from made_up import folder_of
from made_up import xemo as run_xemo
from study import first_clip
from xemo.audio.decode import read_audio
from xemo.audio.playback import play
from xemo.corpus.revise import confirmed
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.model.starter import load_starter
from xemo.recipe import Recipe
from xemo.study.numbers import written
from xemo.study.run import run_study
from xemo_gui.pages.study.filter_dialog import FilterDialog

Key = Qt.Key
GROUPS = dict.fromkeys(("03", "08", "10"), "<b>drug") | dict.fromkeys(("11", "13", "14"), "placebo")


@pytest.fixture(scope="module")
def visits(corpora, speech, tmp_path_factory):
    """A corpus of six people, four clips a visit, with a table; the clips' valences; and a model."""
    clips, rows, truths = [], ["file;speaker;age;sex;group;visit"], {}
    folder = tmp_path_factory.mktemp("study") / "mine"
    for who, group in GROUPS.items():
        sex = "f" if who in ("08", "13", "14") else "m"
        for visit, codes in (("after", "NNFW"), ("before", "WWTN")):
            for code in codes:
                clips.append(
                    next(
                        each
                        for each in speech
                        if each.name[:2] + each.name[5] == who + code and each not in clips
                    )
                )
                name = f"take{len(clips)}.flac"
                rows.append(f"{name};P{who};{20 + int(who)};{sex};{group};{visit}")
                truths[folder / name] = {"N": "2", "F": "3"}.get(code, "1")
    folder_of(folder, [each.name for each in truths], clips)
    (folder / "design.csv").write_text("\n".join(rows))
    model = xemo.train_model([xemo.load_corpus(corpora / "tess")], recipe=Recipe(method="direct-sc"))
    return confirmed(xemo.load_corpus(folder)), truths, model


@pytest.fixture
def ready(launch, visits, played):
    window = launch()
    window.project.put_corpus(visits[0])
    window.project.set_model(visits[2])
    return window


@pytest.fixture
def answered(until):
    def wait(window):
        page = window.show_page("study")
        until(lambda: page.study)
        return page

    return wait


@pytest.fixture
def page(ready, answered):
    return answered(ready)


@pytest.fixture
def pick(until):
    def choose(page, box, value):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        assert page.study is None
        until(lambda: not (page.estimator.busy or page.job.runner.busy))

    return choose


def named(parent, text):
    (found,) = (each for each in parent.findChildren(QPushButton) if each.isVisible() and text in each.text())
    return found


def test_it_opens_on_visit_by_group_with_a_scripts_numbers_and_names_as_text(page, visits):
    expected = run_study(visits[0], ["visit", "group"], visits[2])
    assert page.study.effects == expected.effects
    assert [each.currentText() for each in page.controls.baselines] == ["before", "placebo"]
    assert page.banner.text() == expected.cautions[0]
    assert page.view.findings.toPlainText().splitlines()[1] == expected.headline
    assert "&lt;b&gt;drug" in page.view.legend.text()
    assert [y for _, y in page.view.figure.places] == [each.value for each in expected.observations]
    assert page.window().minimumSizeHint().height() <= 650


def test_the_question_is_kept_with_the_project(page, ready, pick, click, until, launch, answered):
    pick(page, page.controls.measure, "share_negative")
    pick(page, page.controls.factors[1], "")
    pick(page, page.controls.baselines[0], "after")
    click(page.controls.filter_button)
    dialog = page.findChild(FilterDialog)
    dialog.boxes["speaker"]["P03"].setCheckState(0, Qt.CheckState.Unchecked)
    click(dialog.apply_button)
    until(lambda: page.study)
    (effect,) = page.study.effects
    assert (effect.measure.key, effect.contrast.name, effect.participants) == (
        "share_negative",
        "visit: before - after",
        5,
    )
    assert "Left out, by the filter on participants: P03." in page.view.findings.toPlainText()
    ready.close()
    assert answered(launch()).study.effects == [effect]


def test_a_slope_covariates_and_the_primary_question_are_chosen_and_kept(
    page, ready, visits, pick, played, press, until, launch, answered
):
    controls = page.controls
    assert controls.factors[0].findData("age") < 0
    pick(page, controls.against, "age")
    next(each for each in controls.adjust_menu.actions() if each.text() == "sex").trigger()
    until(lambda: page.study)
    assert (
        page.study.effects
        == run_study(visits[0], ["visit", "group"], visits[2], against="age", adjust="sex").effects
    )
    assert (controls.adjust_button.text(), controls.primary.currentData()) == (
        "Adjusted for sex",
        "age: slope between",
    )
    assert [x for x, _ in page.view.slope_figure.places] == pytest.approx([23, 28, 30, 31, 33, 34])
    page.view.slope_figure.setFocus()
    for key in (Key.Key_Right, Key.Key_Right, Key.Key_Return):
        press(key)
    until(lambda: played)
    assert page.view.speech.heading.text().startswith("P08")
    pick(page, controls.primary, name := "visit: after - before | group: placebo")
    assert page.view.figure.isVisible() and page.view.findings.toPlainText().startswith(
        "placebo: after − before"
    )
    ready.close()
    again = answered(launch()).study
    assert (again.primary.contrast.name, again.design.against, again.design.adjust) == (name, "age", ("sex",))


def test_a_filter_that_leaves_nothing_to_compare_says_so_and_can_be_undone(page, click, until):
    click(page.controls.filter_button)
    dialog = page.findChild(FilterDialog)
    dialog.boxes["visit"]["before"].setCheckState(0, Qt.CheckState.Unchecked)
    click(dialog.apply_button)
    until(lambda: "nothing to compare" in page.banner.text())
    assert not page.view.isVisible()
    click(page.controls.filter_button)
    dialog = next(each for each in page.findChildren(FilterDialog) if each.isVisible())
    click(dialog.all_button)
    click(dialog.apply_button)
    until(page.view.isVisible)


def test_a_point_plays_its_speech_by_mouse_and_by_keyboard(page, played, until, click, press, qtbot):
    figure, speech, points = page.view.figure, page.view.speech, page.study.observations

    def assert_heard(count, row):
        until(lambda: len(played) == count)
        np.testing.assert_allclose(played[-1], read_audio(row.recording.path, row.recording.span), atol=1e-4)

    qtbot.wait(50)
    QTest.mouseClick(figure.view.viewport(), Qt.MouseButton.LeftButton, pos=figure.pixel_of(2))
    assert_heard(1, page.study.speech_behind(points[2])[0])
    assert speech.heading.text().startswith(f"{points[2].participant}, before")
    click(speech.next_button)
    assert_heard(2, second := page.study.speech_behind(points[2])[1])
    assert speech.plot.course.path == second.recording.path
    qtbot.wait(50)
    QTest.mouseClick(speech.plot.view.viewport(), Qt.MouseButton.LeftButton, pos=speech.plot.pixel_of(0))
    assert_heard(3, second)
    figure.setFocus()
    press(Key.Key_Right)
    press(Key.Key_Return)
    assert points[3].participant == points[2].participant
    assert_heard(4, page.study.speech_behind(points[3])[0])


def test_a_points_speech_comes_out_of_the_loudspeaker(page, microphone, monkeypatch, tmp_path, until):
    monkeypatch.setattr("xemo_gui.widgets.player.play", play)
    speech, path = page.view.speech, tmp_path / "heard.raw"
    options = "--device=speakers.monitor --rate=16000 --channels=1 --format=float32le --latency-msec=50"
    with path.open("wb") as file, subprocess.Popen(["parec", *options.split()], stdout=file) as recorder:
        try:
            until(lambda: path.stat().st_size)
            page.view.figure.picked.emit(0)
            until(lambda: speech.utterance and not speech.play_button.runner.busy)
            size = path.stat().st_size
            until(lambda: path.stat().st_size > size + 32_000)
        finally:
            recorder.terminate()
    # A part of it will do, since a busy machine can leave gaps.
    said = read_audio(speech.utterance.recording.path, speech.utterance.recording.span)
    said, heard = said[np.abs(said).argmax() :][:1600], np.fromfile(path, np.float32)
    energies = np.convolve(heard**2, np.ones(len(said)), "valid") + 1e-6
    assert (np.correlate(heard, said) / np.sqrt(energies * (said @ said))).max() > 0.7


def test_a_sheets_ids_are_listed_once_and_bare_numbers_are_called_speakers(ready, visits, answered, until):
    def numbered(clip):
        number = clip.recording.speaker[1:]
        return replace(
            clip, recording=replace(clip.recording, speaker=number), columns={**clip.columns, "ID": number}
        )

    ready.project.put_corpus(replace(visits[0], clips=tuple(map(numbered, visits[0].clips))))
    page = answered(ready)
    assert list(FilterDialog(page, page.study.data, {}).boxes) == ["age", "sex", "group", "visit", "speaker"]
    page.view.figure.moved_to.emit(0)
    until(lambda: page.view.speech.utterance)
    assert page.view.speech.heading.text() == "Speaker 03, before, <b>drug"


def test_the_check_by_ear_is_one_click_away_and_leads_back_to_corrected_figures(
    page, ready, visits, click, press, until
):
    assert page.banner.text().endswith("Label all 48 clips to correct them.")
    assert not page.view.models_own.isVisible()
    click(named(page.banner, "Check by ear"))
    tab = ready.page("check")
    first_clip(tab, until)
    while tab.candidate:
        press(visits[1][tab.candidate.recording.path])
    assert ready.current_page == "study"
    until(lambda: page.study)
    # With every clip labelled, it is the listener's own: from (−1, −1, −1, 0) to (0, 0, 1, −1).
    assert page.study.effects[0].corrected.estimate == pytest.approx(0.75)
    assert page.view.table.model().index(1, 2).data().startswith("0.75")
    assert "Not checked" not in page.banner.text()
    assert (page.check_button.isVisible(), page.view.models_own.isVisible()) == (False, True)
    for shown, source in ((page.study.by_model, "by the model alone"), (page.study, "corrected by ear")):
        page.view.models_own.click()
        assert [y for _, y in page.view.figure.places] == [each.value for each in shown.observations]
        assert page.view.means.model().index(0, 2).data().startswith(written(shown.means[0].mean))
        assert source in page.view.key.text().lower() and source in page.view.findings.toPlainText()
    assert "more clips" not in page.view.findings.toPlainText()
    ready.project.history.undo()
    assert page.study is None
    until(lambda: page.study and len(page.study.data.by_ear.labels) == 47)
    assert page.study.data.left_to_check == 1
    assert "has joined" not in page.banner.text()


def test_a_check_that_newer_recordings_had_no_part_in_is_not_passed_off_as_random(ready, answered, until):
    project, page = ready.project, answered(ready)
    for each in LabellingRound(page.study.data.predictions).candidates:
        if each.recording.speaker != "P03":
            project.add_label(each.labelled(Purpose.CHECK, "", ("negative", "positive")[each.row % 2]))
    until(lambda: page.study)
    assert re.search("has joined the study since the check by ear. Check [678] more", page.banner.text())
    assert not page.study.is_corrected


def test_the_check_plays_participants_alone_though_the_interviewer_is_not_left_out(
    window, interviews, played, answered, click, press, until
):
    corpus = confirmed(xemo.load_corpus(next(iter(interviews)).parent))
    clips = [replace(each, columns={"group": "ab"[at % 2]}) for at, each in enumerate(corpus.clips[:4])]
    window.project.put_corpus(replace(corpus, clips=tuple(clips)))
    # The starter learned from these clips, and would let none be checked.
    window.project.set_model(
        replace(starter := load_starter(), training_digests=starter.training_digests[:0])
    )
    page = answered(window)
    data = page.study.data
    counted = {each.recording for each in data.rows}
    assert len(counted) < sum(bool(each.label) for each in data.predictions) - 10
    assert f"Label all {len(counted)} clips" in page.banner.text()
    click(named(page.banner, "Check by ear"))
    tab, asked = window.page("check"), set()
    first_clip(tab, until)
    assert tab.panel.heading.text() == f"Check: clip 1 of {len(counted)}"
    while tab.candidate:
        asked.add(tab.candidate.recording)
        press("1")
    assert (asked, window.current_page) == (counted, "study")
    assert not tab.check.check_button.isEnabled()


def test_each_kind_of_file_is_saved_and_the_reports_command_repeats_it(
    page, ready, answer, until, tmp_path, pick
):
    pick(page, page.controls.baselines[0], "after")
    actions = {each.text(): each for each in page.save_buttons.menu.actions()}

    def saved(title, name):
        answer(path := tmp_path / name)
        (actions[title].trigger if title else page.save_buttons.report_button.click)()
        until(lambda: name in page.saving.notice.text())
        return path.read_bytes()

    assert saved("Figure (PNG)…", "a.png").startswith(b"\x89PNG")
    assert b"<svg" in saved("Figure (SVG)…", "a.svg")
    assert b"word/document.xml" in saved("Report for Word…", "a.docx")
    assert b"xl/workbook.xml" in saved("All tables (Excel)…", "a.xlsx")
    assert b"questions <- list(" in saved("R script…", "a.R")
    effects = saved("Effects (CSV)…", "a.csv").decode("utf-8-sig")
    command = shlex.split(html.unescape(re.search("xemo study [^<]*", saved("", "a.html").decode())[0]))
    assert command[2] == ready.project.database.path.name
    again = run_xemo(*command[1:], "--effects-csv", "-", cwd=ready.project.database.path.parent)
    assert again.stdout.splitlines() == effects.splitlines()
    assert "visit: before - after" in effects
    pick(page, page.controls.baselines[0], "before")
    assert page.saving.notice.text() == ""


def test_a_voice_measure_is_taken_on_demand_and_needs_no_caution(page, pick, visits):
    assert page.study.data.predictions.prosody is None
    pick(page, page.controls.measure, "pitch_median_st")
    assert (
        page.study.effects == run_study(visits[0], ["visit", "group"], visits[2], "pitch_median_st").effects
    )
    assert not page.banner.isVisible()


def test_no_old_answer_stays_in_view_after_a_change_is_cancelled(page, ready, click, until):
    ready.project.set_voices(ready.project.voices.changed(count=1))
    click(page.job.cancel_button)
    assert (page.study, page.view.isVisible()) == (None, False)
    click(named(page.job, "Go on"))
    until(lambda: page.study)


def test_replaced_predictions_are_freed_with_no_help_from_the_collector(page, ready, visits, until, request):
    old = weakref.ref(page.study.data.predictions.features)
    gc.freeze()
    request.addfinalizer(gc.unfreeze)
    ready.project.set_model(replace(visits[2]))
    until(lambda: page.study)
    assert old() is None


def test_with_no_recordings_it_leads_to_the_first_page(window, click):
    click(named(window.show_page("study"), "Analyse my recordings"))
    assert window.current_page == "start"
