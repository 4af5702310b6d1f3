"""Features from the first five layers of w2v-BERT 2.0.

All neurons and frames are kept: dropping half of the neurons cost 4 points of UAR, and merging frames before
layer 4 cost 2. With no rounding, every output is within 0.002 of that of `transformers` in float32; in 8
bits, as shipped, the features have a cosine of over 0.99 with it. The same holds for Whisper's, and `pytest
-m slow tests/unit/features` checks both.
"""

from xemo.features.pretrained.store import EncoderStore
from xemo.features.w2v_bert.encoder import W2vBertEncoder
from xemo.features.w2v_bert.graph import build_graphs
from xemo.features.w2v_bert.weights import WEIGHTS
from xemo.progress import SILENT, Progress

# The first number is the graphs'. The second stands for the windows, the filter bank and the pooling.
VERSION = "w2v-bert-2.0-1.1"

STORE = EncoderStore("w2v-bert-2.0-1", WEIGHTS, build_graphs)


def load(progress: Progress = SILENT) -> W2vBertEncoder:
    return W2vBertEncoder(STORE.sessions(progress))
