"""Around the encoders' networks, the graph computes the same features as NumPy does.

The real networks round to 8 bits, which would hide a small fault, so plain functions stand in for them.
"""

from types import SimpleNamespace

import numpy as np
import pytest

from traced import as_graph
from xemo.audio.decode import read_audio
from xemo.audio.trim import trim
from xemo.export.onnx.encoders import ENCODERS
from xemo.features import w2v_bert, whisper

NETWORKS = {
    w2v_bert.VERSION: [SimpleNamespace(run=lambda _, given: [np.tanh(given["frames"] + 0.1)])] * 4,
    whisper.VERSION: [
        SimpleNamespace(run=lambda _, given: [given["mel"][:, ::4] * (layer + 1) for layer in range(6)])
    ],
}


@pytest.mark.parametrize("version", ENCODERS)
def test_a_window_gets_the_same_row(version, speech):
    extractor = ENCODERS[version].extractor(NETWORKS[version])
    run = as_graph(lambda _, samples: [extractor(samples)], np.float32, ["length"])
    clips = [trim(read_audio(path)) for path in speech[::180]]
    for window in (*clips, clips[0][:320], np.pad(clips[1], 3200) / 1000):
        np.testing.assert_allclose(run(window)[0], extractor(window), atol=1e-4, strict=True)
