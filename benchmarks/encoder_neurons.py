"""Choose the feed-forward neurons that the encoder keeps, and write their table.

    python benchmarks/encoder_neurons.py FOLDER    (a copy of openai/whisper-small)

It listens to EmoDB alone (CC0), at varied speeds and in noise, and reads no labels.
Afterwards, add a new version of the features, since stored models need the old one.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import soundfile
import soxr

from common import CORPORA
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.data.arrays import Mask, Matrix, Vector
from xemo.features.pretrained.store import open_session
from xemo.features.pretrained.weights import FILE_NAME, Tensors, read_part
from xemo.features.whisper import WEIGHTS
from xemo.features.whisper.encoder import WhisperEncoder
from xemo.features.whisper.graph import build_graph
from xemo.features.whisper.mel import levelled_power, log_mel
from xemo.features.whisper.neurons import TABLE, Neurons

KEPT_VARIANCE = 0.99
BLOCK = 64  # products are quickest at multiples of this width


def spectrograms() -> Iterator[Matrix]:
    """Yield the encoder's input for every third clip of EmoDB, at a random speed and at times with noise."""
    random = np.random.default_rng(0)
    for path in sorted((CORPORA / "emodb" / "wav").iterdir())[::3]:
        samples = soxr.resample(soundfile.read(path)[0], RATE, RATE * random.uniform(0.8, 1.2))
        if random.random() < 0.4:
            samples += random.normal(0, samples.std() * 10 ** (-random.uniform(15, 40) / 20), len(samples))
        yield log_mel(levelled_power(trim(samples.astype(np.float32))))


def probe(stem: Tensors, layers: list[Tensors]) -> WhisperEncoder:
    """Build the unpruned encoder so that it gives its neurons' outputs in place of its layers'."""
    width = len(layers[0]["fc1.bias"])
    everything = [Neurons(np.ones(width, bool), np.zeros(width))] * len(layers)
    model = onnx.load_from_string(build_graph(iter([stem, *layers]), everything))
    activations = [node for node in model.graph.node if node.op_type == "Gelu"][-len(layers) :]
    for output, node in zip(model.graph.output, activations, strict=True):
        output.name = node.output[0]
    return WhisperEncoder(open_session(model.SerializeToString()))


def strongest(influence: Vector) -> Mask:
    """Mark the most influential neurons that together give `KEPT_VARIANCE`, in whole blocks."""
    order = np.argsort(-influence)
    needed = np.searchsorted(influence[order].cumsum(), KEPT_VARIANCE * influence.sum()) + 1
    return np.isin(np.arange(len(order)), order[: -(-needed // BLOCK) * BLOCK])


def main(folder: Path) -> None:
    stem, *layers = (read_part(folder / FILE_NAME, part) for part in WEIGHTS.parts)
    outputs = zip(*map(probe(stem, layers).layers, spectrograms()), strict=True)
    kept, resting = [], []
    for layer, clips in zip(layers, outputs, strict=True):
        frames = np.concatenate(clips)
        kept.append(strongest(frames.var(axis=0) * (layer["fc2.weight"] ** 2).sum(axis=0)))
        resting.append(np.where(kept[-1], 0, frames.mean(axis=0)).astype(np.float16))
    np.savez_compressed(TABLE, kept=kept, resting=resting)
    print("Neurons kept in each layer:", *np.sum(kept, axis=1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
