"""The model here is deaf to half of the valence, and hears one group as more negative than it is."""

from dataclasses import replace

import numpy as np
import pytest

from made_up_study import data_of, heard, random_trial, study_of
from xemo.labelling.check import check
from xemo.labelling.sample import even_order
from xemo.study.data import ByEar
from xemo.study.tables import effects_table, means_table

SHARES = {"control": 0.6, "treated": 0.3}


def biased(random, utterances=(20, 60)):
    """The data, and each utterance's true valence. Those who say more are more negative."""
    rows, truths = [], []
    for group, share in SHARES.items():
        for number in range(10):
            own = share + 0.15 * (-1) ** (number + 1) * (utterances[0] != utterances[1])
            for is_negative in random.random(utterances[number % 2]) < own:
                score = 0.4 * (1 - 2 * is_negative) + random.normal(0, 0.2) - 0.4 * (group == "treated")
                rows.append((f"{group} {number}", group, "", score))
                truths.append("negative" if is_negative else "positive")
    return data_of(rows), truths


def checked(data, truths, count, random):
    return heard(data, {at: truths[at] for at in random.permutation(len(truths))[:count].tolist()})


@pytest.mark.parametrize(("measure", "truth"), [("share_negative", -0.3), ("valence_score", 0.6)])
def test_corrected_estimates_are_unbiased_and_their_intervals_hold(measure, truth):
    random, effects = np.random.default_rng(0), []
    for _ in range(20):
        data, truths = biased(random)
        effects += [
            study_of(checked(data, truths, 80, random), "group", measure=measure).effects[0] for _ in range(5)
        ]
    assert np.mean([each.uncorrected.low < truth < each.uncorrected.high for each in effects]) < 0.2
    assert np.mean([each.corrected.low < truth < each.corrected.high for each in effects]) > 0.9
    assert np.mean([each.corrected.estimate for each in effects]) == pytest.approx(truth, rel=0.1)


def test_with_every_clip_labelled_the_estimate_is_the_listeners():
    data, truths = biased(np.random.default_rng(1))
    exact = [
        (row.recording.speaker, row.segment.columns["group"], "", 1 - 2 * (each == "negative"))
        for row, each in zip(data.rows, truths, strict=True)
    ]
    study = study_of(heard(data, dict(enumerate(truths))), "group")
    found, expected = study.effects[0].corrected, study_of(exact, "group").effects[0].best
    assert found.estimate == pytest.approx(expected.estimate)
    assert (found.low, found.high) == pytest.approx((expected.low, expected.high), abs=0.02)
    assert "More labels by ear would hardly narrow" in study.notes[-1]


def test_twice_the_labels_narrow_the_interval_about_as_promised():
    random = np.random.default_rng(2)
    data, truths = biased(random, (60, 60))
    few, many = (
        [study_of(checked(data, truths, count, random), "group") for _ in range(60)] for count in (60, 120)
    )
    widths = [np.mean([each.effects[0].best.standard_error for each in studies]) for studies in (few, many)]
    promised = [each.analysis.correction.narrowing(np.array([[-1, 1]])) for each in few]
    assert np.mean(promised) == pytest.approx(1 - widths[1] / widths[0], abs=0.05)
    assert (
        few[0].notes[-1].startswith("Labelling 60 more clips by ear would narrow the corrected intervals by")
    )


def test_the_caution_says_what_the_labels_allow():
    data, truths = biased(np.random.default_rng(3))
    classes, some = ["negative", "positive"], dict(list(enumerate(truths))[::10])
    good, bad = check(classes, truths[:40], truths[:40]), check(classes, truths[:40], ["negative"] * 40)
    assert study_of(data, "group").cautions[0].startswith("Not checked by ear")
    assert study_of(heard(data, some, good), "group").cautions == []
    assert "not clearly better than chance" in study_of(heard(data, some, bad), "group").cautions[0]
    one_sided = study_of(heard(data, dict(list(some.items())[:40]), good), "group")
    assert one_sided.effects[0].corrected is None
    assert one_sided.cautions[0].startswith("Too few clips")


def test_points_means_effects_and_sentences_are_all_corrected_or_none_is():
    rows, truths = random_trial(sizes=(6, 6))
    data, every_third = data_of(rows), dict(list(enumerate(truths))[::3])
    study = study_of(heard(data, every_third), "visit")
    means = [each.mean for each in study.means]
    assert [each.best.estimate for each in study.effects[:2]] == pytest.approx(
        np.subtract(means[1:], means[0])
    )
    assert np.reshape([each.value for each in study.observations], (12, 3)).mean(axis=0) == pytest.approx(
        means
    )
    assert all("corrected by ear" in each for each in study.findings)
    assert [row[3] for row in means_table(study)][1:4] == pytest.approx(means, abs=1e-6)
    assert {each.best.effect_size for each in study.effects} == {None}

    plain = study_of(data, "visit")
    assert (
        (study.by_model.means, study.by_model.findings)
        == (plain.means, plain.findings)
        != (study.means, study.findings)
    )
    thin = study_of(
        heard(data, {at: each for at, each in every_third.items() if rows[at][2] != "week 12"}), "visit"
    )
    assert (thin.means, thin.findings) == (plain.means, plain.findings)
    assert "checked by ear in “week 12”" in thin.cautions[0]


