from pathlib import Path

import numpy as np
import pytest

from xemo.corpus.arousal import intensity_of, usual_arousals
from xemo.corpus.clips import Recording
from xemo.corpus.load import load_corpus
from xemo.corpus.ratings import read_ratings
from xemo.corpus.settings import CorpusSettings
from xemo.text.emotions import meaning_of, usual_valences


@pytest.fixture
def read(tmp_path):
    """The ratings of a table with these columns, by dimension, and the notes."""

    def read(columns, /, **settings):
        rows = [
            (f"clip{number}.wav", *cells) for number, cells in enumerate(zip(*columns.values(), strict=True))
        ]
        for name, *_ in rows:
            (tmp_path / name).write_bytes(name.encode())
        lines = [";".join(map(str, row)) for row in [("file", *columns), *rows]]
        (tmp_path / "labels.csv").write_text("\n".join(lines), "utf-8")
        corpus = load_corpus(tmp_path, CorpusSettings(**settings))
        found = read_ratings(corpus)
        numbers = {name: list(map(each.of, corpus.clips)) for name, each in found.columns.items()}
        return numbers, " ".join(found.notes)

    return read


@pytest.mark.parametrize("scale", [(1, 5), (1, 7), (1, 9), (0, 1), (-1, 1), (-3, 3), (0, 100)])
def test_every_usual_scale_gives_the_same_numbers(read, scale):
    meant = [-0.9, -0.2, 0, 0.8]
    given = np.interp(meant, (-1, 1), scale).round(6)
    numbers, notes = read({"Valence": given, "Mean arousal": [str(each).replace(".", ",") for each in given]})
    assert numbers == {"valence": pytest.approx(meant), "arousal": pytest.approx(meant)}
    assert "from {} to {}".format(*scale) in notes


@pytest.mark.parametrize(
    ("columns", "meant"),
    [
        ({"activation": [1, "NA", "", 5]}, [-1, None, None, 1]),
        ({"arousal (1–9)": [1, 3, 5]}, [-1, -0.5, 0]),
        ({"arousal [-5 to 5]": [-5, 0, 1]}, [-1, 0, 0.2]),
        ({"arousal": [0.4, 0.5, 0.7]}, [-0.2, 0, 0.4]),
        ({"arousal": [3, 5, 6], "valence": [1, 5, 9]}, [-0.5, 0, 0.25]),
        ({"arousal": [0, 0.5, 1], "valence": [-1, 0, 1]}, [-1, 0, 1]),
    ],
)
def test_the_scale_comes_from_the_heading_the_numbers_or_the_other_column(read, columns, meant):
    assert read(columns)[0]["arousal"] == pytest.approx(meant)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"arousal": [3, 4, 6]}, "“arousal (1-7)”"),
        ({"arousal": [1, 5, -99]}, "from -99 to 5"),
        ({"arousal": [1, 3, 5], "valence": [1, 5, 9]}, "leaves their scale open"),
        ({"arousal (1-5)": [1, 5, 9]}, "beyond the scale"),
        ({"arousal (mean)": [1, 3, 5], "arousal (SD)": [0, 1, 0.5]}, "Leave only one"),
    ],
)
def test_ratings_in_doubt_are_not_used_and_the_cause_is_named(read, columns, cause):
    numbers, notes = read(columns)
    assert "arousal" not in numbers
    assert cause in notes


def test_the_chosen_column_and_thresholds_count(read):
    chosen = {"columns": {"valence": "mood"}, "thresholds": {"negative_below": 5, "positive_above": 5}}
    assert read({"mood": [1, 3, 7]}, **chosen)[0] == {"valence": [-1, -0.5, 0.5]}


@pytest.mark.parametrize(
    "columns",
    [
        {"emotion": ["sad", "happy", "angry"], "rating": [1, 3, 5]},
        {"valence": [0, 1, 1]},
        {"arousal": ["low", "high", "low"]},
        {"arousal_score": [-0.9, 0, 0.9], "model": ["auto: starter, XEmo 0.1.0"] * 3},
    ],
)
def test_other_numbers_are_no_ratings(read, columns):
    assert read(columns, table="labels.csv") == ({}, "")


def test_usual_arousal_goes_by_the_names_of_emotions():
    assert set(usual_valences()) <= set(usual_arousals())
    assert all(meaning_of(name)[0] == name for name in usual_arousals())


@pytest.mark.parametrize(
    ("origin", "name", "level"),
    [
        ("CREMA-D", "1001_IEO_ANG_LO", -1),
        ("CREMA-D", "1001_IEO_ANG_MD", 0),
        ("CREMA-D", "1001_IEO_ANG_HI", 1),
        ("RAVDESS", "03-01-05-01-02-02-02", -1),
        ("RAVDESS", "03-01-05-02-01-01-01", 1),
        ("BanglaSER", "03-01-03-02-01-01-01", 0),
    ],
)
def test_intensity_is_read_from_the_names_of_two_corpora(origin, name, level):
    assert intensity_of(Recording(Path(f"{name}.wav"), "1", origin)) == level
