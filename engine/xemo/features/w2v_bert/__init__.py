"""Features from the first five layers of w2v-BERT 2.0. See docs/encoder.md."""

from collections.abc import Iterator

from xemo.features.pretrained.store import EncoderStore
from xemo.features.pretrained.weights import Tensors
from xemo.features.w2v_bert.encoder import W2vBertEncoder
from xemo.features.w2v_bert.weights import WEIGHTS
from xemo.progress import SILENT, Progress

# The first number is the graphs'. The second stands for the windows, the filter bank and the pooling.
VERSION = "w2v-bert-2.0-1.1"


def _build(parts: Iterator[Tensors]) -> Iterator[bytes]:
    from xemo.features.w2v_bert.graph import build_graphs  # only installing needs onnx

    return build_graphs(parts)


STORE = EncoderStore("w2v-bert-2.0-1", WEIGHTS, _build)


def load(progress: Progress = SILENT) -> W2vBertEncoder:
    return W2vBertEncoder(STORE.sessions(progress))
