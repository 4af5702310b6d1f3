"""A small corpus of the user's own adds to the starter, in the real window and on the command line."""

import pytest

from made_up import folder_of, xemo
from xemo.model.file import load_model


@pytest.fixture(scope="module")
def folders(corpora, tmp_path_factory):
    """Two corpora that the starter has never met: a small one to add, and another to score on."""
    root, made = tmp_path_factory.mktemp("added"), []
    for name, step in (("turev", 6), ("tess", 5)):
        clips = sorted((corpora / name).rglob("*.wav"))[::step]
        made.append(folder_of(root / name, [each.relative_to(corpora / name) for each in clips], clips))
    return made


def test_a_small_corpus_leaves_the_model_no_worse_than_the_starter(
    window, folders, encoders, drop, click, until
):
    project = window.project
    window.show_page("corpora")
    drop(*folders)
    until(lambda: len(project.corpora) == 2)
    page = window.show_page("train")
    assert ([each.name for each in project.sources], project.target.name) == (["turev"], "tess")

    def trained():
        earlier = project.model
        window.show_page("train")
        click(page.train_button)
        until(lambda: project.model is not earlier and window.current_page == "results")
        return project.result.score.uar.value

    added = trained()
    assert project.model_title.startswith("The starter model plus turev")
    assert "non-commercial" in window.page("results").scores.about_model.text()

    window.show_page("train")
    click(page.plan.sources_only)
    alone = trained()
    assert project.model_title.startswith("Trained on turev")

    window.show_page("train")
    project.set_source(project.sources[0].root, False)
    assert not page.train_button.isEnabled()
    click(page.plan.sources_only)
    starter = trained()
    assert project.model.card.sources == ("starter",)
    assert added >= starter > alone


def test_the_command_adds_its_sources_unless_it_or_a_recipe_says_otherwise(folders, encoders, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text("sources_only = true")
    for options, sources in (
        ((), ("starter", "turev")),
        (("--sources-only",), ("turev",)),
        (("--recipe", recipe), ("turev",)),
    ):
        result = xemo("train", "--source", folders[0], *options, "-o", tmp_path / "model.xemo")
        assert load_model(tmp_path / "model.xemo").card.sources == sources
        assert ("non-commercial" in result.stderr) == ("starter" in sources)
