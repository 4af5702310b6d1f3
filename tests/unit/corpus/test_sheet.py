import shutil
import zipfile

import pytest
import xlsxwriter

from made_up import folder_of, xemo
from xemo.corpus.load import changed_on_disk, load_corpus
from xemo.corpus.ratings import read_ratings
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError

PEOPLE = {1: "control", 2: "patient", 10: "patient", 11: "control"}
NAMES = [
    "P{n:02}_{stage}.wav",
    "P{n:02}/visit{v}.m4a",
    "{group}s/{n:02} {short}.wav",
    "P{n:02}T{v}.wav",
    "2024-03-0{v}_P{n}_{short}.wav",
    "{stage}/sub-{n:03}.wav",
    "P{n}/{stage}.wav",
    "{n}_{v}.wav",
]
FLAT = [f"P{n:02}_{stage}.wav" for n in (1, 2, 3) for stage in ("before", "after")]
GROUPS = "ID,group\nP01,control\nP02,patient\nP03,patient\n"


@pytest.fixture
def load(folder):
    def read(names, text, chosen=True, **settings):
        root = folder(*names)
        (root / "people.csv").write_text(text, "utf-8")
        return load_corpus(root, CorpusSettings(sheet="people.csv" if chosen else None, **settings))

    return read


def said(corpus, *columns):
    return {
        clip.recording.path.relative_to(corpus.root).as_posix(): (
            clip.recording.speaker,
            *(clip.columns.get(name, "") for name in columns),
        )
        for clip in corpus.clips
    }


def name_of(form, n, v):
    return form.format(
        n=n, v=v, group=PEOPLE[n], stage=("before", "after")[v - 1], short=("pre", "post")[v - 1]
    )


@pytest.mark.parametrize("form", NAMES)
@pytest.mark.parametrize(
    ("typed", "visits"),
    [
        ("P{:02}", ("Before", "After")),
        ("p{}", ("pre", "post")),
        ("{}", ("1", "2")),
        ("{:02}", ("T1", "T2")),
        ("P-{:02}", ("T0", "T1")),
    ],
)
def test_a_row_for_each_visit_is_found_however_the_two_sides_are_typed(load, form, typed, visits):
    # Bare numbers are no stages, and T1 is never T0.
    if (form == "{n}_{v}.wav" and visits[0] not in ("1", "T1")) or ("T{v}" in form and "T0" in visits):
        visits = "1", "2"
    cases = [(n, v) for n in PEOPLE for v in (1, 2)]
    rows = [f"{typed.format(n)},{PEOPLE[n]},{visits[v - 1]},{n}.{v}" for n, v in cases]
    text = "\n".join(["Mood study", "", "Who,Group,Visit,Score", *rows, "", "Version 2"])
    corpus = load([name_of(form, n, v) for n, v in cases], text)
    assert {name: cells[1:] for name, cells in said(corpus, "Who", "Group", "Visit", "Score").items()} == {
        name_of(form, n, v): (typed.format(n), PEOPLE[n], visits[v - 1], f"{n}.{v}") for n, v in cases
    }
    sheet = corpus.report.sheet
    assert (len(corpus.speakers), corpus.questions, corpus.columns[:4]) == (
        4,
        (),
        ["Who", "Group", "Visit", "Score"],
    )
    assert (sheet.participant, sheet.visit) == ("Who", "Visit")
    assert (corpus.manifest.unmatched_entries, corpus.manifest.unmatched_files) == ([], [])


@pytest.mark.parametrize("form", NAMES[:-1])
def test_a_sheet_in_the_folder_gives_the_groups_and_the_names_give_the_visits(load, form):
    text = "ID,group\n" + "\n".join(f"P{n:02},{group}" for n, group in PEOPLE.items())
    corpus = load([name_of(form, n, v) for n in PEOPLE for v in (1, 2)], text, chosen=False)
    found = said(corpus, "group", "visit")
    for n, group in PEOPLE.items():
        first, second = (found[name_of(form, n, v)] for v in (1, 2))
        assert first[:2] == second[:2] == (f"P{n:02}", group)
        assert (first[2], second[2]) in [
            ("before", "after"),
            ("pre", "post"),
            ("visit1", "visit2"),
            ("T1", "T2"),
        ]
    assert corpus.questions == ()


