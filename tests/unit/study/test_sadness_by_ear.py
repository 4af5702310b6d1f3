"""The model here hears half of the sadness, and hears one group's room as sad."""

from dataclasses import replace

import numpy as np
import pytest

from made_up_study import data_of, study_of
from xemo.labelling.check import sadness_check
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.study.data import ByEar

SHARES = {"control": 0.2, "patient": 0.5}


def biased(random):
    """Return the data, and whether each utterance truly sounds sad."""
    rows = [
        (f"{group} {number}", group, "", 0) for group in SHARES for number in range(10) for _ in range(30)
    ]
    are_sad = random.random(len(rows)) < [SHARES[row[1]] for row in rows]
    scores = 0.2 + 0.4 * are_sad + [0.2 * (row[1] == "control") for row in rows]
    return data_of(rows, scores + random.normal(0, 0.05, len(rows))), are_sad


def checked(data, are_sad, places, is_sad_offered=True):
    """Every clip is negative, so that only the answer "sad" tells them apart."""
    label = HumanLabel(Purpose.CHECK, "", "", "", 0, 0, "", "negative", is_sad_offered=is_sad_offered)
    labels = {
        at: replace(label, emotion="sadness" if are_sad[at] and is_sad_offered else "") for at in places
    }
    return replace(data, by_ear=ByEar({**data.by_ear.labels, **labels}))


def study(data):
    return study_of(data, "group", measure="sadness_score")


def test_sad_answers_correct_the_score_and_labels_from_before_that_answer_do_not_dilute_it():
    random, effects = np.random.default_rng(0), []
    for _ in range(20):
        data, are_sad = biased(random)
        order = random.permutation(len(are_sad)).tolist()
        data = checked(checked(data, are_sad, order[:80], is_sad_offered=False), are_sad, order[80:160])
        effects.append(study(data).effects[0])
    assert np.mean([each.uncorrected.estimate for each in effects]) < 0
    assert np.mean([each.corrected.estimate for each in effects]) == pytest.approx(0.3, abs=0.03)
    assert np.mean([each.corrected.low < 0.3 < each.corrected.high for each in effects]) >= 0.85


@pytest.mark.parametrize("is_sad_offered", [True, False])
def test_a_listener_who_never_answers_sad_corrects_nothing(is_sad_offered):
    data, are_sad = biased(np.random.default_rng(0))
    found = study(checked(data, are_sad & False, range(0, 600, 6), is_sad_offered))
    assert found.effects[0].corrected is None
    assert "takes 5 clips with the answer “sadness”" in " ".join(found.cautions)
    assert "no diagnosis" in " ".join(found.notes)


def test_the_check_gives_the_area_with_an_interval_that_is_never_a_point():
    assert sadness_check(np.array([0.5, 0.9]), np.array([0.1, 0.5])).area.value == 87.5
    perfect = sadness_check(np.full(5, 0.9), np.full(75, 0.1))
    assert 50 < perfect.area.low < 60
    assert sadness_check(np.arange(5.0), np.arange(5.0)).is_like_chance
