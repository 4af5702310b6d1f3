"""The stem and the conformer layers of w2v-BERT as ONNX graphs, for a window of any length.

Each layer is a graph of its own, because loading one holds up the window's thread until it is done.
"""

from collections.abc import Iterator

import numpy as np

from xemo.features.pretrained.operators import Graph
from xemo.features.pretrained.weights import Tensors

_HEADS = 16
_FRAMES_BACK, _FRAMES_AHEAD = 64, 8
"""Attention tells distances apart up to this many frames back and ahead."""


def build_graphs(parts: Iterator[Tensors]) -> Iterator[bytes]:
    """Yield the graph of the stem, and then that of each layer.

    Each takes `frames`, shaped (1, frames, width), and gives the input of the next.
    """
    yield _stem(next(parts))
    yield from map(_layer, parts)


def _stem(stem: Tensors) -> bytes:
    """Build the graph that projects the input. It stays in float32, being a thousandth of the work."""
    graph = Graph("frames")
    projected = graph.apply(
        "MatMul", _normalise(graph, "frames", stem, "layer_norm"), stem["projection.weight"].T
    )
    return graph.finish([graph.apply("Add", projected, stem["projection.bias"])])


def _layer(layer: Tensors) -> bytes:
    """Build the graph of one conformer layer."""
    graph = Graph("frames")
    hidden = graph.apply("Add", "frames", _feed_forward(graph, "frames", layer, "ffn1"))
    hidden = graph.apply("Add", hidden, _attention(graph, hidden, layer))
    hidden = graph.apply("Add", hidden, _convolution(graph, hidden, layer))
    hidden = graph.apply("Add", hidden, _feed_forward(graph, hidden, layer, "ffn2"))
    return graph.finish([_normalise(graph, hidden, layer, "final_layer_norm")])


def _feed_forward(graph: Graph, hidden: str, layer: Tensors, name: str) -> str:
    """Add a feed-forward block with its output halved, as a conformer's two such blocks are."""
    inner, outer = f"{name}.intermediate_dense", f"{name}.output_dense"
    wide = graph.normalised_linear(
        hidden, layer, f"{name}_layer_norm", layer[f"{inner}.weight"], layer[f"{inner}.bias"]
    )
    return graph.linear(_swish(graph, wide), layer[f"{outer}.weight"] / 2, layer[f"{outer}.bias"] / 2)


def _attention(graph: Graph, hidden: str, layer: Tensors) -> str:
    """Add a layer's self-attention block, and return the name of its output."""
    weight, bias = (
        np.concatenate([layer[f"self_attn.linear_{name}.{kind}"] for name in "qkv"])
        for kind in ("weight", "bias")
    )
    joint = graph.normalised_linear(hidden, layer, "self_attn_layer_norm", weight, bias)
    query, key, value = _split(graph, joint, 3, len(bias))
    by_distance = _distance_scores(graph, query, layer)
    mixed = graph.apply("MultiHeadAttention", query, key, value, "", "", by_distance, num_heads=_HEADS)
    return graph.linear(mixed, layer["self_attn.linear_out.weight"], layer["self_attn.linear_out.bias"])


def _distance_scores(graph: Graph, query: str, layer: Tensors) -> str:
    """Add the attention scores that depend on the distance between two frames.

    Each query is multiplied by each distance's embedding once, and every pair of frames looks its score up.
    """
    embeddings = layer["self_attn.distance_embedding.weight"]
    size = embeddings.shape[1]
    heads = graph.apply("Transpose", graph.apply("Reshape", query, [1, -1, _HEADS, size]), perm=[0, 2, 1, 3])
    scores = graph.apply("MatMul", heads, embeddings.T / size**0.5)
    count = graph.apply("Squeeze", graph.apply("Shape", query, start=1, end=2))
    times = graph.apply("Range", np.array(0, np.int64), count, np.array(1, np.int64))
    distances = graph.apply("Sub", times, graph.apply("Unsqueeze", times, [1]))
    distances = graph.apply("Min", graph.apply("Max", distances, [-_FRAMES_BACK]), [_FRAMES_AHEAD])
    columns = graph.apply("Expand", graph.apply("Add", distances, [_FRAMES_BACK]), [1, _HEADS, 1, 1])
    return graph.apply("GatherElements", scores, columns, axis=3)


def _convolution(graph: Graph, hidden: str, layer: Tensors) -> str:
    """Add a layer's gated convolution block, and return the name of its output."""
    kernels = layer["conv_module.depthwise_conv.weight"]
    width, _, taps = kernels.shape
    weight = layer["conv_module.pointwise_conv1.weight"][..., 0]
    joint = graph.normalised_linear(hidden, layer, "conv_module.layer_norm", weight, np.zeros(2 * width))
    value, gate = _split(graph, joint, 2, 2 * width)
    gated = graph.apply("Mul", value, graph.apply("Sigmoid", gate))
    # The frames are treated as an image one pixel high, for which the runtime has a quick depthwise kernel.
    image = graph.apply("Transpose", graph.apply("Reshape", gated, [1, 1, -1, width]), perm=[0, 3, 1, 2])
    image = graph.apply("Conv", image, kernels[:, :, None], group=width, pads=[0, taps - 1, 0, 0])
    mixed = graph.apply("Reshape", graph.apply("Transpose", image, perm=[0, 2, 3, 1]), [1, -1, width])
    mixed = _swish(graph, _normalise(graph, mixed, layer, "conv_module.depthwise_layer_norm"))
    return graph.linear(mixed, layer["conv_module.pointwise_conv2.weight"][..., 0], np.zeros(width))


def _split(graph: Graph, value: str, count: int, width: int) -> list[str]:
    """Split a value's `width` channels into `count` equal parts."""
    step = width // count
    return [graph.apply("Slice", value, [start], [start + step], [2]) for start in range(0, width, step)]


def _normalise(graph: Graph, value: str, tensors: Tensors, name: str) -> str:
    return graph.apply("LayerNormalization", value, tensors[f"{name}.weight"], tensors[f"{name}.bias"])


def _swish(graph: Graph, value: str) -> str:
    return graph.apply("QuickGelu", value, alpha=1.0)
