import json
import os
from pathlib import Path

import pytest

from annotated import write_eaf, write_textgrid
from xemo.annotations.transcripts.files import transcripts_of, transcripts_with_speakers
from xemo.corpus.clips import Recording
from xemo.progress import SILENT
from xemo.segments.segment import Segment, Segments
from xemo.segments.speaker_names import as_people
from xemo.segments.transcript_turns import transcribed_turns
from xemo.segments.transcript_words import with_words
from xemo.segments.voices import OK, OVERLAP

SAID = [(1, 2.09, "How was it?", "Zoë Ash"), (3, 5, "Fine & dandy: at 10:30.", "Ben")]


def srt(*texts, spans=None):
    spans = spans or [(2 * at, 2 * at + 2) for at in range(len(texts))]
    stamp = "00:00:{:06.3f}".format
    return "".join(
        f"{at + 1}\n{stamp(start).replace('.', ',')} --> {stamp(end).replace('.', ',')}\n{text}\n\n"
        for at, ((start, end), text) in enumerate(zip(spans, texts, strict=True))
    )


def marked(pattern):
    return srt(*(pattern.format(name, text) for *_, text, name in SAID), spans=[each[:2] for each in SAID])


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.wav").touch()
    return tmp_path / "talk.wav"


def read(talk, name="", content=None, encoding="utf-8"):
    if name:
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        talk.with_name(name).write_bytes(text.encode(encoding, "surrogateescape"))
    return dict(transcripts_of({talk: ()}, SILENT))[talk]


def texts(talk, *spans, speakers=None):
    speakers = speakers or [""] * len(spans)
    segments = Segments(
        Segment(Recording(talk, who, span=span)) for span, who in zip(spans, speakers, strict=True)
    )
    return [each.text for each in with_words(segments, SILENT)]


TEAMS = """WEBVTT

NOTE Confidence: 0.9

1f3c-77/12-0
00:00:01.000 --> 00:00:02.090 align:start
<v Zoë Ash>How was
it?</v>

NOTE a note

1f3c-77/13-0
00:03.000 --> 00:05.000
<v.loud Ben><i>Fine</i> &amp; dandy: at 10:30.</v>
"""
OLD_TEAMS = (
    "0:0:1.0 --> 0:0:2.90\n<v Zoë Ash>How was it?</v>\n0:0:3.0 --> 0:0:5.0\n\n<v Ben>Fine & dandy: at 10:30."
)
FORMS = {
    "teams.vtt": TEAMS,
    "old teams.vtt": OLD_TEAMS,
    "zoom.vtt": "WEBVTT\n\n" + marked("{}: {}").replace(",", "."),
    "whisperx.srt": marked("[{}]: {}"),
    "brackets.srt": marked("[{}] {}"),
    "captions.srt": marked("{{\\an8}}>> {}:\n<font color=red>{}</font>"),
    "cramped.srt": "\n" + marked("- {} : {}").replace("\n\n", "\n"),
    "whisperx.json": json.dumps(
        {"segments": [dict(zip(["start", "end", "text", "speaker"], each, strict=True)) for each in SAID]}
    ),
}


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\r\n"), ("utf-16", "\r\n")]
)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_words_and_speakers(talk, form, encoding, newline):
    found = read(talk, "talk" + Path(form).suffix, FORMS[form].replace("\n", newline), encoding)
    assert ([cue[:4] for cue in found.words], found.turns, found.notes) == (SAID, found.words, [])


