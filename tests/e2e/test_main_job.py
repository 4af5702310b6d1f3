"""The whole job in the real window, with real corpora, spoken through real PortAudio."""

import csv
import io

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from made_up import xemo
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task


def test_add_corpora_train_score_save_reopen_and_speak(
    window, qtbot, corpora, microphone, tmp_path, drop, answer, click, until
):
    project = window.project
    window.show_page("corpora")
    drop(corpora / "emodb")
    until(lambda: len(project.corpora) == 1)
    answer(corpora / "nemo")
    qtbot.keyClick(window, Qt.Key.Key_D, Qt.KeyboardModifier.ControlModifier)
    until(lambda: len(project.corpora) == 2)

    qtbot.keyClick(window, Qt.Key.Key_6, Qt.KeyboardModifier.ControlModifier)
    train = window.page("train")
    assert ([each.name for each in project.sources], train.plan.target.currentText()) == (["emodb"], "nemo")
    click(train.settings_button)
    method = train.settings.choices["method"]
    method.setCurrentIndex(method.findData("kcca-rbf"))
    method.activated.emit(method.currentIndex())
    click(train.train_button)
    until(lambda: window.current_page == "results")
    results = window.page("results")
    shown = results.scores.view.uar
    assert shown.isVisible()
    score = project.result.score
    assert shown.text() == f"{score.uar.value:.1f}%"
    assert score.uar.value > 55.5

    answer(tmp_path / "nemo.xemo")
    click(results.save_button)
    until(lambda: "Saved" in results.job.notice.text())
    project.set_model(None)
    click(results.open_button)
    until(lambda: project.result and project.result.score)
    assert project.result.score.uar == score.uar

    clips = load_corpus(corpora / "nemo").clips
    output = xemo("predict", corpora / "nemo", "--model", tmp_path / "nemo.xemo").stdout
    labels = np.array([row["label"] for row in csv.DictReader(io.StringIO(output))])
    truths = np.array([clip.label(Task.VALENCE) for clip in clips])
    confusion = [[int(np.sum((truths == a) & (labels == b))) for b in score.classes] for a in score.classes]
    assert confusion == score.confusion.tolist()

    live = window.show_page("live")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    # The two clips that the model is surest of, each way, when it does not know their speaker.
    alone = xemo("predict", corpora / "nemo", "--model", tmp_path / "nemo.xemo", "--no-adapt").stdout
    ranked = sorted(csv.DictReader(io.StringIO(alone)), key=lambda row: float(row["p_positive"]))
    entries = live.display.history.entries
    for row in (ranked[0], ranked[-1]):
        before = len(entries)
        speaker = microphone.speak(row["file"])
        until(lambda: live.meter.lit > 0)
        until(lambda before=before, speaker=speaker: speaker.poll() is not None and len(entries) > before)
        qtbot.wait(1000)
        assert entries[0].label == row["label"]
        assert row["label"] in live.display.prediction.headline.text()
    assert [mark.label for mark in live.display.timeline.marks] == [
        entry.label for entry in reversed(entries)
    ]
    assert live.display.history.sound.peaks.max() == 1
