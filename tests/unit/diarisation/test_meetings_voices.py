"""Separate tracks are separate voices, and the parts of an interview have one participant."""

import numpy as np
import pytest

from conftest import shared
from meeting_files import party_tracks, save, save_as_zoom
from xemo.audio.decode import read_audio
from xemo.audio.mixing import mixed
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.load import gather_clips
from xemo.model.predict import predict
from xemo.segments.selection import Selection
from xemo.segments.voices import VOICE_LEFT_OUT, VoiceChoice, VoiceSettings
from xemo.study.doubtful_voices import about_voices

MAN, WOMAN, OTHER_WOMAN = "2033", "1998", "533"


@pytest.fixture(scope="module")
def conversation(encoders):
    """Makes tracks from sentences such as "I4" and "P1". The interviewer's track is the first."""
    folder = shared("sounds") / "read-speech"

    def make(sentences, participant=WOMAN, gaps=(0.8,), seconds=None):
        clips = {"I": sorted((folder / MAN).iterdir()), "P": sorted((folder / participant).iterdir())}
        turns = [("IP".index(each[0]), clips[each[0]][int(each[1])]) for each in sentences.split()]
        return party_tracks(turns, gaps, seconds)

    return make


@pytest.fixture(scope="module")
def talkative_host(conversation):
    """The tracks of a meeting of under 30 s, in which the host says more."""
    return conversation("I4 P7 I5 P8 I7", seconds=25)


def heard(recordings, **settings):
    return predict(None, recordings, selection=Selection(voices=VoiceSettings(**settings)))


def main_rows(rows, path=None):
    return [each for each in rows if each.segment.voice.is_main and path in (None, each.recording.path)]


def share_on(track, rows):
    """Return the share of a track's energy that lies within some rows."""
    spans = [slice(*(round(16000 * time) for time in each.recording.span)) for each in rows]
    return sum(np.square(track[span]).sum() for span in spans) / np.square(track).sum()


@pytest.mark.parametrize("with_mix", [True, False])
def test_the_guests_track_is_the_participant_though_the_host_says_more(talkative_host, tmp_path, with_mix):
    save_as_zoom(tmp_path, talkative_host, ("LabHost", "Visitor"), with_mix)
    rows = heard(gather_clips([tmp_path]))
    assert share_on(talkative_host[1], main_rows(rows)) > 0.95
    assert share_on(talkative_host[0], main_rows(rows)) < 0.01
    assert all("Visitor" in each.recording.sound_files[0].name for each in main_rows(rows))
    assert len({each.recording.path for each in rows}) == 1
    assert not list(about_voices(rows))


def on_tracks(folder, tracks, names, speaker="P01"):
    paths = tuple(save(folder / f"{name}.wav", track) for name, track in zip(names, tracks, strict=True))
    return Recording(paths[0], speaker, tracks=paths)


def main_tracks(rows):
    return sorted({each.recording.sound_files[0].stem for each in main_rows(rows)})


def test_a_guess_between_tracks_is_said_to_be_one_until_the_user_chooses(talkative_host, tmp_path):
    recording = on_tracks(tmp_path, talkative_host, "ab")
    rows = heard([recording])
    assert main_tracks(rows) == ["a"]
    assert "Nothing says for certain" in next(about_voices(rows))
    chosen = VoiceSettings().choosing(main_rows(rows)[0].segment.voice, VoiceChoice(left_out=True))
    rows = heard([recording], kept=chosen.kept)
    assert (main_tracks(rows), list(about_voices(rows))) == (["b"], [])
    # The choice still opens once the tracks count as recordings of their own.
    assert {each.recording.track for each in heard([Recording(recording.path)], kept=chosen.kept)} == {None}


@pytest.mark.parametrize(
    ("names", "expected", "is_sure"),
    [
        (["audioAa11402958371", "audioBb21402958371"], 1, False),
        (["P01_interviewer", "P01_b"], 1, True),
        (["audioAa21402958371", "audioP0111402958371"], 1, True),
    ],
)
def test_the_names_of_tracks_say_who_takes_part(talkative_host, tmp_path, names, expected, is_sure):
    rows = heard([on_tracks(tmp_path, talkative_host, names)])
    assert (main_tracks(rows), not list(about_voices(rows))) == ([names[expected]], is_sure)


