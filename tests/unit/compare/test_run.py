import shutil
from dataclasses import replace

import numpy as np
import pytest

from small_corpora import comparing, small_corpora, small_folder
from xemo.adapt.table import METHODS
from xemo.compare import outcome
from xemo.compare.comparison import MEAN
from xemo.compare.plan import Split, plan_comparison
from xemo.compare.run import compare, left_out
from xemo.compare.runner import fill_table
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import Cancelled, XemoError
from xemo.evaluate.scoring import evaluate
from xemo.model.file import load_model, save_model
from xemo.progress import Progress
from xemo.train import Target, train

FORTH, BACK = Split((0,), 1), Split((1,), 0)


@pytest.fixture(scope="module")
def three(tmp_path_factory, speech):
    return small_corpora(tmp_path_factory.mktemp("corpora"), speech)


@pytest.fixture
def trainings(monkeypatch, tmp_path):
    """The (source, target) of each training that really runs, from an empty store."""
    seen, fit = [], outcome.fit
    monkeypatch.setattr("xemo.system.cache.cache_dir", lambda: tmp_path / "cache")
    monkeypatch.setattr(outcome, "fit", lambda *given, **more: seen.append(given[:2]) or fit(*given, **more))
    return seen


@pytest.mark.parametrize(("name", "task"), [("kcca-rbf", "valence"), ("auto", "emotion")])
def test_a_cell_has_the_score_of_the_saved_model(three, tmp_path, name, task):
    recipe = comparing(name, task=task)
    cell = compare(three[:2], recipe).cells[FORTH, name]
    model = train(three[:1], Target.of(three[1]), recipe.changed(method=name)).model
    save_model(model, tmp_path / "model.xemo")
    users = evaluate(load_model(tmp_path / "model.xemo"), three[1])
    assert (cell.score.uar, cell.score.accuracy) == (users.uar, users.accuracy)
    assert np.array_equal(cell.score.speaker_confusions, users.speaker_confusions)
    assert len(cell.wrong_clips) == users.count - users.confusion.trace()


def test_the_targets_labels_change_no_prediction(three, speech, tmp_path, trainings):
    shuffled = load_corpus(small_folder(tmp_path / "shuffled", speech, 1, shuffled=True))
    cells = []
    for target in (three[1], shuffled):
        shutil.rmtree(tmp_path / "cache", ignore_errors=True)
        cells.append(compare([three[0], target], comparing("kcca-linear")).cells[FORTH, "kcca-linear"])
    first, second = ({clip.recording.path.name: clip.label for clip in cell.clips} for cell in cells)
    assert first == second
    assert cells[0].score.uar != cells[1].score.uar


def test_an_interrupted_comparison_resumes_and_gives_the_same_table(three, trainings, tmp_path):
    plan, progress = plan_comparison(three[:2], comparing("kcca-linear")), Progress()
    with pytest.raises(Cancelled):
        for table in fill_table(plan, progress):
            if len(table.cells) == 3:
                progress.cancel.set()
    resumed = compare(three[:2], comparing("kcca-linear"))
    assert len(trainings) == len(resumed.cells) == 4
    for kept in (tmp_path / "cache" / "comparisons").glob("*/*"):
        kept.write_bytes(kept.read_bytes()[:50])
    assert compare(three[:2], comparing("kcca-linear")).entries == resumed.entries
    assert len(trainings) == 8


def test_resuming_goes_by_content_and_never_by_name(three, trainings, speech, tmp_path, monkeypatch):
    def new_trainings(corpora, recipe):
        trainings.clear()
        compare(corpora, recipe)
        return len(trainings)

    recipe = comparing("direct-sc")
    assert new_trainings(three[:2], recipe) == 2
    moved = small_folder(tmp_path / "elsewhere", speech, 0)
    (moved / "voice03").rename(moved / "zed")
    assert new_trainings([load_corpus(moved), three[1]], recipe) == 0
    clip = next((moved / "zed" / "anger").iterdir())
    clip.rename(moved / "zed" / "happiness" / clip.name)
    assert new_trainings([load_corpus(moved), three[1]], recipe) == 1, "only where it is the source"
    assert new_trainings([replace(three[2], name="one"), three[1]], recipe) == 2
    assert new_trainings(three[:2], comparing("direct-sc", seed=1)) == 2
    for name, changed in (("__version__", "another"), ("_code_hash", lambda: "another")):
        monkeypatch.setattr(outcome, name, changed)
        assert new_trainings(three[:2], recipe) == 2


def test_namesakes_stay_apart_and_a_folder_counts_once(speech, tmp_path):
    corpora = small_corpora(tmp_path, speech, ["a/data", "b/data", "c/a/data"])
    comparison = compare([*corpora, corpora[0]], comparing("direct-c"))
    assert comparison.names == ["a/data", "b/data", "a/data (2)"]
    assert len(comparison.cells) == 6


def test_clips_that_are_in_a_source_never_count(three, speech, tmp_path):
    mixed = small_folder(tmp_path / "mixed", speech, 1)
    shutil.copytree(three[0].root / "voice03", mixed / "renamed")
    score = compare([three[0], load_corpus(mixed)], comparing("direct-c")).cells[FORTH, "direct-c"].score
    assert score.count == len(three[1].clips)
    assert "8 clips are left out, since the model learned from them or from copies." in score.notes


