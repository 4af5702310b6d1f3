"""SPSS files as participant sheets and label tables, and the formats that have to be exported."""

import datetime
import gzip
import sys

import pandas
import pyreadstat
import pytest

from xemo.corpus.load import load_corpus
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError
from xemo.tables import limits, spss

FILES = ("P01_pre.wav", "P02_pre.wav", "P03_pre.wav")


def write_people(path):
    days = [datetime.date(2024, 3, 1), datetime.date(2024, 4, 1), None]
    columns = {
        "ID": ["P01", "P02", "P03"],
        "group": [1, 2, 9],
        "sex": ["w", "m", "x"],
        "stress": [1, 4, 7],
        "bdi": [12.5, -99, None],
        "seen": days,
        "began": days,
    }
    pyreadstat.write_sav(
        pandas.DataFrame(columns),
        path,
        compress=path.suffix == ".zsav",
        variable_value_labels={
            "group": {1: "Kontrolle", 2: "Rückfall", 9: "not known"},
            "sex": {"w": "woman", "m": "man"},
            "stress": {1: "none", 7: "extreme"},
        },
        missing_ranges={"group": [9], "sex": ["x"], "bdi": [{"lo": -99, "hi": -1}]},
        variable_format={"began": "MOYR8"},
    )
    return path


@pytest.mark.parametrize("is_chosen", [False, True])
@pytest.mark.parametrize("name", ["people.sav", "people.zsav"])
def test_codes_read_as_labels_and_scales_stay_numbers(folder, name, is_chosen):
    root = folder(*FILES)
    write_people(root / name)
    corpus = load_corpus(root, CorpusSettings(sheet=name if is_chosen else None))
    headings = "group", "sex", "stress", "bdi", "seen", "began"
    assert [[clip.columns.get(each, "") for each in headings] for clip in corpus.clips] == [
        ["Kontrolle", "woman", "1", "12.5", "2024-03-01", "2024-03-01"],
        ["Rückfall", "man", "4", "", "2024-04-01", "2024-04-01"],
        ["", "", "7", "", "", ""],
    ]
    assert (corpus.speakers, corpus.questions) == (["P01", "P02", "P03"], ())


@pytest.mark.parametrize("table", [None, "labels.sav"])
def test_a_label_table_with_coded_emotions(folder, table):
    root = folder("a.wav", "b.wav")
    pyreadstat.write_sav(
        pandas.DataFrame({"file": ["b.wav", "a.wav"], "emotion": [1, 2]}),
        root / "labels.sav",
        variable_value_labels={"emotion": {1: "angry", 2: "sad"}},
    )
    clips = load_corpus(root, CorpusSettings(table=table)).clips
    assert [clip.emotion for clip in clips] == ["sadness", "anger"]


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("x.sav", lambda data: data[:-20], "is damaged"),
        ("x.sav", lambda data: data[:100], "is damaged"),
        ("x.sav", lambda data: b"\x1c" + bytes(7) + b"ENCRYPTEDSAV\x15" + data[::-1], "has a password"),
        ("x.dta", bytes, "Export it as CSV"),
        ("x.RDS", gzip.compress, "Export it as CSV"),
        ("x.mat", lambda data: data[4:], "Save it as “CSV UTF-8”"),
    ],
)
def test_a_file_that_cannot_be_read_says_what_to_do(folder, tmp_path, name, change, message):
    (tmp_path / name).write_bytes(change(write_people(tmp_path / "people.sav").read_bytes()))
    with pytest.raises(XemoError, match=message):
        load_corpus(folder(*FILES), CorpusSettings(sheet=str(tmp_path / name)))


def test_a_crash_of_the_library_is_a_message(folder, monkeypatch):
    root = folder(*FILES)
    write_people(root / "people.sav")
    monkeypatch.setattr(
        spss, "_COMMAND", (sys.executable, "-c", "import os; print(1, flush=True); os.abort()")
    )
    assert "people.sav is damaged" in load_corpus(root).questions[0]


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_CELLS"])
def test_a_huge_file_is_refused_and_not_cut_short(folder, monkeypatch, limit):
    root = folder(*FILES)
    write_people(root / "people.sav")
    monkeypatch.setattr(limits, limit, 1)
    with pytest.raises(XemoError, match="the limit for a table"):
        load_corpus(root, CorpusSettings(sheet="people.sav"))
