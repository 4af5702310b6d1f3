"""Labels by ear from a table, on made-up features: two interviews of three utterances, and a short clip."""

from dataclasses import replace

import pytest

from made_up import labelled
from xemo.corpus.clips import Recording
from xemo.errors import XemoError
from xemo.export.spreadsheet import to_csv
from xemo.features.extract import Features
from xemo.labelling.labels import Purpose, label_table
from xemo.labelling.round import LabellingRound
from xemo.labelling.table_reader import read_label_table
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.train import fit

SPANS = (1.5, 4.25), (5.0, 9.0), (70.0, 72.5)
HEADER = "file,start,end,purpose,emotion,valence\n"


@pytest.fixture(scope="module")
def predictions(tmp_path_factory):
    root, target = tmp_path_factory.mktemp("study"), labelled(8, seed=1)
    places = [(name, span) for name in ("P01/pre.wav", "P02/pre.wav") for span in SPANS]
    segments = []
    for digest, (name, span) in enumerate([*places, ("short.wav", (0.2, 1.8))], 1):
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(name)
        segments.append(Segment(Recording(root / name, span=span), digest=digest))
    model = fit(labelled(), target.without_labels(), Recipe(method="direct-c"))
    return Predictions.of(model, Features(Segments(segments), target.rows[:7]))


@pytest.fixture
def read(predictions, tmp_path):
    def read(content):
        (tmp_path / "labels.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_label_table(tmp_path / "labels.csv", predictions)

    return read


@pytest.mark.parametrize("marks", [{}, {"decimal_comma": True, "byte_order_mark": True}])
def test_exported_labels_come_back_the_same(predictions, read, marks):
    meanings = [("anger", "negative"), ("", "positive"), ("", ""), ("neutral", "neutral"), ("", "neutral")]
    labels = [
        candidate.labelled(purpose, *meaning)
        for candidate, meaning in zip(LabellingRound(predictions).candidates, meanings, strict=False)
        for purpose in Purpose
    ]
    labels[0] = replace(labels[0], chance=1 / 3, is_blind=True)
    labels[3] = replace(labels[3], chance=1 / 30_000, is_blind=False)
    assert read(to_csv(label_table(labels), **marks)) == (labels, [])


@pytest.mark.parametrize(
    ("table", "are_sad"),
    [
        ("file,start,end,emotion,valence\nshort.wav,,,sad,\nP01/pre.wav,5,9,,negative", [True, False]),
        ("file,start,end,valence\nshort.wav,,,sad\nP01/pre.wav,5,9,neutral", [True, False]),
        ("file,start,end,valence\nshort.wav,,,negative\nP01/pre.wav,5,9,neutral", [None, None]),
        (
            "file,start,end,valence,sad_offered\nshort.wav,,,sad,yes\nP01/pre.wav,5,9,negative,no",
            [True, None],
        ),
        (
            "file,start,end,valence,Sad Offered\nshort.wav,,,sad,yes\nP01/pre.wav,5,9,negative,no",
            [True, None],
        ),
        ("file,start,end,valence,sad_offered\nshort.wav,,,negative,yes\nP01/pre.wav,5,9,,yes", [False, None]),
    ],
)
def test_a_label_says_that_a_clip_is_not_sad_only_where_sad_was_an_answer(read, table, are_sad):
    labels = read(table).labels
    assert [each.is_sad for each in labels] == are_sad
    assert read(to_csv(label_table(labels))).labels == labels


def test_a_chance_and_blindness_are_read_as_a_spreadsheet_shows_them(read):
    (label,), _ = read("file;valence;Chance;Blind\nshort.wav;negative;12,5 %;TRUE")
    assert (label.chance, label.is_blind) == (0.125, True)


@pytest.mark.parametrize(
    ("text", "row", "meaning"),
    [
        (HEADER + r"D:\old\P02\pre.wav,5,9,Check.,,Negative", 4, ("", "negative")),
        ("file,start,end,emotion\nP01/pre.wav,4,8,Angry", 1, ("anger", "negative")),
        (
            "By ear\n\nFile;Start;End;Valence\n./P02/pre;1:10;1:13,5;positive\nAll by one rater",
            5,
            ("", "positive"),
        ),
        ("file,start (ms),end (ms),valence\nP01/pre.wav,1400,4400,neutral", 0, ("", "neutral")),
        (HEADER + "short.wav,,,,,positive", 6, ("", "positive")),
        ("file,label\nshort.mp3,negative", 6, ("", "negative")),
    ],
)
def test_a_row_as_people_type_it_finds_its_utterance(predictions, read, text, row, meaning):
    labels, unmatched = read(text)
    ((candidate, label),) = LabellingRound(predictions).given(labels, Purpose.CHECK).items()
    assert (candidate.row, (label.emotion, label.valence), unmatched) == (row, meaning, [])


def test_rows_that_fit_nothing_are_named_with_the_reason(read):
    rows = "P03/pre.wav,1,2,,,negative\nP01/pre.wav,20,30,,,negative\nP01/pre.wav,,,,,negative\n"
    labels, unmatched = read(f"{HEADER}short.wav,,,,,neutral\n{rows}")
    assert len(labels) == 1
    assert unmatched == [
        "labels.csv, row 3: there is no recording “P03/pre.wav”",
        "labels.csv, row 4: nothing was analysed there in pre.wav",
        "labels.csv, row 5: pre.wav has several utterances, and the row has no times",
    ]


def test_a_label_does_not_pass_to_an_utterance_that_it_only_touches(read):
    """As does that of an interviewer's turn, which was analysed in the window and is left out here."""
    labels, unmatched = read(f"{HEADER}P01/pre.wav,8.99,12,,,negative\nP01/pre.wav,70,72.5,,,positive")
    assert [each.start for each in labels] == [70]
    assert unmatched == ["labels.csv, row 2: nothing was analysed there in pre.wav"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("ID,group\nP01,a", "no table of labels by ear"),
        (HEADER + "pre.wav,5,9,,,negative", "row 2: “pre.wav” could be any of"),
        (HEADER + "short.wav,,,,,3", "row 2: “3” is no emotion or valence"),
        (HEADER + "short.wav,soon,2,,,negative", "row 2: “soon” is not a time"),
        (HEADER + "short.wav,,2,,,negative", "row 2: it has an end but no start"),
        (HEADER + "short.wav,,,test,,negative", "row 2: “test” is no purpose"),
        (HEADER + "short.wav,0,2,1,8,check,,negative", "more cells than there are headings"),
        (HEADER + "short.wav,,,,,negative\nshort.wav,0,1,,,positive", "row 2 and labels.csv, row 3 give"),
        *(
            (f"file,valence,chance\nshort.wav,negative,{cell}", f"row 2: “{cell}” is no chance")
            for cell in ("0", "-0.1", "25", "inf", "high")
        ),
        ("file,valence,blind\nshort.wav,negative,partly", "row 2: “partly” does not say whether"),
        (HEADER + "other.wav,,,,,negative", "no label for these recordings"),
    ],
)
def test_what_cannot_be_read_says_why(read, text, words):
    with pytest.raises(XemoError, match=words):
        read(text)
