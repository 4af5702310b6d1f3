"""Which of whisper-small's weights the encoder needs, where they lie, and their checksums."""

from xemo.features.pretrained.weights import Part, Weights

# In the order in which the file holds them.
_STEM: dict[str, tuple[int, ...]] = {
    "conv1.bias": (768,),
    "conv1.weight": (768, 80, 3),
    "conv2.bias": (768,),
    "conv2.weight": (768, 768, 3),
    "embed_positions.weight": (1500, 768),
}
_LAYER: dict[str, tuple[int, ...]] = {
    "fc1.bias": (3072,),
    "fc1.weight": (3072, 768),
    "fc2.bias": (768,),
    "fc2.weight": (768, 3072),
    "final_layer_norm.bias": (768,),
    "final_layer_norm.weight": (768,),
    "self_attn.k_proj.weight": (768, 768),
    "self_attn.out_proj.bias": (768,),
    "self_attn.out_proj.weight": (768, 768),
    "self_attn.q_proj.bias": (768,),
    "self_attn.q_proj.weight": (768, 768),
    "self_attn.v_proj.bias": (768,),
    "self_attn.v_proj.weight": (768, 768),
    "self_attn_layer_norm.bias": (768,),
    "self_attn_layer_norm.weight": (768,),
}


_PARTS = (
    Part(
        "model.encoder.",
        _STEM,
        614_378_632,
        "3f707e75939f1ffc492fb4a11bdf61de6966cf1ca29d2eaac421cb24558daf6d",
    ),
    Part(
        "model.encoder.layers.0.",
        _LAYER,
        626_814_088,
        "2f4faa65b7315d66f7f5874c5542a523f713f3785c049081767a92afea4169cd",
    ),
    Part(
        "model.encoder.layers.1.",
        _LAYER,
        655_162_504,
        "d3515c9499f9f395cb1e6494fed400aa025875b39c1d5038bcfbcc0a07054be8",
    ),
    Part(
        "model.encoder.layers.2.",
        _LAYER,
        740_207_752,
        "80ec3df4969203708d0e8696598e8817550c02cc910f553e4c3e7de1ba0d50c0",
    ),
    Part(
        "model.encoder.layers.3.",
        _LAYER,
        768_556_168,
        "76c9ad05107db38f25c2289e34bb87587285c94d473291f924b8bd2bc5ddf776",
    ),
    Part(
        "model.encoder.layers.4.",
        _LAYER,
        796_904_584,
        "38be00f3ecc644af450c06b99f1c06ed8e0ee37b4834da24407795aa2460f9de",
    ),
    Part(
        "model.encoder.layers.5.",
        _LAYER,
        825_253_000,
        "8e86fe61b88ccbad0547a16364a9c2170f4a2902cc2b6ac340fb9767b5d4024e",
    ),
)
WEIGHTS = Weights("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d", _PARTS)
