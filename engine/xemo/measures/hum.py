"""Taking the hum of the mains out of an utterance, since a pitch tracker would follow it as a low voice.

Hum is a set of tones at multiples of 50 or 60 Hz. Unlike a voice's harmonics, each keeps its phase for
seconds. So it can be measured where the speech leaves it bare, and then subtracted under the speech too.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from xemo.audio.signal import RATE
from xemo.data.arrays import Samples, Vector

_BIN_HZ = 10
_WIDTH = RATE // _BIN_HZ
_HOP = _WIDTH // 4
_WINDOW = np.hanning(_WIDTH + 1)[:-1].astype(np.float32)
_TONES_HZ = sorted({*range(50, 1201, 50), *range(60, 1201, 60)})
_OFF_TUNE = 0.005
"""The mains and the recorder's clock together put a tone off its frequency by at most this share."""
_FEWEST_FRAMES = 12
_SHORTEST_SILENCE = 32
"""This many zeros in a row are digital silence, which has no hum to subtract."""
_LEAST_STEADINESS = 0.6
"""The share of the power in a tone's bin that a steady tone must explain."""
_FAINTEST, _LOUDEST = 10**-4.5, 0.25
"""These are shares of the loudest frame's power. Fainter hum does no harm, and a louder tone is the voice."""
_FOLLOWING = np.hanning(4 * RATE // _HOP + 1)
"""Each tone is averaged over these four seconds, which lets it drift slowly."""


def without_hum(samples: Samples) -> Samples:
    """Subtract every steady tone of the mains. Sound that has none is returned as it is."""
    frames = sliding_window_view(np.pad(samples, (0, _WIDTH)), _WIDTH)[::_HOP]
    # Padding and noise gates silence the hum too, and so say nothing about it.
    is_open = np.count_nonzero(frames, axis=1) > 0.9 * _WIDTH
    if is_open.sum() < _FEWEST_FRAMES:
        return samples
    # A tone's bin then holds its amplitude, and the window spreads half as much power again to either side.
    spectra = np.fft.rfft(frames * _WINDOW)[:, : _WIDTH // 4] * (2 / _WINDOW.sum())
    powers = np.abs(spectra) ** 2
    loudest = powers[:, 2:].sum(axis=1).max() / 1.5
    hum, steady_power = np.zeros(len(samples)), 0.0
    for hertz in _TONES_HZ:
        at = hertz // _BIN_HZ
        # The less sound a frame has around the tone, the more of that is the tone itself.
        around = powers[:, at - 2 : at + 3].sum(axis=1, dtype=float) + _FAINTEST * loudest + 1e-20
        weights = is_open * (around[is_open].min() / around) ** 2
        exact, amplitudes = _steady_tone(spectra[:, at], weights, hertz)
        if np.mean(np.abs(amplitudes) ** 2) > _FAINTEST * loudest:
            places = np.arange(len(samples))
            smooth = np.interp(places, np.arange(len(frames)) * _HOP + _WIDTH // 2, amplitudes)
            hum += (smooth * np.exp(2j * np.pi * exact / RATE * places)).real
            # Over all frames, speech averages out and the hum stays. So does a voice that holds this note.
            turning = np.exp(-2j * np.pi * exact / RATE * _HOP * np.flatnonzero(is_open))
            steady_power += abs(np.mean(spectra[is_open, at] * turning)) ** 2
    if not 0 < steady_power < _LOUDEST * loudest:
        return samples
    is_sounding = np.convolve(samples != 0, np.ones(_SHORTEST_SILENCE), "same") > 0
    return (samples - hum * is_sounding).astype(np.float32)


def _steady_tone(
    heard: NDArray[np.complex64], weights: Vector, hertz: int
) -> tuple[float, NDArray[np.complex128]]:
    """Return the exact frequency of the tone in one bin, and its complex amplitude at each frame.

    The amplitudes are zero unless the frames agree on its phase.
    """
    starts = np.arange(len(heard)) * _HOP / RATE
    still = heard * np.exp(-2j * np.pi * hertz * starts)
    offsets = np.fft.fftfreq(16 * len(heard), _HOP / RATE)
    fits = np.abs(np.fft.fft(weights * still, len(offsets))) * (np.abs(offsets) <= _OFF_TUNE * hertz)
    offset = float(offsets[fits.argmax()])
    still *= np.exp(-2j * np.pi * offset * (starts + _WIDTH / 2 / RATE))
    amplitudes = _moving_sum(weights * still) / (_moving_sum(weights) + 1e-30)
    is_steady = np.sum(weights * np.abs(still - amplitudes) ** 2) < (1 - _LEAST_STEADINESS) * np.sum(
        weights * np.abs(still) ** 2
    )
    return hertz + offset, amplitudes * is_steady


def _moving_sum(values: NDArray[np.inexact]) -> NDArray[np.complex128]:
    """Return a weighted moving sum of the values, over the window `_FOLLOWING`."""
    half = len(_FOLLOWING) // 2
    return np.asarray(np.convolve(values, _FOLLOWING)[half:-half], complex)
