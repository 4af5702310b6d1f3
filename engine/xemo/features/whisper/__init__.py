"""Features from the first layers of Whisper's encoder.

Stored models and voices name this version, so its numbers must never change.
"""

from xemo.features.pretrained.errors import EncoderUnavailable
from xemo.features.pretrained.store import EncoderStore
from xemo.features.whisper.encoder import WhisperEncoder
from xemo.features.whisper.graph import build_graph
from xemo.features.whisper.neurons import load_neurons
from xemo.features.whisper.weights import WEIGHTS
from xemo.progress import SILENT, Progress

__all__ = ["STORE", "VERSION", "EncoderUnavailable", "load"]

VERSION = "whisper-small-2.1"

STORE = EncoderStore("whisper-small-2", WEIGHTS, lambda parts: [build_graph(parts, load_neurons())])


def load(progress: Progress = SILENT) -> WhisperEncoder:
    return WhisperEncoder(*STORE.sessions(progress))
