"""Features from the first layers of Whisper's encoder.

Stored models and voices name this version, so its numbers must never change.
"""

from xemo.features.pretrained.store import EncoderStore, EncoderUnavailable
from xemo.features.pretrained.weights import Part, Weights
from xemo.features.whisper.encoder import WhisperEncoder
from xemo.features.whisper.graph import build_graph
from xemo.features.whisper.neurons import load_neurons
from xemo.progress import SILENT, Progress

__all__ = ["STORE", "VERSION", "EncoderUnavailable", "load"]

VERSION = "whisper-small-2.1"

WEIGHTS = Weights(
    "openai/whisper-small",
    revision="973afd24965f72e36ca33b3055d56a652f456b4d",
    header_sha256="918322850d76fa8260924036aca82f00f308d56e63c542a5150ee0b98f45a534",
    megabytes=183,
    parts=(
        Part(
            "model.encoder.",
            "3f707e75939f1ffc492fb4a11bdf61de6966cf1ca29d2eaac421cb24558daf6d",
            only=("conv", "embed_positions"),
        ),
        Part("model.encoder.layers.0.", "2f4faa65b7315d66f7f5874c5542a523f713f3785c049081767a92afea4169cd"),
        Part("model.encoder.layers.1.", "d3515c9499f9f395cb1e6494fed400aa025875b39c1d5038bcfbcc0a07054be8"),
        Part("model.encoder.layers.2.", "80ec3df4969203708d0e8696598e8817550c02cc910f553e4c3e7de1ba0d50c0"),
        Part("model.encoder.layers.3.", "76c9ad05107db38f25c2289e34bb87587285c94d473291f924b8bd2bc5ddf776"),
        Part("model.encoder.layers.4.", "38be00f3ecc644af450c06b99f1c06ed8e0ee37b4834da24407795aa2460f9de"),
        Part("model.encoder.layers.5.", "8e86fe61b88ccbad0547a16364a9c2170f4a2902cc2b6ac340fb9767b5d4024e"),
    ),
)
STORE = EncoderStore("whisper-small-2", WEIGHTS, lambda parts: [build_graph(parts, load_neurons())])


def load(progress: Progress = SILENT) -> WhisperEncoder:
    """Load the encoder, downloading it first if need be."""
    return WhisperEncoder(*STORE.sessions(progress))
