"""On real speech by the two women of TESS, from whom nothing was learned."""

import csv
import shutil

import numpy as np
import pytest
import soundfile

from interviews import Interview
from made_up import xemo
from xemo.audio.signal import RATE
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.load import load_corpus
from xemo.diarisation.diarise import NOT_LOOKED_FOR
from xemo.diarisation.pieces import Source
from xemo.errors import XemoError
from xemo.export.tables import summary_table
from xemo.features.extract import CHANGED
from xemo.features.pretrained.store import EncoderStore
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.segments.selection import Selection
from xemo.segments.voices import OVERLAP, VOICE_LEFT_OUT, VoiceSettings
from xemo.train import Target, train


@pytest.fixture(scope="module")
def women(corpora, encoders):
    random = np.random.default_rng(0)
    return [
        list(random.permutation(sorted((corpora / "tess").rglob(f"{who}*.wav")))) for who in ("OAF", "YAF")
    ]


@pytest.fixture(scope="module")
def talk(women, tmp_path_factory):
    interview = Interview.of([women[0][:10], women[1][:16]])
    folder = tmp_path_factory.mktemp("talk")
    return (
        interview,
        interview.save(folder / "talk.wav"),
        Interview.of([women[0][-8:]]).save(folder / "her.wav"),
    )


def heard(path, **settings):
    return predict(None, [Recording(path, "P1")], selection=Selection(voices=VoiceSettings(**settings)))


def test_two_women_are_two_voices_and_the_main_one_takes_the_files_speaker(talk):
    interview, path, _ = talk
    recordings = [each.recording for each in heard(path)]
    assert {each.speaker for each in recordings} == {"P1", "talk voice 1"}
    assert interview.share_right(recordings) > 0.93
    assert interview.seconds_within(each.span for each in recordings if each.speaker == "P1").argmax() == 1
    # Cut at its pauses alone, much of the speech would lie in utterances with both voices.
    assert len(recordings) > len(heard(path, count=1))


@pytest.mark.parametrize("speaker", range(3))
def test_people_who_differ_in_their_manner_too_are_two_voices(corpora, women, tmp_path, speaker):
    corpus = load_corpus(corpora / "turev")
    words = [each.path for each in corpus.recordings if each.speaker == sorted(corpus.speakers)[speaker]]
    interview = Interview.of(
        [[clip for clip in women[0] if clip.stem.endswith("neutral")][:4], words[::2][:16]]
    )
    path = Interview(np.pad(interview.sound, (0, 15 * RATE)), []).save(tmp_path / "talk.wav")
    assert interview.share_right([each.recording for each in heard(path)]) > 0.9


def test_one_person_who_is_calm_then_angry_then_sad_is_cut_as_if_voices_were_not_looked_for(women, tmp_path):
    moods = [
        [clip for clip in women[1] if clip.stem.endswith(mood)][:7] for mood in ("neutral", "angry", "sad")
    ]
    path = Interview.of([[clip for clips in moods for clip in clips]]).save(tmp_path / "alone.wav")
    found, plain = heard(path), heard(path, count=1)
    assert all(each.segment.voice for each in found)
    assert found.to_dict() == plain.to_dict()
    assert [each.recording for each in found] == [each.recording for each in plain]


def test_speech_that_is_played_again_and_again_has_no_more_voices(women, tmp_path):
    sound = np.tile(Interview.of([women[1][:4]]).sound, 5)
    found = heard(Interview(sound, []).save(tmp_path / "loop.wav"))
    assert {(each.recording.speaker, each.segment.turn.voice) for each in found} == {("P1", 1)}


def test_a_sample_leaves_its_voice_out_of_the_table_and_the_summary(talk, tmp_path):
    interview, path, sample = talk
    result = xemo("predict", path, "--without", sample, "--speakers-csv", tmp_path / "speakers.csv")
    rows = list(csv.DictReader(result.stdout.splitlines()))
    assert {(row["status"], bool(row["label"])) for row in rows} == {("ok", True), (VOICE_LEFT_OUT, False)}
    kept = interview.seconds_within((float(row["start"]), float(row["end"])) for row in rows if row["label"])
    interviewer, participant = kept / interview.seconds_within([(0, np.inf)])
    assert interviewer < 0.1 < 0.9 < participant
    assert len((tmp_path / "speakers.csv").read_text().splitlines()) == 2


def test_the_users_columns_are_in_the_summaries_of_the_participant_alone(talk):
    found = predict(None, [Clip(Recording(talk[1], "P1"), columns={"group": "control"})])
    for of_files, expected in ((True, ["control"]), (False, ["", "control"])):
        headings, *rows = summary_table(found, of_files)
        assert [row[headings.index("group")] for row in rows] == expected


def test_a_sample_among_the_recordings_is_left_out_and_other_clips_stay_as_they_are(talk, women, tmp_path):
    sample = talk[2]
    other = Interview.of([women[1][:6]]).save(tmp_path / "other.wav")
    soundfile.write(copy := tmp_path / "copy.mp3", *soundfile.read(sample))
    recordings = list(map(Recording, [sample, copy, other]))
    found = predict(None, recordings, selection=Selection(voices=VoiceSettings(without=(sample,))))
    assert [each.status for each in found] == [VOICE_LEFT_OUT, VOICE_LEFT_OUT, "ok"]
    assert (found[2].segment.voice, found[2].recording.span) == (None, heard(other)[0].recording.span)


