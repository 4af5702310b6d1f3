"""The graph cuts an utterance into the same windows as XEmo does."""

import numpy as np
import pytest

from sounds import joined, noise
from traced import as_graph
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.speech import FRAME
from xemo.audio.trim import trim
from xemo.audio.windows import speech_windows
from xemo.export.onnx import windows


def without_swell(clip):
    """Return speech in which each of the detector's frames is equally loud, as in a hum."""
    speech = trim(clip)
    frames = speech[: len(speech) // FRAME * FRAME].reshape(-1, FRAME)
    return (0.1 * frames / frames.std(axis=1, keepdims=True)).ravel()


@pytest.fixture(scope="module")
def sounds(speech, corpora):
    """Sounds that between them take every path: pauses, long stretches, noises, and no speech at all."""
    clips = list(map(read_audio, speech[::60]))
    gap, click = np.zeros(RATE // 4, np.float32), np.array([0, 1, -1, 0], np.float32)
    noises = sorted(path for path in (corpora.parent / "sounds" / "noises").rglob("*") if path.is_file())
    made = [
        *(joined(speech[:4], pause)[0] for pause in (0.3, 0.5, 0.8)),
        np.concatenate([trim(clip) / clip.std() / 20 for clip in clips]),
        np.concatenate([gap, gap, clips[0] / 1000, gap]),
        np.concatenate([0.5 * noise("tone", 0.5), gap, clips[1]]),
        clips[2] + 0.1,
        *(np.concatenate([clips[2], gap, gap, gap, trim(each)[RATE // 4 :][:3400], gap]) for each in clips),
        np.concatenate([without_swell(clips[0]), gap, gap, gap, clips[1]]),
        np.concatenate([gap, click]),
        np.concatenate([click, gap, click]),
        noise("hiss", 0.25),
        noise("tone", 9),
    ]
    heard = [read_audio(path) for path in noises[::8]]
    before_speech = [np.concatenate([each[: 2 * RATE], clips[4]]) for each in heard]
    return [each.astype(np.float32) for each in (*clips, *made, *heard, *before_speech) if each.any()]


@pytest.mark.parametrize(
    ("traced", "original"),
    [(windows.speech_windows, speech_windows), (windows.whole_utterance, lambda samples: [trim(samples)])],
)
def test_the_windows_hold_the_same_samples(traced, original, sounds):
    run = as_graph(traced, np.float32, ["length"])
    for sound in sounds:
        (speech, edges), expected = run(sound), original(sound)
        assert np.diff(edges).tolist() == list(map(len, expected))
        np.testing.assert_allclose(speech, np.concatenate(expected), atol=1e-7)
