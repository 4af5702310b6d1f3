"""Names and sheets that invite a wrong join. Each is joined rightly, or XEmo asks."""

import pytest

from made_up import said
from xemo.errors import XemoError
from xemo.study.run import run_study

VISITS = ("pre", "post")


@pytest.mark.parametrize("form", ["P0{}_pre", "P0{}", "P0{}/1"])
@pytest.mark.parametrize(
    "header",
    ["ID,Study code", "ID,Audio ID", "Participant,Recording", "record_id,audio_code", "Subject,Code"],
)
def test_an_exact_code_beats_a_running_number(with_sheet, header, form):
    sheet = f"{header},Group\n1,P04,patient\n2,P03,patient\n3,P02,control\n4,P01,control\n"
    corpus = with_sheet([form.format(n) for n in (1, 2, 3, 4)], sheet)
    assert (said(corpus, form.format(1), "Group"), corpus.questions) == (("P01", "control"), ())


@pytest.mark.parametrize(
    "sheet",
    [
        "No,Code,Group\n1,3,a\n2,1,b\n3,2,b\n",
        "No,Code,Group\n1,3,a\n2,1,b\n3,7,b\n",
        "No,Code,Group\n1,P03,a\n2,P01,b\n3,P07,b\n",
        "No,Code,Group\n1,P13,a\n2,P11,b\n3,P17,b\n",
    ],
)
def test_a_running_number_is_not_taken_unasked_beside_a_column_that_may_be_the_ids(with_sheet, sheet):
    assert len(with_sheet([f"P0{n}_pre" for n in (1, 2, 3)], sheet).questions_about_people) == 1


@pytest.mark.parametrize("form", ["{name}/{n}", "0{n}.03.24 {name}", "{name}_{n}", "0{n}.03. {name}"])
def test_takes_and_days_of_the_month_are_no_participants(with_sheet, form):
    names = [form.format(name=name, n=n) for name in ("Anna", "Bob", "Cleo") for n in (1, 2, 3, 4)]
    corpus = with_sheet(names, "ID,Name,Group\n1,Cleo,a\n2,Anna,b\n3,Bob,a\n4,Dan,b\n")
    assert (corpus.speakers, corpus.questions) == (["Anna", "Bob", "Cleo"], ())
    assert said(corpus, names[0], "Group") == ("Anna", "b")


def test_takes_that_fit_a_sheet_without_names_are_asked_about_and_not_joined(with_sheet):
    corpus = with_sheet([f"{name}/{n}" for name in ("Anna", "Bob") for n in (1, 2)], "ID,Group\n1,a\n2,b\n")
    assert (corpus.speakers, corpus.columns, len(corpus.questions_about_people)) == (["Anna", "Bob"], [], 1)


@pytest.mark.parametrize("sheet", [None, "ID,Group\n1,HC\n2,HC\n1,PD\n2,PD\n"])
def test_codes_with_other_letters_are_other_people(with_sheet, sheet):
    corpus = with_sheet(
        [f"{code}_{visit}" for code in ("HC01", "HC02", "PD01", "PD02") for visit in VISITS], sheet
    )
    assert (len(corpus.speakers), corpus.questions) == (4, ())
    assert said(corpus, "PD01_pre", "prefix" if sheet is None else "Group")[1] == "PD"


def test_two_codes_never_share_a_row_by_its_number(with_sheet):
    corpus = with_sheet(["HC01_pre", "HC02_pre", "PD01_pre", "PD03_pre"], "ID,Age\n1,30\n2,40\n3,50\n")
    assert [said(corpus, f"{code}01_pre", "Age") for code in ("HC", "PD")] == [("HC01", ""), ("PD01", "")]
    assert "would both be “1”" in corpus.questions_about_people[0].text


@pytest.mark.parametrize("sheet", [None, "ID,Age\n1,30\n2,40\n"])
@pytest.mark.parametrize(
    "form",
    [
        "site{k}_P0{n}_{v}",
        "site{k}/P0{n}/{v}",
        "P0{n}_{role}_{v}",
        "P0{n}/{role}_{v}",
        "P0{n}-00{k}_{v}",
        "P0{n}-00{k}",
    ],
)
def test_people_who_share_a_code_are_asked_about(with_sheet, answering, form, sheet):
    people = [(n, k, role) for n in (1, 2) for k, role in ((1, "mother"), (2, "child"))]
    corpus = with_sheet(
        {form.format(n=n, k=k, role=role, v=v) for n, k, role in people for v in VISITS}, sheet
    )
    assert (len(corpus.speakers), len(corpus.questions_about_people)) == (4, 1)


