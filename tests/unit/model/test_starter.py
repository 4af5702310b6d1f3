from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr

from build_starter import LAYOUTS, SOURCES, write_starter
from made_up import features_of, folder_of, labelled
from small_corpora import small_folder
from xemo.adapt.auto.learn import adapt
from xemo.adapt.auto.statistics_file import load_statistics
from xemo.audio.decode import read_audio
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.evaluate.scoring import evaluate
from xemo.features.registry import feature_set
from xemo.model.predict import predict
from xemo.model.starter import (
    FIRST_STARTER,
    MODEL_FILE,
    STARTER_FOLDER,
    STATISTICS_FILE,
    load_earlier_starter,
    load_starter,
)
from xemo.model.starter_sources import StarterSources
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.train import Target, adapt_starter, fit, train


def test_it_gives_valence_unless_asked_for_more():
    model = load_starter()
    assert model.classes() == ("negative", "positive")
    assert model.classes(Task.VALENCE3) == ("negative", "neutral", "positive")
    assert {"anger", "happiness", "neutral", "sadness"} < set(model.classes(Task.EMOTION))


def test_its_files_are_what_todays_code_and_settings_would_build():
    model, statistics = load_starter(), load_statistics(STARTER_FOLDER / STATISTICS_FILE)
    assert (model.card.sources, model.feature_set) == (SOURCES, feature_set("w2v-bert"))
    assert model.card.settings == fit(labelled(), None, Recipe()).card.settings
    rows = statistics.scaling.mean + statistics.scaling.scale * np.random.default_rng(0).normal(
        size=(9, 1024)
    )
    rebuilt = adapt(statistics, None, Task.VALENCE, SILENT).probabilities(rows)
    assert rebuilt[Task.EMOTION] == pytest.approx(model.pipeline.probabilities(rows)[Task.EMOTION], abs=1e-4)


def test_the_statistics_of_its_corpora_add_up_to_the_starter(corpora, encoders):
    sources, rows = StarterSources(), features_of(load_corpus(corpora / "tess").clips[::5], "w2v-bert").rows
    rebuilt = fit(sources.alone(sources.numbers, SILENT), None, Recipe())
    assert np.array_equal(rebuilt.training_digests, load_starter().training_digests)
    # The two files were built from features of different processors, which differ a little.
    for name, output in load_starter().pipeline.outputs(rows).items():
        assert rebuilt.pipeline.outputs(rows)[name] == pytest.approx(output, abs=0.05)


@pytest.mark.parametrize("name", [MODEL_FILE, STATISTICS_FILE])
def test_nothing_but_the_list_of_hashes_grows_with_its_clips(name, tmp_path):
    sizes = []
    for count in (120, 240):
        write_starter(labelled(count), ["made up"], tmp_path)
        with np.load(tmp_path / name) as archive:
            arrays = [archive[member] for member in archive if member != "manifest.json"]
        sizes.append([each.size for each in arrays if each.dtype not in (np.uint64, "V64")])
    assert sizes[0] == sizes[1]


@pytest.mark.parametrize("task", Task)
def test_statistics_adapt_just_as_their_corpora_would(task, tmp_path):
    source, target = labelled(240), labelled(seed=1).without_labels()
    write_starter(source, ["made up"], tmp_path)
    models = adapt_starter(target, Recipe(task=task), folder=tmp_path), fit(source, target, Recipe(task=task))
    ours, theirs = (each.pipeline.probabilities(target.rows, target.speaker_ids)[task] for each in models)
    assert ours == pytest.approx(theirs, abs=1e-5)
    assert np.array_equal(models[0].training_digests, models[1].training_digests)


def test_it_hears_valence_in_a_corpus_that_it_never_met(corpora, encoders):
    clips = load_corpus(corpora / "tess").clips[::5]
    found = predict(load_starter(), clips)
    assert np.mean([each.label == each.segment.label(Task.VALENCE) for each in found]) > 0.8


def test_it_is_scored_on_its_own_clips_only_once_it_has_learned_again_without_them(
    speech, encoders, tmp_path
):
    corpus = load_corpus(small_folder(tmp_path, speech, 0))
    assert corpus.classes(Task.VALENCE)
    assert evaluate(load_starter(), corpus) is None
    model = train([], Target.of(corpus)).model
    assert set(LAYOUTS.values()) - set(model.card.public_sources) == {"EmoDB"}
    assert evaluate(model, corpus).count == len(corpus.clips)


@pytest.mark.parametrize("name", LAYOUTS)
def test_it_is_not_scored_on_the_publishers_own_files_of_its_corpora(name, corpora, encoders, tmp_path):
    whole = load_corpus(corpora / name)
    copies = []
    for number, clip in enumerate(whole.clips[:: len(whole.clips) // 6]):
        soundfile.write(
            path := tmp_path / f"{number}.wav", soxr.resample(read_audio(clip.recording.path), 1, 3), 48000
        )
        copies.append(replace(clip, recording=replace(clip.recording, path=path)))
    corpus, starter = replace(whole, clips=tuple(copies)), load_starter()
    target, sources = features_of(corpus.clips, "w2v-bert").unlabelled(), StarterSources()
    assert sources.numbers - sources.apart_from(target) == {SOURCES.index(name)}
    by_name_alone = replace(starter, training_digests=np.zeros(0, np.uint64))
    by_sound_alone = replace(starter, card=starter.card.model_copy(update={"public_sources": ()}))
    assert evaluate(by_name_alone, corpus) is None
    assert evaluate(by_sound_alone, corpus) is None
    assert evaluate(replace(by_name_alone, card=by_sound_alone.card), corpus)


def test_a_score_of_the_first_starter_says_that_it_may_be_on_its_own_clips(speech, encoders, tmp_path):
    score = evaluate(load_earlier_starter(FIRST_STARTER), load_corpus(small_folder(tmp_path, speech, 0)))
    assert "may not know its own training clips" in " ".join(score.notes)


def test_other_speakers_under_a_public_corpuss_kind_of_names_are_scored(corpora, encoders, tmp_path):
    names = [f"03-01-0{emotion}-01-01-0{take}-31.wav" for emotion in "1345" for take in "12"]
    corpus = load_corpus(folder_of(tmp_path, names, sorted((corpora / "tess").rglob("YAF*.wav"))))
    assert corpus.recordings[0].origin == "RAVDESS"
    assert evaluate(load_starter(), corpus).count == 8


@pytest.mark.parametrize(
    "setting",
    [{"method": "kmm"}, {"features": "whisper"}, {"classifier": "mkl-svm"}, {"normalisation": "corpus"}],
)
def test_a_setting_that_needs_the_corpora_themselves_is_refused_by_name(setting):
    [(name, value)] = setting.items()
    with pytest.raises(XemoError, match=f"{name} “{value}”.*labelled corpus"):
        train([], Target("mine", ()), Recipe(**setting))
