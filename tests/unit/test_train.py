import dataclasses

import numpy as np
import pytest

from made_up import folder_of, labelled
from small_corpora import comparing, small_folder
from sounds import ffmpeg
from xemo import train_checks
from xemo.compare.plan import Split
from xemo.compare.run import compare
from xemo.corpus.clips import Corpus, Recording
from xemo.corpus.load import gather_recordings, load_corpus
from xemo.data.dataset import SpeakerIds
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.evaluate.scoring import evaluate
from xemo.model.file import load_model, to_bytes
from xemo.model.predict import predict
from xemo.recipe import Recipe, read_recipe
from xemo.train import Target, fit, train

KCCA = Recipe(method="kcca-rbf")


@pytest.mark.parametrize(
    ("source", "target", "method", "published"),
    [
        ("emodb", "nemo", "direct-sc", 56.6),
        ("emodb", "nemo", "kcca-rbf", 58.5),
        ("nemo", "emodb", "direct-sc", 61.7),
        ("nemo", "emodb", "kcca-rbf", 64.3),
    ],
)
def test_the_first_papers_methods_match_an_independent_prototype(corpora, source, target, method, published):
    corpus = load_corpus(corpora / target)
    model = train([load_corpus(corpora / source)], Target.of(corpus), Recipe(method=method)).model
    score = evaluate(model, corpus)
    assert score.count == len(corpus.clips)
    assert score.uar.value > published - 3


def test_a_target_has_nowhere_to_hold_a_label():
    fields = {field.name for kind in (Target, Recording) for field in dataclasses.fields(kind)}
    assert fields == {
        "name",
        "recordings",
        "skipped",
        "voices",
        "path",
        "speaker",
        "origin",
        "visit",
        "span",
        "channel",
        "tracks",
        "track",
    }


def test_the_order_of_files_which_may_spell_out_labels_changes_nothing():
    source, target = labelled(), labelled(seed=1).without_labels()
    order = np.random.default_rng(0).permutation(len(target))
    assert to_bytes(fit(source, target, KCCA)) == to_bytes(fit(source.take(order), target.take(order), KCCA))


def test_an_unknown_speaker_gets_the_targets_pooled_statistics():
    target = labelled(seed=1).without_labels()
    pipeline = fit(labelled(), target, Recipe(method="direct-sc")).pipeline
    select, speakers = pipeline.front[:2]
    rows = select.apply(target.rows.astype(float))
    stranger = SpeakerIds(np.full(len(rows), "elsewhere/0"), np.arange(len(rows), dtype=np.uint64))
    assert speakers.adapt(rows, stranger) == pytest.approx((rows - rows.mean(axis=0)) / rows.std(axis=0))
    first = target.speaker_ids.speakers == target.speaker_ids.speakers[0]
    assert speakers.adapt(rows, target.speaker_ids)[first].mean(axis=0) == pytest.approx(0, abs=1e-6)


def test_a_target_clip_gets_the_same_prediction_alone_and_under_another_name(corpora, small_model, tmp_path):
    model, recordings = load_model(small_model), load_corpus(corpora / "turev").recordings
    folder_of(tmp_path, ["renamed.wav"], [recordings[0].path])
    [alone] = predict(model, gather_recordings([tmp_path / "renamed.wav"]))
    assert alone.probabilities == pytest.approx(predict(model, recordings)[0].probabilities)


def test_an_emotion_model_also_gives_valence_but_not_the_reverse():
    target = labelled(seed=1)
    model = fit(labelled(), target.without_labels(), Recipe(method="direct-sc", task="emotion"))
    for task, probabilities in model.pipeline.probabilities(target.rows, target.speaker_ids).items():
        assert (
            np.mean(np.array(model.classes(task))[probabilities.argmax(axis=1)] == target.labels(task)) > 0.8
        )
    assert set(model.pipeline.heads) == set(Task)
    with pytest.raises(XemoError, match="gives valence, not emotion"):
        fit(labelled(), None, Recipe(method="direct-sc")).classes("emotion")


def test_clips_that_were_learned_from_never_count_in_a_score(corpora):
    corpus = load_corpus(corpora / "turev")
    half = Corpus("half", corpus.root, "", corpus.clips[::2])
    model = train([half], Target.of(corpus), Recipe(method="direct-c")).model
    assert evaluate(model, corpus).count == len(corpus.clips) - len(half.clips)
    assert evaluate(model, half) is None


