"""The first layers of Whisper's encoder as an ONNX graph, for a clip of any length."""

from collections.abc import Iterator

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.features.pretrained.operators import END, Graph, times
from xemo.features.pretrained.weights import Tensors
from xemo.features.whisper.neurons import Neurons

_HEADS = 12
_FULL_RATE_LAYERS = 1


def build_graph(parts: Iterator[Tensors], neurons: list[Neurons]) -> bytes:
    """Build the encoder's graph, which gives each layer's normalised output.

    Its input `mel` is shaped (1, rows, bands), and each output (1, frames, width).
    """
    graph = Graph("mel")
    hidden = _stem(graph, next(parts))
    outputs = []
    for index, (layer, kept) in enumerate(zip(parts, neurons, strict=True)):
        if index == _FULL_RATE_LAYERS:
            hidden = _merge_pairs(graph, hidden)
        hidden = graph.apply("Add", hidden, _attention(graph, hidden, layer))
        hidden = graph.apply("Add", hidden, _feed_forward(graph, hidden, layer, kept))
        outputs.append(graph.apply("LayerNormalization", hidden, np.ones_like(layer["fc2.bias"])))
    return graph.finish(outputs)


def _stem(graph: Graph, stem: Tensors) -> str:
    """Add the two convolutions and the position embeddings that come before the layers."""
    hidden = _convolution(graph, "mel", stem["conv1.weight"], stem["conv1.bias"], stride=1)
    hidden = _convolution(graph, hidden, stem["conv2.weight"], stem["conv2.bias"], stride=2)
    frames = graph.apply("Shape", hidden, start=1, end=2)
    return graph.apply("Add", hidden, graph.apply("Slice", stem["embed_positions.weight"], [0], frames))


def _convolution(graph: Graph, value: str, weight: Matrix, bias: Vector, stride: int) -> str:
    """Add a convolution over three frames and its GELU. The frames side by side make it a matrix product."""
    padded = graph.apply("Pad", value, [0, 1, 0, 0, 1, 0])
    taps = [
        graph.apply("Slice", padded, [tap], [end], [1], [stride]) for tap, end in enumerate((-2, -1, END))
    ]
    flat = weight.transpose(0, 2, 1).reshape(len(weight), -1)
    return graph.apply("Gelu", graph.linear(graph.apply("Concat", *taps, axis=2), flat, bias))


def _merge_pairs(graph: Graph, hidden: str) -> str:
    """Average each two frames. Emotion moves slowly, so this halves the work and costs no accuracy."""
    padded = graph.apply(
        "Pad", hidden, [0, 0, 0, 0, 1, 0], mode="edge"
    )  # an odd last frame pairs with itself
    first = graph.apply("Slice", padded, [0], [-1], [1], [2])
    second = graph.apply("Slice", padded, [1], [END], [1], [2])
    return graph.apply("Mean", first, second)


def _attention(graph: Graph, hidden: str, layer: Tensors) -> str:
    """Add a layer's self-attention block, and return the name of its output."""
    weight = np.concatenate([layer[f"self_attn.{name}_proj.weight"] for name in "qkv"])
    query_bias, value_bias = layer["self_attn.q_proj.bias"], layer["self_attn.v_proj.bias"]
    bias = np.concatenate([query_bias, np.zeros_like(query_bias), value_bias])
    joint = graph.normalised_linear(hidden, layer, "self_attn_layer_norm", weight, bias)
    width = len(query_bias)
    thirds = [graph.apply("Slice", joint, [third * width], [(third + 1) * width], [2]) for third in range(3)]
    mixed = graph.apply("MultiHeadAttention", *thirds, num_heads=_HEADS)
    return graph.linear(mixed, layer["self_attn.out_proj.weight"], layer["self_attn.out_proj.bias"])


def _feed_forward(graph: Graph, hidden: str, layer: Tensors, neurons: Neurons) -> str:
    """Add a layer's feed-forward block, with the dropped neurons replaced by their mean outputs."""
    kept = neurons.kept
    inner = graph.normalised_linear(
        hidden, layer, "final_layer_norm", layer["fc1.weight"][kept], layer["fc1.bias"][kept]
    )
    bias = layer["fc2.bias"] + times(layer["fc2.weight"], neurons.resting)
    return graph.linear(graph.apply("Gelu", inner), layer["fc2.weight"][:, kept], bias)
