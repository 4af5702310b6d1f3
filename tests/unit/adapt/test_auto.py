from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest

from made_up import labelled
from xemo.adapt.auto.self_training import self_train
from xemo.adapt.auto.settings import SETTINGS
from xemo.adapt.auto.speakers import Speakers
from xemo.adapt.auto.statistics import gather, ridge
from xemo.classify.registry import CLASSIFIERS
from xemo.data.dataset import SpeakerIds, Unlabelled
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.model.file import to_bytes
from xemo.progress import SILENT
from xemo.recipe import Recipe
from xemo.steps.base import run
from xemo.train import fit

SOURCE, TARGET = labelled(480, speakers=12), labelled(240, seed=1)


def labels(model, clips, task=Task.VALENCE, adapt=True):
    shares = model.pipeline.probabilities(clips.rows, clips.speaker_ids if adapt else None)[task]
    return np.array(model.classes(task))[shares.argmax(axis=1)]


def right(model, clips, task=Task.VALENCE, adapt=True):
    return np.mean(labels(model, clips, task, adapt) == clips.labels(task))


def spoken_by(clips, speakers):
    return replace(clips, speaker_ids=SpeakerIds(np.array(speakers), clips.speaker_ids.digests))


def shifted(clips, towards, away, amount):
    """As a microphone that makes everyone sound more like one emotion."""
    centre = {name: SOURCE.rows[SOURCE.emotions == name].mean(axis=0) for name in (towards, away)}
    return replace(clips, rows=clips.rows + amount * (centre[towards] - centre[away]))


@pytest.fixture(scope="module")
def model():
    return fit(SOURCE, None, Recipe())


def test_it_is_the_default_and_serves_every_task(model):
    assert model.card.method == "auto"
    assert [right(model, TARGET, task) > 0.9 for task in Task] == [True] * 3


def test_a_mixed_speakers_offset_is_taken_out(model):
    clips = shifted(TARGET, "happiness", "anger", 0.6)
    assert right(model, clips, adapt=False) < 0.85
    assert right(model, clips) > 0.95


@pytest.mark.parametrize("emotion", ["anger", "happiness", "neutral", "sadness"])
def test_a_folder_of_one_emotion_is_not_split(emotion):
    clips = TARGET.take(TARGET.emotions == emotion)
    assert right(fit(SOURCE, clips.without_labels(), Recipe()), clips) > 0.9


def test_many_calm_speakers_of_one_clip_each_are_not_centred(model):
    calm = TARGET.take(TARGET.emotions == "neutral")
    calm = spoken_by(calm, [f"readers/{number}" for number in range(len(calm))])
    assert right(model, calm) >= right(model, calm, adapt=False) - 0.02


def test_a_speaker_is_likelier_to_keep_to_one_mood_where_the_others_do(model):
    *steps, mixture = model.pipeline.branches[0]
    numbers = np.unique(TARGET.speaker_ids.speakers, return_inverse=True)[1]
    clips = TARGET.take(TARGET.emotions == np.where(numbers % 2, "sadness", "neutral"))
    first, second = (
        replace(mixture, prior_rounds=rounds).read(run(steps, clips.rows), clips.speaker_ids).variety
        for rounds in (0, SETTINGS.prior_rounds)
    )
    assert (second < first).all()


def test_only_a_model_of_several_corpora_expects_one_speakers_mood_of_the_others():
    several = replace(SOURCE, corpora=np.unique(SOURCE.speaker_ids.speakers, return_inverse=True)[1] % 3)
    mixtures = [fit(each, None, Recipe()).pipeline.branches[0][-1] for each in (SOURCE, several)]
    assert [each.prior_rounds for each in mixtures] == [0, SETTINGS.prior_rounds]


def test_a_mostly_negative_folder_keeps_its_share():
    clips = TARGET.take((TARGET.valences == "negative") | (np.arange(len(TARGET)) % 10 == 1))
    found = labels(fit(SOURCE, clips.without_labels(), Recipe()), clips)
    assert np.mean(found == "negative") == pytest.approx(np.mean(clips.valences == "negative"), abs=0.07)


