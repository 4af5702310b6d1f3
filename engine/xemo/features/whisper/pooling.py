"""From the encoder's frames to one row."""

import numpy as np

from xemo.arrays import Matrix, Row

_FIRST_LAYER = 3


def pool(layers: list[Matrix], mel: Matrix) -> Row:
    """Each channel's mean and standard deviation over time, averaged across the layers."""
    moments = [
        np.concatenate([frames.mean(axis=0), frames.std(axis=0)]) for frames in layers[_FIRST_LAYER - 1 :]
    ]
    return np.asarray(np.mean(moments, axis=0), np.float32)
