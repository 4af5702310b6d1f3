import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from made_up import folder_of
from small_corpora import small_corpora
from study import menu_item, settled_page
from xemo.compare.expected import question_of
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.data.tasks import Task
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.progress import SILENT
from xemo.project.contents import Contents, SavedCorpus
from xemo.project.database import Database
from xemo.project.store import Store
from xemo.system.paths import cache_dir
from xemo_gui.pages.study.gathering import gathering
from xemo_gui.workspace import autosave
from xemo_gui.workspace.settings import SettingsDialog

CONTROL = Qt.KeyboardModifier.ControlModifier


def on_disk(window):
    with closing(Database.open(window.project.database.path)) as database:
        return Store(database).read()


def named(parent, text):
    QApplication.processEvents()
    return next(each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible())


@pytest.fixture
def folders(tmp_path, speech):
    return small_corpora(tmp_path, speech, ["one", "two"])


@pytest.fixture
def working(launch, folders):
    window = launch()
    for corpus in folders:
        window.project.put_corpus(corpus)
    return window


def test_work_is_on_the_disk_without_quitting(working, small_model, until):
    working.project.set_recipe(working.project.recipe.changed(seed=5))
    working.project.set_model(load_model(small_model))
    until(working.controller.earlier_models)
    mine, back = working.project, on_disk(working)
    assert replace(back, model=None) == replace(mine.contents, model=None)
    assert back.model.card == mine.model.card


def test_new_open_and_open_recent(working, answer, tmp_path, until, launch):
    first = working.project.database.path
    answer(second := tmp_path / "R&D.xemoproject")
    menu_item(working, "File", "New project").trigger()
    assert (working.windowTitle(), working.project.corpora) == ("R&D – XEmo", {})
    assert working.page("corpora").project is working.project
    menu_item(working, "File", "Open recent", "My project").trigger()
    until(lambda: working.project.database.path == first)
    assert len(working.project.corpora) == 2
    menu_item(working, "File", "New project").trigger()
    assert "never replaces" in working.controller.notice.text()
    menu_item(working, "File", "Open a project").trigger()
    until(lambda: working.project.database.path == second)
    working.close()
    assert launch().project.database.path == second
    assert launch(first).project.database.path == first


def test_a_model_file_as_the_argument_opens_and_the_one_before_is_kept(working, launch, small_model, until):
    model = load_model(small_model)
    earlier = type(model)(
        model.card.model_copy(update={"target": "earlier"}), model.pipeline, model.training_digests
    )
    working.project.set_model(earlier)
    working.close()
    window = launch(small_model)
    until(lambda: len(window.controller.earlier_models()) == 2)
    assert (window.current_page, window.project.model.card, len(window.project.corpora)) == (
        "results",
        model.card,
        2,
    )
    titles = [title.partition("  ")[2] for title, _ in window.controller.earlier_models()]
    assert titles[1] == "Trained on tess, adapted to “earlier”, by the method “kcca-linear”"
    window.controller.earlier_models()[1][1]()
    until(lambda: window.project.model.card == earlier.card)


def test_a_damaged_project_is_refused_at_the_start_and_left_alone(working, launch, folders):
    path = working.project.database.path
    working.close()
    path.write_bytes(damaged := path.read_bytes()[:5000])
    window = launch()
    assert f"{path} is damaged" in window.controller.notice.text()
    window.project.put_corpus(folders[0])
    window.close()
    assert path.read_bytes() == damaged
    assert list(launch().project.corpora) == [folders[0].root]


def test_undo_and_redo_take_back_a_mapping_and_a_removal(working, folders, qtbot):
    project, root = working.project, folders[0].root
    project.put_corpus(changed := load_corpus(root, CorpusSettings(valences={"anger": "positive"})))
    project.remove_corpus(root)
    qtbot.keyClick(working, "z", CONTROL)
    assert project.sources == [changed]
    qtbot.keyClick(working, "z", CONTROL)
    assert project.sources == [folders[0]]
    assert not menu_item(working, "Edit", "Undo").isEnabled()
    menu_item(working, "Edit", "Redo the change to “one”").trigger()
    assert project.sources == [changed]


def test_a_moved_corpus_is_found_by_pointing_at_it(working, launch, folders, answer, click, until, tmp_path):
    settings = CorpusSettings(valences={"anger": "positive"})
    working.project.put_corpus(load_corpus(folders[0].root, settings))
    working.close()
    moved = folders[0].root.rename(tmp_path / "moved")
    window = launch()
    question = window.controller.missing.notice
    click(named(question, "Remove"))
    assert not window.project.missing
    window.project.history.undo()
    assert "“one” cannot be read" in question.text()
    answer(moved / "voice03")
    click(named(question, "Find it…"))
    until(lambda: "had 24 clips, and “voice03” has 8" in question.text())
    click(named(question, "No"))
    answer(moved)
    click(named(question, "Find it…"))
    until(lambda: window.project.sources)
    assert not question.isVisible()
    window.close()
    project = launch().project
    assert ([(each.root, each.settings) for each in project.sources], project.missing) == (
        [(moved, settings)],
        {},
    )