def test_whoever_is_in_two_participants_meetings_is_the_host(conversation, talkative_host, tmp_path):
    second = conversation("I3 P0 I9 P9 I1", OTHER_WOMAN)
    for names in ("ab", "cd"), [("audioX21402958371", f"audio{guest}11402958371") for guest in "YZ"]:
        recordings = [
            on_tracks(tmp_path / who, tracks, own, who)
            for who, tracks, own in zip(("P01", "P02"), (talkative_host, second), names, strict=True)
        ]
        assert main_tracks(heard(recordings)) == [own[1] for own in names]


def test_a_guest_who_joins_again_is_still_the_participant(talkative_host, tmp_path):
    host, guest = talkative_host
    early = np.arange(len(guest)) < len(guest) // 2
    names = [f"audio{party}1402958371" for party in ("Host1", "Bb2", "Bb3")]
    rows = heard([on_tracks(tmp_path, [host, guest * early, guest * ~early], names)])
    assert main_tracks(rows) == names[1:]
    assert {each.recording.speaker for each in main_rows(rows)} == {"P01"}


def test_speech_over_the_hosts_is_heard_on_its_own_track(conversation, tmp_path):
    host, guest = conversation("I4 P7 I5 P8", gaps=(-2,))
    rows = main_rows(heard([on_tracks(tmp_path, [4 * host, guest], ("host", "guest"))]))
    assert share_on(guest, [each for each in rows if each.status == "ok"]) > 0.95


def test_what_a_microphone_only_overhears_is_not_its_partys(talkative_host, tmp_path):
    tracks = talkative_host + 0.1 * talkative_host[::-1]
    rows = main_rows(heard([on_tracks(tmp_path, tracks, ("host", "guest"))]))
    assert share_on(talkative_host[1], rows) > 0.9
    assert share_on(talkative_host[0], rows) < 0.05


def test_a_track_that_has_gone_gives_a_reason(talkative_host, tmp_path):
    recording = on_tracks(tmp_path, talkative_host, "ab")
    mix = save(tmp_path / "mix.wav", sum(talkative_host))
    recording.tracks[1].unlink()
    assert [each.status[:10] for each in heard([Recording(mix, tracks=recording.tracks)])] == ["unreadable"]


def test_tracks_are_mixed_whatever_their_blocks_and_lengths():
    long, short = np.arange(400_000, dtype=np.float32), np.ones(170_000, np.float32)
    mix = np.concatenate(list(mixed([np.array_split(long, 7), np.array_split(short, 2)])))
    assert np.array_equal(mix, long + np.pad(short, (0, 230_000)))


@pytest.mark.parametrize("count", [None, 2])
@pytest.mark.parametrize("with_another", [True, False])
def test_the_participant_is_one_person_in_both_parts(conversation, tmp_path, count, with_another):
    parts = [conversation("I4 P1 I5 P2 I7 P3 P7"), conversation("I0 P8 I1 P6 I2", seconds=36)]
    recordings = [Recording(save(tmp_path / f"{at}.wav", sum(each)), "P01") for at, each in enumerate(parts)]
    if with_another:
        other = conversation("I3 P1 I9 P2", OTHER_WOMAN, seconds=36)
        recordings.append(Recording(save(tmp_path / "other.wav", sum(other)), "P02"))
    rows = heard(recordings, count=count)
    for (interviewer, participant), recording in zip(parts, recordings, strict=False):
        assert share_on(participant, main_rows(rows, recording.path)) > 0.9
        assert share_on(interviewer, main_rows(rows, recording.path)) < 0.1


def test_a_participant_who_is_alone_in_one_part_is_not_split(conversation, tmp_path):
    sounds = sum(conversation("I4 P1 I5 P2 I7 P3 P7")), sum(conversation("P0 P4 P5 P6 P8", seconds=45))
    recordings = [Recording(save(tmp_path / f"{at}.wav", each), "P01") for at, each in enumerate(sounds)]
    alone = [each for each in heard(recordings) if each.recording.path == recordings[1].path]
    assert {each.recording.speaker for each in alone} == {"P01"}


