"""What every method promises. A new line in the table of methods is tested here with no further work."""

from dataclasses import replace
from functools import cache
from threading import Event

import numpy as np
import pytest

from made_up import EMOTIONS, folder_of, labelled
from xemo.adapt.table import METHODS, complete
from xemo.classify.registry import CLASSIFIERS
from xemo.corpus.load import load_corpus
from xemo.data.tasks import Task
from xemo.errors import Cancelled, XemoError
from xemo.model.file import load_model, save_model, to_bytes
from xemo.model.predict import predict
from xemo.progress import SILENT, Progress
from xemo.recipe import Recipe
from xemo.train import Target, fit, train

SOURCE, TARGET = labelled(seed=0), labelled(seed=1)
SEEN, UNSEEN = TARGET.take(np.arange(80)), TARGET.take(np.arange(80, 120))

pytestmark = pytest.mark.parametrize("method", METHODS)


def recipe(method, **settings):
    """Small sizes, to suit narrow rows and keep the tests quick."""
    sizes = {"sizes": (10,)}
    small = {"kcca": {"sizes": (6, 10)}, "kpca": sizes, "shla": sizes, "tdr": {"size": 10}}
    return Recipe(method=method, **small, **settings)


@cache
def trained(method):
    return fit(SOURCE, SEEN.without_labels(), recipe(method))


def probabilities(model, data, speaker_ids=None):
    probabilities = model.pipeline.probabilities(data.rows, speaker_ids)[model.card.task]
    assert np.isfinite(probabilities).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    return probabilities


def accuracy(model, data):
    guesses = np.array(model.classes())[probabilities(model, data, data.speaker_ids).argmax(axis=1)]
    return np.mean(guesses == data.labels(model.card.task))


def test_it_classifies_clips_that_it_never_saw(method):
    assert accuracy(trained(method), UNSEEN) >= 0.85


def test_the_same_seed_gives_the_same_file(method):
    assert to_bytes(fit(SOURCE, SEEN.without_labels(), recipe(method))) == to_bytes(trained(method))


def test_with_no_adaptation_a_row_alone_equals_its_row_in_a_batch(method):
    alone = [probabilities(trained(method), UNSEEN.take([row]))[0] for row in range(10)]
    np.testing.assert_allclose(alone, probabilities(trained(method), UNSEEN)[:10], atol=1e-9)


def test_saving_and_loading_keep_the_scores(method, tmp_path):
    learned = METHODS[method].learn(SOURCE, SEEN.without_labels(), complete(recipe(method)), SILENT)
    model = replace(trained(method), pipeline=learned)
    save_model(model, tmp_path / "model.xemo")
    loaded = load_model(tmp_path / "model.xemo")
    for speaker_ids in (None, TARGET.speaker_ids):
        np.testing.assert_allclose(
            probabilities(loaded, TARGET, speaker_ids), probabilities(model, TARGET, speaker_ids), atol=1e-12
        )


@pytest.mark.parametrize("when", [0, 0.3, 0.7])
def test_it_stops_at_the_next_look_after_cancel(method, when):
    cancel, reported = Event(), []

    def report(fraction, message):
        assert not cancel.is_set()
        reported.append(fraction)
        if fraction >= when:
            cancel.set()

    with pytest.raises(Cancelled):
        fit(SOURCE, SEEN.without_labels(), recipe(method), Progress(report, cancel))
    assert np.diff(reported).min(initial=0) > -1e-9, "progress went backwards"


def test_constant_columns_do_no_harm(method):
    def padded(data, value):
        everywhere, here = np.full((len(data), 2), 7), np.full((len(data), 1), value)
        return replace(data, rows=np.hstack([data.rows, everywhere, here]).astype(np.float32))

    model = fit(padded(SOURCE, 0), padded(SEEN, 1).without_labels(), recipe(method))
    assert accuracy(model, padded(UNSEEN, 1)) >= 0.8


def test_ten_clips_with_default_sizes_give_a_result(method):
    model = fit(labelled(10), labelled(10, seed=1).without_labels(), Recipe(method=method))
    assert probabilities(model, UNSEEN).shape == (len(UNSEEN), 2)


def test_a_single_speaker_gives_a_result(method):
    source, target = (labelled(60, speakers=1, seed=seed) for seed in (0, 1))
    assert accuracy(fit(source, target.without_labels(), recipe(method)), target) >= 0.8


@pytest.mark.parametrize("alike", ["source", "target", "both"])
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_identical_clips_give_a_result_or_a_clear_error(method, alike):
    source, target = (
        replace(data, rows=np.ones_like(data.rows)) if alike in (side, "both") else data
        for side, data in (("source", labelled(24)), ("target", labelled(24, seed=1)))
    )
    try:
        model = fit(source, target.without_labels(), recipe(method))
    except XemoError as error:
        assert "alike" in str(error) or "same features" in str(error)
    else:
        assert probabilities(model, UNSEEN).shape == (len(UNSEEN), 2)


def test_several_sources_and_every_task(method):
    source = labelled(160)
    source = replace(source, corpora=np.arange(160) // 80)
    model = fit(source, SEEN.without_labels(), recipe(method, task=Task.EMOTION))
    assert model.classes() == tuple(EMOTIONS)
    assert model.classes(Task.VALENCE3) == ("negative", "neutral", "positive")
    assert model.classes(Task.VALENCE) == ("negative", "positive")
    assert accuracy(model, UNSEEN) >= 0.75


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_it_goes_with_any_classifier(method, classifier):
    model = fit(SOURCE, SEEN.without_labels(), recipe(method, classifier=classifier))
    assert accuracy(model, UNSEEN) >= 0.8


def test_shuffling_the_targets_labels_changes_no_prediction(method, speech, tmp_path):
    def corpus(name, clips, emotions):
        names = [f"speaker/{emotion}/{number}.flac" for number, emotion in enumerate(emotions)]
        return load_corpus(folder_of(tmp_path / name, names, clips))

    emotions = np.array(["anger", "happiness"] * 6)
    source, outcomes = corpus("source", speech[:12], emotions), []
    for name, order in (("true", np.arange(12)), ("shuffled", np.random.default_rng(0).permutation(12))):
        target = corpus(name, speech[12:24], emotions[order])
        model = train([source], Target.of(target), recipe(method, features="is09")).model
        outcomes.append(
            {each.segment.digest: each.probabilities for each in predict(model, target.recordings)}
        )
    assert len(outcomes[0]) == 12
    for digest, probabilities in outcomes[0].items():
        assert outcomes[1][digest] == pytest.approx(probabilities, abs=1e-9)