def test_a_short_conversation_has_its_voices(talk, women, tmp_path):
    interview = Interview.of([women[0][:4], women[1][:6]])
    path = interview.save(tmp_path / "short.wav")
    assert len(heard(path, count=1)) == 1
    for count in None, 2:
        assert interview.share_right([each.recording for each in heard(path, count=count)]) > 0.9
    kept = interview.seconds_within(
        each.recording.span for each in heard(path, without=(talk[2],)) if each.label
    )
    interviewer, participant = kept / interview.seconds_within([(0, 30)])
    assert interviewer < 0.15 < 0.85 < participant


def test_a_short_recording_of_one_voice_stays_one_row_with_the_same_scores(women, tmp_path):
    path = Interview.of([women[1][:9]]).save(tmp_path / "diary.wav")
    found, plain = heard(path), heard(path, count=1)
    assert found[0].end > 15
    assert (len(found), found.to_dict()) == (1, plain.to_dict())


@pytest.mark.parametrize("fate", ["deleted", "cut short", "replaced"])
def test_a_recording_that_changes_midway_gets_a_reason(talk, tmp_path, monkeypatch, fate):
    sound, pieces = np.pad(talk[0].sound, (0, len(fate))), Source.pieces
    path = Interview(sound, []).save(tmp_path / "talk.wav")

    def meddle(source, *rest):
        if source.path == path:
            path.unlink()
            if fate != "deleted":
                Interview(sound[:RATE] if fate == "cut short" else np.pad(sound, (0, 1)), []).save(path)
        return pieces(source, *rest)

    monkeypatch.setattr(Source, "pieces", meddle)
    first, *others = predict(None, [Recording(path), Recording(talk[1])])
    assert first.status.startswith("unreadable" if fate == "deleted" else CHANGED)
    assert [each.recording.span for each in others] == [each.recording.span for each in heard(talk[1])]


def test_a_copy_in_another_format_changes_nobody_elses_name(talk, tmp_path):
    paths = [shutil.copy(talk[1], tmp_path / name) for name in ("P1.wav", "P1.wave", "P2.wav")]
    found = predict(None, list(map(Recording, paths)))
    mains = {each.recording.speaker for each in found if each.segment.voice.is_main}
    assert mains == {"P1.wav", "P1.wave", "P2"}


def test_adapting_leaves_out_the_same_speech(talk, monkeypatch):
    _, path, sample = talk
    seen = []
    monkeypatch.setattr("xemo.train.adapt_starter", lambda target, *_: seen.append(target))
    assert (
        train([], Target("talk", (Recording(path, "P1"),), voices=VoiceSettings(without=(sample,)))).skipped
        == []
    )
    analysed = [each.segment.digest for each in heard(path, without=(sample,)) if each.label]
    assert seen[0].speaker_ids.digests.tolist() == analysed


def test_a_sample_without_enough_speech_is_refused_by_name(talk, women, tmp_path):
    soundfile.write(tmp_path / "silent.wav", np.zeros(RATE), RATE)
    for sample, words in (tmp_path / "silent.wav", "silent.wav.*silent"), (women[0][0], "under 3 s"):
        with pytest.raises(XemoError, match=words):
            heard(talk[1], without=(sample,))


def test_speech_over_other_speech_is_marked_and_not_analysed(talk, women, tmp_path):
    interview = talk[0]
    first, second = (Interview.of([each[20:23]]).sound[: 4 * RATE] for each in women)
    both = np.pad(first / first.std(), (0, 2 * RATE)) + np.pad(second / second.std(), (2 * RATE, 0))
    sound = np.concatenate([interview.sound, np.zeros(RATE), both * interview.sound.std()])
    marked = [
        each for each in heard(Interview(sound, []).save(tmp_path / "over.wav")) if each.status == OVERLAP
    ]
    assert sum(each.end - each.start for each in marked) > 1
    assert all(each.start > len(interview.sound) / RATE and not each.label for each in marked)


@pytest.mark.parametrize("crosstalk", [0, 0.15])
def test_two_channels_are_two_voices_even_if_they_sound_alike(women, tmp_path, crosstalk):
    interview = Interview.of([women[1][:9], women[1][9:18]])
    sides = np.zeros((len(interview.sound), 2))
    for start, end, party in interview.turns:
        within = slice(round(start * RATE), round(end * RATE))
        sides[within, party] = interview.sound[within] / np.abs(interview.sound[within]).max()
    path = Interview(sides + crosstalk * sides[:, ::-1], []).save(tmp_path / "call.wav")
    recordings = [each.recording for each in heard(path) if each.label]
    assert len({(each.speaker, each.channel) for each in recordings}) == 2
    assert interview.share_right(recordings) > 0.97
    assert (
        interview.seconds_within(each.span for each in recordings).sum()
        > 0.9 * interview.seconds_within([(0, 99)]).sum()
    )


def test_ordinary_stereo_is_not_taken_for_two_channels(talk, tmp_path):
    sound = talk[0].sound
    path = Interview(np.column_stack([sound, 0.2 * sound]), []).save(tmp_path / "stereo.wav")
    assert {each.recording.channel for each in heard(path)} == {None}


def test_a_model_that_needs_no_encoder_starts_no_download(talk, small_model, monkeypatch):
    monkeypatch.setattr(EncoderStore, "is_installed", lambda _: False)
    monkeypatch.setattr(EncoderStore, "install", lambda *_: pytest.fail("it tried to download"))
    found = predict(load_model(small_model), [Recording(talk[1])])
    assert {(each.status, each.audio_note) for each in found} == {("ok", NOT_LOOKED_FOR)}