def test_an_earlier_corpus_that_is_found_keeps_its_copies_and_says_so(
    launch, interviews, tmp_path, answer, click, until
):
    (found := tmp_path / "found").mkdir()
    for name in ("P01.wav", "P01 copy.wav"):
        shutil.copy(next(iter(interviews)), found / name)
    saved = SavedCorpus(tmp_path / "gone", CorpusSettings(), 2, "target", earlier_format=2)
    with closing(Database.create(path := tmp_path / "earlier.xemoproject")) as database:
        Store(database).save(Contents(missing=(saved,)))
    window = launch(path)
    until(lambda: window.project.missing)
    answer(found)
    click(named(window.controller.missing.notice, "Find it…"))
    until(lambda: window.project.target)
    assert len(window.project.target.clips) == 2
    assert window.controller.missing.notice.isVisible()
    assert "Copies of a recording" in window.controller.missing.notice.text()


def test_the_usual_voice_is_switched_off_for_the_study_alone(working, folders):
    project, corpus = working.project, working.project.corpora[folders[0].root]
    project.allow_for_usual_voice(corpus.root, False)
    studied, listed = gathering(project, corpus)(SILENT).data.predictions, project.predicting(corpus)(SILENT)
    alone = predict(project.model_in_use, corpus, adapt=False)
    assert studied.outputs["valence"] == pytest.approx(alone.outputs["valence"])
    assert listed.outputs["valence"] != pytest.approx(alone.outputs["valence"])


def test_a_project_opens_in_one_window_at_a_time(working, launch, until, click):
    path = working.project.database.path
    second = launch()
    assert "“My project” is open in another window" in second.controller.notice.text()
    click(named(second.controller.notice, "Open it anyway"))
    until(lambda: not second.controller.job.runner.busy)
    assert second.project.database.path != path

    # The window that has it may open it again, and the next start does not open the stand-in.
    first = working.project
    working.controller.open(path)
    until(lambda: working.project is not first)
    second.close()
    working.close()
    assert launch().project.database.path == path


@pytest.mark.parametrize("computer", ["this", "another"])
def test_a_project_opens_after_a_crash(working, launch, until, click, computer):
    path = working.project.database.path
    working.close()
    crash = "import os, pathlib, sys, xemo_gui.workspace.claim as c; k = c.claim(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", f"{crash}; os._exit(0)", path], check=True)
    [left] = path.parent.glob(".*.open")
    if computer == "another":
        left.write_text("1234\nxemo-gui\nanother-computer\n")
    window = launch()
    if computer == "another":
        click(named(window.controller.notice, "Open it anyway"))
    until(lambda: window.project.database.path == path)
    assert len(window.project.corpora) == 2


def test_a_full_disk_is_reported_and_saving_goes_on_after(working, full_disk, until, monkeypatch):
    def stay():
        QApplication.activeModalWidget().button(QMessageBox.StandardButton.Cancel).click()

    # Long enough that no retry is under way as the window tries to close.
    monkeypatch.setattr(autosave, "RETRY_SECONDS", 0.5)
    with full_disk(0):
        working.project.set_recipe(working.project.recipe.changed(seed=5))
        until(lambda: "disk is full" in working.controller.unsaved.text())
        QTimer.singleShot(0, stay)
        assert not working.close()
    until(lambda: not working.controller.unsaved.isVisible())
    assert on_disk(working).recipe.seed == 5


def test_the_comparison_comes_back(working, launch, until, click):
    tab = settled_page(working, "compare", until)
    tab.setup.methods.tick_only(["direct-c"])
    click(tab.run_button)
    until(lambda: not tab.job.runner.busy)
    working.close()
    back = settled_page(launch(), "compare", until)
    assert back.comparison.entries == tab.comparison.entries != {}
    assert back.heat_map.isVisible()


def test_settings_show_the_caches_size_and_clear_it(window, until, click, tmp_path, monkeypatch):
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))
    (cache_dir() / "features").mkdir(parents=True)
    (entry := cache_dir() / "features" / "entry").write_bytes(bytes(2_000_000))
    menu_item(window, "File", "Settings").trigger()
    dialog = window.findChild(SettingsDialog)
    until(lambda: "MB" in dialog.size_label.text())
    assert dialog.size_label.text().replace(",", ".") == "It takes up 2.0 MB."
    click(dialog.clear_button)
    until(lambda: dialog.size_label.text() == "It is empty.")
    assert not entry.exists()
    dialog.close()


