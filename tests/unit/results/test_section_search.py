"""Finding phrases and proposing sections, on made-up rows."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from xemo.annotations.transcripts.cues import Cue
from xemo.corpus.clips import Recording
from xemo.progress import SILENT
from xemo.results.phrases import PhraseFinder
from xemo.results.predictions import Prediction
from xemo.results.reading import RecordingText
from xemo.results.section_search import Ending, SectionRule, SectionSearch
from xemo.segments.section_edits import with_span
from xemo.segments.sections import Section, Sections
from xemo.segments.segment import Segment

PATH = Path("talk.wav")
TALK = [
    (0, 4, "host", "So, now for QUESTION 1: how’s"),
    (4, 6, "host", "the café?"),
    (6, 10, "guest", "Fine."),
    (10, 10.6, "host", "Mm-hm."),
    (11, 21, "guest", "I go there daily. Now I read the text"),
    (22, 25, "host", "Question 10, about the cafe."),
    (25, 30, "guest", "今天天气很好"),
]


def text_of(lines, cues=()):
    """Only the guest's speech counts."""
    among = SimpleNamespace(labels=["neutral"], valence_scores=[0.5])
    segments = [
        Segment(Recording(PATH, who, span=(start, end)), text=words) for start, end, who, words in lines
    ]
    return RecordingText(
        [Prediction(each, among, 0 if each.recording.speaker == "guest" else None) for each in segments], cues
    )


def proposed(rule, *marks):
    search = SectionSearch([text_of(TALK)], {PATH: "key"})
    return search.propose(rule, Sections(marks={"key": marks}), SILENT)


@pytest.mark.parametrize(
    ("phrase", "starts"),
    [
        ("question 1", [0]),
        ("How's the cafe", [0]),
        ("the café", [4, 22]),
        ("天气", [pytest.approx(26.7, abs=0.1)]),
        ("now I read", [pytest.approx(15.6, abs=0.1)]),
        ("go there", [11]),
        ("caf", []),
        (" ?", []),
    ],
)
def test_whole_words_are_found_however_they_are_written(phrase, starts):
    assert [each.start for each in PhraseFinder(text_of(TALK)).hits(phrase)] == starts


@pytest.mark.parametrize(
    ("rule", "spans"),
    [
        (SectionRule("cafe"), [(4, 30)]),
        (SectionRule("cafe", ending=Ending.ANSWER), [(4, 22)]),
        (SectionRule("cafe", ending=Ending.ANSWER, every_hit=True), [(4, 22), (22, 30)]),
        (SectionRule("fine", ending=Ending.PHRASE, end_phrase="question"), [(6, 22)]),
        (SectionRule("fine", ending=Ending.PHRASE, end_phrase="question 1"), []),
    ],
)
def test_a_section_ends_as_asked_or_the_recording_gets_none(rule, spans):
    found = proposed(rule)
    assert [(each.start, each.end) for each in found.marks.get("key", ())] == spans
    assert found.lacking == ([] if spans else [PATH])


def test_a_section_cuts_the_one_before_it_short_and_stops_at_the_next():
    found = proposed(SectionRule("fine", "b"), Section(0, 22, "a"), Section(22, 30, "c"))
    assert found.marks["key"] == (Section(0, 6, "a"), Section(6, 22, "b"), Section(22, 30, "c"))
    assert found.shortened == {"a"}


def test_the_words_outside_a_chosen_tier_are_read_and_found():
    cues = [Cue(start, end, words, who) for start, end, who, words in TALK]
    text = text_of([each for each in TALK if each[2] == "guest"], cues)
    assert [each.start for each in PhraseFinder(text).hits("question")] == [0, 22]
    assert [(each.recording.span, each.valence_score) for each in text.turns(())[:3]] == [
        ((0, 6), None),
        ((6, 10), 0.5),
        ((10, 10.6), None),
    ]
    assert len(text.lines) == len(TALK)


@pytest.mark.parametrize(
    ("asked", "spans"),
    [
        ((12, 20), [(0, 12), (12, 20), (25, 30)]),
        ((-5, 20), [(0, 0.5), (0.5, 20), (25, 30)]),
        ((10, 99), [(0, 10), (10, 29.5), (29.5, 30)]),
        ((10, 3), [(0, 10), (10, 10.5), (25, 30)]),
        ((13, 23), [(0, 13), (13, 23), (25, 30)]),
    ],
)
def test_a_moved_section_takes_its_neighbour_along_and_swallows_none(asked, spans):
    marks = Section(0, 10, "a"), Section(10, 20, "b"), Section(25, 30, "c")
    assert [(each.start, each.end) for each in with_span(marks, marks[1], *asked, 30)[0]] == spans
