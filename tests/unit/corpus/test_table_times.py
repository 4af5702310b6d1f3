"""The units of a label table's times."""

import pytest

from label_tables import CLIP, labelled
from xemo.errors import XemoError


@pytest.mark.parametrize(
    ("headings", "times"),
    [
        ("start (ms),end (ms)", "600,1500"),
        ("onset_ms,offset_ms", "600,1500"),
        ("StartMs,End", "600,1500"),
        ("start (min),end (min)", "0.01,0.025"),
        ("start in minutes,end in minutes", "0.01,0.025"),
        ("start (min:sec),end (min:sec)", "0:00.6,0:01.5"),
        ("start_sample,end_sample", "4800,12000"),
        ("start [s],duration [ms]", "0.6,900"),
        ("start_s,end_s", "0.6,1.5"),
        ("start,end", "600 ms,0.025min"),
        ("Begin Time - ss.msec,End Time - ss.msec", "0.6,1.5"),
        ("Begin Time - msec,End Time - msec", "600,1500"),
        ("Begin Time - hh:mm:ss.ms,End Time - hh:mm:ss.ms", "00:00:00.600,00:00:01.500"),
    ],
)
def test_units_in_headings(with_tables, headings, times):
    corpus = with_tables({"t.csv": f"file,emotion,{headings}\n{CLIP},joy,{times}\n"})
    assert (corpus.recordings[0].span, corpus.questions) == ((0.6, 1.5), ())


def test_milliseconds_that_no_heading_names_are_asked_about(with_tables, answering):
    corpus = with_tables({"t.csv": f"file,emotion,start,end\n{CLIP},joy,0,1500\n{CLIP},sad,1500,2500\n"})
    told = answering(corpus, "Milliseconds")
    assert labelled(told) == [((0, 1.5), "happiness"), ((1.5, 2.5), "sadness")]
    assert told.questions == ()


def test_frames_are_refused(with_tables):
    with pytest.raises(XemoError, match="row 2: frames can be of any length"):
        with_tables({"t.csv": f"file,emotion,start_frame,end_frame\n{CLIP},joy,5,30\n"}, table="t.csv")
