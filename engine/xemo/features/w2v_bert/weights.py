"""Which of w2v-BERT 2.0's weights the encoder needs, where they lie, and their checksums."""

from xemo.features.pretrained.weights import Part, Weights

# In the order in which the file holds them.
_STEM: dict[str, tuple[int, ...]] = {
    "layer_norm.bias": (160,),
    "layer_norm.weight": (160,),
    "projection.bias": (1024,),
    "projection.weight": (1024, 160),
}
_LAYER: dict[str, tuple[int, ...]] = {
    "conv_module.depthwise_conv.weight": (1024, 1, 31),
    "conv_module.depthwise_layer_norm.bias": (1024,),
    "conv_module.depthwise_layer_norm.weight": (1024,),
    "conv_module.layer_norm.bias": (1024,),
    "conv_module.layer_norm.weight": (1024,),
    "conv_module.pointwise_conv1.weight": (2048, 1024, 1),
    "conv_module.pointwise_conv2.weight": (1024, 1024, 1),
    "ffn1.intermediate_dense.bias": (4096,),
    "ffn1.intermediate_dense.weight": (4096, 1024),
    "ffn1.output_dense.bias": (1024,),
    "ffn1.output_dense.weight": (1024, 4096),
    "ffn1_layer_norm.bias": (1024,),
    "ffn1_layer_norm.weight": (1024,),
    "ffn2.intermediate_dense.bias": (4096,),
    "ffn2.intermediate_dense.weight": (4096, 1024),
    "ffn2.output_dense.bias": (1024,),
    "ffn2.output_dense.weight": (1024, 4096),
    "ffn2_layer_norm.bias": (1024,),
    "ffn2_layer_norm.weight": (1024,),
    "final_layer_norm.bias": (1024,),
    "final_layer_norm.weight": (1024,),
    "self_attn.distance_embedding.weight": (73, 64),
    "self_attn.linear_k.bias": (1024,),
    "self_attn.linear_k.weight": (1024, 1024),
    "self_attn.linear_out.bias": (1024,),
    "self_attn.linear_out.weight": (1024, 1024),
    "self_attn.linear_q.bias": (1024,),
    "self_attn.linear_q.weight": (1024, 1024),
    "self_attn.linear_v.bias": (1024,),
    "self_attn.linear_v.weight": (1024, 1024),
    "self_attn_layer_norm.bias": (1024,),
    "self_attn_layer_norm.weight": (1024,),
}

_PARTS = (
    Part(
        "feature_projection.",
        _STEM,
        2_321_398_904,
        "408d950253ccaaf0e1e4b3923e4c588fc2325fb63fcde6478864b696db61efbe",
    ),
    Part(
        "encoder.layers.0.",
        _LAYER,
        91_256,
        "6815a43fb2e6f0919c057f3105116d35e9f5bd0681ef4a92a567a84b1d64f35a",
    ),
    Part(
        "encoder.layers.1.",
        _LAYER,
        96_812_408,
        "5b239ce9f03b2c2740fba6d1d392cdf7f49042b1e16cade8a2352842f2a741b2",
    ),
    Part(
        "encoder.layers.2.",
        _LAYER,
        1_160_745_080,
        "a5ef404411ba0273c301a8af628261dadfc0fc4197b44ec99473a9b10e64918c",
    ),
    Part(
        "encoder.layers.3.",
        _LAYER,
        1_644_350_840,
        "1494065cf8d01bd40eb69992a921a1cf9bbc0e2eee84b903a131f49c9c0b3e27",
    ),
    Part(
        "encoder.layers.4.",
        _LAYER,
        1_741_071_992,
        "6e8f62fca1105926206377de07b86642ad8e8bd421d92b8ac9f10d6050d1f742",
    ),
)
WEIGHTS = Weights("facebook/w2v-bert-2.0", "da985ba0987f70aaeb84a80f2851cfac8c697a7b", _PARTS)
