from dataclasses import replace

from made_up_study import data_of
from xemo.study.columns import Column
from xemo.study.design import StudyDesign
from xemo.study.suggestion import fitted, has_factors, suggested_factors

ROWS = [(who, "a" if who < "e" else "b", visit, 0) for who in "abcdefgh" for visit in ("pre", "post")]


def with_columns(**columns):
    data = data_of(ROWS)
    clips = tuple(
        replace(clip, columns={name: each[at] for name, each in columns.items()})
        for at, clip in enumerate(data.corpus.clips)
    )
    factors = {name: Column.of(name, list(each)) for name, each in columns.items()}
    return replace(data, corpus=replace(data.corpus, clips=clips), columns=factors)


def test_a_column_within_participants_and_one_between_them_are_suggested():
    ages, sexes, arms, moments = "1122334455667788", "ffmm" * 4, "a" * 8 + "b" * 8, "xy" * 8
    assert suggested_factors(with_columns(age=ages, sex=sexes, arm=arms, moment=moments)) == ("moment", "arm")
    assert suggested_factors(with_columns(age=ages, sex=sexes, site=arms)) == ("sex",)
    assert suggested_factors(with_columns(age=ages, moment=moments)) == ("moment",)
    assert fitted(with_columns(age=ages), None) == StudyDesign(against="age")


def test_a_kept_question_loses_only_what_is_gone():
    data = data_of(ROWS)
    kept = StudyDesign(
        by=("group",), measure="share_negative", filters={"visit": ("pre",)}, baselines={"group": "b"}
    )
    assert fitted(data, kept) == kept
    chosen = StudyDesign(by=("visit", "group"), primary="visit: post - pre | group: b")
    assert fitted(data, chosen) == chosen
    assert fitted(data, chosen.model_copy(update={"by": ("visit",), "adjust": ("age",)})) == StudyDesign(
        by=("visit",)
    )
    gone = StudyDesign(
        by=("site",),
        measure="share_anger",
        filters={"site": ("x",), "visit": ("later",)},
        baselines={"site": "x", "group": "c"},
    )
    assert fitted(data, gone) == fitted(data, None) == StudyDesign(by=("visit", "group"))


def test_a_column_needs_two_values_that_differ_in_more_than_case():
    assert has_factors(data_of(ROWS).corpus)
    assert not has_factors(data_of([("a", "Drug", "", 0), ("b", "drug ", "pre", 0)]).corpus)
