"""Recognising a copy of a clip by its sound, in any encoding, at any level, and with any silence around it.

The fine ripple of a whole clip's spectrum comes from the exact timing of its parts, which no speaker repeats
and which codecs keep. A fingerprint is the signs of that ripple's transform, at lags from 50 to 306 ms.
Neither speech nor a voice can be had back from it. Models store it, so it must never change.
"""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from xemo.audio.signal import RATE
from xemo.data.arrays import Mask, Samples, chunks
from xemo.progress import SILENT, Progress

BYTES = 64
_BITS = 8 * BYTES
_MOST_DIFFERING_BITS = _BITS // 4
"""Copies differ in at most this many bits. Two takes of the same words differ in about half of all."""
_LAGS = slice(400, None, 4)  # at 8 kHz


def fingerprint(samples: Samples) -> bytes:
    """Return the `BYTES` bytes by which a copy of this clip can be recognised."""
    size = 2 ** (len(samples) + RATE).bit_length()
    band = _telephone_band(size)
    spectrum = np.abs(np.fft.rfft(samples, size)[: len(band)]) * band
    # A hum, which all clips from one room share, must not outweigh the speech.
    ripple = np.fft.irfft(np.minimum(spectrum, np.sort(spectrum)[-len(band) // 60]))
    return np.packbits(ripple[_LAGS][:_BITS] > 0).tobytes()


@cache
def _telephone_band(size: int) -> Samples:
    """Return the gain of a telephone's pass band for each bin up to 4 kHz of an FFT of this size.

    Its edges slope, since sharp ones would ring alike in all short clips.
    """
    hertz = np.fft.rfftfreq(size, 1 / RATE)[: size // 4 + 1]
    return np.asarray(np.interp(hertz, (200, 400, 2800, 3400), (0, 1, 1, 0)), np.float32)


def copies(
    some: Sequence[bytes], others: Sequence[bytes], progress: Progress = SILENT
) -> Iterator[tuple[int, int]]:
    """Yield the positions in `some` and `others` of each pair of fingerprints that are of the same sound.

    An empty fingerprint is a copy of nothing.
    """
    for columns in chunks(len(others), 8192):
        theirs = _signs(others[columns]).T
        for rows in chunks(len(some)):
            progress.check()
            agreeing = _signs(some[rows]) @ theirs >= _BITS - 2 * _MOST_DIFFERING_BITS
            yield from np.add(np.argwhere(agreeing), (rows.start, columns.start)).tolist()


def has_copy(some: Sequence[bytes], others: Sequence[bytes]) -> Mask:
    """Mark the fingerprints in `some` that have a copy in `others`."""
    return np.isin(np.arange(len(some)), list({position for position, _ in copies(some, others)}))


def _signs(fingerprints: Sequence[bytes]) -> Samples:
    """Unpack fingerprints into rows of -1 and 1. An empty one gives a row of zeros."""
    signs = np.zeros((len(fingerprints), _BITS), np.float32)
    bits = np.unpackbits(np.frombuffer(b"".join(fingerprints), np.uint8)).reshape(-1, _BITS)
    signs[np.array(list(map(bool, fingerprints)))] = 2 * bits.astype(np.int8) - 1
    return signs
