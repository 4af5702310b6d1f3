"""The encoder against `transformers`. Run with `-m slow`, with torch and transformers installed."""

import numpy as np
import pytest
import soundfile

from xemo.audio.trim import trim
from xemo.features import whisper
from xemo.features.pretrained.operators import Graph
from xemo.features.pretrained.store import open_session
from xemo.features.whisper import WEIGHTS
from xemo.features.whisper.encoder import WhisperEncoder, pool
from xemo.features.whisper.graph import build_graph
from xemo.features.whisper.mel import levelled_power, log_mel, mel_power
from xemo.features.whisper.neurons import Neurons

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def encoder(encoders):
    return whisper.load()


@pytest.fixture(scope="module")
def model(transformers):
    return transformers.WhisperModel.from_pretrained(
        WEIGHTS.repository, revision=WEIGHTS.revision
    ).requires_grad_(False)


@pytest.fixture(scope="module")
def clips(corpora):
    """Polish and English, which played no part in choosing the neurons."""
    paths = [path for name in ("nemo", "ravdess") for path in sorted((corpora / name).rglob("*.flac"))[::150]]
    return [trim(soundfile.read(path, dtype="float32")[0]) for path in paths]


def reference_layers(model, mel):
    """The library's own modules, in float32, with the frames paired after the first layer."""
    import torch
    from torch.nn.functional import avg_pool1d, gelu, layer_norm

    encoder, outputs = model.encoder, []
    hidden = gelu(encoder.conv2(gelu(encoder.conv1(torch.tensor(mel.T[None]))))).mT
    hidden = hidden + encoder.embed_positions.weight[: hidden.shape[1]]
    for layer in encoder.layers[:6]:
        if len(outputs) == 1:
            hidden = avg_pool1d(hidden.mT, 2, ceil_mode=True).mT
        hidden = layer(hidden, None)
        outputs.append(layer_norm(hidden, (768,))[0].numpy())
    return outputs


def test_the_spectrogram_is_whispers(transformers, clips):
    clip = np.pad(clips[0], 320)  # the library mirrors the ends, where XEmo takes silence
    extractor = transformers.WhisperFeatureExtractor()
    expected = extractor(clip, sampling_rate=16_000, padding="longest").input_features[0].T
    ours = log_mel(mel_power(clip) + 1e-20)
    assert np.allclose(np.maximum(ours, expected.min()), expected, atol=1e-3)


def test_the_graph_is_exact_before_pruning_and_rounding(model, clips, monkeypatch):
    def in_float32(graph, value, weight, bias):
        return graph.apply("Add", graph.apply("MatMul", value, weight.T), bias.astype(np.float32))

    monkeypatch.setattr(Graph, "linear", in_float32)
    state = {f"model.{name}": tensor.numpy() for name, tensor in model.state_dict().items()}
    parts = ({name: state[part.prefix + name] for name in part.names(state)} for part in WEIGHTS.parts)
    exact = WhisperEncoder(
        open_session(build_graph(parts, [Neurons(np.ones(3072, bool), np.zeros(3072))] * 6))
    )
    mel = log_mel(levelled_power(clips[0]))
    for rows in (mel, mel[:-2]):  # an odd and an even number of frames
        for ours, expected in zip(exact.layers(rows), reference_layers(model, rows), strict=True):
            assert np.abs(ours - expected).max() < 2e-3


def test_the_shipped_encoder_stays_close(encoder, model, clips):
    for power in map(levelled_power, clips):
        mel, loudness = log_mel(power), power.sum(axis=1)
        ours, expected = pool(encoder.layers(mel), loudness), pool(reference_layers(model, mel), loudness)
        cosine = ours @ expected / np.linalg.norm(ours) / np.linalg.norm(expected)
        assert cosine > 0.99
