"""Editing and confirming a manifest, and what becomes of it when the folder changes."""

import json
import os

import pytest

from xemo.corpus import revise
from xemo.corpus.load import changed_on_disk, load_corpus
from xemo.corpus.manifest import Origin, Role
from xemo.corpus.manifest_file import manifest_from_json, manifest_to_json
from xemo.corpus.reading import WHOLE
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.suggest import choice
from xemo.corpus.suggest.sheets import ProposedSheets
from xemo.errors import XemoError
from xemo.export.spreadsheet import save_csv
from xemo.export.tables import corpus_table

SHEET = "ID,Visit,Group,Score\n" + "".join(
    f"P0{n},{visit},{group},{n}.{at}\n"
    for n, group in ((1, "a"), (2, "b"), (3, "b"))
    for at, visit in enumerate(("Before", "After"))
)
STRAY = "new recording.wav"


@pytest.fixture
def corpus(folder):
    """Three participants at two visits. The last recording's name says nothing."""
    root = folder("P01_pre.wav", "P01_post.wav", "P02_pre.wav", "P02_post.wav", "P03_pre.wav", STRAY)
    (root / "people.csv").write_text(SHEET)
    return load_corpus(root)


def said(corpus):
    return {
        clip.recording.path.name: (
            clip.recording.speaker,
            *map(clip.columns.get, ("Visit", "Group", "Score")),
        )
        for clip in corpus.clips
    }


def rows(*files):
    return [(file, WHOLE) for file in files]


def read_again(corpus):
    return load_corpus(corpus.root, corpus.settings, kept=corpus.manifest)


def test_each_value_says_where_it_came_from(corpus):
    row = next(row for row in corpus.manifest.rows if row.file == "P02_post.wav")
    assert row.cells["Group"].origin_in_words == "the participant sheet (people.csv, row 5)"
    assert (row.cells[Role.SPEAKER].origin, row.cells["Visit"].origin) == (Origin.NAME, Origin.NAME)


def test_a_recording_that_is_matched_by_hand_gets_its_rows_values(corpus):
    (entry,) = corpus.manifest.unmatched_entries
    matched = revise.matched(corpus, rows(STRAY), entry)
    assert said(matched)[STRAY] == ("P03", "After", "b", "3.1")
    assert (matched.manifest.unmatched_files, matched.manifest.unmatched_entries) == ([], [])
    assert STRAY in " ".join(corpus.notes) and STRAY not in " ".join(matched.notes)
    assert matched.stamp != corpus.stamp


def test_the_sheets_values_follow_a_new_speaker_or_visit_but_never_replace_an_edit(corpus):
    one = rows("P01_pre.wav")
    corpus = revise.edited(corpus, one, {Role.SPEAKER: " p02 "})
    assert said(corpus)["P01_pre.wav"] == ("p02", "Before", "b", "2.0")
    corpus = revise.edited(revise.edited(corpus, one, {"Group": "c"}), one, {"Visit": "After"})
    assert said(corpus)["P01_pre.wav"] == ("p02", "After", "c", "2.1")
    assert said(revise.edited(corpus, one, {Role.SPEAKER: "P09"}))["P01_pre.wav"] == (
        "P09",
        "After",
        "c",
        None,
    )


def test_a_recording_can_be_left_out_and_taken_back(corpus):
    without = revise.left_out(corpus, rows(STRAY))
    assert STRAY not in said(without) and STRAY not in said(read_again(without))
    assert revise.taken_back(without, rows(STRAY)).clips == corpus.clips
    with pytest.raises(XemoError, match="At least one"):
        revise.left_out(corpus, [row.key for row in corpus.manifest.rows])


