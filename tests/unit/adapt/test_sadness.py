from dataclasses import replace

import numpy as np
import pytest

from made_up import labelled
from xemo.recipe import Recipe
from xemo.results.sadness import sadness_scores
from xemo.train import fit

SOURCE, TARGET = labelled(480, speakers=12), labelled(240, seed=1)


def scores(model, clips=TARGET):
    return sadness_scores(model.pipeline.outputs(clips.rows, clips.speaker_ids))


@pytest.mark.parametrize("settings", [{}, {"task": "emotion"}, {"normalisation": "corpus"}])
def test_only_sad_speech_scores_high(settings):
    found = scores(fit(SOURCE, TARGET.without_labels(), Recipe(**settings)))
    means = {emotion: found[TARGET.emotions == emotion].mean() for emotion in set(TARGET.emotions)}
    assert means.pop("sadness") > 0.6
    assert max(means.values()) < 0.3
    assert 0 < found.min() < found.max() < 1


def test_a_speaker_who_is_sad_throughout_keeps_the_score_of_each_clip_alone():
    sad, alone = TARGET.take(TARGET.emotions == "sadness"), fit(SOURCE, None, Recipe())
    expected = sadness_scores(alone.pipeline.outputs(sad.rows))
    for target in (sad, TARGET):
        assert scores(fit(SOURCE, target.without_labels(), Recipe()), sad) == pytest.approx(expected)


@pytest.mark.parametrize("lacking", [["sadness"], ["neutral"], ["anger", "happiness"]])
def test_a_model_that_cannot_set_sad_against_calm_and_lively_speech_has_no_score(lacking):
    source = replace(SOURCE, emotions=np.where(np.isin(SOURCE.emotions, lacking), "", SOURCE.emotions))
    assert scores(fit(source, None, Recipe())) is None