def test_a_slope_that_only_the_model_hears_is_corrected_away():
    random, slopes = np.random.default_rng(0), []
    people = np.repeat(np.arange(20), 30)
    for _ in range(20):
        truths, ages = random.choice([-1, 1], len(people)), random.permutation(20)
        scores = 0.4 * truths + 0.03 * (people - 10) + random.normal(0, 0.2, len(people))
        rows = [
            (str(who), "", "", score, {"PHQ": who, "age": ages[who]})
            for who, score in zip(people, scores, strict=True)
        ]
        data = checked(data_of(rows), np.where(truths > 0, "positive", "negative"), 80, random)
        slopes.append(study_of(data, against="PHQ", adjust=("age",)).primary)
    assert all(each.uncorrected.is_found for each in slopes)
    assert sum(each.corrected.is_found for each in slopes) <= 3
    assert np.mean([each.corrected.estimate for each in slopes]) == pytest.approx(0, abs=0.006)


def test_evenly_drawn_labels_count_by_their_chances():
    """The model hears nothing, and those who say little are positive. Each participant must count once."""
    random, counts = np.random.default_rng(0), np.array([4, 60] * 10)
    people = np.repeat(np.arange(20), counts)
    data = data_of([(str(who), "ab"[who // 10], "", random.normal(0, 0.1)) for who in people])
    truths = np.where(counts[people] == 4, "positive", "negative")
    for count in (40, 200, len(people)):
        labels = {at: truths[at] for at in even_order(people, random)[:count].tolist()}
        study = study_of(heard(data, labels, chances=1 / counts[people]), "group")
        assert [each.mean for each in study.means] == pytest.approx([0, 0], abs=0.1)


def test_a_group_with_no_label_of_a_rare_class_is_not_taken_to_be_known_exactly():
    random = np.random.default_rng(0)
    data = data_of(
        [(str(who), "ab"[who >= 30], "", random.uniform(0.5, 1)) for who in range(36) for _ in range(20)]
    )
    labels = {at: "negative" if at < 600 and at % 70 == 0 else "positive" for at in range(0, 720, 10)}
    study = study_of(heard(data, labels), "group", measure="share_negative")
    assert study.primary.best.estimate < -0.1
    assert study.primary.best.p > 0.1


def test_clips_that_the_model_learned_from_neither_count_as_labels_nor_hide_its_errors():
    data, truths = biased(np.random.default_rng(4))
    data = heard(data, dict(list(enumerate(truths))[::5]))
    study = study_of(replace(data, by_ear=replace(data.by_ear, learned=range(10))), "group")
    assert study.analysis.correction.sample.utterances.min() == 10
    study = study_of(replace(data, by_ear=replace(data.by_ear, learned=range(20))), "group")
    assert not study.is_corrected
    assert "learned from all that control 0 said" in study.cautions[0]


def test_unlike_setups_withhold_a_finding_until_labels_correct_for_them():
    data, truths = biased(np.random.default_rng(5))
    is_treated = data.column("group").codes == 1
    data = replace(
        data,
        setups=replace(
            data.setups, log_seconds=np.log(np.where(is_treated, 6.0, 2.0) + data.values["valence_score"])
        ),
    )
    study = study_of(data, "group")
    assert study.headline == (
        "No finding is stated on the difference in valence between “treated” and “control”, since the "
        "recordings of “treated” have much longer turns than those of “control”."
    )
    row = dict(zip(*list(effects_table(study))[:2], strict=True))
    assert (row["setups_differ"], row["estimate"]) == (
        "yes",
        pytest.approx(study.means[1].mean - study.means[0].mean),
    )
    assert {
        row[name] for name in ("p", "p_unadjusted", "model_p", "low", "high", "hedges_g", "statistic")
    } == {None}
    assert "A check by ear can correct for it." in study.cautions[0]
    corrected = study_of(heard(data, dict(list(enumerate(truths))[::5])), "group")
    assert (corrected.primary.best.is_found, corrected.primary.uncorrected.p) == (True, None)
    assert corrected.by_model.headline == study.headline


def test_labels_on_the_first_participants_alone_correct_nothing():
    data, truths = biased(np.random.default_rng(0))
    early = [at for at, each in enumerate(data.rows) if int(each.recording.speaker[-1]) < 4]
    study = study_of(heard(data, {at: truths[at] for at in early[::4]}), "group")
    assert not study.is_corrected
    assert any("cannot be a random sample, since none is of control 4" in each for each in study.cautions)


def test_labels_that_do_not_count_are_mentioned():
    data = replace(biased(np.random.default_rng(0))[0], by_ear=ByEar(set_aside=48))
    assert any(each.startswith("48 labels by ear do not count") for each in study_of(data, "group").notes)
