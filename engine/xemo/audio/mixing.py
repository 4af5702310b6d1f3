"""Mixing the separate tracks of a meeting, where no file holds their mix."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from xemo.audio.decode import BLOCK_SECONDS
from xemo.audio.signal import NO_SAMPLES, RATE
from xemo.data.arrays import Samples


def mixed(tracks: Sequence[Iterable[Samples]]) -> Iterator[Samples]:
    """Yield the sum of some streams, until the longest has ended. A single stream passes unchanged."""
    if len(tracks) == 1:
        yield from tracks[0]
        return
    streams, held, size = list(map(iter, tracks)), [NO_SAMPLES] * len(tracks), BLOCK_SECONDS * RATE
    while True:
        for number, stream in enumerate(streams):
            while len(held[number]) < size and (block := next(stream, None)) is not None:
                held[number] = np.concatenate([held[number], block])
        if not (length := min(size, max(map(len, held)))):
            return
        yield np.sum([np.pad(each[:length], (0, max(0, length - len(each)))) for each in held], axis=0)
        held = [each[length:] for each in held]
