import threading

import pytest
from PySide6.QtCore import Qt

from made_up import folder_of
from xemo.corpus.load import load_corpus
from xemo.model.file import load_model
from xemo.recipe import Recipe
from xemo_gui.runner import Runner


def working():
    return [thread for thread in threading.enumerate() if thread.name.startswith("xemo")]


@pytest.fixture
def train(window, corpora):
    for name in ("tess", "turev"):
        window.project.put_corpus(load_corpus(corpora / name))
    window.project.set_recipe(Recipe(method="kcca-linear"))
    return window.show_page("train")


@pytest.fixture
def under_way(train, click, until, monkeypatch, tmp_path):
    """Training that is busy extracting features into an empty cache."""
    monkeypatch.setenv("XEMO_HOME", str(tmp_path))
    train.project.set_recipe(Recipe(method="kcca-linear", features="is10"))
    click(train.train_button)
    until(lambda: list(tmp_path.glob("cache/features/*/*")))
    return train


def test_cancel_leaves_no_model_no_thread_and_no_half_file(under_way, click, until, tmp_path):
    click(under_way.job.cancel_button)
    assert under_way.train_button.isEnabled()
    until(lambda: not working())
    assert under_way.project.model is None
    assert not list(tmp_path.rglob("*.part"))


def test_closing_the_window_leaves_no_thread_and_no_half_file(under_way, window, tmp_path):
    window.close()
    assert not working()
    assert not list(tmp_path.rglob("*.part"))


def test_a_cancelled_result_never_lands(app, qtbot):
    runner, landed = Runner(), []
    runner.start(lambda _: "late", landed.append)
    Runner.stop_all()
    runner.cancel()
    qtbot.wait(20)
    assert landed == []


def test_a_source_with_one_class_gets_a_message_and_the_app_goes_on(train, speech, tmp_path, click, until):
    project = train.project
    project.put_corpus(load_corpus(folder_of(tmp_path, [f"anger/{n}.flac" for n in range(6)], speech)))
    train.plan.sources.item(0).setCheckState(Qt.CheckState.Unchecked)
    click(train.train_button)
    until(lambda: "only one class" in train.job.notice.text())
    train.plan.sources.item(0).setCheckState(Qt.CheckState.Checked)
    click(train.train_button)
    until(lambda: project.model)
    assert project.model.card.sources == ("tess", tmp_path.name)


def test_an_unlabelled_folder_becomes_the_target_and_gets_no_score(
    train, window, speech, tmp_path, click, until
):
    folder = folder_of(tmp_path / "<b>mine", [f"{n}.flac" for n in range(8)], speech)
    (folder / "broken.wav").write_text("not audio")
    window.project.put_corpus(load_corpus(folder))
    assert [each.name for each in window.project.sources] == ["tess", "turev"]
    click(train.train_button)
    until(lambda: window.current_page == "results")
    tab = window.page("results").scores
    assert not tab.view.isVisible()
    assert "broken.wav (unreadable" in tab.notes.text()
    assert (tab.heading.text()[-9:], tab.heading.textFormat()) == ("“<b>mine”", Qt.TextFormat.PlainText)


def test_train_opens_the_new_models_score_whichever_page_was_used_last(train, window, click, until):
    for name in ("results", "check", "compare", "train"):
        window.show_page(name)
    click(train.train_button)
    until(lambda: window.current_page == "results")
    view = window.page("results").scores.view
    until(view.uar.isVisible)
    assert view.uar.text() == f"{window.project.result.score.uar.value:.1f}%"


def test_train_waits_for_what_it_needs(train):
    train.project.set_target(None)
    assert not train.train_button.isEnabled()
    train.project.set_recipe(Recipe(method="direct-sc"))
    assert train.train_button.isEnabled()


@pytest.fixture
def type_in(train, qtbot):
    def enter(name, text):
        field = train.settings.fields[name]
        field.clear()
        qtbot.keyClicks(field, text)
        qtbot.keyClick(field, Qt.Key.Key_Return)

    return enter


def test_a_typed_setting_reaches_the_recipe_and_a_wrong_one_is_refused(train, type_in, click):
    click(train.settings_button)
    type_in("sizes", "10,20")
    type_in("kappa", "-3")
    assert (train.project.recipe.kcca.sizes, train.project.recipe.kcca.kappa) == ((10, 20), 10)
    assert "kappa" in train.settings.notice.text()


@pytest.mark.parametrize("section", ["sparse_coding", "sparse_transfer"])
def test_the_atoms_are_automatic_whenever_their_field_is_empty(section, train, type_in, click):
    def stored():
        return train.project.recipe.model_dump(exclude_defaults=True)[section]

    train.project.set_recipe(Recipe(method=section.replace("_", "-")))
    click(train.settings_button)
    atoms = train.settings.fields["atoms"]
    assert (atoms.text(), atoms.placeholderText()) == ("", "Automatic")
    assert "square root" in atoms.toolTip()
    assert not train.settings.fields["sparsity"].placeholderText()
    type_in("sparsity", "0.2")
    assert stored() == {"sparsity": 0.2}
    type_in("atoms", "128")
    type_in("atoms", "0")
    assert (stored(), atoms.text()) == ({"atoms": 128, "sparsity": 0.2}, "128")
    type_in("atoms", "")
    assert (stored(), atoms.text()) == ({"sparsity": 0.2}, "")


def test_a_damaged_model_is_refused_in_the_page(window, tmp_path, drop, until):
    (tmp_path / "bad.xemo").write_text("not a model")
    drop(tmp_path / "bad.xemo")
    until(lambda: "damaged" in window.page("results").job.notice.text())
    assert window.project.model is None


def test_each_escape_cancels_one_of_two_jobs_in_view(window, small_model, qtbot):
    window.project.set_model(load_model(small_model))
    results = window.show_page("results")
    runners = [results.job.runner, results.scores.job.runner]
    for runner in runners:
        runner.start(lambda progress: progress.cancel.wait())
    for left in (1, 0):
        qtbot.keyClick(window, Qt.Key.Key_Escape)
        qtbot.waitUntil(lambda left=left: sum(runner.busy for runner in runners) == left)


def test_the_shortcut_trains_with_a_setting_that_is_still_being_typed(train, qtbot, click, until):
    click(train.settings_button)
    field = train.settings.fields["kappa"]
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, "77")
    qtbot.keyClick(field, "t", Qt.KeyboardModifier.ControlModifier)
    until(lambda: train.project.model)
    assert train.project.model.card.recipe["kcca"]["kappa"] == 77
