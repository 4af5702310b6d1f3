import csv
import io
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from xemo.annotations.tier_files import read_tiers
from xemo.corpus.listing import Listing
from xemo.corpus.load import read_listing
from xemo.corpus.settings import CorpusSettings
from xemo.errors import XemoError
from xemo.text.numbers import parse_number

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120, phases=[Phase.generate])
FILES = [f"clip {number}.wav" for number in range(6)]
words = st.text("abcxyzéßłж怒", min_size=1, max_size=6).map("s{}".format)
notes = st.lists(words, min_size=1, max_size=3).flatmap(
    lambda parts: st.sampled_from([" ", ", ", ";", '"', "|"]).map(lambda gap: gap.join(parts))
)
rows = st.lists(
    st.tuples(st.sampled_from(["anna", "José", "007"]), st.sampled_from(["anger", "fear", ""]), notes),
    min_size=6,
    max_size=6,
)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("tables")


def read(scratch, data, name="labels.csv"):
    (scratch / name).write_bytes(data)
    return read_listing(Listing(scratch, FILES), CorpusSettings(table=name))


@seeded
@given(
    rows,
    st.permutations(range(4)),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.lists(st.lists(notes, max_size=2), max_size=3),
    st.sampled_from(["{}.wav", "{}", "D:\\data\\{}.WAV"]),
)
def test_however_it_is_saved_a_table_reads_back(
    scratch, rows, order, delimiter, ending, quoting, encoding, titles, form
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting)
    body = [(form.format(file.removesuffix(".wav")), *row) for file, row in zip(FILES, rows, strict=True)]
    writer.writerows(
        titles + [[row[at] for at in order] for row in [("file", "speaker", "emotion", "note"), *body]]
    )
    clips = read(scratch, text.getvalue().encode(encoding)).clips
    assert [(clip.recording.speaker, clip.emotion, clip.columns["note"]) for clip in clips] == rows


pieces = [
    "file",
    "emotion",
    "speaker",
    "valence",
    "start",
    "end",
    "sad",
    "1",
    "-2,5",
    "1:02",
    "|",
    *FILES[:2],
    *',,;\t\n\n\r" \0',
]
jumbles = st.lists(st.sampled_from(pieces), max_size=40).map(lambda parts: "".join(parts).encode())
openings = st.sampled_from(
    [b"", b"file,start,end,valence\n", b"PK\x03\x04", b"PAR1", b"\xff\xfe", b"\xd0\xcf\x11\xe0"]
)


@seeded
@given(openings, jumbles | st.binary(), st.sampled_from(["labels.csv", "labels.txt", "wav.scp"]))
def test_anything_else_gives_a_corpus_or_a_plain_message(scratch, opening, data, name):
    try:
        corpus = read(scratch, opening + data, name)
    except XemoError as refusal:
        assert name in str(refusal)
    else:
        assert {recording.path.name for recording in corpus.recordings} == set(FILES)


@seeded
@given(jumbles | st.binary(), st.sampled_from(["a.TextGrid", "a.eaf"]))
def test_a_damaged_annotation_gives_no_interval(scratch, data, name):
    (scratch / name).write_bytes(data)
    with suppress(XemoError):
        assert not any(tier.intervals for tier in read_tiers(scratch / name))


@seeded
@given(st.floats(-1e6, 1e6), st.sampled_from(".,"))
def test_numbers_with_either_decimal_mark(number, mark):
    assert parse_number(f"{number:.3f}".replace(".", mark)) == float(f"{number:.3f}")
