import math

import pytest

from interviews import Interview
from xemo.annotations.transcripts.files import transcripts_of, transcripts_with_speakers
from xemo.corpus.clips import Recording
from xemo.progress import SILENT
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segment, Segments
from xemo.segments.transcript_words import with_words


@pytest.fixture(scope="module")
def interview(speech):
    return Interview.of([speech[:14], speech[-22:]])


@pytest.fixture
def check(interview, tmp_path):
    """Write turns as a table beside the interview, and return what is trusted of them."""
    path = interview.save(tmp_path / "talk.wav")

    def check(turns):
        rows = [f"{start}\t{end}\tS{party}\tsome words are said" for start, end, party in turns]
        path.with_suffix(".tsv").write_text("\n".join(["start\tend\tspeaker\ttext", *rows]))
        return dict(transcripts_of({path: ()}, SILENT))[path]

    return check


def shifted(turns, seconds):
    return [(start + seconds, end + seconds, party) for start, end, party in turns]


def test_a_right_transcript_is_left_as_it_is_even_with_one_speaker_only(interview, check):
    for turns in interview.turns, [turn for turn in interview.turns if turn[2]]:
        found = check(turns)
        assert found.notes == []
        assert [cue.start for cue in found.turns] == pytest.approx([turn[0] for turn in turns])


def test_starts_in_whole_seconds_move_to_where_the_speech_starts(interview, check):
    found = check([(math.floor(start), "", party) for start, _, party in interview.turns])
    errors = [abs(cue.start - turn[0]) for cue, turn in zip(found.turns, interview.turns, strict=True)]
    assert found.notes == []
    assert sum(error < 0.2 for error in errors) > 0.8 * len(errors)


@pytest.mark.parametrize(("seconds", "way"), [(18, "earlier"), (-2.5, "later"), (3600, "earlier")])
def test_a_shifted_transcript_is_moved_back(interview, check, seconds, way):
    found = check(shifted(interview.turns, seconds)[2:])
    assert [cue.start for cue in found.turns] == pytest.approx([t[0] for t in interview.turns[2:]], abs=0.2)
    [note] = found.notes
    assert note.startswith("the transcript talk.tsv was moved")
    assert way in note


def test_a_transcript_that_does_not_fit_gives_neither_words_nor_turns(interview, check, speech, tmp_path):
    turns, path = interview.turns, tmp_path / "talk.wav"
    others = Interview.of([speech[100:114], speech[200:222]], seed=1).turns
    for wrong, reason in [
        (turns[-1:], "it covers only"),
        ([turn for turn in others if turn[1] < turns[-1][1]], "its times"),
        (turns[:18] + shifted(turns[18:], 5), "no single shift"),
        (shifted(others, 3600), "but the recording ends at"),
    ]:
        assert check(wrong).turns == []
        assert transcripts_with_speakers({path: ()}) == {}
        segments = with_words(cut_at_pauses(Segments([Segment(Recording(path))])), SILENT)
        [(text, note)] = {(each.text, each.audio_note) for each in segments}
        assert text == ""
        assert note.startswith("the transcript talk.tsv was set aside")
        assert reason in note


def test_a_transcript_that_stops_early_keeps_its_words_but_not_its_turns(interview, check):
    found = check(interview.turns[:12])
    assert (len(found.words), found.turns) == (12, [])
    assert found.notes[0].startswith("the turns of the transcript talk.tsv were set aside: it covers only")


def test_the_next_transcript_is_used_when_the_preferred_one_does_not_fit(interview, check, tmp_path):
    (tmp_path / "talk.srt").write_text("00:00:01,000 --> 00:00:02,000\nS0: so\n")
    found = check(interview.turns)
    assert found.turns_file.name == "talk.tsv"
    assert "talk.srt was set aside" in found.notes[0]
