import numpy as np
import pytest
from scipy import stats

from made_up_study import data_of, study_of
from xemo.errors import XemoError
from xemo.study.inference import Inference, adjusted, infer
from xemo.study.tables import effects_table, participant_table

BEFORE, AFTER = np.array([-0.5, -0.1, 0.2, 0.3, -0.4]), np.array([-0.3, 0.2, 0.3, 0.6, -0.3])
SAME = np.array([-0.45, -0.2, 0.3, 0.25, -0.42])


def said(speakers, group, visit, values):
    return [(speaker, group, visit, value) for speaker, value in zip(speakers, values, strict=True)]


TREATED = said("abcde", "treated", "after", AFTER) + said("abcde", "treated", "before", BEFORE)
CONTROLS = said("fghij", "control", "after", SAME) + said("fghij", "control", "before", BEFORE)


def agrees(found, test):
    expected = (*test.confidence_interval(), test.pvalue, test.df)
    return (found.low, found.high, found.p_unadjusted, found.degrees_of_freedom) == pytest.approx(expected)


def test_the_same_participants_at_both_visits_give_the_paired_t_test():
    (effect,) = study_of(TREATED, "visit").effects
    assert (effect.contrast.name, effect.is_paired) == ("visit: after - before", True)
    assert effect.best.estimate == pytest.approx(0.2)
    assert agrees(effect.best, stats.ttest_rel(AFTER, BEFORE))
    # The changes have a standard deviation of 0.1, and Hedges' factor for four degrees of freedom is 0.8.
    assert effect.best.effect_size == pytest.approx(1.6)


def test_separate_groups_give_welchs_test():
    rows = said("abcde", "treated", "after", AFTER) + said("fgh", "control", "after", SAME[:3])
    (effect,) = study_of(rows, "group").effects
    assert not effect.is_paired
    assert agrees(effect.best, stats.ttest_ind(AFTER, SAME[:3], equal_var=False))


@pytest.mark.parametrize("by", [("group", "visit"), ("VISIT", "Group")])
def test_two_factors_give_each_groups_change_and_then_the_interaction(by):
    study = study_of(TREATED + CONTROLS, *by)
    assert [each.contrast.name for each in study.effects] == [
        "visit: after - before | group: control",
        "visit: after - before | group: treated",
        "visit: after - before x group: treated - control",
        "group: treated - control | visit: before",
        "group: treated - control | visit: after",
    ]
    assert list(study.factors)[study.axis_factor] == "visit"
    control, treated, interaction, _, _ = study.effects
    assert agrees(control.best, stats.ttest_rel(SAME, BEFORE))
    assert agrees(interaction.best, stats.ttest_ind(AFTER - BEFORE, SAME - BEFORE, equal_var=False))
    assert treated.best.p == pytest.approx(4 * treated.best.p_unadjusted)
    assert study.findings[0].startswith("For “control”, valence showed no clear difference")
    assert study.findings[1] == (
        "For “treated”, valence was higher for “after” than for “before”: "
        "+0.20 (95% interval 0.08 to 0.32, p = 0.044, 5 participants)."
    )


def test_an_interaction_within_participants_is_one_paired_test():
    again = said("abcde", "control", "after", SAME) + said("abcde", "control", "before", BEFORE)
    interaction = study_of(TREATED + again, "visit", "group").effects[2]
    assert agrees(interaction.best, stats.ttest_rel(AFTER, SAME))


def test_an_interaction_between_four_groups_holds_its_level():
    random = np.random.default_rng(0)
    draws = (
        [random.normal(0, spread, size) for spread, size in ((1, 9), (3, 5), (1, 6), (2, 7))]
        for _ in range(800)
    )
    assert 0.025 < np.mean([infer(each).is_found for each in draws]) < 0.075


@pytest.mark.filterwarnings("error")
def test_a_group_whose_values_are_all_alike_is_compared_without_a_warning():
    assert agrees(infer([AFTER, np.full(5, -0.7)]), stats.ttest_1samp(AFTER - 0.7, 0))


def test_four_groups_are_tested_as_two_would_be_where_the_others_do_not_vary():
    found = infer([AFTER, -SAME[:3], np.zeros(3), np.zeros(4)])
    assert agrees(found, stats.ttest_ind(AFTER, SAME[:3], equal_var=False))


def test_holms_adjustment_steps_down_and_passes_over_what_was_not_tested():
    family = [Inference(0, p_unadjusted=p) for p in (0.04, 0.01, None, 0.03, 0.6)]
    assert [each and each.p for each in adjusted([*family, None])] == pytest.approx(
        [0.09, 0.04, None, 0.09, 0.6, None]
    )


def test_more_speech_of_one_participant_neither_weighs_more_nor_narrows_the_interval():
    (few,), (many,) = (
        study_of(rows, "visit").effects for rows in (TREATED, TREATED + [("a", "", "Before ", BEFORE[0])] * 3)
    )
    assert (many.best.low, many.best.high) == pytest.approx((few.best.low, few.best.high))