def test_half_a_second_more_or_less_than_30_changes_nobodys_speech(conversation, tmp_path):
    found = []
    for seconds in 29.5, 30.5:
        interviewer, participant = conversation("I4 P1 I5 P2 P7", seconds=seconds)
        rows = main_rows(
            heard([Recording(save(tmp_path / f"{seconds}.wav", interviewer + participant), "P01")])
        )
        assert share_on(interviewer, rows) < 0.1 < 0.9 < share_on(participant, rows)
        found.append([each.recording.span for each in rows if each.end < 29])
    assert found[0] == found[1]


@pytest.fixture(params=["I0 I1 I2", "I0 I1 I2 I6 I8"], ids=["under 30 s", "over 30 s"])
def interviewer_alone(request, conversation, tmp_path):
    sound = sum(conversation(request.param))
    assert (len(sound) > 30 * 16000) == ("I8" in request.param)
    return Recording(save(tmp_path / "alone.wav", sound), "P01")


def test_an_interviewer_alone_is_one_voice_that_a_sample_leaves_out(
    conversation, interviewer_alone, tmp_path
):
    sample = save(tmp_path / "sample.wav", sum(conversation("I3 I4 I5 I7")))
    rows = heard([interviewer_alone], without=(sample,))
    assert {(each.segment.turn.voice, each.status) for each in rows} == {(1, VOICE_LEFT_OUT)}


def test_an_interviewer_alone_is_known_from_other_interviews(conversation, interviewer_alone, tmp_path):
    sounds = {
        "P01": conversation("I4 P1 I5 P2 I7 P3 P7"),
        "P02": conversation("I3 P1 I9 P2 P0", OTHER_WOMAN),
    }
    recordings = [Recording(save(tmp_path / f"{who}.wav", sum(each)), who) for who, each in sounds.items()]
    diary = Recording(save(tmp_path / "diary.wav", sum(conversation("P0 P4 P5 P6"))), "P01")
    rows = heard([*recordings, interviewer_alone, diary])
    [speaker] = {each.recording.speaker for each in rows if each.recording.path == interviewer_alone.path}
    assert speaker != "P01"
    assert any("Only the interviewer's voice was found in alone.wav" in each for each in about_voices(rows))
    assert {each.recording.speaker for each in rows if each.recording.path == diary.path} == {"P01"}
    voice = next(each.segment.voice for each in rows if not each.segment.voice.is_main)
    chosen = VoiceSettings().choosing(voice, VoiceChoice(left_out=True))
    rows = heard([*recordings, interviewer_alone], kept=chosen.kept)
    assert {each.status for each in rows if each.recording.path == interviewer_alone.path} == {VOICE_LEFT_OUT}


def test_a_sample_splits_its_own_speaker_for_at_most_one_reader_of_ten(encoders, tmp_path):
    def said(name, sentences, seconds):
        parts = [np.pad(read_audio(each)[: seconds * 16000], (0, 9600)) for each in sentences]
        return save(tmp_path / name, np.concatenate(parts))

    counts = []
    for reader in sorted((shared("sounds") / "read-speech").iterdir()):
        if len(sentences := sorted(reader.iterdir())) == 10:
            alone, sample = said("alone.wav", sentences[:8], 4), said("sample.wav", sentences[8:], 8)
            counts.append(
                len({each.recording.speaker for each in heard([Recording(alone)], without=(sample,))})
            )
    assert len(counts) == 10
    assert counts.count(1) >= 9


def test_a_short_recording_of_one_voice_among_interviews_is_named(conversation, tmp_path):
    sounds = {"talk": conversation("I4 P1 I5 P2 I7 P3 P7"), "short": conversation("I0 I1")}
    rows = heard(
        [Recording(save(tmp_path / f"{name}.wav", sum(each)), name) for name, each in sounds.items()]
    )
    assert any("Only one voice was found in short.wav" in each for each in about_voices(rows))


def test_a_short_conversation_stays_whole_if_it_has_a_label_or_an_earlier_search(conversation, tmp_path):
    recording = Recording(save(tmp_path / "talk.wav", sum(conversation("I4 P1 I5 P2 P7", seconds=29.5))))
    sample = save(tmp_path / "sample.wav", sum(conversation("P1 P2 P0", OTHER_WOMAN)))
    assert len(heard([recording])) > 1
    assert len(heard([Clip(recording, "anger")])) == 1
    assert len(heard([recording], without=(sample,), earlier_search=True)) == 1
