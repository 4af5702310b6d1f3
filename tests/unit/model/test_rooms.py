"""The correction for rooms: on made-up rows, where the truth is known, and on real speech in a real room."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile

from build_starter import write_starter
from made_up import folder_of, labelled
from made_up_rooms import in_room, random_setups
from sounds_in_halves import Sounds
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE, Utterance
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Dimension, Task
from xemo.live.predictor import LivePredictor
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.model.starter import MODEL_FILE, load_starter
from xemo.recipe import Recipe
from xemo.segments.selection import EVERYTHING
from xemo.train import adapt_starter, add_to_starter, fit

CLEAN = labelled(240, speakers=2, seed=1)
IN_ROOM = replace(CLEAN, rows=in_room(CLEAN.rows, 1.5, np.random.default_rng(1)))


def uncorrected(model):
    return replace(model, pipeline=replace(model.pipeline, front=()))


def distance(rows, others):
    return np.sqrt(np.mean((rows - others) ** 2))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_starter(labelled(480), ["made up"], folder := tmp_path_factory.mktemp("starter"), random_setups())
    return folder


@pytest.fixture(scope="module")
def correction(folder):
    return load_model(folder / MODEL_FILE).pipeline.front[0]


def test_it_gives_back_the_clean_rows_and_the_distance_between_emotions(correction):
    def contrast(rows):
        return np.linalg.norm(
            rows[CLEAN.emotions == "anger"].mean(0) - rows[CLEAN.emotions == "sadness"].mean(0)
        )

    corrected = correction.adapt(IN_ROOM.rows, IN_ROOM.speaker_ids)
    assert distance(corrected, CLEAN.rows) < 0.3 * distance(IN_ROOM.rows, CLEAN.rows)
    assert contrast(corrected) == pytest.approx(contrast(CLEAN.rows), rel=0.15)


@pytest.mark.parametrize("emotion", ["anger", "happiness", "sadness"])
def test_a_clean_visit_in_one_mood_is_not_taken_for_a_room(correction, emotion):
    visit = CLEAN.take(CLEAN.emotions == emotion)
    moved = distance(correction.adapt(visit.rows, visit.speaker_ids).mean(0), visit.rows.mean(0))
    assert moved < 0.15 * distance(visit.rows.mean(0), CLEAN.rows.mean(0))


def test_a_speakers_only_clip_is_left_alone_however_many_windows_it_has(correction):
    windows = IN_ROOM.take(np.arange(3))
    speaker_ids = replace(windows.speaker_ids, digests=np.ones(3, np.uint64))
    assert np.array_equal(correction.adapt(windows.rows, speaker_ids), windows.rows)


@pytest.mark.parametrize(
    ("folders", "heading", "setups"),
    [
        (("pre", "post", "followup"), None, 3),
        (("a", "b", "c"), "session", 3),
        (("baseline", "sad", "happy"), None, 1),
    ],
)
def test_each_visit_is_a_setup_unless_its_name_is_the_label(folders, heading, setups, speech, tmp_path):
    paths = [(who, folder, take) for who in ("P01", "P02") for folder in folders for take in "12"]
    names = [f"{who}/{folder}/{take}.wav" for who, folder, take in paths]
    folder_of(tmp_path, names, speech)
    if heading:
        lines = [f"{name},{who},{folder}" for name, (who, folder, _) in zip(names, paths, strict=True)]
        (tmp_path / "files.csv").write_text("\n".join([f"file,speaker,{heading}", *lines]))
    corpus = load_corpus(tmp_path)
    assert corpus.manifest.visit_heading
    assert len(list(EVERYTHING.of(corpus.recordings).speaker_ids.by_setup())) == 2 * setups


def test_each_setup_of_a_speaker_is_corrected_as_if_it_were_the_only_one(correction):
    setups = np.arange(len(CLEAN)) // 120
    rows = np.where(setups[:, None], IN_ROOM.rows, CLEAN.rows)
    together = correction.adapt(rows, replace(CLEAN.speaker_ids, setups=setups))
    for own in (setups == 0, setups == 1):
        assert together[own] == pytest.approx(
            correction.adapt(rows[own], CLEAN.speaker_ids.take(own)), abs=1e-5
        )


@pytest.mark.parametrize("has_source", [False, True])
def test_a_model_from_the_starter_scores_a_room_as_it_scores_the_studio(folder, has_source):
    def error(change):
        outputs = []
        for target in (CLEAN, IN_ROOM):
            heard = target.without_labels()
            if has_source:
                model = add_to_starter(labelled(seed=2), heard, Recipe(), folder=folder)
            else:
                model = adapt_starter(heard, Recipe(), folder=folder)
            outputs.append(change(model).pipeline.outputs(target.rows, target.speaker_ids))
        return {
            name: distance(*(each[name] for each in outputs)) for name in ("sadness_score", "arousal_score")
        }

    plain = error(uncorrected)
    for name, corrected in error(lambda model: model).items():
        assert corrected < 0.6 * plain[name], name


def test_ratings_from_a_room_are_learned_on_the_scale_that_they_are_predicted_on(folder):
    ratings = np.where(IN_ROOM.valences == "negative", -0.6, 0.6)
    model = add_to_starter(
        replace(IN_ROOM, ratings={Dimension.VALENCE: ratings}), None, Recipe(), folder=folder
    )
    scores = model.pipeline.outputs(IN_ROOM.rows, IN_ROOM.speaker_ids)["valence_score"][:, 0]
    assert scores.mean() == pytest.approx(ratings.mean(), abs=0.05)
    assert np.corrcoef(scores, ratings)[0, 1] > 0.8


def test_it_is_skipped_without_adapting_and_for_sources_alone(folder):
    model = load_model(folder / MODEL_FILE)
    alone = (each.pipeline.probabilities(IN_ROOM.rows)[Task.VALENCE] for each in (model, uncorrected(model)))
    assert np.array_equal(*alone)
    assert not fit(labelled(), IN_ROOM.without_labels(), Recipe()).pipeline.front


@pytest.fixture(scope="module")
def visits(corpora, tmp_path_factory):
    """Return a corpus in which one speaker says the same words in a studio, and then in five noisy rooms."""
    root, sounds = tmp_path_factory.mktemp("visits"), Sounds(corpora.parent / "sounds")
    clips = [each for each in load_corpus(corpora / "tess").clips if each.recording.speaker == "YAF"]
    clips = [each for each in clips[::3] if each.emotion in ("neutral", "happiness")]
    random = np.random.default_rng(0)
    for visit in range(6):
        (folder := root / "P01" / f"visit{visit}").mkdir(parents=True)
        noise = sounds.noise(random)
        for number, clip in enumerate(clips):
            sound = read_audio(clip.recording.path)
            sound = sounds.in_room(sound, 2 * visit, 15, random, noise) if visit else sound
            soundfile.write(folder / f"{number}.wav", 0.5 * sound / np.abs(sound).max(), RATE)
    return load_corpus(root)


def test_real_rooms_add_less_sadness_with_it(visits, encoders):
    def added(model):
        found = [each for each in predict(model, visits.recordings) if each.label]
        scores = np.array([each.sadness_score for each in found])
        in_studio = np.array([each.recording.visit == "visit0" for each in found])
        return scores[~in_studio].mean() - scores[in_studio].mean()

    assert abs(added(load_starter())) < 0.75 * added(uncorrected(load_starter()))


def test_live_corrects_by_what_it_has_heard_so_far(visits, encoders):
    found = predict(load_starter(), [each for each in visits.recordings if each.visit == "visit1"])
    recordings = [each.recording for each in found if each.label]
    predictor = LivePredictor(load_starter())
    for recording in recordings:
        predictor.remember(last := predictor.predict(Utterance(0, read_audio(recording.path))))
    together, alone = (predict(load_starter(), recordings, adapt=adapt)[-1] for adapt in (True, False))
    assert last.prediction.arousal_score == pytest.approx(together.arousal_score, abs=1e-3)
    assert last.prediction.arousal_score != pytest.approx(alone.arousal_score, abs=1e-2)
