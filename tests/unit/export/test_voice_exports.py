import csv
import io
from dataclasses import replace

import pytest
import soundfile
from pympi import Eaf

from annotated import needs_praat, read_by_praat
from interviews import Interview
from made_up import xemo
from xemo.annotations.transcripts.files import transcripts_with_speakers
from xemo.corpus.clips import Recording
from xemo.export.intervals import save_annotations
from xemo.features.extract import cut_and_extract
from xemo.model.file import load_model
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import LEFT_OUT, OK, OVERLAP, VOICE_LEFT_OUT, Diarisation, Turn, Voice

NAMES = {1: 'Zoë "Z" Ash', 2: "NA", 3: "Interviewer"}
TURNS = (
    Turn(0, 1, 1),
    Turn(1, 2, 1, OVERLAP, 2),
    Turn(2, 3, 2),
    Turn(3, 4, 3),
    Turn(4, 5, 3, OVERLAP, 2),
    Turn(5, 6, 1, LEFT_OUT),
)


@pytest.fixture
def rows(small_model, speech, tmp_path):
    """The third voice is left out, and so is the last turn."""
    path, model = Interview.of([speech[:4]]).save(tmp_path / "my talk.wav"), load_model(small_model)
    clips = Segments(
        Segment(Recording(path, NAMES[turn.voice], span=(turn.start, turn.end))) for turn in TURNS
    )
    features = cut_and_extract(clips, model.feature_set).take([0, 2])
    voices = {at: Voice(path, "key", Diarisation(TURNS), at, name, at, at == 3) for at, name in NAMES.items()}
    analysed = iter(features.segments)
    segments = Segments(
        replace(
            next(analysed) if status == OK else clip,
            voice=voices[turn.voice],
            turn=turn,
            text=f'said "{turn.start}" <&>',
            status=status,
        )
        for clip, turn in zip(clips, TURNS, strict=True)
        for status in [VOICE_LEFT_OUT if turn.voice == 3 else turn.status]
    )
    return Predictions.of(model, replace(features, segments=segments))


def expected_tiers(rows):
    return {
        f"XEmo voice {NAMES[1]}": [(0, 1, rows[0].label), (1, 2, "overlap")],
        f"XEmo words {NAMES[1]}": [(0, 1, 'said "0" <&>')],
        "XEmo voice NA": [(1, 2, "overlap"), (2, 3, rows[2].label), (4, 5, "overlap")],
        "XEmo words NA": [(2, 3, 'said "2" <&>')],
    }


@needs_praat
def test_praat_shows_each_voice_with_its_words(rows, tmp_path):
    tiers = read_by_praat(*save_annotations(rows, "textgrid", tmp_path))
    assert [name for name, _ in tiers[:3]] == ["XEmo label", "XEmo probability", "XEmo model"]
    assert dict(tiers[3:]) == expected_tiers(rows)


def test_each_voice_in_elan_has_its_participant(rows, tmp_path):
    document = Eaf(str(*save_annotations(rows, "elan", tmp_path)))
    assert list(document.get_tier_names())[3:] == list(expected_tiers(rows))
    for name, intervals in expected_tiers(rows).items():
        assert document.get_parameters_for_tier(name)["PARTICIPANT"] == name.split(" ", 2)[2]
        assert document.get_annotation_data_for_tier(name) == [
            (1000 * a, 1000 * b, text) for a, b, text in intervals
        ]


def test_rttm_has_ten_plain_fields_and_both_voices_of_an_overlap(rows, tmp_path):
    [path] = save_annotations(rows, "rttm", tmp_path)
    assert path.read_text("utf-8").splitlines() == [
        f"SPEAKER my_talk 1 {start}.000 1.000 XEmo <NA> {name} <NA> <NA>"
        for start, name in [(0, "Zoë__Z__Ash"), (1, "NA_"), (1, "Zoë__Z__Ash"), (2, "NA_"), (4, "NA_")]
    ]


def test_exports_are_not_read_back_as_transcripts(rows, tmp_path):
    for kind in ("rttm", "textgrid", "elan"):
        save_annotations(rows, kind, tmp_path)
    assert transcripts_with_speakers({rows[0].recording.path: ()}) == {}


def test_the_command_offers_a_transcript_and_then_takes_its_turns(speech, encoders, tmp_path):
    interview = Interview.of([speech[:8], speech[-8:]])
    path = interview.save(tmp_path / "talk.wav")
    assert soundfile.info(path).duration > 30
    cues = [
        f"00:{start:06.3f} --> 00:{end:06.3f}\n<v {['Al', 'Bo'][party]}>{['al', 'bo'][party]}{at}\n\n"
        for at, (start, end, party) in enumerate(interview.turns)
    ]
    (tmp_path / "talk.en.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    offered = xemo("predict", path)
    assert "talk.en.vtt. Add --transcripts" in offered.stderr
    taken = xemo("predict", path, "--transcripts", "--rttm", tmp_path)
    assert "--transcripts" not in taken.stderr
    rows = list(csv.DictReader(io.StringIO(taken.stdout)))
    words = [(word, row["speaker"]) for row in rows for word in row["text"].split()]
    assert [int(word[2:]) for word, _ in words] == list(range(16))
    assert {(word[:2], speaker) for word, speaker in words} == {("al", "Al"), ("bo", "Bo")}
    lines = (tmp_path / "talk.rttm").read_text().splitlines()
    assert [line.split()[7] for line in lines] == [row["speaker"] for row in rows]