@pytest.mark.parametrize(
    "people",
    [
        "P01_M P01_C P02_M P02_C",
        "P01m P01f P02m P02f",
        "P01/MOT P01/CHI P02/MOT P02/CHI",
        "P01_twin1 P01_twin2 P02_twin1 P02_twin2",
        "P01_Anna P01_Tomas P02_Erika P02_Marek",
        "P01 P01b P02",
        "P01 P02 pilot/P01",
        "Anna-K Anna-M Bob",
    ],
)
def test_people_whom_the_sheet_lists_as_one_are_asked_about(with_sheet, answering, people):
    sheet = "ID,Arm\nAnna,a\nBob,b\n" if "Bob" in people else "ID,Arm\nP01,a\nP02,b\n"
    corpus = with_sheet([f"{who}_{visit}" for who in people.split() for visit in VISITS], sheet)
    apart = answering(corpus, "Different people")
    assert (len(apart.speakers), apart.questions) == (len(people.split()), ())


def test_initials_after_a_listed_code_are_asked_about_without_any_visit(with_sheet):
    corpus = with_sheet(["P01_M", "P01_C", "P02_M", "P02_C"], "ID,Arm\nP01,a\nP02,b\n")
    assert [each.topic for each in corpus.questions_about_people] == ["split_by"]


@pytest.mark.parametrize(
    "endings", ["a b c", "I II", "1 2", "take1 take2", "picnic rainbow", "pre pre_redo post"]
)
def test_takes_and_tasks_after_a_listed_code_raise_no_question(with_sheet, endings):
    corpus = with_sheet([f"P0{n}_{each}" for n in (1, 2) for each in endings.split()], "ID,Arm\nP01,a\nP02,b")
    assert (corpus.speakers, corpus.questions) == (["P01", "P02"], ())


def test_a_folder_for_each_speaker_may_hold_vowels(with_sheet):
    corpus = with_sheet([f"P0{n}/{vowel}" for n in (1, 2) for vowel in "aiu"], "ID,Arm\nP01,a\nP02,b")
    assert (corpus.speakers, corpus.questions) == (["P01", "P02"], ())


def test_folders_of_tasks_are_nobody(with_sheet):
    corpus = with_sheet([f"{task}/P0{n}_pre" for task in ("reading", "story") for n in (1, 2)])
    assert (corpus.speakers, corpus.questions) == (["P01", "P02"], ())


def test_a_file_in_another_participants_folder_is_asked_about(with_sheet):
    names = [f"P0{n}/P0{n}_{visit}" for n in (1, 2) for visit in VISITS]
    corpus = with_sheet([*names, "P01/P02_followup"])
    assert (corpus.speakers, len(corpus.questions_about_people)) == (["P01", "P01 P02", "P02"], 1)


def test_a_file_in_another_participants_row_is_asked_about(with_sheet, answering):
    sheet = "ID,Arm,Pre,Post\nP01,a,P01_pre.wav,P02_post.wav\nP02,b,P02_pre.wav,P01_post.wav\n"
    corpus = with_sheet([f"P0{n}_{visit}" for n in (1, 2) for visit in VISITS], sheet)
    told = answering(corpus, "Yes")
    assert (said(told, "P01_post"), told.questions) == (("P02",), ())


def test_a_few_codes_that_contradict_a_running_number_are_asked_about(with_sheet):
    rows = [f"{n},{f'P0{7 - n}' * (n < 3)},a" for n in range(1, 7)]
    corpus = with_sheet([f"P0{n}_pre" for n in range(1, 7)], "\n".join(["No,Code,Group", *rows]))
    assert len(corpus.questions_about_people) == 1


def test_the_interviewers_own_recordings_are_left_out(with_sheet, answering):
    names = [f"P0{n}_{role}" for n in (1, 2) for role in ("interviewer", "participant")]
    corpus = answering(with_sheet(names, "ID,Arm\nP01,a\nP02,b\n"), "Different people")
    assert [clip.recording.path.stem for clip in corpus.clips] == ["P01_participant", "P02_participant"]


def test_a_sheet_with_the_very_codes_shows_that_a_number_after_them_is_a_take(with_sheet):
    corpus = with_sheet([f"P0{n}-00{k}" for n in (1, 2) for k in (1, 2)], "ID,Age\nP01,30\nP02,40\n")
    assert (corpus.speakers, corpus.questions) == (["P01", "P02"], ())