def test_a_copy_beside_its_corpora_moves_with_them(launch, speech, tmp_path, answer, until):
    [corpus] = small_corpora(tmp_path / "study", speech, ["one"])
    window = launch()
    window.project.put_corpus(corpus)
    answer(tmp_path / "study" / "copy.xemoproject")
    menu_item(window, "File", "Save a copy").trigger()
    until(lambda: "Saved" in window.controller.saved.text())
    window.close()
    moved = (tmp_path / "study").rename(tmp_path / "elsewhere")
    assert list(launch(moved / "copy.xemoproject").project.corpora) == [moved / "one"]


def test_a_moved_label_table_is_asked_for(launch, folders, answer, click, until, tmp_path):
    root, table = folders[0].root, tmp_path / "labels.csv"
    table.write_text("file,emotion\n" + "".join(f"{each.path.name},fear\n" for each in folders[0].recordings))
    window = launch()
    window.project.put_corpus(load_corpus(root, CorpusSettings().with_table(table, root)))
    window.close()
    answer(table.rename(tmp_path / "moved.csv"))
    window = launch()
    click(named(window.controller.missing.notice, "Find the table…"))
    until(lambda: window.project.sources)
    assert window.project.sources[0].classes(Task.EMOTION) == ["fear"]


@pytest.mark.parametrize("by_itself", [True, False])
def test_a_target_that_comes_back_does_not_undo_a_later_choice(working, launch, folders, tmp_path, by_itself):
    one, two = (each.root for each in folders)
    working.project.set_target(one)
    working.close()
    away = one.rename(tmp_path / "away")
    window = launch()
    window.project.set_target(two)
    away.rename(one)
    if not by_itself:
        window.project.find_corpus(one, folders[0], {})
    window.close()
    assert launch().project.target_root == two


def test_a_file_that_is_no_project_leaves_no_empty_one(working, launch, tmp_path, until):
    path = working.project.database.path
    working.close()
    (tmp_path / "labels.csv").write_text("file,emotion\n")
    window = launch(tmp_path / "labels.csv")
    until(lambda: window.project.database.path)
    assert "not an XEmo project" in window.controller.notice.text()
    assert list(path.parent.glob("*.xemoproject")) == [window.project.database.path] == [path]


def test_train_takes_the_labels_and_files_that_are_on_the_disk_now(working, folders, speech, click, until):
    project, (source, target) = working.project, folders
    project.set_recipe(project.recipe.changed(method="direct-c", task="emotion"))
    asked_before = question_of(project.sources, project.recipe)
    for folder in source.root.glob("*/sadness"):
        folder.rename(folder.with_name("fear"))
    shutil.copyfile(speech[-1], target.root / "voice10" / "anger" / "new.flac")
    click(working.show_page("train").train_button)
    until(lambda: project.model)
    assert project.model.classes() == ("anger", "fear", "happiness", "neutral")
    assert len(project.target.clips) == len(target.clips) + 1
    assert question_of(project.sources, project.recipe) != asked_before


def test_coming_back_to_the_window_notices_a_new_table_and_a_changed_sound(launch, speech, tmp_path, until):
    root = folder_of(tmp_path / "mine", ["1.flac", "2.flac"], speech)
    window = launch()
    window.project.put_corpus(load_corpus(root))

    def target_after_coming_back():
        window.controller.reread(Qt.ApplicationState.ApplicationActive)
        until(lambda: not window.controller.rereader.busy)
        return window.project.target

    first = window.project.target
    assert target_after_coming_back() is first
    (root / "labels.csv").write_text("file,emotion\n1.flac,anger\n2.flac,joy\n")
    assert (labelled := target_after_coming_back()).classes(Task.EMOTION) == ["anger", "happiness"]
    shutil.copyfile(speech[5], root / "1.flac")
    assert target_after_coming_back() is not labelled


def test_a_result_stays_with_its_own_corpus_among_namesakes(window, speech, tmp_path):
    project = window.project
    scored, other = (
        load_corpus(folder_of(tmp_path / site / "study" / "audio", ["1.flac"], speech)) for site in "ab"
    )
    project.put_corpus(scored)
    project.set_result(project.unscored(scored))
    project.put_corpus(other, "target")
    assert project.scored_corpus is scored
    assert [project.title_of(each) for each in (scored, other)] == ["a/study/audio", "b/study/audio"]
    project.remove_corpus(scored.root)
    assert project.scored_corpus is None
