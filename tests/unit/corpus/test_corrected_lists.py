"""The list that `xemo corpus --csv` writes is read back as edits, whatever is left of its columns."""

import csv
import io
from pathlib import Path

import pytest

from label_tables import CLIP
from made_up import said
from xemo.corpus.load import load_corpus
from xemo.export.spreadsheet import save_csv
from xemo.export.tables import corpus_table

SHEET = "ID,Visit,Group,mood\nP01,pre,a,sad\nP01,post,a,happy\nP02,pre,b,angry\nP02,post,b,happy\n"


def read_back(root, changes, deleted=()):
    """Writes the folder's list, deletes columns, changes cells by file, and reads the folder with it."""
    corpus, path = load_corpus(root), root / "list.csv"
    save_csv(corpus_table(corpus, ["ok"] * len(corpus.clips)), path, "clips")
    rows = list(csv.DictReader(io.StringIO(path.read_text("utf-8-sig"))))
    rows = [row | changes.get(Path(row["file"]).stem, {}) for row in rows]
    with path.open("w", newline="", encoding="utf-8") as file:
        headings = [each for each in {k: 0 for row in rows for k in row} if each not in deleted]
        writer = csv.DictWriter(file, headings, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
    return load_corpus(root)


@pytest.mark.parametrize("deleted", ["emotion valence status", "emotion valence", "status", "valence status"])
def test_a_list_without_some_of_its_columns_is_still_a_list(folder, deleted):
    root = folder("P01_pre.wav", "P01_post.wav", "P02_pre.wav", "P02_post.wav")
    (root / "people.csv").write_text(SHEET)
    corpus = read_back(root, {"P01_pre": {"speaker": "P02"}}, deleted.split())
    assert said(corpus, "P01_pre", "Group", "mood") == ("P02", "b", "angry")
    assert ({clip.emotion for clip in corpus.clips}, corpus.questions) == ({""}, ())


@pytest.mark.parametrize(
    ("deleted", "changed", "label"),
    [
        ("emotion valence status", {"speaker": "cleo"}, ("anger", "negative")),
        ("emotion valence", {"speaker": "cleo"}, ("anger", "negative")),
        ("valence", {"emotion": "happiness"}, ("happiness", "positive")),
        ("valence status", {"emotion": "happiness"}, ("happiness", "positive")),
        ("status", {"emotion": "happiness"}, ("happiness", "positive")),
    ],
)
def test_a_deleted_column_corrects_nothing(folder, deleted, changed, label):
    corpus = read_back(folder("anna/angry/a.wav", "bob/sad/b.wav"), {"a": changed}, deleted.split())
    assert [(clip.emotion, clip.valence) for clip in corpus.clips] == [label, ("sadness", "negative")]
    assert (corpus.recordings[0].speaker, corpus.questions) == (changed.get("speaker", "anna"), ())


@pytest.mark.parametrize("deleted", ["status", "valence status", "emotion valence status"])
def test_a_list_of_the_current_folder_is_still_a_list(folder, monkeypatch, deleted):
    monkeypatch.chdir(folder("P01_pre.wav", "P01_post.wav", "P02_pre.wav", "P02_post.wav"))
    Path("people.csv").write_text(SHEET)
    corpus = read_back(Path(), {"P01_pre": {"speaker": "P02"}}, deleted.split())
    assert said(corpus, "P01_pre", "Group", "mood") == ("P02", "b", "angry")


def test_a_list_from_elsewhere_is_known_by_its_statuses(with_tables):
    corpus = with_tables({"t.csv": f"file,speaker,emotion,status\n{CLIP},anna,joy,ok\n"}, [f"angry/{CLIP}"])
    assert (corpus.clips[0].emotion, corpus.columns, corpus.questions) == ("happiness", [], ())


def test_a_heading_in_another_case_corrects_its_column(with_tables):
    text = "file,speaker,status,VISIT\nP01_pre.wav,P01,ok,post\n"
    corpus = with_tables({"t.csv": text}, ["P01_pre.wav", "P02_post.wav"])
    assert corpus.clips[0].columns == {"visit": "post"}


def test_speakers_typed_into_a_list_bring_their_rows_from_a_sheet_that_fits_no_name(folder):
    root = folder("ZOOM0001.wav", "ZOOM0002.wav")
    (root / "people.csv").write_text(SHEET)
    typed = {"ZOOM0001": {"speaker": "P02", "Visit": "pre"}, "ZOOM0002": {"speaker": "P01", "Visit": "post"}}
    assert said(read_back(root, typed), "ZOOM0001", "Group", "mood") == ("P02", "b", "angry")


@pytest.mark.parametrize("heading", ["emotion", "label", "class"])
def test_a_users_table_with_whole_paths_is_a_label_table(folder, heading):
    root = folder("angry/a.wav", "sad/b.wav")
    (root / "t.csv").write_text(f"file,speaker,{heading}\n{root / 'angry/a.wav'},anna,joy\n")
    assert [each.topic for each in load_corpus(root).report.questions] == ["labels_from"]


def test_a_users_table_with_a_status_is_no_listing(with_tables):
    corpus = with_tables({"t.csv": f"file,speaker,emotion,valence,status\n{CLIP},a,surprise,negative,done\n"})
    assert corpus.clips[0].valence == "negative"


@pytest.mark.parametrize("delimiter", ",;")
def test_only_its_own_headings_have_roles_in_a_corrected_list(with_tables, delimiter):
    text = (
        "file,speaker,emotion,valence,status,channel,Actor,mood,origins\n"
        f"{CLIP},,,,ok,2,x,sad,speaker: folder\n"
    )
    (clip,) = with_tables({"list.csv": text.replace(",", delimiter)}).clips
    assert (clip.recording.speaker, clip.recording.channel, clip.emotion) == ("", 1, "")
    assert (clip.columns["Actor"], clip.columns["mood"]) == ("x", "sad")


@pytest.mark.parametrize("status", ["Left out", "exclude", "Excluded: noisy", "omit"])
def test_the_usual_words_for_it_leave_a_recording_out(folder, status):
    corpus = read_back(folder("P01_pre.wav", "P01_post.wav"), {"P01_pre": {"status": status}})
    assert [clip.recording.path.stem for clip in corpus.clips] == ["P01_post"]
