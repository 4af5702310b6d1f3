"""A prediction depends on the sound of the speech, and not on its length or on what lies around it."""

import numpy as np
import pytest
import soundfile

from sounds import joined, noise
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.windows import LONGEST, SHORTEST, speech_windows
from xemo.corpus.clips import Recording
from xemo.model.predict import predict
from xemo.model.starter import load_starter


def seconds(windows):
    return sum(map(len, windows)) / RATE


def test_unbroken_speech_is_cut_into_windows_and_none_of_it_is_lost(speech):
    clips = [np.concatenate(speech_windows(read_audio(path))) for path in speech[:12]]
    windows = speech_windows(np.concatenate([clip / clip.std() / 20 for clip in clips]))
    assert all(SHORTEST <= len(window) <= LONGEST for window in windows)
    assert seconds(windows) == pytest.approx(seconds(clips), rel=0.03)


def test_a_beep_before_the_speech_is_left_out(speech):
    for clip in map(read_audio, speech[:40:8]):
        led = np.concatenate([0.5 * noise("tone", 0.5), np.zeros(RATE // 4, np.float32), clip])
        assert seconds(speech_windows(led)) == pytest.approx(seconds(speech_windows(clip)), abs=0.1)


@pytest.mark.parametrize("sound", [np.zeros(RATE, np.float32), noise("hiss", 0.25), noise("tone", 30)])
def test_sound_without_speech_still_gets_a_window(sound):
    assert 0 < max(map(len, speech_windows(sound))) <= LONGEST


def test_a_long_turn_gets_the_prediction_of_its_sentences(corpora, encoders, tmp_path):
    def negative(paths):
        found = predict(load_starter(), list(map(Recording, paths)), adapt=False)
        return np.mean([each.probabilities["negative"] for each in found])

    for emotion in ("angry", "happy", "neutral"):
        clips = sorted((corpora / "tess").rglob(f"YAF*{emotion}.wav"))[:6]
        soundfile.write(tmp_path / f"{emotion}.wav", joined(clips, 0.2, floor=0)[0], RATE)
        assert negative([tmp_path / f"{emotion}.wav"]) == pytest.approx(negative(clips), abs=0.08)