@pytest.mark.parametrize(
    ("lines", "speakers"),
    [
        (["He said: go.", "So I went.", "Note: it rained", "[Music]", "(laughs) yes"], [""] * 5),
        (["[Music]", "[Applause]"], ["", ""]),
        (["Anna: So.", "Also: more.", "And more.", "Ben: Yes.", "Anna: No.", "Ben: Oh."], "AAABAB"),
        (
            ["ann's iPhone: So.", "ann's iPhone: On.", "Who?", "Bo, J (he/him): Yes.", "Bo, J (he/him): Hm"],
            [*"aa", "", *"BB"],
        ),
        (["(speaker 0) So.", "(speaker ?) Hm.", "(speaker 1) Yes."], ["s", "", "s"]),
        (["- Anna: So?\n- Ben: Yes.", "Anna: No."], "ABA"),
    ],
)
def test_a_name_is_told_from_the_start_of_a_sentence(talk, lines, speakers):
    assert [cue.speaker[:1] for cue in read(talk, "talk.srt", srt(*lines)).words] == list(speakers)


@pytest.mark.parametrize(
    ("recording", "transcript", "belongs"),
    [
        *(("talk.wav", name, True) for name in ["TALK.SRT", "talk.en.vtt", "talk.wav.srt", "talk-en-GB.vtt"]),
        *(
            ("talk.wav", name, True)
            for name in ["talk_transcript.srt", "transcripts/talk.srt", "transcript.vtt"]
        ),
        ("GMT20240301-140000_Recording.m4a", "GMT20240301-140000_Recording.transcript (1).vtt", True),
        ("GMT20240301-140000_Recording_avo_640x360.mp4", "GMT20240301-140000_Recording.cc.vtt", True),
        ("Visit 1-20240828_050100-Meeting Recording.mp4", "Visit 1.vtt", True),
        *(("talk.wav", name, False) for name in ["talk2.srt", "talk (2).srt", "talk.2.srt", "P2/talk.srt"]),
        ("talk.wav", "._talk.srt", False),
    ],
)
def test_a_transcript_is_found_by_its_name(tmp_path, recording, transcript, belongs):
    (tmp_path / recording).touch()
    (tmp_path / transcript).parent.mkdir(exist_ok=True)
    (tmp_path / transcript).write_text(marked("{}: {}"), "utf-8")
    found = transcripts_with_speakers({tmp_path / recording: ()})
    assert found == ({tmp_path / recording: tmp_path / transcript} if belongs else {})


def test_a_transcript_that_fits_another_recording_as_well_or_better_is_not_taken(talk):
    for name in ("talk.en.wav", "talk.en.srt", "transcript.srt"):
        talk.with_name(name).write_text(marked("{}: {}"), "utf-8")
    assert transcripts_with_speakers({talk: ()}) == {}


def timed(key, *words):
    return [{key: text, "start": start, "end": end} if start else {key: text} for text, start, end in words]


WORDS = [("It", 0.1, 0.2), ("was", 0.2, 0.4), ("2014,", None, None), ("really.", 0.6, 0.9), ("Yes.", 8, 9)]
TOKENS = [("[_BEG_]", 0, 0), (" It", 100, 200), (" was", 200, 400), (" real", 600, 900), ("ly", 2100, 2200)]
TOKENS += [("\udce8", 2200, 2200), (" Yes", 8000, 9000), ("[_TT_450]", 9000, 9000)]
WHOLE = " It was 2014, really. Yes."


@pytest.mark.parametrize(
    "document",
    [
        {"segments": [{"start": 0, "end": 9, "text": WHOLE, "tokens": [5], "words": timed("word", *WORDS)}]},
        {
            "transcription": [
                {
                    "offsets": {"from": 0, "to": 9000},
                    "text": WHOLE,
                    "tokens": [{"text": text, "offsets": {"from": a, "to": b}} for text, a, b in TOKENS],
                }
            ]
        },
    ],
)
def test_words_go_by_their_own_times(talk, document):
    read(talk, "talk.wav.json", document)
    assert texts(talk, (0, 1), (2, 9)) == ["It was 2014, really.", "Yes."]


def test_words_without_times_are_spread_over_the_speech_and_not_its_pauses(talk):
    read(
        talk,
        "talk.srt",
        srt("one two six ten", "你好。再见。", "lost", spans=[(0.8, 20), (30, 34), (50, 51)]),
    )
    found = texts(talk, (0, 1), (2, 5), (18, 19), (30, 32), (32, 34))
    assert found == ["", "one two six", "ten", "你好。", "再见。"]


