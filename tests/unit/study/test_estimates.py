import numpy as np
import pytest
from scipy import stats

from made_up_study import data_of, random_trial, study_of
from xemo.errors import XemoError
from xemo.study.inference import Inference, with_secondaries_adjusted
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
    # The unit is the spread of the values, and not of the changes. Hedges' factor is 0.8 for five people.
    spread = np.mean([BEFORE.var(ddof=1), AFTER.var(ddof=1)]) ** 0.5
    assert effect.best.effect_size == pytest.approx(0.2 / spread * 0.8)


def test_separate_groups_have_welchs_standard_error_and_the_usual_hedges_g():
    rows = said("abcde", "treated", "after", AFTER) + said("fgh", "control", "after", SAME[:3])
    (effect,) = study_of(rows, "group").effects
    assert not effect.is_paired
    assert effect.best.statistic == pytest.approx(stats.ttest_ind(AFTER, SAME[:3], equal_var=False).statistic)
    cohens_d = stats.ttest_ind(AFTER, SAME[:3]).statistic * (1 / 5 + 1 / 3) ** 0.5
    assert effect.best.effect_size == pytest.approx(cohens_d * (1 - 3 / 23))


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
    assert agrees(interaction.best, stats.ttest_ind(AFTER - BEFORE, SAME - BEFORE))
    assert (study.primary, interaction.best.p, interaction.best.effect_size) == (
        interaction,
        interaction.best.p_unadjusted,
        None,
    )
    assert treated.best.p == pytest.approx(4 * treated.best.p_unadjusted)
    assert study.headline.startswith(
        "The change in valence from “before” to “after” was more positive for “treated”"
    )
    assert study.findings[0].startswith("For “control”, valence showed no clear difference")
    assert study.findings[1] == (
        "For “treated”, valence was higher for “after” than for “before”: "
        "+0.20, by the model alone (95% interval 0.08 to 0.32, t(4) = 4.47, p = 0.044, 5 participants)."
    )


def test_an_interaction_within_participants_is_one_paired_test():
    again = said("abcde", "control", "after", SAME) + said("abcde", "control", "before", BEFORE)
    interaction = study_of(TREATED + again, "visit", "group").effects[2]
    assert agrees(interaction.best, stats.ttest_rel(AFTER, SAME))


@pytest.mark.filterwarnings("error")
def test_values_that_are_all_alike_give_no_warning_and_no_false_certainty():
    alike = said("fghij", "control", "after", [0.7] * 5)
    found = study_of(TREATED[:5] + alike, "group").primary.best
    assert found.statistic == pytest.approx(stats.ttest_1samp(AFTER, 0.7).statistic)
    study = study_of(alike + said("fghij", "control", "before", [0.2] * 5), "visit")
    assert study.primary.best == Inference(pytest.approx(0.5))


def test_holms_adjustment_passes_over_the_primary_question_and_what_was_not_tested():
    family = [Inference(0, p=p, p_unadjusted=p) for p in (0.04, 0.01, None, 0.03, 0.6, 0.02)]
    assert [each and each.p for each in with_secondaries_adjusted([*family, None], 5)] == pytest.approx(
        [0.09, 0.04, None, 0.09, 0.6, 0.02, None]
    )


def test_more_speech_of_one_participant_neither_weighs_more_nor_narrows_the_interval():
    (few,), (many,) = (
        study_of(rows, "visit").effects for rows in (TREATED, TREATED + [("a", "", "Before ", BEFORE[0])] * 3)
    )
    assert (many.best.low, many.best.high) == pytest.approx((few.best.low, few.best.high))