def test_what_does_not_match_is_listed_on_both_sides(load):
    names = ["P1_pre.wav", "P1_post.wav", "P2_pre.wav", "P2_post.wav", "P10_pre.wav", "SP1_pre.wav"]
    rows = "P1,a,pre,5\nP1,a,post,6\nP2,b,pre,7\nP4,b,pre,8\nMean,,,6.5\n"
    corpus = load(names, f"ID,group,visit,score\n{rows}")
    assert corpus.manifest.unmatched_files == ["P10_pre.wav", "P2_post.wav", "SP1_pre.wav"]
    assert [(each.where, each.title) for each in corpus.manifest.unmatched_entries] == [
        ("people.csv, row 5", "P4 pre")
    ]
    found = said(corpus, "group", "visit", "score")
    assert (found["P2_post.wav"], found["P10_pre.wav"]) == (("P2", "b", "post", ""), ("P10", "", "pre", ""))
    assert all(words in " ".join(corpus.notes) for words in ("by “ID”, “visit”", "P10_pre.wav", "row 5"))


@pytest.mark.parametrize(
    ("names", "text", "speakers"),
    [
        (
            ["C01_T1", "C01_T2", "C09_T1", "T01_T1", "T02_T1", "T02_T2"],
            "C01\nT01\nT02",
            "C01,C01,C09,T01,T02,T02",
        ),
        (["P01_1", "P02_1", "P13_2", "interviewer 1"], "1\n2", "1,2,P13,"),
        (["C01", "C02", "P03", "Recording 4"], "1\n2\n3\n4", "1,2,3,"),
        (["01_a", "02_a", "C03_a"], "P01\nP02\nP03", "P01,P02,"),
        (
            ["Zoe\u0308_1", "anna maria 1", "anna_1", "joanna_1"],
            "Anna\nAnna-Maria\nZoë",
            "Zoë,Anna-Maria,Anna,",
        ),
        (["P01_a", "P02_a", "P03_a"], "p1\n2.0\nP-03", "p1,2.0,P-03"),
        (["101-a_x", "101-b_x", "102_x"], "101-a\n101-b\n102", "101-a,101-b,102"),
        (["1/3", "1/4", "1/2", "2/1"], "1\n2\n3\n4", "1,1,1,2"),
    ],
)
def test_an_id_is_not_mistaken_for_another_part_of_a_name(load, names, text, speakers):
    corpus = load([f"{name}.wav" for name in names], "ID,group\n" + text.replace("\n", ",a\n") + ",a")
    assert [said(corpus)[f"{name}.wav"][0] for name in names] == speakers.split(",")


def test_a_group_has_one_spelling_and_no_value_is_none(load):
    corpus = load(FLAT, "ID,group,age\nP01,patient,n/a\nP02,PATIENT,-\nP03,patient.,30\n")
    assert {cells[1:] for cells in said(corpus, "group", "age").values()} == {
        ("patient", ""),
        ("patient", "30"),
    }


def test_a_group_is_spelt_as_most_rows_spell_it(load):
    corpus = load(FLAT, "ID,group\nP01,PATIENT\nP02,patient\nP03,patient\n")
    assert {clip.columns["group"] for clip in corpus.clips} == {"patient"}


def test_the_command_line_takes_a_sheet_from_outside_the_folder(tmp_path, speech):
    root = folder_of(tmp_path / "talks", ["P02_pre.flac", "P02_post.flac", "P09_pre.flac"], speech[:3])
    (tmp_path / "people.csv").write_text(GROUPS)
    result = xemo("corpus", root, "--sheet", tmp_path / "people.csv")
    assert result.stdout.splitlines()[1].endswith("P02_post.flac,P02,,,ok,P02,patient,post")
    assert "no row for 1 recording: P09_pre.flac" in result.stderr


