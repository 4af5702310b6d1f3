"""Corrections by hand follow the sound."""

from dataclasses import replace

import pytest
import soundfile

from sounds import joined
from xemo.corpus.clips import Recording
from xemo.model.predict import predict
from xemo.progress import SILENT
from xemo.segments.recording_keys import RecordingKey
from xemo.segments.selection import Selection
from xemo.segments.voices import LEFT_OUT, VoiceSettings


def written(path, samples, title=""):
    with soundfile.SoundFile(path, "w", 16000, 1, "PCM_16") as file:
        if title:
            file.title = title
        file.write(samples)
    return path


def test_a_key_outlives_tags_and_lossless_conversion_but_not_an_edit(speech, tmp_path):
    samples = soundfile.read(speech[0], dtype="int16")[0]
    key = RecordingKey.of(written(tmp_path / "a.wav", samples), None, SILENT)
    for name in ("tagged.wav", "converted.flac"):
        other = RecordingKey.of(written(tmp_path / name, samples, "A title"), None, SILENT)
        assert other.content != key.content
        assert other.among([str(key)]) == str(key)
    assert not RecordingKey.of(written(tmp_path / "cut.wav", samples[1:]), None, SILENT).matches(str(key))
    assert not RecordingKey.of(tmp_path / "a.wav", 0, SILENT).matches(str(key))
    # Another computer's decoder may round differently, and format 2 stored the bytes' hash alone.
    assert key.matches(str(key._replace(sound="0" * 32)))
    assert key.matches(key.content)


@pytest.mark.usefixtures("encoders")
def test_speech_that_was_left_out_stays_out_after_a_new_title(speech, tmp_path):
    soundfile.write(path := tmp_path / "talk.wav", joined(speech[:13])[0], 16000)
    voice = predict(None, [Recording(path)])[0].segment.voice
    first, *rest = voice.diarisation.turns
    corrected = replace(voice.diarisation, turns=(replace(first, status=LEFT_OUT), *rest))
    selection = Selection(voices=VoiceSettings().keeping(voice.key, corrected))
    written(path, soundfile.read(path, dtype="int16")[0], "A new title")
    assert predict(None, [Recording(path)], selection=selection)[0].segment.status == LEFT_OUT
