"""Two visits are never pooled, and one visit is never split, however the names and the sheet spell them."""

import pytest

from made_up import said
from xemo.corpus import revise
from xemo.corpus.load import load_corpus

PEOPLE = ("P01", "P02", "P03")
ALIKE = [
    "post1 post2",
    "pre post1 post2",
    "pre post_1 post_2",
    "pre post post3m",
    "post_3m post_6m",
    "day-7 day-1 day1 day7",
    "T-1 T1",
    "month1 month1.5",
    "1months 1.5months 5months",
    "T1 T1.5 T2",
    "T1a T1b T2",
    "pretest pretreatment post",
    "visit1 session1",
    "screening baseline endpoint",
    "BL M1 M3 M6",
]


def names_with(visits):
    return [f"{who}_{visit}" for who in PEOPLE for visit in visits.split()]


def sheet_with(visits):
    return "\n".join(["ID,Visit,Row", *(f"{who},{each},r{each}" for who in PEOPLE for each in visits)])


def of_first(corpus, visits, heading):
    return [said(corpus, f"P01_{visit}", heading)[1] for visit in visits.split()]


@pytest.mark.parametrize("visits", ALIKE)
def test_visits_with_similar_names_stay_apart(folder, visits):
    corpus = load_corpus(root := folder(*(f"{name}.wav" for name in names_with(visits))))
    assert (of_first(corpus, visits, "visit"), corpus.questions) == (visits.split(), ())
    (root / "people.csv").write_text(sheet_with(visits.split()))
    corpus = load_corpus(root)
    assert (of_first(corpus, visits, "Row"), corpus.questions) == ([f"r{v}" for v in visits.split()], ())


@pytest.mark.parametrize("visits", ["T1 T1b T2", "pre post_3m post_6m", "BL M3 M6"])
@pytest.mark.parametrize("form", ["{who}_{visit}_1", "{who}/{visit}"])
def test_they_stay_apart_beside_first_names_and_takes(with_sheet, form, visits):
    names = [form.format(who=who, visit=each) for who in ("Anna", "Bob", "Cleo") for each in visits.split()]
    corpus = with_sheet(names, "Name,Arm\nAnna,a\nBob,b\nCleo,b\n")
    assert [said(corpus, name, "visit") for name in names[:3]] == [("Anna", each) for each in visits.split()]


@pytest.mark.parametrize(
    ("visits", "typed", "rows"),
    [
        ("day-1 day1", "Day -1,Day 1", "rDay -1,rDay 1"),
        ("day-1 day1", "-1,1", "r-1,r1"),
        ("day-1 day-2", "Day 1,Day 2", "rDay 1,rDay 2"),
        ("month1 month1.5", "1.5,1", "r1,r1.5"),
        ("month1 month1.5", "Month 1,Month 5", "rMonth 1,"),
        ("pre1 pre2 post1 post2", "Before,After", "rBefore,rBefore,rAfter,rAfter"),
        ("baseline pre post", "Before,After", ",rBefore,rAfter"),
        ("pre post1 post2", "Before,After", "rBefore,,"),
        ("T1 T2", "Baseline,T1", "rT1,"),
    ],
)
def test_a_visit_gets_its_own_row_or_none(with_sheet, visits, typed, rows):
    corpus = with_sheet(names_with(visits), sheet_with(typed.split(",")))
    assert (of_first(corpus, visits, "Row"), corpus.questions) == (rows.split(","), ())


@pytest.mark.parametrize(("usual", "odd"), [("day1", "day-1"), ("visit1", "session 1"), ("pre", "pretest")])
def test_spellings_that_nobody_has_both_of_are_one_visit(with_sheet, usual, odd):
    names = [*names_with(f"{usual} followup"), f"P04_{odd}"]
    assert said(with_sheet(names), f"P04_{odd}", "visit") == ("P04", usual)


@pytest.mark.parametrize(
    "form", ["P0{n}_{visit}_{take}", "P0{n}.{visit}.{take}", "P0{n}/{visit}0{take}", "{visit}{n}_take{take}"]
)
def test_a_take_or_a_participant_after_the_visit_is_no_part_of_it(folder, form):
    names = [form.format(n=n, visit=v, take=k) for n in (1, 2, 3) for v in ("pre", "post") for k in (1, 2)]
    corpus = load_corpus(folder(*(f"{name}.wav" for name in names)))
    assert {clip.columns["visit"] for clip in corpus.clips} == {"pre", "post"}


@pytest.mark.parametrize("people", ["P01-001 P01-002 P01-003", "P01-001 P01-002 P02-001"])
def test_an_unknown_visit_after_a_longer_code_is_not_pooled(with_sheet, people):
    corpus = with_sheet([f"{who}_{visit}" for who in people.split() for visit in ("BL", "M3")])
    assert [said(corpus, f"P01-001_{visit}", "visit")[1] for visit in ("BL", "M3")] == ["BL", "M3"]


@pytest.mark.parametrize("sheet", [None, "ID,Group\nHC01,a\nHC02,a\nPD01,b\n"])
@pytest.mark.parametrize("gap", "/_")
def test_a_visit_that_looks_like_a_code_may_come_before_the_people(with_sheet, gap, sheet):
    people = ["HC01", "HC02", "PD01"]
    corpus = with_sheet([f"{visit}{gap}{who}" for who in people for visit in ("BL", "M3", "M6")], sheet)
    assert (corpus.speakers, corpus.questions) == (people, ())
    assert said(corpus, f"M3{gap}HC01", "visit") == ("HC01", "M3")


def test_the_same_numbers_at_every_visit_may_be_takes_and_are_asked_about(folder, answering):
    visits = "pre1 pre2 post1 post2"
    corpus = load_corpus(folder(*(f"{name}.wav" for name in names_with(visits))))
    assert (of_first(corpus, visits, "visit"), len(corpus.questions_about_people)) == (visits.split(), 1)
    assert of_first(answering(corpus, "post1"), visits, "visit") == visits.split()
    assert of_first(answering(corpus, "post, pre"), visits, "visit") == ["pre", "pre", "post", "post"]
    agreed = revise.confirmed(corpus)
    assert load_corpus(agreed.root, agreed.settings, kept=agreed.manifest).update is None


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (
            ["control/a_Pre", "depressed/b_post", "control/c_pre"],
            [("control", "Pre")] * 2 + [("depressed", "post")],
        ),
        (["a baseline", "a week 2", "a_6months"], [("", "baseline"), ("", "week 2"), ("", "6months")]),
        (["a_follow-up", "a_pre-test"], [("", "follow-up"), ("", "pre-test")]),
        (["T01_pre", "T01_post", "T02_pre"], [("", "post"), ("", "pre"), ("", "pre")]),
        (["T1", "T2", "T3"], [("", "")] * 3),
        (["a_take1", "a_take2", "poster", "press"], [("", "")] * 4),
        (["session1/a", "session1/b"], [("", "")] * 2),
        (["control1/a", "patient1/a"], [("", "")] * 2),
    ],
)
def test_names_give_visits_and_groups_with_no_step(folder, names, columns):
    corpus = load_corpus(folder(*(f"{name}.wav" for name in names)))
    found = [(clip.columns.get("group", ""), clip.columns.get("visit", "")) for clip in corpus.clips]
    assert found == columns
