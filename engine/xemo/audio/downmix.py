"""Keeping channels from cancelling in their mean, as they do where a cable is wired the wrong way round."""

import numpy as np

from xemo.data.arrays import Samples

_CANCELLED = 0.25
"""Channels cancel if their sum has less than this share of the power that unrelated ones would have.

Ordinary stereo stays far above it.
"""
_BETTER = 1.5
"""Inverted channels are restored once the plain sum has this many times the power of the corrected one."""


class Polarity:
    """Inverts the channels that oppose the rest, and keeps them inverted through the pauses."""

    def __init__(self, channels: int) -> None:
        self._signs = np.ones(channels, np.float32)

    def aligned(self, second: Samples) -> Samples:
        """Return about a second of sound, shaped (frames, channels), with opposing channels inverted."""
        centred = second - second.mean(axis=0)
        products = centred.T @ centred
        if self._signs @ products @ self._signs < _CANCELLED * products.trace():
            signs = np.where(products[products.diagonal().argmax()] < 0, -1, 1).astype(np.float32)
            self._signs = signs * signs[0]
        elif products.sum() > _BETTER * (self._signs @ products @ self._signs):
            self._signs = np.ones_like(self._signs)
        return second * self._signs
