"""With only their own unlabelled recordings, a user gets an adapted model, a table and live labels."""

import csv

import numpy as np

from made_up import folder_of, xemo
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.model.file import load_model
from xemo.results.predictions import Predictions
from xemo_gui.preferences import remember


def unlabelled(root, clips):
    """Gives the folder, whose names say who spoke and no more, and the true valence of each file."""
    names = [
        f"person{clip.recording.speaker}/take{at}{clip.recording.path.suffix}"
        for at, clip in enumerate(clips)
    ]
    folder = folder_of(root, names, [clip.recording.path for clip in clips])
    return folder, {folder / name: clip.label(Task.VALENCE) for name, clip in zip(names, clips, strict=True)}


def share_right(table, truths):
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert len(rows) == len(truths)
    return np.mean([row["label"] == truths[table.parent / row["file"]] for row in rows])


def test_in_the_window(window, corpora, encoders, microphone, tmp_path, drop, answer, click, until):
    # The starter learns again without CREMA-D, so these are voices that it has never heard.
    clips = [clip for clip in load_corpus(corpora / "cremad").clips if clip.recording.speaker <= "1003"]
    folder, truths = unlabelled(tmp_path / "mine", clips)
    project = window.project
    window.show_page("corpora")
    drop(folder)
    until(lambda: project.target)
    assert not project.sources
    assert not project.target.classes(Task.VALENCE)
    click(window.show_page("train").train_button)
    until(lambda: window.current_page == "results")
    assert project.model.card.title == "auto: starter → mine"

    click(window.page("results").own_results_button)
    assert window.current_page == "recordings"
    recordings = window.page("recordings")
    until(lambda: recordings.findings)
    answer(tmp_path / "out.csv")
    recordings.export_button.menu().actions()[0].trigger()
    until(lambda: "Saved" in recordings.exporting.notice.text())
    assert share_right(tmp_path / "out.csv", truths) > 0.7

    remember("microphone-notice", "read")
    live = window.show_page("live")
    click(live.listen_button)
    until(lambda: live.status.text() == "Listening.")
    # Live hears its first utterances without the rest of their speaker's.
    alone = Predictions.of(project.model, recordings.findings.predictions[0].among.features, adapt=False)
    ranked = sorted(alone, key=lambda each: each.probabilities["positive"])
    entries = live.display.history.entries
    for surest in (ranked[0], ranked[-1]):
        before = len(entries)
        speaker = microphone.speak(surest.recording.path)
        until(lambda before=before, speaker=speaker: speaker.poll() is not None and len(entries) > before)
        # Live tells calm speech apart, which two valences count as positive.
        assert Task.VALENCE.label("", entries[0].label) == truths[surest.recording.path]


def test_on_the_command_line(corpora, encoders, tmp_path):
    folder, truths = unlabelled(tmp_path / "mine", load_corpus(corpora / "tess").clips[::3])
    model, table = tmp_path / "mine.xemo", tmp_path / "out.csv"
    assert xemo("train", "--target", folder, "-o", model).returncode == 0
    assert load_model(model).card.title == "auto: starter → mine"
    assert xemo("predict", folder, "--model", model, "--csv", table).returncode == 0
    assert share_right(table, truths) > 0.85
    assert "Choose recordings to adapt the starter" in xemo("train", "-o", model).stderr