@pytest.mark.parametrize(
    ("visits", "typed", "scores"),
    [
        ("T0 T1", "1 2", ["1", "2"]),
        ("visit1 visit2", "2 3", ["", "2"]),
        ("wk2 wk4", "1 2", ["1", "2"]),
        ("wk2 wk4", "0 2 4", ["2", "4"]),
        ("wk2 wk4", "1 2 3 4", ["", ""]),
    ],
)
def test_numbered_visits_are_paired_only_where_the_numbers_leave_one_way(with_sheet, visits, typed, scores):
    rows = [f"P0{n},{visit},x{visit}" for n in (1, 2) for visit in typed.split()]
    names = [f"P0{n}_{visit}" for n in (1, 2) for visit in visits.split()]
    corpus = with_sheet(names, "\n".join(["ID,Visit,Score", *rows]))
    assert [said(corpus, name, "Score")[1].removeprefix("x") for name in names[:2]] == scores


def test_an_answer_settles_whether_they_are_one_person(with_sheet, answering):
    corpus = with_sheet(
        [f"P0{n}_{role}" for n in (1, 2) for role in ("mother", "child")], "ID,Arm\nP01,a\nP02,b\n"
    )
    apart, together = answering(corpus, "Different people"), answering(corpus, "One person")
    assert (said(apart, "P02_child", "Arm"), apart.questions) == (("P02 child", "b"), ())
    assert (together.speakers, together.questions) == (["P01", "P02"], ())


@pytest.mark.parametrize(
    ("form", "sheet"),
    [
        ("P01_{}", "ID,Role,Age\nP01,mother,30\nP01,child,5\n"),
        ("P01_{}", "ID,Age\nP01 mother,30\nP01 child,5\n"),
        ("{}/P01", "ID,Role,Age\nP01,Mother,30\nP01,Child,5\n"),
    ],
)
def test_a_sheet_with_a_row_for_each_of_them_needs_no_question(with_sheet, form, sheet):
    corpus = with_sheet([form.format(role) for role in ("mother", "child")], sheet)
    assert (len(corpus.speakers), said(corpus, form.format("child"), "Age")[1], corpus.questions) == (
        2,
        "5",
        (),
    )


def test_numbered_women_and_men_are_speakers(with_sheet):
    people = [f"{sex}0{n}" for sex in ("Female", "Male") for n in (1, 2, 3)]
    corpus = with_sheet([f"{who}/{emotion}/1" for who in people for emotion in ("anger", "joy")])
    assert (corpus.speakers, corpus.questions, "group" in corpus.columns) == (people, (), False)


@pytest.mark.parametrize("renamed", ["P03 week 8", "p3-Week08", "P03_8weeks", "P03_W8"])
def test_one_renamed_file_changes_no_other(with_sheet, renamed):
    names = [f"P0{n}_{visit}" for n in (1, 2) for visit in ("wk0", "wk8")] + ["P03_wk0", renamed]
    rows = [f"P0{n},Week {week},{n}.{week}" for n in (1, 2, 3) for week in (0, 8)]
    corpus = with_sheet(names, "\n".join(["ID,Visit,Score", *rows]))
    assert [said(corpus, name, "Visit", "Score") for name in ("P01_wk8", renamed)] == [
        ("P01", "Week 8", "1.8"),
        ("P03", "Week 8", "3.8"),
    ]


def test_a_task_in_the_sheet_leaves_the_visit_in_the_names(with_sheet):
    names = [f"P0{n}_{task}_{visit}" for n in (1, 2) for task in ("reading", "quiz") for visit in VISITS]
    corpus = with_sheet(names, "ID,Task,Group\nP01,Reading,a\nP01,Quiz,a\nP02,Reading,b\nP02,Quiz,b\n")
    assert said(corpus, "P02_quiz_post", "Task", "Group", "visit") == ("P02", "Quiz", "b", "post")
    assert (corpus.manifest.visit, corpus.questions) == ("visit", ())


def test_a_remark_on_one_visit_stays_with_that_visit(with_sheet):
    rows = "P01,pre,a,noisy\nP01,post,,\nP02,pre,b,late\nP02,post,,\n"
    corpus = with_sheet(
        [f"P0{n}_{visit}" for n in (1, 2) for visit in VISITS], f"ID,Visit,Group,Excluded\n{rows}"
    )
    assert [said(corpus, f"P01_{visit}", "Group", "Excluded")[1:] for visit in VISITS] == [
        ("a", "noisy"),
        ("a", ""),
    ]


