"""The input of w2v-BERT: Kaldi's log-mel filter bank, with each band standardised over the window."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Samples

BANDS = 80
_WINDOW, _HOP, _FFT = 400, 160, 512
_EMPHASIS = np.float32(0.97)
_POVEY = (np.hanning(_WINDOW) ** 0.85).astype(np.float32)


def _filters() -> Matrix:
    """Return the mel filters, which are triangles on the mel scale from 20 Hz up."""
    bins = np.log1p(np.fft.rfftfreq(_FFT, 1 / RATE) / 700)
    edges = np.linspace(np.log1p(20 / 700), bins[-1], BANDS + 2)
    return np.array([np.interp(bins, each, [0, 1, 0]) for each in sliding_window_view(edges, 3)], np.float32)


# The bank is nearly all zeros. Summing only the rest is quick, and wakes no BLAS threads.
_FILTERS = _filters()
_BAND_OF, _BINS = _FILTERS.nonzero()
_BAND_STARTS = np.searchsorted(_BAND_OF, np.arange(BANDS))


def band_power(samples: Samples) -> Matrix:
    """Return the power in each mel band, with a row for every 10 ms."""
    frames = sliding_window_view(samples, _WINDOW)[::_HOP]
    frames = frames - frames.mean(axis=1, keepdims=True)
    frames -= _EMPHASIS * np.hstack([frames[:, :1], frames[:, :-1]])
    spectrum = np.fft.rfft(frames * _POVEY, _FFT)
    power = spectrum.real**2 + spectrum.imag**2
    return np.add.reduceat(power[:, _BINS] * _FILTERS[_BAND_OF, _BINS], _BAND_STARTS, axis=1)


def encoder_input(power: Matrix) -> Matrix:
    """Standardise each band's log power, and join the rows in pairs to give one for every 20 ms."""
    logs = np.log(power)
    logs = (logs - logs.mean(axis=0)) / np.sqrt(logs.var(axis=0, ddof=1) + 1e-7)
    pairs: Matrix = logs[: logs.shape[0] // 2 * 2].reshape(-1, 2 * BANDS)
    return pairs
