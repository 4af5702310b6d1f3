import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel
from sklearn.metrics import cohen_kappa_score

from made_up import folder_of
from small_corpora import small_corpora
from study import first_clip, settled_page
from window_fixtures import cells_of
from xemo.audio.decode import read_audio
from xemo.corpus.load import load_corpus
from xemo.model.predict import predict
from xemo.recipe import Recipe
from xemo.train import Target, train

Key = Qt.Key
VALENCES = {"W": "negative", "T": "negative", "N": "neutral", "F": "positive"}


@pytest.fixture(scope="module")
def study(speech, tmp_path_factory):
    """Two labelled corpora, 26 unlabelled clips with a table of conditions, their valences, and a model."""
    root = tmp_path_factory.mktemp("study")
    sources = small_corpora(root, speech, ["one", "two"])
    clips = [each for each in speech if each.name[:2] in ("14", "15", "16") and each.name[5] in VALENCES][
        ::4
    ][:26]
    names = [f"take{number}.flac" for number in range(len(clips))]
    folder = folder_of(root / "mine", names, clips)
    rows = [
        f"{name};p{clip.name[:2]};{'stress' if clip.name[5] in 'WT' else 'rest'};site{clip.name[:2] == '14'}"
        for name, clip in zip(names, clips, strict=True)
    ]
    (folder / "design.csv").write_text("\n".join(["file;speaker;condition;site", *rows]))
    truths = {folder / name: VALENCES[clip.name[5]] for name, clip in zip(names, clips, strict=True)}
    target, recipe = load_corpus(folder), Recipe(method="direct-sc")
    return sources, target, truths, recipe, train(sources, Target.of(target), recipe).model


@pytest.fixture
def ready(launch, study):
    sources, target, _, recipe, model = study
    window = launch()
    for corpus in (*sources, target):
        window.project.put_corpus(corpus)
    window.project.set_recipe(recipe)
    window.project.set_model(model)
    return window


@pytest.fixture
def tab(ready, until, played):
    return settled_page(ready, "check", until)


def test_without_labels_the_only_figure_says_that_it_is_from_other_speech(ready, tab, study, until):
    figure = tab.expectation
    until(figure.figure.isVisible)
    assert figure.text.text().startswith(f"Not a score on your recordings: {figure.figure.value.text()} on")
    assert not tab.check.figure.isVisible()
    ready.project.set_source(study[0][1].root, False)
    assert not figure.figure.isVisible()
    until(figure.figure.isVisible)
    assert figure.text.text().startswith("Optimistic")


def test_one_key_labels_the_clip_that_was_played(ready, tab, played, press, click, until):
    click(tab.check.check_button)
    first = first_clip(tab, until)
    until(lambda: played)
    np.testing.assert_allclose(played[0], read_audio(first.recording.path), atol=1e-4)
    assert not [each for each in tab.findChildren(QLabel) if first.recording.path.stem in each.text()]
    assert not tab.label_list.isVisible()
    press(Key.Key_Space)
    until(lambda: len(played) == 2)
    press("7")
    press(Key.Key_Backspace)
    assert tab.candidate is first
    press("3")
    press("0")
    assert [each.word for each in ready.project.labels] == ["positive", ""]
    press(Key.Key_Backspace)
    press("z", Qt.KeyboardModifier.ControlModifier)
    assert (tab.candidate, ready.project.labels) == (first, [])
    press("1")
    press(Key.Key_Escape)
    assert not tab.panel.isVisible()
    press(Key.Key_Return)
    assert tab.candidate is first
    press("2")
    assert [given.word for _, given in tab.label_list.table.shown] == ["neutral"]


def test_a_study_asks_whether_the_listener_is_blind_and_the_labels_keep_the_answer(
    ready, tab, played, press, click, answer, until, tmp_path, launch
):
    click(tab.check.check_button)
    press("1")
    assert (tab.question.isVisible(), played, ready.project.labels) == (True, [], [])
    press(Key.Key_Escape)
    for button in (tab.question.no_button, tab.question.yes_button):
        click(tab.check.check_button)
        click(button)
        press("1")
        press(Key.Key_Escape)
    names = [cells[0] for cells in cells_of(tab.label_list.table)]
    assert ["take" in each for each in names] == [False, True]
    click(tab.label_list.change_button)
    press("3")
    answer(path := tmp_path / "labels.csv")
    click(tab.label_list.export_button)
    until(lambda: path.name in tab.job.notice.text())
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["valence"], row["blind"]) for row in rows] == [("positive", "yes"), ("negative", "no")]
    segments = tab.labelling.features.segments.usable
    strata = {
        str(each.recording.path): (each.recording.speaker, each.columns["condition"]) for each in segments
    }
    sizes = [list(strata.values()).count(strata[row["file"]]) for row in rows]
    assert [float(row["chance"]) for row in rows] == [1 / size for size in sizes]
    given = ready.project.labels
    ready.close()
    assert [(each, each.pool) for each in launch().project.labels] == [(each, each.pool) for each in given]


