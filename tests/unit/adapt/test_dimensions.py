from dataclasses import replace

import numpy as np
import pytest

from made_up import labelled
from xemo.data.tasks import Dimension, Task
from xemo.model.starter import FIRST_STARTER, load_earlier_starter, load_starter
from xemo.recipe import Recipe
from xemo.results.arousal import arousal_scores
from xemo.results.valence import valence_scores
from xemo.train import adapt_starter, fit

SOURCE, TARGET = labelled(480, speakers=12), labelled(240, seed=1)


def outputs(model, clips=TARGET):
    return model.pipeline.outputs(clips.rows, clips.speaker_ids)


def rated(clips, seed):
    """With ratings that two more columns show, and that owe nothing to the emotions."""
    ratings = np.random.default_rng(seed).uniform(-0.8, 0.8, (len(clips), 2))
    rows = np.hstack([clips.rows, ratings]).astype(np.float32)
    return replace(clips, rows=rows, ratings=dict(zip(Dimension, ratings.T, strict=True)))


def blank(clips, rows, *fields):
    return replace(clips, **{name: np.where(rows, "", getattr(clips, name)) for name in fields})


@pytest.mark.parametrize("task", Task)
def test_arousal_follows_the_usual_arousal_of_the_emotions(task):
    found = arousal_scores(outputs(fit(SOURCE, TARGET.without_labels(), Recipe(task=task))))
    means = {name: found[TARGET.emotions == name].mean() for name in set(TARGET.emotions)}
    assert min(means["anger"], means["happiness"]) > max(means["neutral"], means["sadness"]) + 0.5
    assert np.abs(found).max() < 1


def test_a_stronger_level_raises_arousal():
    source, target = rated(SOURCE, 0), rated(TARGET, 1)
    source = replace(source, ratings={}, intensities=np.sign(source.ratings["arousal"]))
    model = fit(source, None, Recipe())
    weak, strong = (replace(target, rows=target.rows + step * np.eye(26)[-1]) for step in (-0.5, 0.5))
    assert (arousal_scores(outputs(model, strong)) - arousal_scores(outputs(model, weak))).mean() > 0.05


@pytest.mark.parametrize("normalisation", [None, "speaker"])
@pytest.mark.parametrize("from_ratings", [False, True])
def test_adapting_keeps_the_differences_between_speakers(normalisation, from_ratings):
    usual = np.where(np.isin(SOURCE.emotions, ["anger", "happiness"]), 0.6, -0.6)
    source = replace(SOURCE, ratings={Dimension.AROUSAL: usual} if from_ratings else {})
    excited = np.isin(TARGET.speaker_ids.speakers, ["corpus1/0", "corpus1/1", "corpus1/2"])
    kept = TARGET.emotions == np.where(excited, "anger", "sadness")
    target, recipe = TARGET.take(kept), Recipe(normalisation=normalisation)
    found = arousal_scores(outputs(fit(source, target.without_labels(), recipe), target))
    alone = arousal_scores(fit(source, None, recipe).pipeline.outputs(target.rows))
    assert np.ptp(np.arctanh(found) - np.arctanh(alone)) < 1e-6
    assert found[excited[kept]].mean() > found[~excited[kept]].mean() + 0.7


def test_both_scores_come_from_ratings_and_a_lopsided_target_stays_so():
    target = rated(TARGET, 1)
    target = target.take(target.ratings["arousal"] > 0)
    model = fit(rated(SOURCE, 0), target.without_labels(), Recipe())
    found = outputs(model, target)
    assert model.card.rated == tuple(Dimension)
    assert np.abs(valence_scores(model, found) - target.ratings["valence"]).mean() < 0.1
    assert np.abs(arousal_scores(found) - target.ratings["arousal"]).mean() < 0.1


def test_ratings_are_adapted_to_the_level_of_another_corpus():
    def usual(clips):
        return np.where(np.isin(clips.emotions, ["anger", "happiness"]), 0.5, -0.5)

    source = replace(SOURCE, ratings={Dimension.AROUSAL: usual(SOURCE)})
    towards_high = usual(SOURCE) @ SOURCE.rows / len(SOURCE)
    target = replace(TARGET, rows=TARGET.rows + towards_high)
    plain, adapted = (
        arousal_scores(outputs(fit(source, each, Recipe()), target)).mean()
        for each in (None, target.without_labels())
    )
    assert abs(adapted) < abs(plain) / 2


@pytest.mark.parametrize("task", Task)
def test_the_class_probabilities_owe_nothing_to_arousal_or_ratings(task):
    unlabelled = np.arange(len(SOURCE)) >= 400
    source, target = blank(rated(SOURCE, 0), unlabelled, "emotions", "valences"), rated(TARGET, 1)
    with_scores = fit(source, target.without_labels(), Recipe(task=task))
    bare = replace(source.take(~unlabelled), ratings={})
    without = fit(bare, target.without_labels(), Recipe(task=task), classes_only=True)
    for name, probabilities in outputs(without, target).items():
        assert np.array_equal(outputs(with_scores, target)[name], probabilities)
    assert (len(with_scores.training_digests), len(without.training_digests)) == (480, 400)


def test_too_few_ratings_are_not_learned():
    source = rated(SOURCE, 0)
    few = np.where(np.arange(len(source)) < 19, source.ratings["valence"], np.nan)
    model = fit(replace(source, ratings={Dimension.VALENCE: few}), None, Recipe())
    assert (model.card.rated, list(model.pipeline.continuous)) == ((), ["arousal_score", "sadness_score"])
    assert "ratings of valence are not learned" in model.pipeline.notes[0]


def test_the_starters_arousal_serves_once_adapted_and_for_sources_that_cannot_teach_it():
    source, target = labelled(40, 1024), labelled(20, 1024, seed=1)
    expected = arousal_scores(outputs(load_starter(), target))
    adapted = adapt_starter(target.without_labels(), Recipe())
    borrowing = fit(blank(source, True, "emotions"), None, Recipe())
    assert np.array_equal(arousal_scores(outputs(adapted, target)), expected)
    # A model from its own sources alone has no correction for rooms.
    uncorrected = arousal_scores(load_starter().pipeline.outputs(target.rows))
    assert np.array_equal(arousal_scores(outputs(borrowing, target)), uncorrected)
    assert "non-commercial" in borrowing.pipeline.notes[0]
    assert not load_earlier_starter(FIRST_STARTER).pipeline.continuous


def test_with_other_features_such_sources_give_no_arousal_and_say_so():
    all_high = SOURCE.take(np.isin(SOURCE.emotions, ["anger", "happiness"]))
    model = fit(all_high, None, Recipe(features="is09"))
    assert arousal_scores(outputs(model)) is None
    assert "no arousal score" in model.pipeline.notes[0]
