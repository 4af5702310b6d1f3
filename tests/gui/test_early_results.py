"""The Recordings page shows each recording as soon as it is done."""

from threading import Event

import pytest
import soundfile

from sounds import joined
from xemo.corpus.load import gather_clips
from xemo.model.file import load_model
from xemo.model.predict import predict
from xemo.segments import pauses
from xemo.segments.selection import Selection
from xemo.segments.voices import VoiceSettings


@pytest.fixture
def talks(speech, tmp_path):
    paths = [tmp_path / f"{name}.wav" for name in ("first", "second")]
    for at, path in enumerate(paths):
        soundfile.write(path, joined(speech[13 * at : 13 * at + 13])[0], 16000)
    return paths


@pytest.fixture
def second_may_be_read(talks, monkeypatch):
    """Holds up the reading of the second file until it is set."""
    allowed, records = Event(), pauses._records

    def held_up(file, progress):
        while file.path == talks[1] and not allowed.wait(0.02):
            progress.check()
        return records(file, progress)

    monkeypatch.setattr(pauses, "_records", held_up)
    return allowed


@pytest.fixture
def page(window, small_model, talks, second_may_be_read, drop, until):
    window.project.set_model(load_model(small_model))
    window.project.set_voices(VoiceSettings(count=1))
    page = window.show_page("recordings")
    drop(*talks)
    until(lambda: page.tables.utterances.shown)
    return page


def test_the_first_recording_is_on_show_while_the_second_is_read(page, talks, second_may_be_read, until):
    assert {each.recording.path for each in page.tables.utterances.shown} == {talks[0]}
    assert "preliminary" in page.suggestions.text()
    assert not page.export_button.isEnabled()
    second_may_be_read.set()
    until(page.export_button.isEnabled)
    assert "preliminary" not in page.suggestions.text()
    expected = predict(
        page.project.model_in_use, gather_clips(talks), selection=Selection(voices=VoiceSettings(count=1))
    )
    assert [(each.recording, each.valence_score) for each in page.tables.utterances.shown] == [
        (each.recording, each.valence_score) for each in expected
    ]


def test_cancel_takes_the_preliminary_rows_away(page, click):
    click(page.job.cancel_button)
    assert not page.tables.isVisible()
    assert not page.project.state.recordings.paths
