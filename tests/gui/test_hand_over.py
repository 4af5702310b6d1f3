"""A study goes from one computer to another, through the real window."""

import csv
import shutil
import zipfile
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QPushButton

from study import menu_item
from window_fixtures import drop_on
from xemo.corpus import revise
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.export.spreadsheet import to_csv
from xemo.features import extract
from xemo.labelling.labels import Purpose
from xemo.labelling.round import LabellingRound
from xemo.progress import SILENT
from xemo.project.state import StudyChoice
from xemo.segments.voices import LEFT_OUT, VoiceChoice
from xemo.study.analysis import Study
from xemo.study.data import StudyData
from xemo.study.design import StudyDesign
from xemo.study.tables import effects_table
from xemo.system.paths import data_dir
from xemo_gui.workspace.hand_over import HandOverDialog


def numbers(project):
    corpus = project.target
    predictions = project.predicting(corpus)(SILENT)
    data = StudyData.of(corpus, project.selection_of(corpus), predictions).with_labels(project.labels)
    study = Study.of(data, project.state.study.design)
    rows = predictions.to_dict()
    rows["file"] = [each.recording.path.name for each in predictions]
    # The study does not use the sheet's column of IDs, so that stays behind.
    rows.pop("participant", None)
    labels = {at: each.word for at, each in data.by_ear.labels.items()}
    return rows, labels, project.voices.kept, to_csv(effects_table(study)).decode()


def named(parent, text):
    return next(each for each in parent.findChildren(QPushButton) if each.isVisible() and text in each.text())


@pytest.fixture
def sent(launch, interviews, speech, small_model, tmp_path, until):
    """The sender's window: six recordings, a sheet elsewhere, corrections and labels by ear."""
    (folder := tmp_path / "sender" / "interviews").mkdir(parents=True)
    interview = shutil.copy(next(iter(interviews)), folder)
    for number, who in enumerate(("08", "09", "10", "11", "12"), 2):
        shutil.copy(next(each for each in speech if each.name[:2] == who), folder / f"P{number}.wav")
    rows = [(f"P{number}", ("treated", "control")[number % 2]) for number in range(1, 7)]
    (sheet := folder.parent / "groups.csv").write_bytes(to_csv([("participant", "group"), *rows]))
    window = launch(small_model)
    until(lambda: window.project.model)
    project = window.project
    project.put_corpus(corpus := revise.confirmed(load_corpus(folder, CorpusSettings(sheet=str(sheet)))))
    design = StudyDesign(by=("group",), baselines={"group": "treated"})
    project.set_state(replace(project.state, study=StudyChoice(folder, design)))

    found = project.predicting(corpus)(SILENT)
    voice = next(each.segment.voice for each in found if str(each.recording.path) == interview)
    *turns, last = voice.diarisation.turns
    corrected = replace(voice.diarisation, turns=(*turns, replace(last, status=LEFT_OUT)))
    voices = project.voices.keeping(voice.key, corrected).choosing(voice, VoiceChoice("Interviewer", True))
    project.change_voices("the correction", voices)
    labelling = LabellingRound(project.predicting(corpus)(SILENT), SILENT)
    for number, candidate in enumerate(labelling.candidates[:8]):
        project.add_label(candidate.labelled(Purpose.CHECK, "", ("negative", "positive")[number % 2]))
    return window


def test_the_receiver_gets_the_same_numbers(sent, launch, tmp_path, answer, click, until, monkeypatch):
    expected = numbers(sent.project)
    assert LEFT_OUT in expected[0]["status"]
    assert expected[1]
    assert next(csv.DictReader(expected[3].splitlines()))["model_p"]

    menu_item(sent, "File", "Hand over").trigger()
    dialog = sent.findChild(HandOverDialog)
    until(dialog.save_button.isEnabled)
    assert "unless you tick them below: “group”\n" in dialog.personal.text()
    assert not dialog.tables.isChecked()
    for name in ("without", "with"):
        answer(file := tmp_path / f"{name}.xemohandover")
        click(dialog.save_button)
        until(lambda: not dialog.job.runner.busy)
        assert dialog.job.notice.text() == f"Saved as {file}"
        with zipfile.ZipFile(file) as archive:
            assert sum(each.endswith(".wav") for each in archive.namelist()) == (6 if name == "with" else 0)
        dialog.recordings[sent.project.target_root].setChecked(True)
    dialog.measurements.setChecked(False)
    answer(file := tmp_path / "unmeasured.xemohandover")
    click(dialog.save_button)
    until(lambda: not dialog.job.runner.busy)
    with zipfile.ZipFile(file) as archive:
        assert [each for each in archive.namelist() if each.startswith("measured/")] == []
    dialog.reject()
    sent.close()

    # Another computer, which has the recordings in a folder of its own and has never heard them.
    own = shutil.move(tmp_path / "sender" / "interviews", tmp_path / "audio")
    shutil.rmtree(tmp_path / "sender")
    senders = data_dir()
    monkeypatch.setenv("XEMO_HOME", str(tmp_path / "home"))
    shutil.copytree(senders, data_dir(), ignore=shutil.ignore_patterns("projects", "settings.ini", "outputs"))
    # Its encoder is a little off, as under another ONNX Runtime.
    measure = extract.measure_windows
    monkeypatch.setattr(
        extract, "measure_windows", lambda *given: replace(found := measure(*given), rows=found.rows * 1.02)
    )
    (received := tmp_path / "received").mkdir()

    answer(received)
    window = launch(tmp_path / "without.xemohandover")
    until(lambda: window.project.missing)
    assert (received / "without/results/1 interviews/effects.csv").read_text("utf-8-sig") == expected[3]
    answer(own)
    click(named(window.controller.missing, "Find the recordings"))
    until(lambda: window.project.target)
    assert window.controller.missing.notice.text() == ""
    assert numbers(window.project) == expected

    shutil.rmtree(own)
    answer(received)
    drop_on(window, tmp_path / "with.xemohandover")
    until(lambda: window.project.database.path == received / "with" / "with.xemoproject")
    assert window.controller.notice.text() == ""
    assert numbers(window.project) == expected


def test_a_damaged_file_is_refused_and_the_open_project_stays(launch, tmp_path, answer, until, monkeypatch):
    window = launch()
    project = window.project
    (file := tmp_path / "cut short.xemohandover").write_bytes(b"PK")
    answer(file)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getExistingDirectory", lambda *_: str(tmp_path))
    menu_item(window, "File", "Open a project").trigger()
    until(lambda: "is damaged" in window.controller.notice.text())
    assert window.project is project
    assert list(tmp_path.iterdir()) == [file]