def test_words_go_to_their_own_speaker_where_two_speak_at_once(talk):
    read(talk, "talk.srt", srt("Al: a b c d", "Bo: hm", "Bo: so", spans=[(0, 8), (3, 4), (9, 14)]))
    assert texts(talk, (0, 8), (2.9, 4), (9, 14), speakers="LRR") == ["a b c d", "hm", "so"]


def test_words_that_were_said_elsewhere_go_to_no_neighbour(talk):
    read(
        talk,
        "talk.srt",
        srt("Al: a b", "Bo: c d e", "Bo: hm", "Al: f", spans=[(0, 2), (2, 6), (6, 7), (7, 9)]),
    )
    assert texts(talk, (0, 2.2), (6.9, 9)) == ["a b", "f"]


def test_lines_that_are_shown_again_are_said_once(talk):
    rolling = srt(" \none<00:00:01.500><c> two</c>", "one two", "one two\nsix<00:00:05.000><c> ten</c>")
    read(talk, "talk.vtt", rolling)
    assert texts(talk, (0, 1.4), (1.5, 6)) == ["one", "two six ten"]
    read(talk, "talk.vtt", srt("<u>one</u> two", "one <u>two</u>"))
    assert texts(talk, (0, 6)) == ["one two"]


def test_tiers_give_words_and_speakers_but_never_labels(talk):
    grid = talk.with_suffix(".TextGrid")
    write_textgrid(
        grid, {"mood": [(0, 1, "anger")], "phones": [(0, 1, "a b c")], "XEmo words": [(0, 1, "a b c")]}
    )
    assert (read(talk).words, read(talk).turns) == ([], [])
    write_textgrid(grid, {"words": [(0, 1, "so")], "speaker": [(0, 1, "A"), (1, 2, "B")]})
    assert ([cue.text for cue in read(talk).words], [cue.speaker for cue in read(talk).turns]) == (
        ["so"],
        ["A", "B"],
    )
    write_textgrid(grid, {name: [(start, end, text)] for start, end, text, name in SAID})
    assert [cue[:4] for cue in read(talk).words] == SAID
    grid.unlink()
    tiers = {(f"tx@{name}", name): [(1000 * start, 1000 * end, text)] for start, end, text, name in SAID}
    write_eaf(
        talk.with_name("other.eaf"),
        tiers | {("ft@Ben", "Ben"): [(3000, 4000, "x y z"), (4000, 5000, "z y x")]},
    )
    assert [cue[:4] for cue in read(talk).turns] == SAID


def test_an_rttm_gives_the_turns_and_another_file_the_words(talk):
    line = "SPEAKER {} 1 {} 2.0 <NA> <NA> {} <NA> <NA>\n".format
    read(talk, "talk.srt", marked("{}: {}"))
    found = read(
        talk, "talk.rttm", ";; a\n" + line("talk", 1, "A") + line("b", 2, "B") + line("talk", 3, "C D")
    )
    assert [cue[:4] for cue in found.turns] == [(1, 3, "", "A"), (3, 5, "", "C D")]
    assert [cue[:4] for cue in found.words] == SAID


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("talk.json", '{"segments": [{"start": 0, "e'),
        ("talk.json", '{"segments": [{"start": "soon", "end": 1, "text": "a"}]}'),
        ("talk.vtt", "WEBVTT\n\n00:00:01.000 --> 00:0"),
        ("talk.vtt", "<html>Sign in</html>"),
        ("talk.rttm", "SPEAKER talk 1 x"),
        ("talk.TextGrid", "File type"),
        ("talk.eaf", "<ANNOT"),
    ],
)
def test_a_damaged_transcript_is_named_and_costs_only_its_words(talk, name, content):
    read(talk, name, content)
    [alone] = with_words(Segments([Segment(Recording(talk, span=(0, 2)))]), SILENT)
    assert (alone.status, alone.text) == (OK, "")
    assert alone.audio_note.startswith(f"the transcript {name} was not read: it is damaged")
    read(talk, "talk.srt", srt("so"))
    assert texts(talk, (0, 2)) == ["so"]


