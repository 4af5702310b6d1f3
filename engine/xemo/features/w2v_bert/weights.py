"""Which of w2v-BERT 2.0's weights the encoder needs, and their checksums."""

from xemo.features.pretrained.weights import Part, Weights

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