def test_everyone_counts_whichever_visits_they_missed():
    random = np.random.default_rng(0)
    both = [
        (f"both {at}", "", visit, random.normal(0, 0.2)) for at in range(10) for visit in ("before", "after")
    ]
    alone = [
        (f"{visit} {at}", "", visit, random.normal(0, 0.2))
        for at in range(11)
        for visit in ("before", "after")
    ]
    study = study_of([*both, *alone, ("r", "", "", 0.1)], "visit")
    assert (study.primary.participants, [each.participants for each in study.means]) == (32, [21, 21])
    assert study.primary.best.estimate == pytest.approx(study.means[1].mean - study.means[0].mean)
    for part in (both[:-2] + alone, both + alone[:-1]):
        assert study_of(part, "visit").primary.best.estimate != pytest.approx(study.primary.best.estimate)
    assert "Left out, with no value for “visit”: r .wav." in study.notes
    assert any("count with those that they have: before 0 (after), before 1" in note for note in study.notes)


def test_someone_who_is_in_two_groups_is_named():
    study = study_of(TREATED[:5] + said("fghia", "control", "after", SAME), "group")
    assert any("more than one “group”, and count in each: a." in note for note in study.notes)


def test_too_few_participants_give_an_estimate_with_no_test():
    study = study_of([row for row in TREATED if row[0] in "ab"], "visit")
    assert study.effects[0].best == Inference(pytest.approx(0.25))
    assert "could not be tested" in study.findings[0]
    assert study.means[0].low is None


def test_a_group_with_no_second_visit_spoils_only_its_own_contrasts():
    study = study_of(TREATED + CONTROLS[5:], "group", "visit")
    assert [each.best is None for each in study.effects] == [True, False, True, False, True]
    assert list(effects_table(study))[1][:3] == ("valence_score", study.effects[0].contrast.name, None)


def test_three_visits_give_one_answer_and_a_trend_in_their_own_time():
    study = study_of(rows := random_trial(sizes=(0, 12), utterances=30)[0], "visit")
    assert [each.contrast.name for each in study.effects[2:]] == ["visit: overall", "visit: trend"]
    assert study.headline.startswith(
        "Valence differed by “visit”, and was highest for “week 12” and lowest for"
    )
    assert "F(2, 10) = " in study.headline
    line = np.polyfit([0, 4, 12], [each.mean for each in study.means], 1)
    assert study.effects[3].best.estimate == pytest.approx(line[0])
    chosen = study_of(rows, "visit", primary="Visit: Trend")
    assert chosen.headline.startswith("Valence rose over time: +0.0") and " per week" in chosen.headline
    assert chosen.primary.best.p == chosen.primary.best.p_unadjusted < study.effects[3].best.p


@pytest.mark.parametrize(
    ("visits", "unit"),
    [
        (("baseline", "week 6", "month 6"), "month"),
        (("before", "after", "follow-up"), "visit"),
        (("T1", "T2", "T3"), "visit"),
        (("autumn", "spring", "summer"), None),
    ],
)
def test_a_trend_needs_visits_whose_order_is_known(visits, unit):
    contrasts = [each.contrast for each in study_of(random_trial(visits=visits)[0], "visit").effects]
    assert next((each.time_unit for each in contrasts if each.kind == "trend"), None) == unit


def test_a_slope_and_an_adjusted_difference_are_those_of_least_squares_on_the_table():
    study = study_of(random_trial(visits=("once",))[0], "group", against="phq-9", adjust=("Age",))
    table = {name: cells for name, *cells in zip(*participant_table(study), strict=True)}
    terms = [np.ones(12), np.array(table["group"]) == "treated", table["PHQ-9"], table["age"]]
    expected = np.linalg.lstsq(np.transpose(terms), table["valence_score"])[0]
    assert [each.contrast.name for each in study.effects] == ["group: treated - control", "PHQ-9: slope"]
    assert [each.best.estimate for each in study.effects] == pytest.approx(expected[1:3], abs=1e-6)
    assert study.primary is study.effects[1]
    assert "adjusted for “group” and “age”" in study.headline
    controls = [each.value for each in study.observations if each.levels == ("control",)]
    assert np.mean(controls) == pytest.approx(study.means[0].mean) != study.means[0].observed_mean
    scatter = study.primary_scatter
    assert scatter.x.tolist() == pytest.approx(table["PHQ-9"])
    assert np.polyfit(scatter.line_x, scatter.line[:, 0], 1)[0] == pytest.approx(expected[2], abs=1e-6)


