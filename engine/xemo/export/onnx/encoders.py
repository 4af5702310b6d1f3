"""The features that a graph can compute, which are those of the speech encoders."""

from collections.abc import Callable
from dataclasses import dataclass

from xemo.export.onnx.graph import Traced, TracedGraph
from xemo.export.onnx.windows import Pieces, speech_windows, whole_utterance
from xemo.features import w2v_bert, whisper
from xemo.features.pretrained.store import EncoderStore, Session
from xemo.features.w2v_bert.encoder import W2vBertEncoder
from xemo.features.whisper.encoder import WhisperEncoder


@dataclass(frozen=True)
class Encoder:
    """How a graph gets from an utterance to the rows of one version of features."""

    store: EncoderStore
    windows: Callable[[TracedGraph, Traced], Pieces]
    """Cuts an utterance into the pieces that each get a row."""
    extractor: Callable[[list[Session]], Callable[[Traced], Traced]]
    """Takes the store's networks, and returns the function from one piece to its row."""
    width: int
    """The number of features in a row."""
    licence: str
    """The name of the encoder's licence among the resources."""


ENCODERS = {
    w2v_bert.VERSION: Encoder(w2v_bert.STORE, speech_windows, W2vBertEncoder, 1024, "w2v-BERT"),
    whisper.VERSION: Encoder(
        whisper.STORE, whole_utterance, lambda networks: WhisperEncoder(*networks).row, 2304, "Whisper"
    ),
}
"""The encoders, by the version of their features."""