def test_a_confirmed_table_stands_until_its_changes_are_accepted(corpus):
    corpus = revise.confirmed(revise.edited(corpus, rows("P01_pre.wav"), {"Score": "9"}))
    assert changed_on_disk([corpus]) == []
    (corpus.root / "people.csv").write_text(
        SHEET.replace("P02,After,b,2.1", "P02,After,b,7") + "P04,Before,a,4\n"
    )
    (corpus.root / "P04_pre.wav").write_text("new")
    (corpus.root / "P02_pre.wav").write_text("longer than it was before")
    (corpus.root / "P01_pre.wav").rename(corpus.root / "P01 before.wav")
    (corpus.root / STRAY).unlink()

    ((_, later),) = changed_on_disk([corpus])

    assert later.clips == corpus.clips
    assert later.update.changes == (
        "New: P04_pre.wav (P04, Before).",
        f"Gone: {STRAY}.",
        "Renamed: P01_pre.wav to P01 before.wav.",
        "Changed on disk: P02_pre.wav.",
        "New in the participant sheet: P04 Before.",
        "“Score” changes in 1 place: P02 from “2.1” to “7”.",
    )
    accepted = revise.confirmed(revise.edited(later, rows("P01_post.wav"), {"Score": "8"}))
    assert [said(accepted)[name][3] for name in ("P01 before.wav", "P01_post.wav", "P02_post.wav")] == [
        "9",
        "8",
        "7",
    ]
    assert accepted.update is None and changed_on_disk([accepted]) == []


def test_edits_follow_files_that_take_one_anothers_names(corpus):
    corpus = revise.confirmed(revise.left_out(corpus, rows("P01_pre.wav")))
    (corpus.root / "P01_pre.wav").rename(corpus.root / "P01_pre_old.wav")
    (corpus.root / "P01_pre.wav").write_text("the take that replaces it")
    counted = said(revise.confirmed(read_again(corpus)))
    assert "P01_pre.wav" in counted and "P01_pre_old.wav" not in counted


def test_an_edit_follows_its_column_when_the_heading_changes_its_case(corpus):
    corpus = revise.edited(corpus, rows("P01_pre.wav"), {"Group": "c"})
    (corpus.root / "people.csv").write_text(SHEET.replace("Group", "group"))
    assert [clip.columns.get("group") for clip in read_again(corpus).clips[:2]] == ["a", "c"]


def test_a_member_of_another_family_gets_that_familys_row(with_sheet):
    names = [f"P0{n}_{role}" for n in (1, 2) for role in ("child", "mother")]
    corpus = revise.edited(
        with_sheet(names, "ID,Arm\nP01,a\nP02,b\n"), rows("P01_child.wav"), {Role.SPEAKER: "P02 child"}
    )
    assert corpus.clips[0].columns["Arm"] == "b"


def test_a_confirmed_split_by_role_holds_for_names_with_more_words(folder):
    corpus = revise.confirmed(load_corpus(folder("P01_mother.wav", "P01_child.wav")))
    folder("P04_redo_mother.wav", "P04_redo_child.wav")
    assert revise.confirmed(read_again(corpus)).speakers == [
        "P01 child",
        "P01 mother",
        "P04 child",
        "P04 mother",
    ]


def test_files_whose_names_say_nothing_can_be_matched_with_a_chosen_sheet(folder):
    (folder("ZOOM0001.wav", "ZOOM0002.wav") / "people.csv").write_text(SHEET)
    corpus = load_corpus(folder(), CorpusSettings(sheet="people.csv"))
    assert len(corpus.manifest.unmatched_files) == 2
    matched = revise.matched(corpus, rows("ZOOM0002.wav"), corpus.manifest.sheets[0].entries[3])
    assert said(matched)["ZOOM0002.wav"] == ("P02", "After", "b", "2.1")


def test_a_list_that_is_older_than_the_sheet_is_asked_about(corpus, answering):
    path = corpus.root / "list.csv"
    save_csv(corpus_table(corpus, ["ok"] * len(corpus.clips)), path, "clips")
    path.write_text(path.read_text("utf-8").replace(f"{STRAY},,,,ok", f"{STRAY},,,,left out"), "utf-8")
    os.utime(path, (0, 0))
    (corpus.root / "people.csv").write_text(SHEET.replace(",a,", ",c,"))
    later = load_corpus(corpus.root)
    assert len(later.questions_about_people) == 1
    assert [said(answering(later, words))["P01_pre.wav"][2] for words in ("The list", "The sheet")] == [
        "a",
        "c",
    ]


