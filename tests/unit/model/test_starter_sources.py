"""Adding to a starter of made-up corpora must give what training on all the clips themselves gives."""

from dataclasses import replace

import numpy as np
import pytest

from build_starter import LAYOUTS, write_starter
from made_up import labelled
from xemo.data.dataset import SpeakerIds, Unlabelled
from xemo.data.joining import joined
from xemo.data.tasks import Dimension, Task
from xemo.model.licence import STARTER_LICENCE
from xemo.recipe import Recipe
from xemo.train import adapt_starter, add_to_starter, adds_to_starter, fit
from xemo.train_checks import obstacle

NAMES = ("cremad", "emodb", "nemo", "ravdess")


def corpus(number, origin):
    """Return a corpus with intensities, and with noisy copies of half of its clips."""
    made, random = labelled(seed=number + 1), np.random.default_rng(number)
    speakers = np.char.replace(made.speaker_ids.speakers, f"corpus{number + 1}", origin)
    ids, half = SpeakerIds(speakers, made.speaker_ids.digests), np.arange(len(made) // 2)
    copies = Unlabelled(made.rows[half] + 1 + random.normal(size=(len(half), 24)), ids.take(half))
    intensities = random.integers(-1, 2, len(made)).astype(float)
    return replace(
        made, speaker_ids=ids, corpora=made.corpora + number, copies=copies, intensities=intensities
    )


STARTER = [corpus(number, LAYOUTS[name]) for number, name in enumerate(NAMES)]
OWN, TARGET = corpus(4, "mine"), corpus(5, "theirs")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    write_starter(joined(STARTER), NAMES, folder := tmp_path_factory.mktemp("starter"))
    return folder


@pytest.fixture
def added(folder):
    def add(source, target=TARGET, **settings):
        heard = target and target.without_labels()
        return add_to_starter(source, heard, Recipe(**settings), source_names=["mine"], folder=folder)

    return add


def outputs(model):
    return model.pipeline.outputs(TARGET.rows, TARGET.speaker_ids)


def assert_trained_on(model, sources, target=TARGET, **settings):
    expected = fit(joined(sources), target and target.without_labels(), Recipe(**settings))
    assert outputs(model).keys() == outputs(expected).keys()
    for name, output in outputs(expected).items():
        assert outputs(model)[name] == pytest.approx(output, abs=3e-3), name
    assert np.array_equal(model.training_digests, expected.training_digests)
    assert model.card.source_speakers == expected.card.source_speakers


def in_another_format(source):
    """Return the same clips with other digests and speakers, so that only their fingerprints tell."""
    ids = SpeakerIds(np.full(len(source), "abc/"), source.speaker_ids.digests + np.uint64(1))
    fingerprints = {digest + 1: sound for digest, sound in source.fingerprints.items()}
    return replace(source, speaker_ids=ids, fingerprints=fingerprints, copies=None)


@pytest.mark.parametrize(("target", "task"), [(TARGET, "valence"), (None, "valence3"), (TARGET, "emotion")])
def test_a_source_joins_the_starters_corpora_as_if_their_clips_were_there(added, target, task):
    assert_trained_on(added(OWN, target, task=task), [*STARTER, OWN], target, task=task)


def test_so_does_a_source_with_only_two_valences(added):
    bare = replace(OWN, emotions=np.full(len(OWN), ""), valences=OWN.labels(Task.VALENCE))
    assert_trained_on(added(bare), [*STARTER, bare])


@pytest.mark.parametrize("given", [STARTER[1], in_another_format(STARTER[1]), STARTER[1].take(np.arange(20))])
def test_clips_that_the_starter_knows_count_once(added, given):
    assert_trained_on(added(joined([given, OWN])), [*STARTER, OWN])
    assert_trained_on(added(given), STARTER)


def test_a_corpus_that_the_user_has_labelled_anew_takes_the_place_of_the_starters(added):
    relabelled = replace(STARTER[1], emotions=np.char.replace(STARTER[1].emotions, "sadness", "boredom"))
    model = added(relabelled)
    assert_trained_on(model, [STARTER[0], relabelled, *STARTER[2:]])
    assert model.card.public_sources == ("CREMA-D", "nEMO", "RAVDESS")


@pytest.mark.parametrize("known_by", ["digests", "fingerprints", "speakers"])
def test_the_targets_own_corpus_drops_out(added, folder, known_by):
    target = {
        "digests": replace(in_another_format(STARTER[0]), fingerprints={}),
        "fingerprints": in_another_format(STARTER[0]),
        "speakers": corpus(6, "CREMA-D"),
    }[known_by]
    if known_by == "digests":
        target = replace(
            target, speaker_ids=replace(target.speaker_ids, digests=STARTER[0].speaker_ids.digests)
        )
    assert_trained_on(added(OWN, target), [*STARTER[1:], OWN], target)
    model = adapt_starter(target.without_labels(), Recipe(), folder=folder)
    assert_trained_on(model, STARTER[1:], target)
    assert model.card.public_sources == ("EmoDB", "nEMO", "RAVDESS")
    assert "without its own clips of CREMA-D" in model.pipeline.notes[-1]


def test_a_target_from_most_of_its_corpora_leaves_the_starter_whole(folder):
    target = joined(STARTER[:2])
    assert_trained_on(adapt_starter(target.without_labels(), Recipe(), folder=folder), STARTER, target)


def test_the_emotions_to_tell_apart_are_the_users_own(added):
    model = added(OWN.take(OWN.emotions != "anger"), task="emotion")
    assert model.classes() == ("happiness", "neutral", "sadness")
    assert model.card.sources == ("starter", "mine")


def test_with_an_emotion_that_the_starter_lacks_the_users_are_learned_alone(added):
    own = replace(OWN, emotions=np.where(OWN.emotions == "anger", "frustration", OWN.emotions))
    model = added(own, task="emotion")
    assert_trained_on(model, [own], task="emotion")
    assert (model.card.sources, model.card.public_sources) == (("mine",), ())
    assert "used alone" in " ".join(model.pipeline.notes)


def test_the_users_valence_of_an_emotion_holds_for_the_starters_clips_too(added):
    model = added(replace(OWN, valences=np.where(OWN.emotions == "sadness", "positive", OWN.valences)))
    assert model.valence_of("sadness") == "positive"
    assert outputs(model)[Task.VALENCE][TARGET.emotions == "sadness", 1].mean() > 0.8


def test_ratings_are_learned_from_the_rated_clips_alone_even_where_the_starter_knows_them(added):
    rated = replace(STARTER[2], ratings={Dimension.AROUSAL: np.tanh(STARTER[2].rows[:, 0])})
    model, alone = added(rated, None), fit(rated, None, Recipe())
    assert model.card.rated == (Dimension.AROUSAL,)
    assert outputs(model)["arousal_score"] == pytest.approx(outputs(alone)["arousal_score"], abs=1e-5)


def test_the_card_says_which_licence_follows(added, folder):
    model = added(OWN)
    assert (model.card.sources, model.card.own_sources) == (("starter", "mine"), ("mine",))
    assert model.card.licence.startswith(STARTER_LICENCE)
    assert model.card.licence.endswith("that it was given apply too.")
    assert adapt_starter(TARGET.without_labels(), Recipe(), folder=folder).card.licence == STARTER_LICENCE
    assert "non-commercial" not in fit(OWN, None, Recipe()).card.licence
    assert "audEERING" in fit(OWN, None, Recipe(features="is09")).card.licence


@pytest.mark.parametrize(
    "setting",
    [
        {"sources_only": True},
        {"method": "kmm"},
        {"features": "whisper"},
        {"classifier": "svm"},
        {"normalisation": "corpus"},
    ],
)
def test_other_settings_use_their_sources_alone_and_need_some(setting):
    assert adds_to_starter(Recipe(task="emotion", seed=3, features="w2v-bert"))
    assert not adds_to_starter(Recipe(**setting))
    assert "choose a labelled corpus" in obstacle(False, True, Recipe(**setting))