def test_the_score_is_the_models_own_and_a_second_rater_gives_kappa(ready, tab, study, label_round):
    _, target, truths, _, model = study
    asked = label_round(tab, tab.check.check_button, truths.get)
    assert sorted(asked) == sorted(truths)
    said = {each.recording.path: each.label for each in predict(model, target.recordings)}
    right = np.mean([(said[path] == "negative") == (truths[path] == "negative") for path in asked])
    assert tab.check.text.text().startswith(f"The model agrees with you on {right:.0%}")
    second = truths | dict.fromkeys(asked[:8], "negative")
    assert label_round(tab, tab.check.second_button, second.get) == asked
    kappa = cohen_kappa_score(*([rater[path] == "negative" for path in asked] for rater in (truths, second)))
    assert f"kappa {kappa:.2f} " in tab.check.raters.text()
    assert tab.check.text.text().startswith(f"The model agrees with you on {right:.0%}")
    assert ready.minimumSizeHint().height() <= 650


def test_results_lead_with_the_score_by_ear_and_follow_labels_and_models(
    ready, tab, study, label_round, until
):
    until(tab.expectation.figure.isVisible)
    label_round(tab, tab.check.check_button, study[2].get)
    assert not tab.expectation.figure.isVisible()
    assert tab.check.x() < tab.expectation.x()
    in_the_tab = tab.check.figure.value.text(), tab.check.figure.interval.text()
    assert "Guessing gives 50%" in in_the_tab[1]
    results = ready.show_page("results")
    card = results.scores.by_ear
    until(card.isVisible)
    assert results.scores.layout().indexOf(card) == 0
    assert (card.figure.value.text(), card.figure.interval.text()) == in_the_tab
    assert results.scores.view.confusion.isVisible()
    assert not [
        each for each in results.findChildren(QLabel) if each.isVisible() and "no score" in each.text()
    ]
    ready.project.history.undo()
    assert "of 25 clips" in card.text.text()

    other = train(study[0][:1], None, Recipe(method="direct-c", task="valence3")).model
    ready.project.set_model(other)
    assert not card.isVisible()
    until(card.isVisible)
    assert "Guessing gives 33%" in card.figure.interval.text()


def test_the_starter_model_is_checked_by_ear_too(window, encoders, corpora, tmp_path, played, until, press):
    # A single word can be set aside as no speech, so there are more clips than the ten that are labelled.
    clips = sorted((corpora / "turev").glob("*/*.wav"))[::7][:14]
    mine = load_corpus(folder_of(tmp_path / "mine", [f"take{at}.wav" for at in range(14)], clips))
    window.project.put_corpus(mine)
    check = window.show_page("check")
    check.check_for_study(mine)
    until(lambda: check.candidate)
    for key in "1313131313":
        press(key)
    results = window.show_page("results")
    until(results.scores.by_ear.isVisible)
    assert "of 10 clips" in results.scores.by_ear.text.text()


def test_a_check_asks_for_no_more_clips_than_there_are(tab, click, press, until):
    click(tab.check.check_button)
    first_clip(tab, until)
    assert tab.panel.heading.text() == "Check: clip 1 of 26"
    press("1")
    press("0")
    assert tab.panel.heading.text() == "Check: clip 2 of 25"


def test_another_page_can_start_the_check_of_any_corpus(ready, study, played, until, press, monkeypatch):
    monkeypatch.setattr("xemo.labelling.batch.BATCH", 5)
    ready.project.set_target(None)
    tab = ready.show_page("check")
    tab.check_for_study(study[1])
    first_clip(tab, until)
    assert (ready.current_page, tab.panel.heading.text()) == ("check", "Check: clip 1 of 26")
    press("1")
    assert [each.word for each in ready.project.labels] == ["negative"]


def test_a_model_with_no_list_of_its_clips_comes_with_a_warning(ready, tab, study, label_round, until):
    label_round(tab, tab.check.check_button, study[2].get)
    assert "Too high" not in tab.check.text.text()
    ready.project.set_model(replace(study[4], training_digests=study[4].training_digests[:0]))
    until(lambda: "Too high if your clips come from one, two" in tab.check.text.text())


def test_on_a_full_disk_the_same_clip_is_asked_again(ready, tab, full_disk, click, press, launch, until):
    click(tab.check.check_button)
    first_clip(tab, until)
    press("1")
    second = tab.candidate
    with full_disk(0):
        press("3")
        press(Key.Key_Backspace)
    assert "disk is full" in tab.panel.notice.text()
    assert tab.candidate is second
    press("2")
    tab.window().close()
    assert [each.word for each in launch().project.labels] == ["negative", "neutral"]


def test_every_later_train_uses_the_taught_labels(ready, tab, study, label_round, click, until):
    asked = label_round(tab, tab.improve.teach_button, study[2].get)
    page = ready.show_page("train")
    click(page.train_button)
    until(lambda: ready.project.model is not study[4])
    assert ready.project.model.card.taught_by_ear == len(asked) == 13
    assert len(ready.project.model.training_digests) == len(study[4].training_digests) + 13