def test_sorting_the_sheet_is_no_change(corpus):
    corpus, (header, *lines) = revise.confirmed(corpus), SHEET.splitlines()
    (corpus.root / "people.csv").write_text("\n".join([header, *reversed(lines)]))
    assert (read_again(corpus).update, said(read_again(corpus))) == (None, said(corpus))


def test_other_guesses_never_change_a_confirmed_table(corpus, monkeypatch):
    confirmed = revise.confirmed(corpus)
    monkeypatch.setattr(choice, "propose_sheets", lambda *_: ProposedSheets())
    assert said(read_again(corpus)) != said(corpus)
    assert said(read_again(confirmed)) == said(corpus)


def test_a_confirmed_table_outlasts_its_sheet(corpus):
    corpus = revise.confirmed(revise.proposed_again(corpus, CorpusSettings(sheet="people.csv")))
    (corpus.root / "people.csv").unlink()
    later = read_again(corpus)
    assert later.clips == corpus.clips and "There is no table" in later.notes[0]
    assert said(revise.matched(later, rows(STRAY), later.manifest.unmatched_entries[0]))[STRAY][3] == "3.1"


def test_confirming_accepts_the_proposed_answers_for_later_recordings_too(folder):
    corpus = revise.confirmed(load_corpus(folder("P01_mother.wav", "P01_child.wav")))
    assert corpus.questions == ()
    folder("P02_child.wav")
    update = read_again(corpus).update
    assert (update.changes[0], update.questions) == ("New: P02_child.wav (P02 child).", ())


def test_a_manifest_is_stored_whole(corpus, folder):
    (folder("a.wav", root="cut") / "labels.csv").write_text("file,start,end,emotion\na.wav,0,1.5,joy\n")
    edited = revise.confirmed(revise.left_out(corpus, rows(STRAY)))
    for each in (edited, load_corpus(corpus.root.parent / "cut")):
        assert manifest_from_json(json.loads(json.dumps(manifest_to_json(each.manifest)))) == each.manifest


@pytest.mark.parametrize("with_origins", [False, True])
@pytest.mark.parametrize("is_chosen", [False, True])
def test_a_corrected_list_is_read_back_as_edits(corpus, is_chosen, with_origins):
    path = corpus.root.parent / "list.csv" if is_chosen else corpus.root / "list.csv"
    save_csv(corpus_table(corpus, ["ok"] * len(corpus.clips), with_origins), path, "clips")
    text = path.read_text("utf-8")
    for old, new in {
        f"{STRAY},,,,ok,,,": f"{STRAY},P03,,,ok,,After,",
        "P01_post.wav,P01,": "P01_post.wav,P01 twin,",
        "P02_pre.wav,P02,,,ok": "P02_pre.wav,P02,,,left out",
        "b,2.1": "c,",
    }.items():
        assert text.count(old) == 1
        text = text.replace(old, new)
    path.write_text(text, "utf-8")

    corrected = load_corpus(corpus.root, CorpusSettings(table=str(path) if is_chosen else None))

    assert said(corrected) == {
        "P01_pre.wav": ("P01", "Before", "a", "1.0"),
        "P01_post.wav": ("P01 twin", "After", "a", "1.1"),
        "P02_post.wav": ("P02", "After", "c", None),
        "P03_pre.wav": ("P03", "Before", "b", "3.0"),
        STRAY: ("P03", "After", "b", "3.1"),
    }
    assert (set(corrected.columns), corrected.questions) == (set(corpus.columns), ())
    listed = list(corpus_table(corrected, ["ok"] * len(corrected.clips)))
    assert [row[4].partition(":")[0] for row in listed[1:]].count("left out") == 1


@pytest.mark.parametrize(
    ("old", "new", "speaker"), [("P0", "", "3"), ("After", "post", "P03"), ("Visit", "Timepoint", "P03")]
)
def test_a_match_by_hand_survives_another_spelling_in_the_sheet(corpus, old, new, speaker):
    corpus = revise.confirmed(revise.matched(corpus, rows(STRAY), corpus.manifest.sheets[0].entries[-1]))
    (corpus.root / "people.csv").write_text(SHEET.replace(old, new))
    found, *_, score = said(revise.confirmed(read_again(corpus)))[STRAY]
    assert (found, score) == (speaker, "3.1")