def test_a_slope_within_participants_is_told_from_the_opposite_one_between_them():
    random = np.random.default_rng(0)
    rows = [
        (
            str(usual),
            "",
            f"week {at}",
            0.04 * usual - 0.1 * change + random.normal(0, 0.01),
            {"PHQ": usual + change},
        )
        for usual in range(4, 16)
        for at, change in enumerate((1, 1, -2))
    ]
    study = study_of(rows, against="PHQ")
    assert len(study.observations) == 36, "two visits with the same score stay two"
    assert {each.contrast.name: each.best.estimate for each in study.effects} == pytest.approx(
        {"PHQ: slope within": -0.1, "PHQ: slope between": 0.04}, abs=0.003
    )
    assert study.headline.startswith(
        "A participant’s valence was lower when their “PHQ” was above its average"
    )


def with_column(name, cells):
    return [(*row, {name: cell}) for row, cell in zip(TREATED[:5] + CONTROLS[:5], cells, strict=True)]


def test_numbers_are_read_as_people_type_them_and_whoever_lacks_one_is_named():
    typed = ["1,5", " 2", "3.0", "−4", "n/a", "6", "", "8", "9", "10"]
    study = study_of(with_column("score", typed), against="score")
    assert sorted(study.primary_scatter.x) == pytest.approx([-4, 1.5, 2, 3, 6, 8, 9, 10])
    assert "Left out, with no value for “score”: e after.wav, g after.wav." in study.notes


@pytest.mark.parametrize(
    ("cells", "design", "message"),
    [
        ([*"123456789", "refused"], {"adjust": ("x",)}, "“x” must hold numbers, but it has “refused”"),
        ("aaaaabbbbb", {"against": "x"}, "“x” must hold numbers"),
        ("1111122222", {"adjust": ("x",)}, "“x” is wholly or partly determined by “group”"),
        ("7777777777", {"against": "x"}, "“x” is the same for everyone"),
        ("abcdefghij", {"adjust": ("x",)}, "11 things to estimate, and only 10 values"),
        ("0123456789", {"against": "x", "adjust": ("X",)}, "given twice"),
        ("0123456789", {"primary": "x: slope"}, "Its questions are “group: treated - control”"),
    ],
)
def test_a_model_that_cannot_be_fitted_says_why(cells, design, message):
    with pytest.raises(XemoError, match=message):
        study_of(with_column("x", cells), "group", **design)


def test_comparing_by_a_score_leads_to_its_slope():
    data = data_of(with_column("PHQ", "0123455789"))
    assert (data.factors, data.numeric_columns) == (["group"], ["PHQ"])
    with pytest.raises(XemoError, match="--against PHQ"):
        study_of(data, "PHQ")
    doses = study_of(with_column("dose", "1112223333"), "dose")
    assert any("For a slope on it" in each for each in doses.cautions)


@pytest.mark.parametrize(
    ("scores", "suspect"),
    [
        ([0, 3, 5, 8, 11, 14, 18, 22, 27, 999], "999"),
        ([0, 3, 5, 8, 11, 14, 18, 22, 99, 99], "99"),
        ([0, 3, 5, 8, 11, 14, 18, 22, 27, -9], "-9"),
        ([0, 3, 5, 8, 11, 14, 18, 22, 27, ""], None),
        ([78, 85, 92, 99, 101, 104, 110, 118, 121, 130], None),
        ([-12, -9, -7, -4, -2, 0, 1, 3, 4, 6], None),
    ],
)
@pytest.mark.parametrize("design", [{"against": "score"}, {"adjust": ("score",)}])
def test_a_code_for_a_missing_value_gets_a_caution(scores, suspect, design):
    study = study_of(with_column("score", scores), "group", **design)
    found = [each.split(",")[0] for each in study.cautions if "missing value" in each]
    assert found == ([f"“score” has the value {suspect}"] if suspect else [])


def test_a_code_for_a_missing_value_that_is_filtered_out_gets_no_caution():
    rows = with_column("score", [0, 3, 5, 8, 11, 14, 18, 22, 27, 999])
    study = study_of(rows, against="score", filters={"speaker": tuple("abcdefghi")})
    assert not any("missing value" in each for each in study.cautions)


