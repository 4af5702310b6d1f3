from dataclasses import replace

import numpy as np
import pytest

from made_up_study import data_of, heard, study_of
from xemo.corpus.manifest import JoinedSheet, SheetEntry
from xemo.segments.segment import Segments
from xemo.segments.voices import Diarisation, Turn, Voice
from xemo.study.data import StudyData
from xemo.study.report.methods import MethodsText
from xemo.study.suggestion import has_factors

TURNS = Diarisation((Turn(0, 2, 1), Turn(2, 3, 2)))
ROWS = [
    (f"P{number}", "treated", visit, score + number * (visit == "after") / 10)
    for number in range(1, 5)
    for visit in ("before", "after")
    for score in (-0.5, 0.1)
]


def respoken(speaker, voiced=False):
    """The same files, in whose utterances `speaker(place, segment)` speaks."""
    data, segments = data_of(ROWS), []
    for at, each in enumerate(data.predictions.features.segments):
        name, path = speaker(at, each), each.recording.path
        voice = Voice(path, path.name, TURNS, 1, name, at, is_main=True) if voiced else None
        segments.append(replace(each, recording=replace(each.recording, speaker=name), voice=voice))
    features = replace(data.predictions.features, segments=Segments(segments))
    return StudyData.of(data.corpus, data.selection, replace(data.predictions, features=features))


def test_a_participant_stays_one_whatever_the_transcript_of_each_visit_calls_them():
    data = respoken(lambda _, each: f"{each.recording.speaker}'s phone {each.columns['visit']}", voiced=True)
    assert data.participants.levels == ("P1", "P2", "P3", "P4")
    assert study_of(data, "visit").effects == study_of(ROWS, "visit").effects


def test_an_interviewer_on_a_tier_is_no_participant():
    data = respoken(lambda at, each: each.recording.speaker + " Interviewer" * (at % 2))
    study = study_of(data, "visit")
    assert study.effects == study_of(ROWS[::2], "visit").effects
    assert (
        "16.0 seconds that a table or annotation gave to an interviewer" in MethodsText(study).paragraphs[0]
    )


def test_therapists_who_are_alone_on_their_tier_are_the_participants():
    data = respoken(lambda _, each: each.recording.speaker.replace("P", "Therapist "))
    assert study_of(data, "visit").effects == study_of(ROWS, "visit").effects


def test_other_speakers_who_share_a_recording_are_pointed_out():
    data = respoken(lambda at, each: each.recording.speaker + " B" * (at % 2))
    assert any("Several speakers are marked" in note for note in study_of(data, "visit").notes)
    assert not any("Several speakers" in note for note in study_of(ROWS, "visit").notes)


@pytest.mark.parametrize(
    ("seconds", "names", "recurring", "note"),
    [
        ((9, 5, 4), {}, 2, "More than two voices were found in P1 before.wav"),
        ((9, 5, 1), {}, 2, ""),
        ((9, 5, 4), {3: "Parent"}, 2, ""),
        ((9, 5), {}, 2, ""),
        ((9, 5), {}, None, "In P1 before.wav the voice that says more"),
        ((9, 5), {1: "P1"}, None, ""),
        ((9, 1), {}, None, ""),
    ],
)
def test_an_unknown_voice_that_says_much_is_pointed_out(seconds, names, recurring, note):
    data = data_of(ROWS)
    first, *others = data.predictions.features.segments
    found = Diarisation(tuple(Turn(0, each, at + 1) for at, each in enumerate(seconds)), names=names)
    voices = [
        Voice(
            first.recording.path, "key", found, at, f"voice {at}", at, recurs=at == recurring, is_main=at == 1
        )
        for at in found.seconds
    ]
    too_short = [replace(first, voice=each, status="too short") for each in voices[1:]]
    segments = Segments([replace(first, voice=voices[0]), *too_short, *others])
    predictions = replace(data.predictions, features=replace(data.predictions.features, segments=segments))
    notes = StudyData.of(data.corpus, data.selection, predictions).notes
    assert [each[: len(note)] for each in notes] == [note] * bool(note)