def test_missing_visits_are_left_out_of_the_change_and_said_even_where_most_dropped_out():
    gone = said("klmnopq", "treated", "before", [0.9] * 7)
    study = study_of([*TREATED, *gone, ("r", "treated", "", 0.1)], "visit")
    assert agrees(study.effects[0].best, stats.ttest_rel(AFTER, BEFORE))
    assert "Left out, with no value for “visit”: r .wav." in study.notes
    assert any("lack a recording: “k”, “l”, “m”, “n”, “o”, “p”, “q”." in note for note in study.notes)
    assert [each.participants for each in study.means] == [12, 5]


def test_someone_who_is_in_two_groups_counts_in_neither():
    rows = said("abcde", "treated", "after", AFTER) + said("fghia", "control", "after", SAME)
    study = study_of(rows, "group")
    assert agrees(study.effects[0].best, stats.ttest_ind(AFTER[1:], SAME[:4], equal_var=False))
    assert any("more than one: “a”." in note for note in study.notes)


def test_too_few_participants_give_an_estimate_with_no_test():
    study = study_of([row for row in TREATED if row[0] in "ab"], "visit")
    assert study.effects[0].best == Inference(pytest.approx(0.25))
    assert "could not be tested" in study.findings[0]
    assert study.means[0].low is None


def test_a_group_with_no_second_visit_spoils_only_its_own_contrasts():
    study = study_of(TREATED + CONTROLS[5:], "group", "visit")
    assert [each.best is None for each in study.effects] == [True, False, True, False, True]
    assert list(effects_table(study))[1][:3] == ("valence_score", study.effects[0].contrast.name, None)


def test_filters_and_baselines():
    study = study_of(
        TREATED + CONTROLS, "visit", filters={"Group": ["TREATED"]}, baselines={"visit": "After"}
    )
    assert (study.effects[0].contrast.name, study.effects[0].participants) == ("visit: before - after", 5)
    assert study.effects[0].best.estimate == pytest.approx(-0.2)


@pytest.mark.parametrize(
    ("by", "design", "message"),
    [
        (["sex"], {}, "no column “sex”. The columns are group, visit"),
        (["visit", "Visit"], {}, "two different ones"),
        (["group"], {}, "nothing to compare"),
        (["visit"], {"measure": "joy"}, "no measure “joy”"),
        (["visit"], {"filters": {"group": ["sham"]}}, "no value “sham”"),
        (["visit"], {"filters": {"group": []}}, "No speech is left"),
        (["visit"], {"baselines": {"group": "treated"}}, "has no baseline"),
    ],
)
def test_a_question_that_cannot_be_asked_names_the_cause(by, design, message):
    with pytest.raises(XemoError, match=message):
        study_of(TREATED, *by, **design)


def test_a_column_of_many_values_is_neither_offered_nor_compared():
    for count, offered in ((24, ["visit"]), (25, [])):
        data = data_of([("a", "", str(number), 0) for number in range(count)])
        assert data.factors == offered
    with pytest.raises(XemoError, match="25 different values"):
        study_of(data, "visit")


def test_the_table_has_a_row_for_each_participant_in_each_cell():
    headings, *rows = participant_table(
        study_of([*TREATED, ("a", "treated", "after", 0.5), *CONTROLS], "group", "visit")
    )
    assert ",".join(headings) == "speaker,group,visit,seconds,share_negative,share_positive,valence_score"
    assert len(rows) == 20
    assert rows[:2] == [
        ("a", "treated", "before", 2, 1, 0, -0.5),
        ("a", "treated", "after", 4, 0.5, 0.5, 0.1),
    ]


def test_a_point_leads_to_its_speech_and_its_course():
    values = [-1, -1, -1, -1, -1, 0.1, 1, 1, 1, 1, 1]
    study = study_of([*(("a", "", "before", each) for each in values), ("a", "", "after", 0)], "visit")
    point = study.observations[0]
    assert [each.valence_score for each in study.speech_behind(point)][:2] == [0.1, 1]
    (course,) = study.courses(point)
    assert course.values.tolist() == values
    assert course.running_mean[[0, -1]].tolist() == pytest.approx([-1, 1])


def test_a_filter_can_keep_or_drop_the_speech_that_has_no_value():
    rows = TREATED + [(name, "", visit, score) for name, _, visit, score in CONTROLS[1:]]
    for kept, participants in (([""], 4), (["treated"], 5), (["treated", ""], 9)):
        assert study_of(rows, "visit", filters={"group": kept}).effects[0].participants == participants


def test_an_unclear_difference_whose_interval_leaves_out_zero_is_explained():
    rows = (
        TREATED + CONTROLS + said("klmno", "other", "before", BEFORE) + said("klmno", "other", "after", SAME)
    )
    for study, is_explained in (
        (study_of(rows, "group", "visit"), True),
        (study_of(TREATED, "visit"), False),
    ):
        assert any(each.best.low > 0 and not each.best.is_found for each in study.effects) == is_explained
        assert any("leaves out 0" in note for note in study.notes) == is_explained
