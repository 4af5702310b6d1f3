"""Whispers, cries and sneezes get a reason in place of a class, and hard speech keeps its class."""

import numpy as np
import pytest
import soundfile

from made_up import features_of
from sounds import joined, telephone, whispered
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE, Utterance
from xemo.corpus.clips import Recording
from xemo.features.sound_kinds import NOT_SPEECH, WHISPERED
from xemo.live.predictor import LivePredictor, LiveUtterance
from xemo.live.stream import InterimPrediction, NoClass, StreamPredictor
from xemo.model.predict import predict
from xemo.model.starter import load_starter
from xemo.segments.edits import take_back
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings

pytestmark = pytest.mark.usefixtures("encoders")


def written(path, samples):
    soundfile.write(path, samples, RATE)
    return path


def statuses(paths, features):
    return [each.status for each in features_of(list(map(Recording, paths)), features).segments]


@pytest.fixture
def odd_sounds(corpora, speech, tmp_path):
    """A whisper and a real sneeze, both of which the speech detector takes for speech."""
    sneeze = corpora.parent / "sounds" / "noises" / "person-sneeze" / "1-47273-A.opus"
    return written(tmp_path / "whisper.wav", whispered(read_audio(speech[0]))), sneeze


@pytest.mark.parametrize("features", ["w2v-bert", "whisper"])
def test_a_whisper_and_a_sneeze_in_short_files_get_their_reasons(odd_sounds, features):
    assert statuses(odd_sounds, features) == [WHISPERED, NOT_SPEECH]


@pytest.mark.parametrize("features", ["w2v-bert", "whisper"])
def test_tearful_quiet_and_screamed_speech_counts_also_by_telephone(corpora, tmp_path, features):
    """These are RAVDESS's strong sadness, calm and strong fear. The networks learnt from none of it."""
    names = "04-02-01-01-02", "04-02-02-01-20", "02-01-01-01-09", "06-02-01-01-12"
    paths = [next((corpora / "ravdess").rglob(f"03-01-{name}.flac")) for name in names]
    calls = [written(tmp_path / f"{path.stem}.wav", telephone(read_audio(path))) for path in paths]
    faint = [written(tmp_path / f"faint {path.stem}.wav", 0.2 * read_audio(path)) for path in paths]
    assert statuses([*paths, *calls, *faint], features) == ["ok"] * 12


def test_the_microphone_gives_the_same_reasons(odd_sounds, speech):
    stream = StreamPredictor(LivePredictor(load_starter()), interims=False)
    sound, _ = joined([speech[1], *odd_sounds])
    events = [event for block in np.array_split(sound, 40) for event in stream.feed(block)]
    assert isinstance(events[0], LiveUtterance)
    assert all(isinstance(event, NoClass) for event in events[1:])
    assert [event.reason for event in events[1:3]] == [WHISPERED, NOT_SPEECH]


def kinds_of_events(predictor, path):
    stream, blocks = StreamPredictor(predictor), np.array_split(joined([path])[0], 40)
    return {type(event) for block in blocks for event in stream.feed(block)}


def test_a_whisper_moves_neither_the_live_plot_nor_what_is_learnt_of_the_voice(odd_sounds, speech):
    predictor, probe = LivePredictor(load_starter()), Utterance(0, read_audio(speech[2]))
    before = predictor.predict(probe).prediction
    assert kinds_of_events(predictor, odd_sounds[0]) == {NoClass}
    assert predictor.predict(probe).prediction == before
    assert kinds_of_events(predictor, speech[1]) == {InterimPrediction, LiveUtterance}
    assert predictor.predict(probe).prediction != before


@pytest.fixture
def sentences(corpora):
    """One woman reads these."""
    return sorted((corpora.parent / "sounds" / "read-speech" / "1998").iterdir())


def statuses_by_clip(clips, path):
    """Join clips into a long recording. Return the statuses within each clip, and the number of voices."""
    sound, spans = joined(clips)
    assert len(sound) > 30 * RATE
    rows = predict(None, [Recording(written(path, sound))])
    assert all(bool(each.label) == (each.status == "ok") for each in rows)
    found = [
        {each.status for each in rows if start < (each.start + each.end) / 2 < end} for start, end in spans
    ]
    return found, len({each.segment.turn.voice for each in rows})


def test_a_cry_and_a_sneeze_in_a_long_recording_get_no_class_and_no_voice(sentences, odd_sounds, tmp_path):
    cry = min((odd_sounds[1].parents[1] / "baby-cry").iterdir())
    clips = sentences[1], cry, sentences[2], odd_sounds[1], sentences[3]
    expected = [{"ok"}, {NOT_SPEECH}, {"ok"}, {NOT_SPEECH}, {"ok"}]
    assert statuses_by_clip(clips, tmp_path / "home.wav") == (expected, 1)


@pytest.mark.parametrize("whispers", [(3, 6), (1, 3, 2, 6, 7)])
def test_whispers_in_a_long_recording_are_no_second_voice(sentences, tmp_path, whispers):
    order = 1, 3, 2, 6, 7
    made = {at: written(tmp_path / f"{at}.wav", whispered(read_audio(sentences[at]))) for at in whispers}
    clips = [made.get(at, sentences[at]) for at in order]
    expected = [{WHISPERED if at in whispers else "ok"} for at in order]
    assert statuses_by_clip(clips, tmp_path / "diary.wav") == (expected, 1)


def test_a_whisper_gets_its_reason_in_a_recording_of_under_30_s_too(sentences, tmp_path):
    whisper = written(tmp_path / "whisper.wav", whispered(read_audio(sentences[3])))
    sound, _ = joined([sentences[2], whisper])
    assert len(sound) < 30 * RATE
    rows = predict(None, [Recording(written(tmp_path / "short.wav", sound))])
    assert (rows[0].status, rows[-1].status) == ("ok", WHISPERED)


def test_a_whisper_that_the_user_takes_back_counts(sentences, tmp_path):
    whisper = written(tmp_path / "whisper.wav", whispered(read_audio(sentences[3])))
    sound, _ = joined([sentences[1], whisper, sentences[2], sentences[6], sentences[7]])
    recordings = [Recording(written(tmp_path / "diary.wav", sound))]
    first, *others = (each.segment for each in predict(None, recordings) if each.status == WHISPERED)
    voices = VoiceSettings().keeping(first.voice.key, take_back(first.voice.diarisation, first.turn)[0])
    rows = predict(None, recordings, selection=Selection(voices=voices))
    assert next(each for each in rows if each.recording.span == first.recording.span).label
    assert sum(each.status == WHISPERED for each in rows) == len(others)


def test_a_scrap_that_is_cut_out_of_running_sound_is_too_little_to_refuse(odd_sounds):
    def status(*spans):
        recordings = [Recording(odd_sounds[0], span=span) for span in spans]
        return features_of(recordings, "w2v-bert").segments[0].status

    assert status((0, 0.9)) == WHISPERED
    assert status((0, 0.9), (0.9, 1.8)) == "ok"
    assert status((0, 1.2), (1.2, 1.8)) == WHISPERED