def test_other_json_is_passed_over_and_other_trouble_is_named(talk):
    found = read(talk, "talk.json", {"start": "2024", "segments": 3, "device": "Zoom H4"})
    assert (found.words, found.notes) == ([], [])
    found = read(talk, "talk.srt", marked("{}: {}"), "cp1252")
    assert [cue[:4] for cue in found.words] == SAID
    assert "talk.srt was read as Western European" in found.notes[0]
    assert read(talk, "talk.srt", "").notes == ["the transcript talk.srt was not read: it is empty"]
    found = read(talk, "talk.srt", srt("a", "b", spans=[(0, 1), (3, 2)]))
    assert (len(found.words), found.notes) == (
        1,
        ["lines with impossible times in the transcript talk.srt: 1"],
    )
    with talk.with_suffix(".srt").open("wb") as file:
        file.truncate(60 * 2**20)
    assert "larger than 50 MB" in read(talk).notes[0]
    if hasattr(os, "mkfifo"):
        os.mkfifo(talk.with_suffix(".vtt"))
        assert "not an ordinary file" in read(talk).notes[0]


def turns(talk, *utterances):
    whole = Segment(Recording(talk))
    return transcribed_turns(Segments([whole]), [list(map(whole.at, utterances))], SILENT).get(0)


def test_utterances_are_cut_where_the_transcript_changes_speaker(talk):
    spans = [(0.3, 4.3), (4.3, 8), (8.2, 11), (10, 13)]
    read(talk, "talk.srt", srt("Al: a", "Bo: b", "AL: c", "Bo: d", spans=spans))
    found = turns(talk, (0, 3), (4, 13.2), (20, 22))
    assert [
        (round(each.start, 2), round(each.end, 2), each.voice, each.other_voice) for each in found.turns
    ] == [
        (0, 3, 1, 0),
        (4, 8.1, 2, 0),
        (8.1, 10, 1, 0),
        (10, 11, 1, 2),
        (11, 13.2, 2, 0),
        (20, 22, 3, 0),
    ]
    assert [each.status for each in found.turns] == [OK, OK, OK, OVERLAP, OK, OK]
    assert found.names == {1: "Al", 2: "Bo", 3: "talk (not in the transcript)"}
    assert [number for number, choice in found.choices.items() if choice.left_out] == [3]


def test_a_short_clip_is_cut_only_if_it_has_two_speakers(talk):
    read(talk, "talk.srt", srt("Al: a", "Al: b"))
    assert turns(talk, (0, 9)) is None
    read(talk, "talk.srt", srt("Al: a", "Bo: b", spans=[(0, 2.2), (1.8, 4)]))
    assert [(each.end, each.voice) for each in turns(talk, (0, 9)).turns] == [(2, 1), (4, 2), (9, 3)]


@pytest.mark.parametrize(
    ("name", "owners", "people"),
    [
        ("Participant", ["", ""], ["a Participant", "b Participant"]),
        ("Study Participant", ["", ""], ["a Study Participant", "b Study Participant"]),
        ("SPEAKER_00", ["", ""], ["a SPEAKER_00", "b SPEAKER_00"]),
        ("Anna", ["P1", "P2"], ["P1 Anna", "P2 Anna"]),
        ("Anna", ["P1", "P1"], ["Anna", "Anna"]),
        ("Anna Ash", ["", ""], ["Anna Ash", "Anna Ash"]),
        ("SPEAKER_00", ["P1", "P1"], [None, None]),
    ],
)
def test_a_role_does_not_make_two_people_one(name, owners, people):
    named = [
        (Recording(Path(f"{file}.wav"), owner), {1: name}) for file, owner in zip("ab", owners, strict=True)
    ]
    assert [each.get(1) for each in as_people(named)] == people
