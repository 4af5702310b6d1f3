"""Pitch by autocorrelation, with the settings that are usual for speech.

P. Boersma, "Accurate short-term analysis of the fundamental frequency and the harmonics-to-noise ratio of a
sampled sound", Proceedings of the Institute of Phonetic Sciences 17, 1993.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Samples, Vector

STEP = RATE // 100
FLOOR_HZ, CEILING_HZ = 75, 600
_WIDTH = 3 * RATE // FLOOR_HZ
_WINDOW = np.hanning(_WIDTH + 2)[1:-1].astype(np.float32)
_FFT = 1024
_FINER = 2
"""The autocorrelation has this many lags a sample. With one, a sharp peak loses to the octave below."""
_CANDIDATES = 8
_SILENCE, _VOICING = 0.03, 0.45
_OCTAVE_COST, _JUMP_COST, _SWITCH_COST = 0.01, 0.35, 0.14


def frames_of(samples: Samples) -> Matrix:
    """Return a frame centred on every 10 ms, with its mean subtracted and a Hann window applied."""
    frames = sliding_window_view(np.pad(samples, _WIDTH // 2, "edge"), _WIDTH)[::STEP]
    tapered: Matrix = (frames - frames.mean(axis=1, keepdims=True)) * _WINDOW
    return tapered


def pitch_of(frames: Matrix) -> Vector:
    """Return the pitch of each frame in Hz, or 0 where the frame is not voiced."""
    hertz, strengths = _candidates(frames)
    peaks = np.abs(frames[:, _WIDTH // 3 : -_WIDTH // 3]).max(axis=1)
    unvoiced = _VOICING + np.maximum(0, 2 - peaks / max(peaks.max(), 1e-9) * (1 + _VOICING) / _SILENCE)
    return _best_path(np.column_stack([np.zeros(len(frames)), hertz]), np.column_stack([unvoiced, strengths]))


def _autocorrelation(frames: Matrix) -> Matrix:
    """Return each frame's autocorrelation, scaled to 1 at lag 0, up to the period of the lowest pitch."""
    spectra = np.fft.rfft(frames, _FFT)
    lags = np.fft.irfft(spectra.real**2 + spectra.imag**2, _FINER * _FFT)[:, : _FINER * RATE // FLOOR_HZ + 2]
    return lags / np.maximum(lags[:, :1], 1e-20)


def _candidates(frames: Matrix) -> tuple[Matrix, Matrix]:
    """Return the frequencies and strengths of the highest peaks in each frame's autocorrelation."""
    first = _FINER * RATE // CEILING_HZ + 1
    lags = _autocorrelation(frames) / _autocorrelation(_WINDOW[None])
    before, at, after = lags[:, first - 1 : -2], lags[:, first:-1], lags[:, first + 1 :]
    is_peak = (at > before) & (at >= after) & (at > _VOICING / 2)
    # Find the top of the parabola through each peak and its neighbours.
    shifts = np.divide(after - before, 2 * (2 * at - before - after), out=np.zeros_like(at), where=is_peak)
    heights = at + shifts * (after - before) / 4
    hertz = _FINER * RATE / (np.arange(first, first + at.shape[1], dtype=np.float32) + shifts)
    heights = np.where(heights > 1, 1 / np.maximum(heights, 1), heights)
    strengths = np.where(is_peak, heights - _OCTAVE_COST * np.log2(CEILING_HZ / hertz), -np.inf)
    best = np.argpartition(-strengths, _CANDIDATES, axis=1)[:, :_CANDIDATES]
    return np.take_along_axis(hertz, best, 1), np.take_along_axis(strengths, best, 1)


def _best_path(hertz: Matrix, strengths: Matrix) -> Vector:
    """Choose a pitch for each frame by Viterbi search, preferring strong candidates and few jumps.

    The first candidate of each frame must be the one that stands for "unvoiced".
    """
    octaves = np.log2(np.maximum(hertz, 1))
    costs = _JUMP_COST * np.abs(octaves[1:, :, None] - octaves[:-1, None, :])
    costs[:, 0, 1:] = costs[:, 1:, 0] = _SWITCH_COST
    gains, totals = strengths[1:, :, None] - costs, [strengths[0]]
    for gain in gains:
        totals.append((gain + totals[-1]).max(axis=1))
    path = [int(totals[-1].argmax())]
    for earlier in (gains + np.array(totals)[:-1, None, :]).argmax(axis=2).tolist()[::-1]:
        path.append(earlier[path[-1]])
    return hertz[np.arange(len(hertz)), path[::-1]]
