"""Sheets whose rows, keys and worksheets could be misread without anybody noticing."""

import pytest
import xlsxwriter

from made_up import said
from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings

SIX = range(1, 7)
NAMES = [f"P0{n}_{visit}" for n in SIX for visit in ("pre", "post")]


def sheet_of(header, row, cases=SIX):
    return "\n".join([header, *(row(case) for case in cases)])


@pytest.fixture
def with_workbook(folder):
    def load(**worksheets):
        root = folder(*(f"{name}.wav" for name in NAMES))
        with xlsxwriter.Workbook(root / "people.xlsx") as book:
            for title, text in worksheets.items():
                sheet = book.add_worksheet(title)
                for number, line in enumerate(text.splitlines()):
                    sheet.write_row(number, 0, line.split(","))
        return load_corpus(root)

    return load


@pytest.mark.parametrize(
    "code", ["DEP-P0{}", "P0{}_2024", "P0{} (AB)", "P0{}.wav", "DEP-0{}", "D:\\audio\\P0{}", "EMO-2024-0{}"]
)
def test_a_code_inside_a_longer_cell_is_proposed_before_a_running_number(with_sheet, code):
    corpus = with_sheet(
        NAMES, sheet_of("ID,Code,Mark", lambda n: f"{n},{code.format(7 - n)},m{'abcdef'[n - 1]}")
    )
    assert (said(corpus, "P01_pre", "Mark")[1], len(corpus.questions_about_people)) == ("mf", 1)


@pytest.mark.parametrize(("heading", "score"), [("record_id", "16"), ("Case", "")])
def test_data_under_a_keys_numbers_is_joined_through_the_key_or_not_at_all(with_workbook, heading, score):
    corpus = with_workbook(
        Key=sheet_of(f"{heading},Audio code", lambda n: f"{n},P0{7 - n}"),
        Data=sheet_of("record_id,Group,PHQ", lambda n: f"{n},a,1{n}"),
    )
    assert said(corpus, "P01_pre", "PHQ") == ("P01", score)
    assert any("Give it the same heading" in note for note in corpus.notes) == (not score)


def test_a_further_sheet_with_the_very_codes_needs_no_key(with_workbook):
    corpus = with_workbook(
        Key=sheet_of("ID,Audio code,Group", lambda n: f"{n},P0{7 - n},a"),
        Data=sheet_of("ID,PHQ", lambda n: f"P0{n},1{n}"),
    )
    assert said(corpus, "P01_pre", "PHQ") == ("P01", "11")


def test_a_worksheet_for_each_visit_may_have_other_columns(with_workbook):
    corpus = with_workbook(
        Pre=sheet_of("ID,Group,PHQ", lambda n: f"P0{n},{'ab'[n % 2]},{n}"),
        Post=sheet_of("ID,PHQ", lambda n: f"P0{n},1{n}"),
    )
    assert [said(corpus, name, "Group", "PHQ")[1:] for name in NAMES[:2]] == [("b", "1"), ("b", "11")]


def test_worksheets_that_disagree_each_keep_their_column(with_workbook):
    corpus = with_workbook(
        Clinic=sheet_of("ID,Group,PHQ", lambda n: f"P0{n},a,{n}"),
        Home=sheet_of("ID,PHQ", lambda n: f"P0{n},1{n}"),
    )
    assert said(corpus, "P01_pre", "PHQ", "PHQ (Home)") == ("P01", "1", "11")


@pytest.mark.parametrize("take", ["{}", "part{}"])
def test_visits_that_the_names_say_in_an_unknown_way_are_asked_about(with_sheet, answering, take):
    rows = sheet_of("ID,Visit,Mood", lambda n: f"P0{n},pre,{1 + n % 2}\nP0{n},post,{2 - n % 2}")
    corpus = with_sheet([f"P0{n}_{take.format(k)}" for n in SIX for k in (1, 2)], rows)
    first = f"P01_{take.format(1)}"
    assert said(corpus, first, "Visit") == ("P01", "")
    assert said(answering(corpus, "The visits are"), first, "Visit", "Mood") == ("P01", "pre", "2")
    assert answering(corpus, "do not say").questions == ()


@pytest.mark.parametrize("form", ["{}_pre", "{}/pre", "{}/sad/1"])
@pytest.mark.parametrize("letters", ["K", "Q", "CD"])
def test_any_letters_make_a_code(with_sheet, letters, form):
    codes = [f"{prefix}0{n}" for prefix in sorted((letters, "P")) for n in (1, 2)]
    names = [form.format(code).replace("pre", visit) for code in codes for visit in ("pre", "post")]
    assert with_sheet(names).speakers == codes


