import subprocess
import sys

import pytest

import xemo
from made_up import folder_of
from small_corpora import small_corpora, small_folder
from xemo.corpus.settings import CorpusSettings
from xemo.model.file import load_model, to_bytes
from xemo.recipe import Recipe
from xemo.study.run import run_study


@pytest.fixture
def labelled(speech, tmp_path):
    names = [f"{mood}/take{number}.flac" for mood in ("anger", "neutral") for number in range(4)]
    return folder_of(tmp_path / "mine", names, speech)


def test_a_folder_with_labels_is_analysed_too_and_undo_brings_back_the_work_before(
    window, labelled, speech, tmp_path, small_model, encoders, drop, until, confirm
):
    project, (source, target) = window.project, small_corpora(tmp_path, speech, ["one", "two"])
    project.put_corpus(source)
    project.put_corpus(target)
    project.set_recipe(recipe := Recipe(method="kcca-linear", task="emotion"))
    project.set_model(earlier := load_model(small_model))
    assert window.current_page == "start"
    drop(labelled)
    confirm(window.page("start"))
    until(lambda: window.current_page == "recordings" and window.page("recordings").findings)
    assert to_bytes(project.model) == to_bytes(xemo.train_model(target=xemo.load_corpus(labelled)))
    assert (project.sources, project.target_root, project.recipe) == ([source], labelled, recipe)
    assert len(window.page("recordings").findings.predictions) == 8
    project.history.undo()
    assert (project.model, project.sources, project.target) == (earlier, [source], target)
    project.history.redo()
    assert (project.model.card.title, project.target_root) == ("auto: starter → mine", labelled)


def test_cancel_back_and_a_folder_with_no_audio_change_nothing(
    window, labelled, tmp_path, encoders, drop, click, until, answer
):
    page = window.page("start")
    drop(labelled)
    click(page.job.cancel_button)
    drop(labelled)
    until(lambda: page.review.isVisible() and page.review.editor.is_ready)
    assert not page.job.runner.busy
    click(page.review.back_button)
    (empty := tmp_path / "empty").mkdir()
    answer(empty)
    click(page.choose_button)
    until(lambda: "no audio files" in page.job.notice.text())
    assert (window.current_page, window.project.corpora, window.project.model) == ("start", {}, None)


def test_several_folders_are_corpora_and_the_other_jobs_are_one_click_away(
    window, speech, tmp_path, drop, click, until
):
    page = window.page("start")
    click(page.live_button)
    assert window.current_page == "live"
    click(window.show_page("start").compare_button)
    assert window.current_page == "compare"
    window.show_page("start")
    drop(*(small_folder(tmp_path / str(number), speech, number) for number in range(2)))
    until(lambda: len(window.project.corpora) == 2)
    assert (window.current_page, window.project.model) == ("corpora", None)


@pytest.fixture
def visits(speech, tmp_path):
    """A folder whose names say who and when, and a sheet that lies elsewhere."""
    names = [f"P0{who}_{visit}.flac" for who in range(1, 5) for visit in ("before", "after")]
    (sheet := tmp_path / "people.csv").write_text("ID;Group\n1;drug\n2;drug\n3;placebo\n4;placebo")
    return folder_of(tmp_path / "visits", names, speech[::40]), sheet


@pytest.mark.parametrize("order", ["together", "sheet first", "sheet meanwhile", "on the table", "later"])
def test_whenever_the_sheet_is_dropped_the_numbers_are_the_same(
    window, visits, encoders, drop, confirm, until, order
):
    folder, sheet = visits
    for paths in {
        "together": [visits],
        "sheet first": [[sheet], [folder]],
        "sheet meanwhile": [[folder], [sheet]],
    }.get(order, [[folder]]):
        drop(*paths)
    if order == "on the table":
        until(window.page("start").review.isVisible)
        drop(sheet)
    confirm(window.page("start"))
    until(lambda: window.current_page != "start")
    if order == "later":
        drop(sheet)
        confirm(window.page("study"))
    assert window.current_page == "study"
    until(lambda: window.page("study").study)
    study = window.page("study").study
    joined = xemo.load_corpus(folder, CorpusSettings().with_sheet(sheet, folder))
    assert "Group" in study.factors
    assert study.effects == run_study(joined, list(study.factors)).effects

    recordings = window.show_page("recordings")
    assert recordings.job.runner.busy
    until(lambda: recordings.findings)
    assert recordings.findings.predictions[0].among.features is study.data.predictions.features
    assert len(recordings.findings.files) == 8
    recordings.clear()
    window.show_page("study")
    assert not window.show_page("recordings").job.runner.busy


def test_with_nothing_to_compare_recordings_opens_and_leads_on_to_the_sheet(
    window, visits, speech, tmp_path, encoders, drop, click, until, answer, confirm
):
    names = [f"P0{who}/take{take}.flac" for who in range(1, 5) for take in (1, 2)]
    drop(folder_of(tmp_path / "plain", names, speech[::40]))
    confirm(window.page("start"))
    until(lambda: window.current_page == "recordings" and window.page("recordings").findings)
    step = window.page("recordings").study_button
    assert step.text() == "Add a participant sheet…"
    answer(visits[1])
    click(step)
    confirm(window.page("study"))
    until(lambda: window.page("study").study)
    assert window.page("study").study.factors == {"Group": ("placebo", "drug")}


def test_the_first_page_imports_nothing_slow():
    script = "import sys, xemo_gui.app, xemo_gui.pages.start.page; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"pyqtgraph", "scipy", "sklearn", "matplotlib", "xemo.train", "xemo.study.data"}


def test_the_project_is_named_in_the_sidebar_and_start_leads_to_the_others(launch, tmp_path, click, until):
    window = launch()
    first = window.project.database.path
    assert not window.page("start").recent.isVisible()
    window.controller.new(tmp_path / "R&D.xemoproject")
    assert window.sidebar.project_name.text() == "R&D"
    (listed,) = window.page("start").recent.buttons
    assert listed.text() == first.stem
    until(listed.isVisible)
    click(listed)
    until(lambda: window.project.database.path == first)
    assert window.sidebar.project_name.text() == first.stem
    assert [each.text() for each in window.page("start").recent.buttons] == ["R&&D"]