def test_a_study_that_has_only_its_first_visits_yet_finds_their_rows(load):
    corpus = load(["P1_pre.wav", "P2_pre.wav"], "ID,visit,n\n1,Before,1\n1,After,2\n2,Before,3\n2,After,4\n")
    assert list(said(corpus, "visit", "n").values()) == [("1", "Before", "1"), ("2", "Before", "3")]


def test_a_running_number_is_not_the_id(load):
    corpus = load(FLAT, "No,Kürzel,Arm\n1,P03,a\n2,P01,b\n3,P07,c\n")
    assert said(corpus, "Arm")["P01_after.wav"] == ("P01", "b")


@pytest.mark.parametrize(
    ("ids", "speakers"),
    [("1 1 2", ["Control 1", "Patient 1", "Patient 2"]), ("C1 P1 P2", ["C1", "P1", "P2"])],
)
def test_groups_that_each_count_from_one_are_different_people(load, ids, speakers):
    names = [
        f"{who}/{visit}.wav"
        for who in ("control/01", "patients/01", "patients/02")
        for visit in ("pre", "post")
    ]
    corpus = load(names, "ID,Group,age\n{},Control,30\n{},Patient,40\n{},Patient,50".format(*ids.split()))
    assert (corpus.speakers, corpus.questions) == (speakers, ())
    assert said(corpus, "age", "visit")["patients/01/pre.wav"] == (speakers[1], "40", "pre")


def test_a_sheet_without_groups_leaves_it_open_whether_they_are(load):
    corpus = load(
        [f"{group}/0{n}/a.wav" for group in ("control", "patients") for n in (1, 2)], "ID,age\n1,3\n2,4"
    )
    assert corpus.questions_about_people and corpus.speakers == [
        "control 01",
        "control 02",
        "patients 01",
        "patients 02",
    ]


def test_the_same_people_in_two_conditions_stay_the_same(load):
    names = [f"P0{n}_{drug}.wav" for n in (1, 2) for drug in ("placebo", "caffeine")]
    corpus = load(names, "ID,condition,dose\n1,Placebo,0\n1,Caffeine,80\n2,Caffeine,90\n2,Placebo,0\n")
    assert said(corpus, "condition", "dose")["P02_caffeine.wav"] == ("2", "Caffeine", "90")
    assert corpus.speakers == ["1", "2"]


def test_words_for_one_visit_may_be_mixed_on_either_side(load):
    names = ["P1_after.wav", "P1_before.wav", "P2_post.wav", "P2_pre.wav"]
    corpus = load(names, "ID,visit,n\n1,Pre,1\n1,Post,2\n2,before,3\n2,after,4\n")
    assert [cells[1:] for cells in said(corpus, "visit", "n").values()] == [
        ("Post", "2"), ("Pre", "1"), ("Post", "4"), ("Pre", "3"),
    ]  # fmt: skip
    assert {clip.columns["visit"] for clip in load(names, GROUPS).clips} == {"after", "before"}


@pytest.mark.parametrize(
    ("names", "header", "ids"),
    [
        ("01 02", "ID,mood", "1 2"),
        ("01 02", "Participant,mood", "1 2"),
        ("S01 S02", "ID,condition", "S01 S02"),
        ("before/anna after/bob", "Name,group", "Anna Bob"),
        ("before/01 after/02", "Nr,Gruppe", "1 2"),
    ],
)
def test_a_sheet_whose_ids_are_whole_file_names_is_no_label_table(load, names, header, ids):
    text = "{}\n{},sad\n{},happy".format(header, *ids.split())
    corpus = load([f"{name}.wav" for name in names.split()], text, chosen=False)
    assert (corpus.speakers, {clip.emotion for clip in corpus.clips}) == (ids.split(), {""})


