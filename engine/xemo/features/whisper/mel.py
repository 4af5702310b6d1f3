"""Whisper's log-mel spectrogram, at one fixed loudness."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.data.arrays import Matrix, Samples

BANDS = 80
_WINDOW = 400
_HOP = 160
_LOUDNESS = 0.1  # root mean square of the loud frames
_FULL_SCALE_POWER = 750  # the sum of the bands for a root mean square of 1
_FLOOR_DB = -60.0  # Whisper's own is -80, which lets in the noise of codecs and of quiet 16-bit files
# Resamplers and codecs each roll off in their own way above 7.3 kHz.
_TRUSTED_BANDS = 78


def _filter_bank() -> Matrix:
    """Return triangles of equal area on Slaney's mel scale, which is linear to 1 kHz, then logarithmic."""
    mels = np.linspace(0, 15 + 27 * np.log(8) / np.log(6.4), BANDS + 2)
    edges = np.where(mels < 15, mels * 200 / 3, 1000 * 6.4 ** ((mels - 15) / 27))
    bins = np.fft.rfftfreq(_WINDOW, 1 / 16000)
    triangles = [
        np.interp(bins, corners, [0, 2 / np.ptp(corners), 0]) for corners in sliding_window_view(edges, 3)
    ]
    return np.stack(triangles).astype(np.float32)


# The bank is nearly all zeros. Summing only the rest is quick, and wakes no BLAS threads.
_FILTERS = _filter_bank()
_BAND_OF, _BINS = _FILTERS.nonzero()
_BAND_STARTS = np.searchsorted(_BAND_OF, np.arange(BANDS))
_HANN = np.hanning(_WINDOW + 1)[:-1].astype(np.float32)


def mel_power(samples: Samples) -> Matrix:
    """Return the power in each band, a row for every 10 ms, as Whisper measures it."""
    windows = sliding_window_view(np.pad(samples, _WINDOW // 2), _WINDOW)[:-1:_HOP]
    spectrum = np.fft.rfft(windows * _HANN, _WINDOW)
    power = spectrum.real**2 + spectrum.imag**2
    return np.add.reduceat(power[:, _BINS] * _FILTERS[_BAND_OF, _BINS], _BAND_STARTS, axis=1)


def levelled_power(samples: Samples) -> Matrix:
    """Return the power in each band, made independent of the clip's gain and original sample rate."""
    power = mel_power(samples / np.maximum(np.abs(samples).max(), np.float32(1e-20)))
    power = power.take(np.minimum(np.arange(BANDS), _TRUSTED_BANDS - 1), axis=1)
    total = power.sum(axis=1) + 1e-10
    # Weighting each frame by its amplitude leaves pauses out of the loudness.
    power *= _LOUDNESS**2 * _FULL_SCALE_POWER / np.average(total, weights=np.sqrt(total))
    floor = np.maximum(power.max().astype(np.float64) * 10 ** (_FLOOR_DB / 10), 1e-10)
    np.maximum(power, floor.astype(power.dtype), out=power)
    return power


def log_mel(power: Matrix) -> Matrix:
    """Put power on the logarithmic scale that Whisper was trained on."""
    return np.log10(power) / 4 + 1
