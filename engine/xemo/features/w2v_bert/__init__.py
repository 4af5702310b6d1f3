"""Features from the first five layers of w2v-BERT 2.0.

All neurons and frames are kept: dropping half of the neurons cost 4 points of UAR, and merging frames before
layer 4 cost 2. With no rounding, every output is within 0.002 of that of `transformers` in float32; in 8
bits, as shipped, the features have a cosine of over 0.99 with it. The same holds for Whisper's, and `pytest
-m slow tests/unit/features` checks both.
"""

from xemo.features.pretrained.store import EncoderStore
from xemo.features.pretrained.weights import Part, Weights
from xemo.features.w2v_bert.encoder import W2vBertEncoder
from xemo.features.w2v_bert.graph import build_graphs
from xemo.progress import SILENT, Progress

# The first number is the graphs'. The second stands for the windows, the filter bank and the pooling.
VERSION = "w2v-bert-2.0-1.1"

WEIGHTS = Weights(
    "facebook/w2v-bert-2.0",
    revision="da985ba0987f70aaeb84a80f2851cfac8c697a7b",
    header_sha256="5f040826a44c1a2b15d837de807a1372536c95400108ec6cd7c311951187ba34",
    megabytes=484,
    parts=(
        Part("feature_projection.", "408d950253ccaaf0e1e4b3923e4c588fc2325fb63fcde6478864b696db61efbe"),
        Part("encoder.layers.0.", "6815a43fb2e6f0919c057f3105116d35e9f5bd0681ef4a92a567a84b1d64f35a"),
        Part("encoder.layers.1.", "5b239ce9f03b2c2740fba6d1d392cdf7f49042b1e16cade8a2352842f2a741b2"),
        Part("encoder.layers.2.", "a5ef404411ba0273c301a8af628261dadfc0fc4197b44ec99473a9b10e64918c"),
        Part("encoder.layers.3.", "1494065cf8d01bd40eb69992a921a1cf9bbc0e2eee84b903a131f49c9c0b3e27"),
        Part("encoder.layers.4.", "6e8f62fca1105926206377de07b86642ad8e8bd421d92b8ac9f10d6050d1f742"),
    ),
)
STORE = EncoderStore("w2v-bert-2.0-1", WEIGHTS, build_graphs)


def load(progress: Progress = SILENT) -> W2vBertEncoder:
    """Load the encoder, downloading it first if need be."""
    return W2vBertEncoder(STORE.sessions(progress))
