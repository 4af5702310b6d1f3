"""The whole story of a user with unlabelled recordings in folders of their own, and a spreadsheet."""

import csv
import random
import shutil
import subprocess

import pytest
from PySide6.QtWidgets import QPushButton

from study import settled_page
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.model.file import to_bytes
from xemo.results.shown import rows_for_task

GERMAN = {"anger": "Ärger", "happiness": "Freude", "sadness": "Trauer", "neutral": "neutral", "fear": "Angst"}


@pytest.fixture
def mine(corpora, tmp_path):
    """Part of nEMO under names that tell nothing, every tenth clip as M4A. Gives each file's true valence."""
    clips, truths = random.Random(0).sample(load_corpus(corpora / "nemo").clips, 200), {}
    speakers = sorted({clip.recording.speaker for clip in clips})
    for number, clip in enumerate(clips):
        folder = (
            tmp_path / "Nagrania" / f"osoba {speakers.index(clip.recording.speaker) + 1}" / "sesja główna"
        )
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"próbka {number}{'.flac' if number % 10 else '.m4a'}"
        if number % 10:
            shutil.copyfile(clip.recording.path, path)
        else:
            subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-i", clip.recording.path, path], check=True)
        truths[path.name] = clip.valence
    return tmp_path / "Nagrania", truths


@pytest.fixture
def acted(corpora, tmp_path):
    """Part of EmoDB, whose labels stand only in a spreadsheet as a German Excel saves it."""
    (folder := tmp_path / "Studio").mkdir()
    rows = ["Datei;Sprecher;Emotion"]
    for number, clip in enumerate(
        [each for each in load_corpus(corpora / "emodb").clips if each.emotion in GERMAN][::3]
    ):
        shutil.copyfile(clip.recording.path, folder / f"aufnahme{number}.flac")
        rows.append(f"aufnahme{number}.flac;S{clip.recording.speaker};{GERMAN[clip.emotion]}")
    (folder / "Liste.csv").write_bytes("\r\n".join(rows).encode("cp1252"))
    return folder


def shown(tab):
    texts = (tab.expectation.text, tab.check.figure.interval, tab.check.text, tab.improve.effect)
    return [each.text() for each in texts], len(tab.label_list.table.shown)


def test_from_home_made_folders_to_a_result_that_is_still_there_tomorrow(
    launch, encoders, mine, acted, answer, click, until, label_round, played, tmp_path
):
    folder, truths = mine
    window = launch()
    project = window.project
    window.open_paths([acted, folder])
    until(lambda: len(project.corpora) == 2)
    assert project.sources[0].classes(Task.EMOTION) == sorted(GERMAN)
    assert (project.target.root, len(project.target.clips), len(project.target.speakers)) == (folder, 200, 9)

    click(window.show_page("train").train_button)
    until(lambda: project.model)
    assert window.current_page == "results"
    assert project.result.score is None
    tab = settled_page(window, "check", until)
    assert len(tab.labelling.candidates) == 200
    assert not tab.check.figure.isVisible()

    checked = label_round(tab, tab.check.check_button, lambda path: truths[path.name])
    assert len(set(checked)) == 40
    assert tab.check.figure.isVisible()
    taught = label_round(tab, tab.improve.teach_button, lambda path: truths[path.name])
    assert len(set(taught) - set(checked)) == 40
    click(tab.improve.improve_button)
    until(lambda: project.model.card.taught_by_ear == 40 and tab.labelling)
    assert "On the 40 checked clips" in tab.improve.effect.text()
    until(lambda: tab.expectation.text.text().startswith("Go by your ear. Optimistic"))
    assert not tab.expectation.figure.isVisible()
    before = shown(tab)

    recordings = window.show_page("recordings")
    click(next(each for each in recordings.findChildren(QPushButton) if "my recordings" in each.text()))
    until(lambda: recordings.findings)
    answer(export := tmp_path / "results.csv")
    recordings.export_button.menu().actions()[0].trigger()
    until(lambda: "Saved" in recordings.exporting.notice.text())
    rows = list(csv.DictReader(export.read_text("utf-8-sig").splitlines()))
    assert [row["status"] for row in rows] == ["ok"] * 200
    assert "40 taught" in rows[0]["model"]
    truly = [truths[each.recording.path.name] for each in recordings.findings.predictions]
    right = [
        (row["label"] == "negative") == (truth == "negative") for row, truth in zip(rows, truly, strict=True)
    ]
    assert sum(right) / 200 > 0.7
    assert window.close()

    again = launch()
    assert (again.project.corpora, again.project.labels) == (project.corpora, project.labels)
    assert to_bytes(again.project.model) == to_bytes(project.model)
    assert again.current_page == "recordings"
    until(lambda: again.page("recordings").findings)
    assert [each.probabilities for each in again.page("recordings").findings.predictions] == [
        each.probabilities for each in recordings.findings.predictions
    ]
    assert shown(settled_page(again, "check", until)) == before
    assert again.close()

    moved = folder.rename(tmp_path / "Archiwum")
    later = launch()
    answer(moved)
    click(
        next(each for each in later.controller.missing.findChildren(QPushButton) if each.text() == "Find it…")
    )
    until(lambda: later.project.target)
    assert shown(settled_page(later, "check", until)) == before
    page = later.show_page("recordings")
    until(lambda: page.findings)
    # The page shows three classes, and the export has the two documented ones.
    as_exported = rows_for_task(page.findings.predictions, Task.VALENCE)
    assert [each.label for each in as_exported] == [row["label"] for row in rows]