def test_a_failed_cell_keeps_its_reason_and_the_rest_go_on(three, speech, tmp_path):
    copy = load_corpus(small_folder(tmp_path / "copy", speech, 0))
    comparison = compare([three[0], copy, three[2]], comparing("direct-c"))
    assert [cell.trial.split for cell in comparison.failures] == [FORTH, BACK]
    assert "in a source too" in comparison.failures[0].reason
    assert len(comparison.entries) == 4
    assert (MEAN, "direct-c") not in comparison.entries


def test_says_which_emotions_were_used(speech, tmp_path, trainings):
    corpora = [
        load_corpus(small_folder(tmp_path / codes, speech, number, codes))
        for number, codes in enumerate(["WFT", "WTN"])
    ]
    score = compare(corpora, comparing("direct-c", task="emotion")).cells[FORTH, "direct-c"].score
    assert (list(score.recalls), score.chance) == (["anger", "sadness"], 50)
    for words in ("both sides have: anger, sadness.", "not learned neutral", "also knows happiness"):
        assert words in " ".join(score.notes)
    shared = compare(corpora, comparing("direct-c", task="emotion", shared_emotions=True))
    assert shared.cells[FORTH, "direct-c"].score.classes == ("anger", "sadness")
    assert shared.plan.notes[0].endswith("anger, sadness.")
    source, target = trainings[-1]
    assert (set(source.emotions), len(target)) == ({"anger", "sadness"}, len(corpora[0].clips))


def test_each_corpus_is_left_out_in_turn(three, trainings):
    recipe = comparing().changed(method="direct-c")
    comparison = left_out(three, recipe)
    assert comparison.plan.splits == [Split((1, 2), 0), Split((0, 2), 1), Split((0, 1), 2)]
    assert {len(source) + len(target) for source, target in trainings} == {sum(len(c.clips) for c in three)}
    uar = comparison.overall("direct-c").uar
    assert uar.value == pytest.approx(np.mean([cell.score.uar.value for cell in comparison.cells.values()]))
    assert uar.low < uar.value < uar.high


def test_a_lone_corpus_has_its_speakers_left_out_and_is_marked_optimistic(three, trainings):
    comparison = left_out(three[:1], comparing().changed(method="direct-c"))
    (cell,) = comparison.cells.values()
    assert len(trainings) == 3
    assert all(
        set(source.speaker_ids.speakers).isdisjoint(target.speaker_ids.speakers)
        for source, target in trainings
    )
    assert cell.score.count == len(three[0].clips)
    assert cell.score.notes[0].startswith("Optimistic")
    assert "optimistic" in comparison.title(comparison.main_row)


def test_a_lone_speaker_cannot_be_tested_within(three):
    alone = replace(three[0], clips=three[0].clips[:8])
    assert "two known speakers" in compare([alone], comparing("direct-c")).failures[0].reason


def test_the_scatter_shows_the_source_as_it_was_normalised(speech, corpora, three, tmp_path):
    turev = load_corpus(corpora / "turev")
    words = replace(turev, clips=turev.clips[::10])
    scatter = compare([three[0], words], comparing("direct-c")).cells[FORTH, "direct-c"].scatter
    before, after = (
        np.linalg.norm(np.mean(view.source, axis=0) - np.mean(view.target, axis=0))
        for view in (scatter.before, scatter.after)
    )
    assert before > 0.3
    assert after < 0.02


@pytest.mark.parametrize(
    ("methods", "against", "references"),
    [
        (["kcca-rbf", "tdr"], None, {"kcca-rbf": "direct-sc", "tdr": "direct"}),
        (["direct-c", "kcca-rbf", "tdr"], None, {"kcca-rbf": "direct-c", "tdr": "direct-c"}),
        (["direct-c", "kmm"], "shla", {"direct-c": "shla", "kmm": "shla"}),
    ],
)
def test_the_reference_is_added_where_it_is_missing(three, methods, against, references):
    plan = plan_comparison(three, comparing(*methods, against=against))
    assert plan.references == references
    assert set(plan.methods) == {*methods, *references.values()}


def test_every_method_runs_by_default(three):
    assert plan_comparison(three, comparing()).methods == list(METHODS)


def test_what_cannot_work_is_refused_before_any_training(three):
    unlabelled = replace(three[0], clips=tuple(replace(c, emotion="", valence="") for c in three[0].clips))
    with pytest.raises(XemoError, match="no valence labels"):
        plan_comparison([unlabelled, three[1]], comparing())
    with pytest.raises(XemoError, match="no method called “magic”"):
        plan_comparison(three, comparing("direct", "magic"))


def test_no_score_within_a_corpus_rests_on_guessed_speakers_in_silence(speech, tmp_path):
    def cell(**settings):
        corpus = load_corpus(tmp_path, CorpusSettings(**settings))
        return compare([corpus], comparing("direct")).cells[Split((0,), 0), "direct"]

    small_folder(tmp_path / "kitchen", speech, 0)
    assert any("guessed from names: voice03" in note for note in cell().score.notes)
    for folder in tmp_path.glob("kitchen/*"):
        folder.rename(folder.with_name(folder.name.removeprefix("voice")))
    (tmp_path / "office").mkdir()
    (tmp_path / "kitchen/03").rename(tmp_path / "office/03")
    assert "Which folders are the speakers?" in cell().reason
    told = cell(speaker_folders="2").score
    assert (len(told.speakers), any("guessed" in note for note in told.notes)) == (3, False)
