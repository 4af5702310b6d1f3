"""The Whisper features, with the real weights and real speech."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
import pytest
import soundfile
from scipy.signal import resample_poly
from sklearn.linear_model import RidgeClassifier

from xemo.audio.signal import RATE, Converter
from xemo.audio.trim import FRAME, trim
from xemo.features import whisper
from xemo.features.pretrained.operators import Graph


@pytest.fixture(scope="module")
def encoder(encoders):
    return whisper.load()


def noise(length, level):
    return np.random.default_rng(length).normal(0, level, length).astype(np.float32)


def saved(samples, rate, container, subtype=None):
    """The clip after a trip through a file, at another rate, made with another resampler."""
    file = io.BytesIO()
    soundfile.write(file, resample_poly(samples, rate, RATE).clip(-1, 1), rate, subtype, format=container)
    file.seek(0)
    converter = Converter(rate)
    block = soundfile.read(file, dtype="float32", always_2d=True)[0]
    return np.concatenate([converter.convert(block), converter.finish()])


CHANGES = {
    "26 dB quieter in 16 bits": lambda x: saved(x / 20, RATE, "WAV", "PCM_16"),
    "a constant offset": lambda x: x + np.float32(0.05),
    "quiet noise around it": lambda x: np.concatenate([noise(23_457, 1e-3), x, noise(9_001, 1e-3)]),
    "FLAC at 44.1 kHz": lambda x: saved(x, 44_100, "FLAC"),
    "MP3 at 48 kHz": lambda x: saved(x, 48_000, "MP3"),
    "Vorbis at 22 kHz": lambda x: saved(x, 22_050, "OGG"),
}


@pytest.fixture(scope="module")
def clips(speech):
    return [soundfile.read(path, dtype="float32")[0] for path in speech[::14]]


@pytest.fixture(scope="module")
def rows(encoder, clips):
    return np.array([encoder(clip) for clip in clips])


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES.keys())
def test_how_a_clip_was_stored_does_not_change_its_class(encoder, speech, clips, rows, change):
    emotions = [path.stem[5] for path in speech[::14]]
    classifier = RidgeClassifier(alpha=rows.var(axis=0).sum()).fit(rows, emotions)
    before, after = rows[::4], np.array([encoder(change(clip)) for clip in clips[::4]])
    assert list(classifier.predict(after)) == list(classifier.predict(before))
    assert np.std(after - before) < 0.25 * np.std(rows - rows.mean(axis=0))


@pytest.mark.parametrize("length", [1, 97, 160, 12_345, 20 * RATE])
def test_digital_silence_of_any_length_changes_nothing(encoder, clips, rows, length):
    assert np.array_equal(encoder(np.pad(clips[0], (length, length // 3))), rows[0])


@pytest.mark.parametrize("gain", [2.0**-20, 2.0**12])
def test_gain_changes_nothing(encoder, clips, rows, gain):
    assert np.array_equal(encoder(clips[0] * np.float32(gain)), rows[0])


def test_steady_noise_is_cut_even_when_it_is_not_far_under_the_speech(clips):
    extra = [len(trim(np.concatenate([noise(30_011, x.std() / 10), x]))) - len(trim(x)) for x in clips]
    assert np.abs(extra).max() <= 6 * FRAME


def test_a_click_and_a_long_pause_are_cut(clips):
    clip, gap = trim(clips[0]), np.zeros(3 * RATE, np.float32)
    assert abs(len(trim(np.concatenate([noise(80, 0.5), gap, clip]))) - len(clip)) <= FRAME
    assert abs(len(trim(np.concatenate([clip, gap, clip]))) - 2 * len(clip) - 10 * FRAME) <= 2 * FRAME


def test_a_clip_does_not_depend_on_the_others_or_on_threads(encoder, clips, rows):
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(encoder, clips[7::-1])), rows[7::-1])


@pytest.mark.parametrize(
    "samples",
    [np.zeros(4000), np.ones(4000), np.eye(1, 4000)[0], noise(4000, 1e-30), noise(30 * RATE, 0.1)],
    ids=["silence", "a constant", "one sample", "all but silence", "a full 30 s"],
)
def test_odd_input_gives_a_finite_row(encoder, samples):
    row = encoder(samples.astype(np.float32))
    assert (row.shape, row.dtype) == ((2304,), np.float32)
    assert np.isfinite(row).all()


def test_the_largest_products_do_not_saturate():
    graph, weight = Graph("value"), np.array([[1.0], [-1.0]]).repeat(256, axis=1)
    session = onnxruntime.InferenceSession(graph.finish([graph.linear("value", weight, np.zeros(2))]))
    [result] = session.run(None, {"value": np.ones((16, 256), np.float32)})
    assert np.allclose(result, [256, -256])


def test_the_numbers_change_only_with_the_version(rows):
    """Caches and saved models rely on it. Processors round differently, hence the tolerance."""
    directions = np.random.default_rng(0).choice([-1, 1], (rows.shape[1], 8))
    expected = {"whisper-small-2.1": [1.72, -26.45, -17.32, -6.41, -0.83, -24.2, -17.53, 14.01]}
    assert rows.mean(axis=0) @ directions == pytest.approx(expected[whisper.VERSION], abs=0.15)