def test_one_outburst_is_heard_after_long_calm(model):
    own = TARGET.take(TARGET.speaker_ids.speakers == "corpus1/0")
    clips = own.take(np.append(np.tile(np.flatnonzero(own.emotions == "neutral"), 10), 0))
    assert labels(model, clips, Task.EMOTION)[-2:].tolist() == ["neutral", "anger"]


def test_the_target_moves_the_model_even_for_clips_analysed_alone(model):
    clips = shifted(TARGET, "happiness", "anger", 0.6)
    tuned = fit(SOURCE, clips.take(np.arange(144)).without_labels(), Recipe())
    unseen = clips.take(np.arange(144, len(clips)))
    assert right(tuned, unseen, adapt=False) > right(model, unseen, adapt=False) + 0.08


def test_voices_with_no_names_are_not_learned_as_emotions():
    clips = labelled(480, speakers=4, seed=2)
    speaker_ids = 1.5 * np.random.default_rng(0).normal(size=(4, 24)).astype(np.float32)
    clips = replace(clips, rows=clips.rows + speaker_ids[np.arange(480) // 4 % 4])
    unnamed = spoken_by(clips, ["a/"] * 480)
    assert right(fit(SOURCE, unnamed.without_labels(), Recipe()), unnamed) > 0.93


def test_self_training_that_drifts_to_the_words_is_stopped():
    """Two sentences part the target's clips far more than its faint emotions do."""
    random = np.random.default_rng(0)
    source, clips = labelled(480, 96, 12), labelled(480, 96, seed=1)
    words = np.outer(random.choice([-1, 1], len(clips)), random.normal(0, 1, 96))
    rows = (0.25 * clips.rows + words + random.normal(0, 0.5, words.shape)).astype(np.float32)
    statistics, _ = gather(source, Task.VALENCE, SILENT)
    rows, speakers = statistics.scaling.apply(rows).astype(np.float32), Speakers(clips.speaker_ids.speakers)

    def right_after(**changes):
        plain = ridge(statistics.gram, statistics.products)
        even = np.ones((len(rows), plain.shape[1]))
        with patch.dict(vars(SETTINGS), most_rounds=15, **changes):
            scores = speakers.centre(rows) @ self_train(statistics, plain, rows, speakers, even, SILENT)
        return np.mean(statistics.classes.emotions[scores.argmax(axis=1)] == clips.emotions)

    assert right_after() > right_after(most_move=np.inf) + 0.05


def test_the_model_records_its_settings(model):
    assert model.card.settings.keys() == vars(SETTINGS).keys()
    assert model.card.settings["ridge"] == SETTINGS.ridge


def test_one_clip_gets_the_same_prediction_with_and_without_adapting(model):
    clip = TARGET.take(np.arange(1))
    together, alone = (model.pipeline.probabilities(clip.rows, each) for each in (clip.speaker_ids, None))
    assert together[Task.EMOTION] == pytest.approx(alone[Task.EMOTION])


@pytest.mark.parametrize("word", ["neutral", "anger", "negative"])
def test_a_speakers_own_word_wins_over_the_sources(model, word):
    own = TARGET.take((TARGET.speaker_ids.speakers == "corpus1/0") & (TARGET.emotions == "happiness"))
    known = np.where(np.arange(len(own)) < 6, word, "")
    taught = replace(own, speaker_ids=replace(own.speaker_ids, known=known))
    assert set(labels(model, own, Task.VALENCE3)) == {"positive"}
    assert np.mean(labels(model, taught, Task.VALENCE3)[6:] == word.replace("anger", "negative")) >= 0.75


def test_names_and_order_change_nothing():
    def renamed(clips):
        names = [f"elsewhere/{99 - int(name.partition('/')[2])}" for name in clips.speaker_ids.speakers]
        return spoken_by(clips, names).take(np.random.default_rng(0).permutation(len(clips)))

    first = fit(SOURCE, TARGET.without_labels(), Recipe())
    second = fit(renamed(SOURCE), renamed(TARGET).without_labels(), Recipe())
    probabilities = [each.pipeline.probabilities(TARGET.rows)[Task.EMOTION] for each in (first, second)]
    assert probabilities[0] == pytest.approx(probabilities[1], abs=1e-6)


@pytest.mark.parametrize(
    "speakers",
    [["a/"] * 240, ["a/one"] * 240, [f"a/{at}" for at in range(240)], [f"a/{at % 4}" for at in range(240)]],
    ids=["unnamed", "one speaker", "a clip each", "an emotion each"],
)
def test_any_speakers_will_do_in_source_and_target(speakers):
    source, target = spoken_by(SOURCE.take(np.arange(240)), speakers), spoken_by(TARGET, speakers)
    assert right(fit(source, target.without_labels(), Recipe()), target) > 0.9


@pytest.mark.parametrize("with_emotions", [0, 120])
def test_sources_with_only_valence(with_emotions):
    bare = np.arange(len(SOURCE)) >= with_emotions
    source = replace(
        SOURCE,
        corpora=bare.astype(int),
        emotions=np.where(bare, "", SOURCE.emotions),
        valences=np.where(bare, SOURCE.labels(Task.VALENCE), SOURCE.valences),
    )
    model = fit(source, TARGET.without_labels(), Recipe())
    assert right(model, TARGET) > 0.9
    assert set(model.pipeline.heads) == (set(Task) if with_emotions else {Task.VALENCE})
    if with_emotions:
        assert right(model, TARGET, Task.EMOTION) > 0.9


@pytest.mark.parametrize("task", Task)
def test_a_class_with_only_a_valence_is_not_given_another_valences_emotion(task):
    source = replace(SOURCE, emotions=np.where(SOURCE.emotions == "happiness", "", SOURCE.emotions))
    model = fit(source, None, Recipe(task=task))
    assert model.classes(Task.EMOTION) == ("anger", "neutral", "positive", "sadness")
    assert np.mean(labels(model, TARGET, Task.EMOTION)[TARGET.emotions == "happiness"] == "positive") > 0.9


def test_two_clips_to_a_class_are_enough():
    source, target = SOURCE.take(np.arange(8)), TARGET.take(np.arange(5))
    model = fit(source, target.without_labels(), Recipe(task="emotion"))
    assert right(model, TARGET, Task.EMOTION) > 0.7


@pytest.mark.parametrize(
    "settings", [*({"classifier": name} for name in CLASSIFIERS), {"normalisation": "speaker"}]
)
def test_other_settings_are_honoured(settings, model):
    changed = fit(SOURCE, None, Recipe(**settings))
    assert right(changed, TARGET) > 0.9
    probabilities = [each.pipeline.probabilities(TARGET.rows)[Task.VALENCE] for each in (model, changed)]
    assert not np.allclose(*probabilities, atol=0.01)


def test_copies_teach_what_a_room_does_and_count_only_with_their_originals(model):
    room = 3 * (SOURCE.rows[1] - SOURCE.rows[0] + np.random.default_rng(0).normal(size=24)).astype(np.float32)
    amounts = np.random.default_rng(1).random((len(SOURCE), 1), np.float32)
    copies = Unlabelled(SOURCE.rows + amounts * room, SOURCE.speaker_ids)
    in_room = replace(TARGET, rows=TARGET.rows + room)
    assert right(model, in_room, adapt=False) < 0.7
    assert right(fit(replace(SOURCE, copies=copies), None, Recipe()), in_room, adapt=False) > 0.85

    half = np.arange(240)
    models = [
        fit(replace(SOURCE, copies=each).take(half), None, Recipe()) for each in (copies, copies.take(half))
    ]
    assert to_bytes(models[0]) == to_bytes(models[1])


def test_wide_features_on_any_scale():
    source, target = labelled(120, width=900), labelled(120, width=900, seed=1)
    scales = np.append(np.geomspace(1e-6, 1e6, 899), 0).astype(np.float32)
    source, target = (replace(each, rows=each.rows * scales) for each in (source, target))
    assert right(fit(source, target.without_labels(), Recipe()), target) > 0.95


def test_identical_rows():
    same = replace(TARGET, rows=np.tile(TARGET.rows[0], (len(TARGET), 1)))
    assert set(labels(fit(SOURCE, same.without_labels(), Recipe()), same)) == {"negative"}
    with pytest.raises(XemoError, match="nothing to learn"):
        fit(same, None, Recipe())