def test_what_cannot_be_trained_is_refused_in_plain_words(monkeypatch):
    source, target = labelled(), labelled(seed=1).without_labels()
    with pytest.raises(XemoError, match="only one class, “negative”"):
        fit(source.take(source.valences == "negative"), target, KCCA)
    with pytest.raises(XemoError, match="needs recordings to adapt to"):
        fit(source, None, KCCA)
    with pytest.raises(XemoError, match="at least 5"):
        fit(source, target.take(np.arange(2)), KCCA)
    with pytest.raises(XemoError, match="no method called “best”"):
        fit(source, target, Recipe(method="best"))
    monkeypatch.setattr(train_checks, "MOST_ROWS", 200)
    with pytest.raises(XemoError, match="up to 200 clips"):
        fit(source, target, KCCA)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("metod = 'direct'", "no setting called “metod”"),
        ("[kcca]\nkappa = -1", "kcca.kappa"),
        ("= 1", "not a TOML"),
    ],
)
def test_a_wrong_recipe_names_its_fault(tmp_path, text, message):
    (tmp_path / "recipe.toml").write_text(text)
    with pytest.raises(XemoError, match=message):
        read_recipe(tmp_path / "recipe.toml")


def test_a_recipe_reads_back_as_notepad_saves_it(tmp_path):
    recipe = Recipe(method="kcca-linear", task="emotion", seed=3, kcca={"sizes": [5]})
    text = "method = 'kcca-linear'\ntask = 'emotion'\nseed = 3\n[kcca]\nsizes = [5]\n"
    (tmp_path / "recipe.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert read_recipe(tmp_path / "recipe.toml") == recipe


def test_copies_in_another_encoding_never_count_either(speech, tmp_path):
    source, target = (
        small_folder(tmp_path / "source", speech, 0),
        small_folder(tmp_path / "target", speech, 1),
    )
    fresh = len(load_corpus(target).clips)
    for number, clip in enumerate(sorted(source.rglob("*.flac"))):
        (folder := target / "voice99" / clip.parent.name).mkdir(parents=True, exist_ok=True)
        ffmpeg(clip, "-af", "volume=0.4,adelay=300", "-ar", "44100", folder / f"{number}.mp3")
    corpora = [load_corpus(source), load_corpus(target)]
    recipe = comparing("direct-c").changed(method="direct-c")
    model = train(corpora[:1], Target.of(corpora[1]), recipe).model
    for score in (
        evaluate(model, corpora[1]),
        compare(corpora, recipe).cells[Split((0,), 1), "direct-c"].score,
    ):
        assert score.count == fresh
        assert f"{len(corpora[0].clips)} clips are left out" in " ".join(score.notes)


def test_namesakes_in_two_of_the_users_folders_make_a_score_optimistic(speech, tmp_path):
    source, target = small_folder(tmp_path / "train", speech, 0), small_folder(tmp_path / "test", speech, 1)
    model = train([load_corpus(source)], None, Recipe(method="direct-c")).model
    assert not any("Optimistic" in note for note in evaluate(model, load_corpus(target)).notes)
    (target / "voice10").rename(target / "Voice03")
    assert any(
        "Optimistic: the model learned from 1 of" in note
        for note in evaluate(model, load_corpus(target)).notes
    )


def test_the_seed_draws_autos_degraded_copies(speech, tmp_path):
    source = load_corpus(small_folder(tmp_path, speech, 0))
    models = [train([source], None, Recipe(features="is09", seed=seed)).model for seed in (0, 1, 1)]
    usual, other, again = (predict(each, source, adapt=False).outputs["valence"] for each in models)
    assert np.array_equal(other, again)
    assert not np.allclose(usual, other, atol=1e-3)


def test_a_model_holds_none_of_a_recipes_paths():
    settings = {
        "sheet": "/private/people.csv",
        "table": "../private/a.csv",
        "pattern": "/private/{speaker}/*",
    }
    recipe = Recipe(method="direct-c", seed=3, corpora={"/private/talks": settings, "*": settings})
    model = fit(labelled(), None, recipe)
    assert b"private" not in to_bytes(model)
    assert model.card.recipe["seed"] == 3