def test_filters_and_baselines():
    study = study_of(
        TREATED + CONTROLS, "visit", filters={"Group": ["TREATED"]}, baselines={"visit": "After"}
    )
    assert (study.effects[0].contrast.name, study.effects[0].participants) == ("visit: before - after", 5)
    assert study.effects[0].best.estimate == pytest.approx(-0.2)
    assert study.headline.startswith("Where “group” is “treated”, valence was lower for “before”")


@pytest.mark.parametrize(
    ("by", "design", "message"),
    [
        (["sex"], {}, "no column “sex”. The columns are group, visit"),
        (["visit", "Visit"], {}, "two different ones"),
        (["group"], {}, "nothing to compare"),
        ([], {}, "Give a column"),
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
        data = data_of([("a", "", f"take {number}", 0) for number in range(count)])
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
    for kept, participants in (([""], 5), (["treated"], 5), (["treated", ""], 10)):
        assert study_of(rows, "visit", filters={"group": kept}).effects[0].participants == participants


def test_an_unclear_difference_whose_interval_leaves_out_zero_is_explained():
    rows = (
        TREATED + CONTROLS + said("klmno", "other", "before", BEFORE) + said("klmno", "other", "after", SAME)
    )
    for study, is_explained in (
        (study_of(rows, "group", "visit"), True),
        (study_of(TREATED, "visit"), False),
    ):
        assert (
            any((each.best.low or 0) > 0 and not each.best.is_found for each in study.effects) == is_explained
        )
        assert any("leaves out 0" in note for note in study.notes) == is_explained


def test_a_score_that_changes_between_visits_is_offered_a_slope_too():
    rows = [
        (f"P{who}", "", visit, 0.1 * who * at, {"item": (who + at) % 3})
        for who in range(9)
        for at, visit in enumerate(["before", "after"])
    ]
    study = study_of(rows, "item")
    assert any("For a slope on it" in each for each in study.cautions)
    assert not any("lack" in each for each in study.notes)


def improving_alike(dropouts):
    """Return two groups who are the same person for person, except that some treated ones left early."""
    return [
        (f"{group} {who}", group, visit, 0.01 * who + 0.3 * at + 0.02 * (who * at % 3))
        for group in ("control", "treated")
        for who in range(10)
        for at, visit in enumerate(["week 0", "week 4", "week 8"])
        if not (at and group == "treated" and who < dropouts)
    ]


def test_dropouts_do_not_turn_a_change_over_time_into_a_difference_between_groups():
    study = study_of(improving_alike(dropouts=7), "group")
    assert study.primary.best.estimate == pytest.approx(0, abs=0.02)
    assert study.primary.best == study_of(improving_alike(7), "group", adjust=("visit",)).primary.best
    assert "adjusted for “visit”" in study.headline
    assert any("each visit counts by itself" in each for each in study.notes)


def test_visits_are_pooled_where_everybody_has_them_all():
    study = study_of(improving_alike(dropouts=0), "group")
    assert len(study.observations) == 20
    assert any("pooled over “visit”" in each for each in study.notes)


def test_speech_with_no_visit_still_counts_when_the_visit_is_adjusted_for():
    study = study_of([*improving_alike(dropouts=7), *said("xy", "control", "", [0, 0.1])], "group")
    assert (study.rows.adjusts_for_visit, study.primary.participants) == (True, 22)


def test_a_covariate_that_only_the_first_visit_has_is_named():
    rows = [(*row, {"age": 30 + at if row[2] == "before" else ""}) for at, row in enumerate(TREATED)]
    with pytest.raises(XemoError, match="“age” is filled in only where “visit” is “before”"):
        study_of(rows, "visit", adjust=("age",))


def test_an_overall_interaction_says_which_way_it_goes():
    study = study_of(random_trial(sizes=(20, 20), utterances=20)[0], "visit", "group")
    largest = "the change in valence from “week 0” to “week 12” was more positive for “treated”"
    assert f"differed by “group”, most of all in that {largest}" in study.headline