def test_visits_are_matched_by_their_dates(load):
    names = ["20240301_P1.wav", "20240502_P1.wav", "20240302_P2.wav"]
    corpus = load(names, "date,who,stage\n01.03.2024,P1,in\n2024-05-02,P1,out\n2024-03-02,P2,in\n")
    assert list(said(corpus, "stage").values()) == [("P1", "in"), ("P2", "in"), ("P1", "out")]


def test_rows_that_disagree_are_named_and_give_no_value(load):
    corpus = load(FLAT, "ID,group,age\nP01,control,30\nP02,patient,40\np1,patient,30\nP02,Patient,40\n")
    assert said(corpus, "group", "age")["P01_after.wav"] == ("P01", "", "30")
    assert said(corpus, "group")["P02_after.wav"] == ("P02", "patient")
    (note,) = (each for each in corpus.notes if "disagree" in each)
    assert all(words in note for words in ("“P01” (rows 2 and 4)", "“group”", "“control”", "“patient”"))


def test_two_columns_that_fit_as_well_are_asked_about(load, answering):
    corpus = load(FLAT, "who,partner,group\nP01,P02,a\nP02,P03,b\nP03,P01,c\n")
    assert (said(corpus, "group")["P01_after.wav"], len(corpus.questions_about_people)) == (("P01", "a"), 1)
    assert said(answering(corpus, "partner"), "group")["P01_after.wav"] == ("P01", "c")


def test_two_parts_that_fit_as_well_are_asked_about(load):
    names, text = [f"{a}_{b}.wav" for a in (1, 2) for b in (1, 2)], "ID,group\n1,a\n2,b\n"
    corpus = load(names, text)
    (question,) = corpus.questions_about_people
    assert [answer.value for answer in question.answers] == ["number", "number 2"]
    assert said(load(names, text, speaker_columns="number 2"), "group")["1_2.wav"] == ("2", "b")
    assert said(load(names, text, pattern="*_{speaker}"), "group")["1_2.wav"] == ("2", "b")


def test_two_sheets_add_to_each_other_and_are_asked_about_where_they_disagree(load, folder, answering):
    (folder(*FLAT) / "old.csv").write_text("ID,Group,age\n1,patient,30\n2,patient,40\n")
    corpus = load(FLAT, GROUPS, chosen=False)
    assert said(corpus, "group", "age")["P02_after.wav"] == ("P02", "patient", "40")
    assert "disagree about P01" in corpus.questions_about_people[0].text
    assert said(answering(corpus, "old.csv"), "Group")["P01_after.wav"] == ("1", "patient")


@pytest.mark.parametrize("chosen", [True, False])
@pytest.mark.parametrize("form", ["P0{}.wav", "P0{}_pre.wav", "P0{}/pre.wav"])
@pytest.mark.parametrize("valences", ["negative positive neutral", "1 5 9"])
def test_a_mood_is_no_label(load, chosen, form, valences):
    rows = "P01,pre,sad,{}\nP02,pre,happy,{}\nP03,pre,neutral,{}".format(*valences.split())
    corpus = load([form.format(n) for n in (1, 2, 3)], f"ID,visit,mood,valence\n{rows}", chosen)
    assert [(clip.emotion, clip.valence, clip.columns["mood"]) for clip in corpus.clips] == [
        ("", "", mood) for mood in ("sad", "happy", "neutral")
    ]
    assert (corpus.questions, read_ratings(corpus).columns, len(corpus.speakers)) == ((), {}, 3)


@pytest.mark.parametrize(
    "text",
    [
        "speaker,group,seconds,share_negative,valence_score\nP01,a,3,0.5,0.1\nP02,b,4,0.2,0.3\n",
        "measure,contrast,estimate,low,high,p\nvalence_score,P01,1,0,2,0.1\n",
        "item,cost\n1,20\n7,30\n8,10\n",
    ],
)
def test_a_studys_own_tables_and_strangers_are_not_joined(load, text):
    corpus = load(FLAT, text, chosen=False)
    assert (corpus.speakers, corpus.columns, corpus.questions) == (["P01", "P02", "P03"], ["visit"], ())
    assert corpus.report.sheet is None and "Not used: people.csv" in " ".join(corpus.notes)