def test_visits_of_unknown_people_are_a_caution_and_no_mere_note():
    data = data_of(ROWS)
    clips = [replace(each, recording=replace(each.recording, speaker="")) for each in data.corpus.clips]
    unnamed = replace(data, corpus=replace(data.corpus, clips=tuple(clips)))
    assert study_of(unnamed, "visit").cautions[0].startswith("Nothing says who speaks in P1 after.wav")
    assert len(study_of(data, "visit").cautions) == 1


def test_the_methods_count_only_the_labels_that_the_filters_leave():
    data = heard(data_of(ROWS), {at: ("negative", "positive")[at % 3 == 0] for at in range(len(ROWS))})
    study = study_of(data, "visit", filters={"speaker": ["P1", "P2", "P3"]})
    assert "from 12 utterances labelled by ear" in " ".join(MethodsText(study).paragraphs)


def test_the_caution_asks_for_no_more_labels_than_can_count():
    def advice(rows, learned=()):
        data = data_of(rows)
        model = replace(data.predictions.model, training_digests=np.array(learned, np.uint64))
        data = StudyData.of(data.corpus, data.selection, replace(data.predictions, model=model))
        return study_of(data, "visit").cautions[0].partition("one group. ")[2]

    assert advice(ROWS * 6) == "Label 80 random clips to correct them."
    assert advice(ROWS) == "Label all 16 clips to correct them."
    for few in (ROWS[:5], ROWS[:8], [*ROWS[:4], *ROWS[::4] * 30]):
        assert advice(few).startswith("There are too few clips to correct them")
    assert advice(ROWS * 6, learned=[0]).startswith("No clip is left to check")


@pytest.mark.parametrize(("pairs", "is_noted"), [(0, False), (1, False), (7, True), (8, False)])
def test_a_recording_of_one_voice_among_interviews_is_pointed_out(pairs, is_noted):
    data = respoken(lambda _, each: each.recording.speaker)
    segments, asking = [], []
    for at, each in enumerate(data.predictions.features.segments):
        if at % 2 == 0:
            voice = Voice(each.recording.path, str(at), TURNS, 1, "P", at, is_main=True)
            other = replace(voice, number=2, speaker="I", recurs=True, is_main=False)
            asking.append(replace(each, voice=other, status="too short"))
        segments.append(replace(each, voice=voice))
    features = replace(data.predictions.features, segments=Segments([*segments, *asking[:pairs]]))
    notes = StudyData.of(data.corpus, data.selection, replace(data.predictions, features=features)).notes
    assert [note.partition(",")[0] for note in notes] == [
        "Only one voice was found in P4 after.wav"
    ] * is_noted


def with_sheet(columns, entries=()):
    data = data_of(ROWS)
    clips = tuple(replace(each, columns=columns(each.recording.speaker)) for each in data.corpus.clips)
    manifest = replace(data.corpus.manifest, sheets=(JoinedSheet("ID", (), entries, {}),))
    corpus = replace(data.corpus, clips=clips, manifest=manifest)
    features = replace(data.predictions.features, segments=Segments(clips))
    return StudyData.of(corpus, data.selection, replace(data.predictions, features=features))


def test_ids_are_no_factor_even_where_the_sheet_spells_them_otherwise_or_lacks_one():
    data = with_sheet(lambda who: {"ID": who[1:], "code": who * (who != "P2")})
    assert (data.factors, has_factors(data.corpus)) == ([], False)
    data = with_sheet(lambda who: {"ID": who, "arm": "ab"[who < "P3"]})
    assert (data.factors, has_factors(data.corpus)) == (["arm"], True)


def test_rows_of_the_sheet_with_no_recording_are_named():
    data = with_sheet(lambda _: {}, entries=(SheetEntry("P9", {}, {}, "people.csv, row 9"),))
    assert [each.note for each in data.exclusions] == [
        "Left out, as rows of the participant sheet with no recording: P9."
    ]
