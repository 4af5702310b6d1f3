"""Whispers, cries and sneezes get a reason in place of a class, and hard speech keeps its class."""

import numpy as np
import pytest
import soundfile

from made_up import features_of
from sounds import joined, telephone, whispered
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.corpus.clips import Recording
from xemo.features.sound_kinds import NOT_SPEECH, WHISPERED
from xemo.live.predictor import LivePredictor, LiveUtterance
from xemo.live.stream import NoClass, StreamPredictor
from xemo.model.starter import load_starter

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
    assert statuses([*paths, *calls], features) == ["ok"] * 8


def test_the_microphone_gives_the_same_reasons(odd_sounds, speech):
    stream = StreamPredictor(LivePredictor(load_starter()), interims=False)
    sound, _ = joined([speech[1], *odd_sounds])
    events = [event for block in np.array_split(sound, 40) for event in stream.feed(block)]
    assert isinstance(events[0], LiveUtterance)
    assert all(isinstance(event, NoClass) for event in events[1:])
    assert [event.reason for event in events[1:3]] == [WHISPERED, NOT_SPEECH]
