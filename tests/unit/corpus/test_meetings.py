"""One meeting counts once, whatever its files are called, and different recordings are never merged."""

import shutil
from threading import Event
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile

from made_up import said
from meeting_files import MEETING, party_tracks, save, save_as_zoom, save_video
from sounds import noise
from xemo.audio import excerpts, long_file
from xemo.audio.signal import RATE
from xemo.corpus import revise
from xemo.corpus.listing import list_folder
from xemo.corpus.load import gather_clips, load_corpus
from xemo.corpus.manifest import Role
from xemo.corpus.reading import WHOLE
from xemo.corpus.suggest import long_files
from xemo.corpus.suggest.copies import originals_first
from xemo.corpus.suggest.copy_names import CopyName
from xemo.corpus.suggest.meetings import find_meetings
from xemo.corpus.zoom_names import zoom_track
from xemo.errors import Cancelled
from xemo.progress import SILENT, Progress

CLOUD = "GMT20240304-100211_Recording"


@pytest.fixture(scope="module")
def talk(speech):
    """Makes the tracks of 30 s of turns between the same people. Each seed has other sentences."""

    def make(seed, parties=2, seconds=30):
        people = [[each for each in speech if each.name[:2] == who] for who in ("03", "08", "16")]
        random = np.random.default_rng(seed)
        turns = [(turn % parties, random.choice(people[turn % parties])) for turn in range(seconds // 2)]
        return party_tracks(turns, (0.5, -0.2, 0.8), seconds)

    return make


def found_in(root, formats=None):
    return find_meetings(list_folder(root, SILENT), formats, SILENT)


def test_zooms_audio_video_and_tracks_are_one_recording(talk, tmp_path):
    for seed, who in enumerate(("P01", "P02")):
        save_as_zoom(tmp_path / who / "2024-03-04 10.02.11 Interview", talk(seed), ("Host", "Guest"))
    corpus = load_corpus(tmp_path)
    assert [(each.speaker, each.path.name, len(each.tracks)) for each in corpus.recordings] == [
        (who, f"audio{MEETING}.m4a", 2) for who in ("P01", "P02")
    ]
    assert not corpus.questions
    assert [each.recording for each in gather_clips([tmp_path])] == list(corpus.recordings)
    assert not found_in(tmp_path, "all").left_out


def test_files_that_are_named_one_by_one_each_count(talk, tmp_path):
    paths = [save(tmp_path / name, sum(talk(0))) for name in ("a.wav", "a.flac")]
    assert (len(gather_clips(paths)), len(gather_clips([tmp_path]))) == (2, 1)


def test_copies_are_known_under_any_name_and_in_any_codec(talk, tmp_path):
    mix = sum(talk(0))
    save(tmp_path / f"{CLOUD}.m4a", mix)
    save_video(tmp_path / f"{CLOUD}_1920x1080.mp4", mix, longer=4)
    save(tmp_path / "sent" / "quiet.opus", 0.1 * np.pad(mix, (RATE, 0)), "-b:a", "16k")
    save(tmp_path / "phone.mp3", mix, "-ar", "8000")
    found = found_in(tmp_path)
    assert list(found.left_out.values()) == [f"the same sound as {CLOUD}.m4a"] * 3
    assert not found.tracks


def test_the_copy_that_is_named_like_the_other_recordings_is_kept(talk, tmp_path):
    for name, seed in {"P01.mp3": 0, "P02.mp3": 1, "a/first try.wav": 0, "P02 (1).mp3": 1}.items():
        save(tmp_path / name, sum(talk(seed)))
    assert set(found_in(tmp_path).left_out) == {"a/first try.wav", "P02 (1).mp3"}


@pytest.mark.parametrize(
    ("named", "raw"),
    [
        ("P01_pre.mp3", "ZOOM0001.WAV"),
        ("P01.m4a", "originals/ZOOM0001.WAV"),
        ("P01_interview.wav", "REC001.wav"),
        ("P01_pre.mp3", "P01.wav"),
        ("P01_T1.mp3", "participant 1.wav"),
        ("HC01.mp3", "DS500012.wav"),
        ("P01.mp3", "ZOOM0001_Tr1.wav"),
        ("P01/talk.mp3", f"{CLOUD}_gallery_1280x720.mp4"),
        ("101.mp3", "240301_0012.wav"),
        ("Anna.mp3", "originals/Voice memo 7.wav"),
        ("Anna.mp3", "IMG_1234.mov"),
    ],
)
def test_a_path_that_says_who_and_when_is_clearer_and_contradicts_no_recorder(named, raw):
    named, raw = CopyName.of(named), CopyName.of(raw)
    assert named.clarity > raw.clarity
    assert not named.contradicts(raw) and not raw.contradicts(named)


@pytest.mark.parametrize(
    ("one", "other", "contradict"),
    [
        ("P01.wav", "P03.wav", True),
        ("HC01.wav", "PD01.wav", True),
        ("P01/talk.wav", "P03/talk.wav", True),
        ("101.wav", "103.wav", True),
        ("S0001.wav", "S0003.wav", True),
        ("Anna.wav", "Maria.wav", True),
        ("P01_pre.wav", "P01_post.wav", True),
        ("P01_T1.wav", "P01_T2.wav", True),
        ("P01_2024-03-01.wav", "P01_2024-05-01.wav", True),
        ("P01_mother.wav", "P01_father.wav", True),
        ("P01_pre.wav", "p1 before.mp3", False),
        ("P01 (1).wav", "P01 (2).wav", False),
        ("P01_16k.wav", "P01_44k.wav", False),
        ("edited/Anna.wav", "sent/Anna denoised.wav", False),
        (f"{CLOUD}_1920x1080.mp4", f"{CLOUD}_gallery_1280x720.mp4", False),
        (f"audio{MEETING}.m4a", "Audio Record/audioP0121402958371.m4a", False),
    ],
)
def test_paths_contradict_only_if_they_name_different_people_or_visits(one, other, contradict):
    one, other = CopyName.of(one), CopyName.of(other)
    assert (one.contradicts(other), other.contradicts(one)) == (contradict, contradict)


def test_the_copy_with_a_participants_name_counts_and_not_the_recorders(talk, tmp_path):
    for seed in (1, 2):
        save(tmp_path / f"ZOOM000{seed}.WAV", sum(talk(seed)))
        save(tmp_path / f"P0{seed}_pre.mp3", sum(talk(seed))[: 26 * RATE])
    (tmp_path / "ZOOM0001.vtt").write_text("WEBVTT")
    corpus = load_corpus(tmp_path)
    assert (corpus.speakers, corpus.questions) == (["P01", "P02"], ())
    assert any("name ZOOM0001.vtt after P01_pre.mp3" in note for note in corpus.notes)


def test_one_sound_under_two_codes_is_asked_about_until_answered_or_confirmed(talk, tmp_path):
    for name, seed in {"P01": 0, "P02": 1, "P03": 0}.items():
        save(tmp_path / f"{name}.wav", sum(talk(seed)))
    corpus = load_corpus(tmp_path)
    (question,) = corpus.questions_about_people
    assert "P01.wav counts and P03.wav does not" in question.text
    for answer, count in zip(question.answers, (2, 3), strict=True):
        answered = load_corpus(tmp_path, corpus.settings.answered(answer.setting, answer.value))
        assert (len(answered.clips), answered.questions_about_people) == (count, [])
    confirmed = revise.confirmed(corpus)
    again = load_corpus(tmp_path, confirmed.settings, kept=confirmed.manifest)
    assert not (confirmed.questions_about_people or again.questions_about_people or again.update)


@pytest.mark.parametrize(
    ("copies", "counted"),
    [
        (["lowres.mp3"], ["ZOOM0001.WAV", "ZOOM0002.WAV"]),
        (["lowres/ZOOM0001.mp3", "lowres/ZOOM0002.mp3"], ["ZOOM0001.WAV", "ZOOM0002.WAV"]),
        (["Anna.mp3", "Maria.mp3"], ["Anna.mp3", "Maria.mp3"]),
    ],
)
def test_unknown_words_choose_the_copy_only_if_they_tell_the_recordings_apart(copies, counted):
    groups = [[*copies[at : at + 1], f"ZOOM000{at + 1}.WAV"] for at in range(2)]
    files = {name: SimpleNamespace(end_of_sound=30) for group in groups for name in group}
    assert [group[0] for group in originals_first(groups, files, ())] == counted


def test_a_copy_that_is_taken_back_is_its_meetings_unless_its_name_says_otherwise(talk, tmp_path):
    for name, seed in {"P01_pre": 0, "ZOOM0001": 0, "P02_pre": 1, "P03_post": 1}.items():
        save(tmp_path / f"{name}.wav", sum(talk(seed)))
    (tmp_path / "people.csv").write_text("ID,Group\nP01,a\nP02,b\nP03,c\n")
    corpus = revise.edited(load_corpus(tmp_path), [("P01_pre.wav", WHOLE)], {"Note": "late"})
    corpus = revise.taken_back(corpus, [row.key for row in corpus.manifest.rows if not row.counts])
    for each in corpus, load_corpus(tmp_path, kept=corpus.manifest):
        assert said(each, "ZOOM0001", "Group", "Note") == ("P01", "a", "late")
        assert [said(each, name, "Group") for name in ("P02_pre", "P03_post")] == [("P02", "b"), ("P03", "c")]
    corpus = revise.confirmed(revise.edited(corpus, [("ZOOM0001.wav", WHOLE)], {Role.SPEAKER: "P03"}))
    assert load_corpus(tmp_path, corpus.settings, kept=corpus.manifest).update is None


def test_edits_pass_to_whichever_copy_counts(talk, tmp_path):
    for name, seed in {"first.mp3": 0, "second.mp3": 1}.items():
        save(tmp_path / name, sum(talk(seed)))
    corpus = revise.edited(load_corpus(tmp_path), [("first.mp3", WHOLE)], {Role.SPEAKER: "P07"})
    converted = save(tmp_path / "first.wav", sum(talk(0)))
    corpus = load_corpus(tmp_path, kept=corpus.manifest)
    assert (corpus.recordings[0].path.name, corpus.recordings[0].speaker) == ("first.wav", "P07")
    converted.unlink()
    corpus = load_corpus(tmp_path, kept=corpus.manifest)
    assert (corpus.recordings[0].path.name, corpus.recordings[0].speaker) == ("first.mp3", "P07")


def test_of_two_copies_the_one_that_goes_on_longer_is_kept(talk, tmp_path):
    mix = sum(talk(0))
    save(tmp_path / "a.wav", mix[: 24 * RATE])
    save(tmp_path / "b.mp3", mix)
    assert list(found_in(tmp_path).left_out) == ["a.wav"]


def test_different_recordings_of_one_length_all_count(talk, tmp_path):
    one, other, hum = talk(0), talk(1), 0.05 * noise("buzz", 30)
    pairs = {
        "same people and hum": (sum(one) + hum, sum(other) + hum),
        "same opening": (sum(one), np.where(np.arange(30 * RATE) < 24 * RATE, sum(one), sum(other))),
        "same questions": (sum(one), one[0] + other[1]),
        "monologues": (one[0], other[1]),
        "hum": (hum, hum),
        "silence": (0 * hum, 0 * hum),
    }
    for title, (first, second) in pairs.items():
        save(tmp_path / title / "a.wav", first)
        save(tmp_path / title / "a.flac", second)
        found = found_in(tmp_path / title)
        assert (title, found.left_out, found.questions) == (title, {}, ())


def test_three_tracks_are_known_by_their_sound_alone(talk, tmp_path):
    tracks = talk(0, parties=3)
    for name, samples in zip("acdb", (*tracks, sum(tracks) / 3), strict=True):
        save(tmp_path / f"{name}.flac", samples)
    assert found_in(tmp_path).tracks == {"b.flac": ("a.flac", "c.flac", "d.flac")}
    # With a party's track missing, the voices have to be found in the mix.
    (tmp_path / "d.flac").unlink()
    found = found_in(tmp_path)
    assert (set(found.left_out), found.tracks) == ({"a.flac", "c.flac"}, {})


def test_the_track_of_someone_who_says_nearly_everything_is_no_copy_of_the_mix(speech, tmp_path):
    tracks = party_tracks([(0, speech[0]), (0, speech[1]), *((1, each) for each in speech[50:130])])
    for name, samples in zip("bac", (*tracks, sum(tracks)), strict=True):
        save(tmp_path / f"{name}.wav", samples)
    assert found_in(tmp_path).tracks == {"c.wav": ("a.wav", "b.wav")}


def test_zooms_tracks_need_no_mixed_file(talk, tmp_path):
    save_as_zoom(tmp_path / "local", talk(0), ("A", "B"), with_mix=False)
    for number, track in enumerate(talk(1), 1):
        save(tmp_path / "cloud" / f"{CLOUD}_separate{number}.m4a", track)
    corpus = load_corpus(tmp_path)
    assert [(each.tracks[0], len(each.tracks)) for each in corpus.recordings] == [
        (each.path, 2) for each in corpus.recordings
    ]
    assert len(corpus.clips) == 2
    assert not any(each.is_open for each in found_in(tmp_path).questions)


def test_other_files_that_take_turns_are_asked_about(talk, tmp_path):
    for name, track in zip(("mother", "child"), talk(0), strict=True):
        save(tmp_path / f"{name}.wav", track)
    for formats, is_open, meetings in (None, True, 0), ("one", False, 1), ("all", False, 0):
        found = found_in(tmp_path, formats)
        assert ([each.is_open for each in found.questions], len(found.tracks)) == ([is_open], meetings)
    (tmp_path / "mother.wav").rename(tmp_path / "interviewer.wav")
    assert found_in(tmp_path).tracks == {"child.wav": ("child.wav", "interviewer.wav")}


def test_a_silent_party_and_a_late_one_are_placed_by_zooms_names(talk, tmp_path):
    host, guest = talk(0)
    save_as_zoom(tmp_path, [host, guest[12 * RATE :], 0 * host], "ABC", with_mix=False)
    save(tmp_path / "meeting.m4a", host + guest)
    assert len(found_in(tmp_path).tracks["meeting.m4a"]) == 3


def test_zooms_names_do_not_join_recordings_whose_sound_is_unrelated(talk, tmp_path):
    save_as_zoom(tmp_path, [sum(talk(0)), sum(talk(1))], "AB", with_mix=False)
    assert not found_in(tmp_path).left_out


@pytest.mark.parametrize(
    ("name", "party", "is_first"),
    [
        ("P1/Audio Record/audioP0121402958371.m4a", "P01", False),
        ("Audio Record/audioLab11402958371.m4a", "Lab", True),
        ("Audio Record/audio_only_16778240_Study_Lab.m4a", "Study_Lab", False),
        (f"{CLOUD}_separate1.mp4", "", True),
    ],
)
def test_zooms_names_for_tracks_are_read(name, party, is_first):
    assert zoom_track(name)[1:] == (party, is_first)


@pytest.mark.parametrize("name", ["audio1402958371.m4a", "audio_only.m4a", "audio_P01_20240304100211.wav"])
def test_other_names_are_not_taken_for_tracks(name):
    assert zoom_track(name) is None


def test_a_second_look_decodes_nothing_until_a_file_changes(talk, tmp_path, monkeypatch):
    paths = [save(tmp_path / name, sum(talk(0))) for name in ("a.wav", "b.wav")]
    first = found_in(tmp_path)
    with monkeypatch.context() as patch:
        patch.delattr(long_file, "_read_excerpt")
        patch.delattr(long_file, "stated_seconds")
        assert found_in(tmp_path) == first
    save(paths[1], sum(talk(1)))
    assert first.left_out and not found_in(tmp_path).left_out


def test_little_of_a_long_recording_is_decoded(talk, tmp_path, monkeypatch):
    for seed in range(4):
        soundfile.write(tmp_path / f"{seed}.wav", np.tile(sum(talk(seed)), 20), RATE)
    spans, read = [], excerpts.read_audio
    monkeypatch.setattr(excerpts, "read_audio", lambda path, span: spans.append(span) or read(path, span))
    assert not found_in(tmp_path).left_out
    assert 0 < sum(end - start for start, end in spans) < 0.15 * 4 * 600


def test_short_clips_are_not_compared_and_few_are_opened(speech, tmp_path, monkeypatch):
    for number in range(200):
        shutil.copyfile(speech[0], tmp_path / f"{number}.flac")
    opened, stated = [], long_file.stated_seconds
    monkeypatch.setattr(long_file, "stated_seconds", lambda path: opened.append(path) or stated(path))
    assert not found_in(tmp_path).left_out
    assert 0 < len(opened) < 50


def test_past_the_limit_a_note_says_that_nothing_was_compared(talk, tmp_path, monkeypatch):
    for name in "ab":
        save(tmp_path / f"{name}.wav", sum(talk(0)))
    monkeypatch.setattr(long_files, "MOST_LONG_FILES", 1)
    found = found_in(tmp_path)
    assert not found.left_out and "too many to compare" in found.notes[0]


def test_the_comparison_can_be_cancelled(talk, tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.wav", sum(talk(0)))
    cancel = Event()
    with pytest.raises(Cancelled):
        find_meetings(list_folder(tmp_path, SILENT), None, Progress(lambda *_: cancel.set(), cancel))
