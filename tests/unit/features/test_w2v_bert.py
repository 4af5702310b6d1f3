"""The default encoder. The comparisons with `transformers` need it and torch, and run with `-m slow`."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnx
import pytest

from made_up import features_of
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.corpus.clips import Recording
from xemo.features import w2v_bert
from xemo.features.encoders import ENCODERS
from xemo.features.pretrained.operators import Graph
from xemo.features.pretrained.store import open_session
from xemo.features.w2v_bert import WEIGHTS
from xemo.features.w2v_bert.encoder import W2vBertEncoder
from xemo.features.w2v_bert.filter_bank import band_power, encoder_input
from xemo.features.w2v_bert.graph import build_graphs

LAYERS = len(WEIGHTS.parts) - 1


@pytest.fixture(scope="module")
def encoder(encoders):
    return w2v_bert.load()


@pytest.fixture(scope="module")
def clips(corpora):
    paths = [path for name in ("nemo", "ravdess") for path in sorted((corpora / name).rglob("*.flac"))[::400]]
    return [trim(read_audio(path)) for path in paths]


@pytest.fixture(scope="module")
def model(transformers):
    settings = {"revision": WEIGHTS.revision, "num_hidden_layers": LAYERS}
    return transformers.Wav2Vec2BertModel.from_pretrained(WEIGHTS.repository, **settings).requires_grad_(
        False
    )


def reference_layers(model, frames):
    import torch

    states = model(torch.tensor(frames[None]), output_hidden_states=True).hidden_states
    return [state[0].numpy() for state in states[1:]]


def test_the_level_does_not_matter(encoder, clips):
    assert encoder(clips[0] / 64) == pytest.approx(encoder(clips[0]), abs=1e-5)


def test_threads_get_the_same_rows(encoder, clips):
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(encoder, clips)), list(map(encoder, clips)))


@pytest.mark.parametrize("samples", [np.zeros(320), np.zeros(RATE), np.ones(RATE), np.eye(1, RATE)[0]])
def test_any_window_gives_a_finite_row(encoder, samples):
    row = encoder(samples.astype(np.float32))
    assert row.shape == (1024,)
    assert np.isfinite(row).all()


@pytest.mark.parametrize(("name", "matrices"), [("whisper", 26), ("w2v-bert", 8 * LAYERS)])
def test_no_pair_of_weights_can_overflow_16_bits_on_any_processor(encoders, name, matrices):
    with zipfile.ZipFile(ENCODERS[name].path) as archive:
        graphs = (onnx.load_from_string(archive.read(member)).graph for member in archive.namelist())
        constants = (onnx.numpy_helper.to_array(each) for graph in graphs for each in graph.initializer)
        largest = [np.abs(values.astype(int)).max() for values in constants if values.dtype == np.int8]
    assert len(largest) == matrices
    assert 2 * 255 * max(largest) < 2**15


def test_the_numbers_change_only_with_the_version(encoders, speech):
    """Caches and saved models rely on it. Processors round differently, hence the tolerance."""
    features = features_of([Recording(path) for path in speech[:3]], "w2v-bert")
    directions = np.random.default_rng(0).choice([-1, 1], (1024, 4)) / 32
    assert w2v_bert.VERSION == "w2v-bert-2.0-1.1"
    expected = [0.372, 0.195, 0.805, 0.117, 0.032, -0.051, 0.79, 0.185, 0.341, 0.093, 0.625, 0.1]
    assert (features.rows @ directions).ravel() == pytest.approx(expected, abs=0.023)


@pytest.mark.slow
def test_the_filter_bank_is_the_models_own(transformers, clips):
    expected = transformers.SeamlessM4TFeatureExtractor()(clips[0], sampling_rate=RATE).input_features[0]
    ours = encoder_input(band_power(clips[0]))
    assert np.abs(ours - expected[: len(ours)]).max() < 0.01


@pytest.mark.slow
def test_the_graph_is_exact_before_rounding(model, clips, monkeypatch):
    def in_float32(graph, value, weight, bias):
        return graph.apply("Add", graph.apply("MatMul", value, weight.T), bias.astype(np.float32))

    monkeypatch.setattr(Graph, "linear", in_float32)
    state = {name: tensor.numpy() for name, tensor in model.state_dict().items()}
    parts = ({name: state[part.prefix + name] for name in part.names(state)} for part in WEIGHTS.parts)
    exact, frames = (
        W2vBertEncoder(list(map(open_session, build_graphs(parts)))),
        encoder_input(band_power(clips[0])),
    )
    for ours, expected in zip(exact.layers(frames), reference_layers(model, frames), strict=True):
        assert np.abs(ours - expected).max() < 2e-3


@pytest.mark.slow
def test_the_shipped_encoder_stays_close(encoder, model, clips):
    for frames in (encoder_input(band_power(clip)) for clip in clips):
        ours, expected = (
            encoder.layers(frames)[-1].mean(axis=0),
            reference_layers(model, frames)[-1].mean(axis=0),
        )
        assert ours @ expected / np.linalg.norm(ours) / np.linalg.norm(expected) > 0.99