@pytest.mark.parametrize("sheet", [None, "ID,Age\nHC01,31\nHC02,32\nPD01,33\nPD02,34\n"])
def test_one_file_for_each_person_of_two_groups(with_sheet, sheet):
    codes = ["HC01", "HC02", "PD01", "PD02"]
    assert with_sheet(codes, sheet).speakers == codes


def test_a_sheet_that_lists_files_takes_the_code_that_is_in_them(with_sheet):
    rows = sheet_of(
        "ID,Code,Visit,File",
        lambda at: f"{at + 1},{NAMES[at][:3]},{NAMES[at][4:]},{NAMES[at]}.wav",
        range(12),
    )
    assert with_sheet(NAMES, rows).speakers == [f"P0{n}" for n in SIX]


@pytest.mark.parametrize(
    ("names", "sheet"),
    [
        ("P01_M P01_C P02_M P02_C", "ID,Who,Age\nP01,M,31\nP01,C,4\nP02,M,33\nP02,C,5"),
        ("P01_1 P01_2 P02_1 P02_2", "Family,Twin,Sex\nP01,1,f\nP01,2,m\nP02,1,f\nP02,2,f"),
        ("rec_1 rec_2 rec_3 rec_4", "Family,Mother,Child\nF1,rec_1.wav,rec_2.wav\nF2,rec_3.wav,rec_4.wav"),
        (
            "Anna_Smith Anna_Jones Bob_Smith Cara_Lee",
            "First,Last\nAnna,Smith\nAnna,Jones\nBob,Smith\nCara,Lee",
        ),
    ],
)
def test_people_whom_the_sheet_gives_a_row_each_are_not_merged(with_sheet, names, sheet):
    assert len(with_sheet(names.split(), sheet).speakers) == 4


def test_sites_that_the_sheet_knows_keep_their_rows_when_their_people_are_told_apart(with_sheet, answering):
    cities = ["Berlin", "Bonn", "Kiel", "Jena", "Ulm", "Trier", "Mainz"]
    rows = sheet_of("City,ID,Mark", lambda city: f"{city},P01,{city[::-1]}\n{city},P02,x", cities)
    corpus = answering(with_sheet([f"{city}_P0{n}" for city in cities for n in (1, 2)], rows), "Different")
    assert (len(corpus.speakers), said(corpus, "Bonn_P01", "Mark")) == (14, ("Bonn P01", "nnoB"))


def test_groups_after_the_code_may_be_a_crossover(with_sheet, answering):
    rows = sheet_of("ID,Group,PHQ", lambda n: f"P0{n},placebo,{n}\nP0{n},drug,1{n}")
    corpus = answering(
        with_sheet([f"P0{n}_{arm}" for n in SIX for arm in ("placebo", "drug")], rows), "One person"
    )
    assert (len(corpus.speakers), said(corpus, "P01_drug", "PHQ")) == (6, ("P01", "11"))


@pytest.mark.parametrize(
    ("heading", "value"), [("BDI", lambda n: 10 + n), ("Audio quality", lambda n: "ab"[n % 2])]
)
def test_what_everybody_has_at_one_visit_stays_there(with_sheet, heading, value):
    corpus = with_sheet(
        NAMES, sheet_of(f"ID,Visit,{heading}", lambda n: f"P0{n},pre,{value(n)}\nP0{n},post,")
    )
    assert [said(corpus, name, heading)[1] for name in NAMES[:2]] == [str(value(1)), ""]


def test_a_remark_on_a_visit_without_recordings_reaches_none(with_sheet):
    rows = sheet_of(
        "ID,Visit,Excluded", lambda n: f"P0{n},pre,\nP0{n},post,\nP0{n},follow-up,{'gone' * (n == 1)}"
    )
    assert "Excluded" not in with_sheet(NAMES, rows).columns


def test_an_unmarked_first_visit_is_not_pooled_with_the_second(with_sheet):
    corpus = with_sheet([f"P0{n}{visit}" for n in SIX for visit in ("", "_followup")])
    assert [said(corpus, name, "visit") for name in ("P01", "P01_followup")] == [
        ("P01", ""),
        ("P01", "followup"),
    ]


@pytest.mark.parametrize("form", ["P0{n}_{k}_{visit}", "EMO_T0{n}_{k}"])
def test_a_number_that_only_counts_a_codes_recordings_raises_no_question(with_sheet, form):
    corpus = with_sheet(
        [form.format(n=n, k=k, visit=visit) for n in SIX for k, visit in ((1, "pre"), (2, "post"))]
    )
    assert (len(corpus.speakers), corpus.questions) == (6, ())


def test_no_folder_is_a_speaker_once_the_user_has_said_so(folder):
    assert load_corpus(folder("P01/a.wav", "P02/a.wav"), CorpusSettings(speaker_folders="")).speakers == []