def test_a_workbook_as_people_keep_it(folder, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "study.xlsx") as book:
        book.add_worksheet("Codes").write_column(0, 0, ["Scores", 1, 2])
        for title, numbers in (("Controls", [1]), ("Patients", [2, 3])):
            sheet = book.add_worksheet(title)
            sheet.merge_range("B1:E1", "Mood study")
            sheet.write_row("B3", ["Kürzel", "Age", "Zeitpunkt", "BDI"])
            for row, n in zip((3, 5), numbers, strict=False):
                sheet.merge_range(row, 1, row + 1, 1, f"P{n}")
                sheet.write_row(row, 2, [20 + n, "Baseline", 10 * n])
                sheet.write_row(row + 1, 3, ["Post", n])
            sheet.write("B10", "P3 came late to the second visit")
    root = folder(*FLAT)
    corpus = load_corpus(root, CorpusSettings().with_sheet(tmp_path / "study.xlsx", root))
    assert said(corpus, "group", "Age", "Zeitpunkt", "BDI")["P03_after.wav"] == (
        "P3",
        "Patients",
        "23",
        "Post",
        "3",
    )
    assert (corpus.speakers, corpus.manifest.unmatched_entries) == (["P1", "P2", "P3"], [])


def test_merged_cells_in_an_opendocument_sheet(folder):
    def cell(text, more=""):
        return (
            f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'
        )

    rows = [
        cell("group") + cell("ID"),
        cell("control", 'table:number-rows-spanned="2"') + cell("P01"),
        "<table:covered-table-cell/>" + cell("P02"),
        "<table:table-cell/>" + cell("P03"),
    ]
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    body = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row><table:table-cell/>{row}</table:table-row>" for row in rows)
    root = folder(*FLAT)
    with zipfile.ZipFile(root / "people.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">{body}</table:table>'
            "</office:document-content>",
        )
    assert [group for _, group in said(load_corpus(root), "group").values()] == ["control"] * 4 + [""] * 2


def test_an_id_and_a_group_typed_once_hold_for_both_visits(load):
    corpus = load(FLAT[:4], "ID,group,visit,score\nP01,a,pre,1\n,,post,\nP02,b,pre,3\n,,post,4\n,,,8\n")
    found = said(corpus, "group", "visit", "score")
    assert (found["P01_after.wav"], found["P02_after.wav"]) == (
        ("P01", "a", "post", ""),
        ("P02", "b", "post", "4"),
    )


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("ID,group\nA7,a\n", {}, "No column of people.csv matches a part of the recordings' names"),
        (GROUPS, {"sheet_columns": {"visit": "when"}}, "no column “when”. It has “ID”, “group”"),
        ("ID,score,group\nP01,3,5,a\nP02,4,b\nP03,4,b\n", {}, "row 2 has more cells"),
        ("", {}, "is empty"),
    ],
)
def test_a_chosen_sheet_that_cannot_be_joined_says_why(load, text, settings, words):
    with pytest.raises(XemoError, match=words):
        load(FLAT, text, **settings)


def test_the_sheet_moves_with_the_folder_is_followed_on_disk_and_can_be_left_out(load, tmp_path):
    corpus = load(FLAT, GROUPS)
    settings = CorpusSettings().with_sheet(corpus.root / "people.csv", corpus.root)
    assert load_corpus(shutil.copytree(corpus.root, tmp_path / "moved"), settings).speakers == [
        "P01",
        "P02",
        "P03",
    ]
    assert changed_on_disk([corpus]) == []
    (corpus.root / "people.csv").write_text(GROUPS.replace("P03,patient", "P03,control"))
    ((_, new),) = changed_on_disk([corpus])
    assert (new.clips[-1].columns["group"], new.stamp == corpus.stamp) == ("control", False)
    assert load_corpus(corpus.root, CorpusSettings(sheet="")).columns == ["visit"]
    assert "group" in load_corpus(corpus.root, CorpusSettings(table="")).columns