@pytest.mark.parametrize(
    "event", ["{}_arm_{arm}", "{} (Arm {arm}: Some treatment)"], ids=["raw export", "labelled export"]
)
def test_redcaps_events_and_arms(with_sheet, event):
    rows = ["record_id,redcap_event_name,audio_code,treatment,mood"]
    for record, (code, arm) in enumerate([("P03", 1), ("P01", 2), ("P02", 2)], 1):
        events = [
            event.format(name, arm=arm) for name in ("enrolment", "visit_1", "dose_1", "visit_2", "visit_3")
        ]
        rows += [
            f"{record},{events[0]},,,",
            f"{record},{events[1]},{code},,{record}1",
            f"{record},{events[2]},,,",
        ]
        rows += [f"{record},{events[3]},,drug {arm},{record}2", f"{record},{events[4]},,,{record}3"]
    corpus = with_sheet([f"P0{n}_visit{visit}" for n in (1, 2, 3) for visit in (1, 2, 3)], "\n".join(rows))
    assert [said(corpus, f"P01_visit{visit}", "treatment", "mood", "arm") for visit in (1, 2, 3)] == [
        ("P01", "drug 2", f"2{visit}", "2") for visit in (1, 2, 3)
    ]
    assert (corpus.manifest.unmatched_entries, corpus.questions) == ([], ())


@pytest.mark.parametrize(
    "sheet",
    [
        "ID,Group,Pre,Post\nA,x,ZOOM0003.wav,ZOOM0001.wav\nB,y,ZOOM0002.wav,ZOOM0004.wav\n",
        "Group,Participant,File Pre,File Post\nx,A,ZOOM0003,ZOOM0001\ny,B,ZOOM0002,ZOOM0004\n",
        "ID,Group,visit,File\nA,x,Pre,ZOOM0003\nA,x,Post,ZOOM0001\nB,y,Pre,ZOOM0002\nB,y,Post,ZOOM0004\n",
    ],
)
def test_a_sheet_that_lists_each_participants_files(with_sheet, sheet):
    corpus = with_sheet([f"ZOOM000{n}" for n in (1, 2, 3, 4)], sheet)
    assert [said(corpus, f"ZOOM000{n}", "Group", "visit") for n in (1, 2)] == [
        ("A", "x", "Post"),
        ("B", "y", "Pre"),
    ]
    assert (corpus.manifest.visit, corpus.questions) == ("visit", ())


def test_a_measure_with_a_column_for_each_visit(with_sheet):
    names = [f"P0{n}_{visit}" for n in (1, 2) for visit in ("before", "after")]
    corpus = with_sheet(names, "ID,Group,PHQ_pre,PHQ_post\nP01,a,12,5\nP02,b,14,\n")
    assert [said(corpus, name, "PHQ", "PHQ_pre")[1:] for name in names] == [
        ("12", "12"), ("5", "12"), ("14", "14"), ("", "14"),
    ]  # fmt: skip


def test_a_folder_that_contradicts_the_sheets_group_is_pointed_out(with_sheet):
    corpus = with_sheet(
        ["control/P01", "control/P02", "patients/P03"], "ID,Group\nP01,control\nP02,patient\nP03,patient"
    )
    assert said(corpus, "control/P02", "Group", "group in the names") == ("P02", "patient", "control")
    assert any("do not agree on the group" in note for note in corpus.notes)


def test_every_part_that_varies_is_a_column(with_sheet):
    names = [
        f"2024-03-0{n}_P0{k}_{task}_take{n}"
        for k in (1, 2)
        for task in ("story", "vowel")
        for n in (1, k + 1)
    ]
    corpus = with_sheet(names)
    assert said(corpus, "2024-03-03_P02_vowel_take3", "date", "word") == ("P02", "2024-03-03", "vowel")
    assert corpus.questions == ()


def test_the_user_can_say_which_parts_are_what(with_sheet):
    names = [
        f"{room}_{n}_{word}_{k}" for room in "ab" for n in (1, 2) for word in ("joy", "sad") for k in (1, 2)
    ]
    corpus = with_sheet(names, speaker_columns="code", visit_column="number", emotion_column="word")
    assert (said(corpus, "b_2_sad_1", "visit"), corpus.clips[-1].emotion) == (("b_2", "1"), "sadness")
    with pytest.raises(XemoError, match=r"no part “colour”.*“code” \(a_1, a_2, b_1 and 1 more\)"):
        with_sheet(names, speaker_columns="colour")


