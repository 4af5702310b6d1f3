"""Features from the first layers of Whisper's encoder, through ONNX Runtime. See docs/encoder.md."""

from collections.abc import Callable

from xemo.arrays import Row, Samples
from xemo.errors import XemoError
from xemo.features.whisper.errors import EncoderUnavailable
from xemo.features.whisper.store import GRAPH_VERSION, encoder_path, install, is_installed, read_graph
from xemo.features.whisper.weights import DOWNLOAD_BYTES
from xemo.language import tr
from xemo.progress import SILENT, Progress

__all__ = [
    "DOWNLOAD_BYTES",
    "VERSION",
    "EncoderUnavailable",
    "encoder_path",
    "install",
    "is_installed",
    "load",
]

# Raise the last number whenever trimming, the spectrogram or pooling changes.
VERSION = f"whisper-small-{GRAPH_VERSION}.1"


def load(progress: Progress = SILENT) -> Callable[[Samples], Row]:
    """The extractor. The first use downloads and prepares it, as does a use that finds it damaged."""
    from xemo.features.whisper.encoder import Encoder  # ONNX Runtime is slow to import

    graph = read_graph()
    if graph is None:
        install(progress)
        graph = read_graph()
    if graph is None:
        raise XemoError(tr("Cannot read the speech encoder, {}.").format(encoder_path()))
    return Encoder(graph)