def test_a_study_refuses_to_start_while_a_question_is_open(with_sheet):
    corpus = with_sheet(
        [f"P0{n}_{role}_{visit}" for n in (1, 2) for role in ("mother", "child") for visit in VISITS]
    )
    with pytest.raises(XemoError, match="--answer split_by=role"):
        run_study(corpus, by="visit")


ZOOMS = [f"ZOOM000{n}" for n in range(1, 7)]


@pytest.mark.parametrize("headings", ["Case,Age,Group", "Chiffre,Score,Room"])
def test_a_wide_sheet_has_a_participant_in_each_row_whatever_its_headings(with_sheet, headings):
    rows = [f"X{n},{30 + min(n, 2)},{'ab'[n % 2]},ZOOM000{n}.wav,ZOOM000{n + 3}.wav" for n in (1, 2, 3)]
    corpus = with_sheet(ZOOMS, "\n".join([f"{headings},Pre,Post", *rows]))
    assert (corpus.speakers, corpus.questions) == (["X1", "X2", "X3"], ())


@pytest.mark.parametrize("with_sheet", ["chosen"], indirect=True)
def test_columns_that_group_the_listed_files_differently_are_asked_about(with_sheet):
    rows = [f"{name}.wav,R{at % 2},X{at // 2},{'ab'[at // 4]}" for at, name in enumerate(ZOOMS)]
    sheet = "\n".join(["File,Room,Chiffre,Group", *rows])
    corpus = with_sheet(ZOOMS, sheet)
    assert "“Room”, “Chiffre”" in corpus.questions_about_people[0].text
    corpus = with_sheet(ZOOMS, sheet, sheet_columns={"participant": "Chiffre"})
    assert (corpus.speakers, corpus.questions) == (["X0", "X1", "X2"], ())


@pytest.mark.parametrize("form", ["0{}_{}", "Interview {} - {}"])
@pytest.mark.parametrize(
    ("names", "typed"),
    [("Anna Ben Clara", "Anna Smith,Ben Jones,Clara Lee"), ("Baecker Koenig Mueller", "Bäcker,König,Müller")],
)
@pytest.mark.parametrize(("numbers", "questions"), [((1, 2, 3), 0), ((2, 3, 1), 1)])
def test_a_running_number_is_doubted_where_the_names_contradict_it(
    with_sheet, form, names, typed, numbers, questions
):
    rows = [f"{n},{name},{'ab'[n % 2]}" for n, name in enumerate(typed.split(","), 1)]
    files = [form.format(*pair) for pair in zip(numbers, names.split(), strict=True)]
    assert len(with_sheet(files, "\n".join(["ID,Name,Group", *rows])).questions_about_people) == questions


def test_a_week_never_takes_another_weeks_row(with_sheet):
    names = [f"P0{n}_week{week}" for n in (1, 2) for week in (4, 8)]
    corpus = with_sheet(names, "ID,Week,PHQ\nP01,0,20\nP01,4,15\nP02,0,21\nP02,4,16\n")
    assert [said(corpus, name, "PHQ")[1] for name in names] == ["15", "", "16", ""]


@pytest.mark.parametrize(
    ("names", "sheet"),
    [
        ("P01_Anna P01_Peter P02_Clara P02_David", "ID,Group\nP01,a\nP02,b\n"),
        ("D01_donor D01_recipient D02_donor D02_recipient", "ID,Group\nD01,a\nD02,b\n"),
        ("FAM01_mother FAM01_child FAM02_mother FAM02_child", None),
    ],
)
def test_two_people_under_one_code_are_asked_about(with_sheet, names, sheet):
    assert "different people" in with_sheet(names.split(), sheet).questions_about_people[0].text


def test_a_row_whose_code_was_forgotten_is_not_the_previous_participants(with_sheet):
    sheet = "ID,Visit,PHQ\nP01,pre,1\nP01,post,2\nP02,pre,3\n,post,92\n,pre,91\nP03,post,6\n"
    corpus = with_sheet([f"P0{n}_{visit}" for n in (1, 2, 3) for visit in VISITS], sheet)
    assert [said(corpus, f"P02_{visit}", "PHQ")[1] for visit in VISITS] == ["3", ""]
