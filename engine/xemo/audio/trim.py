"""Cutting a clip down to its speech, in whole frames. The silence around it does not alter the result."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from xemo.data.arrays import Samples

FRAME = 320
"""The number of samples in one of the encoder's frames, which lasts 20 ms."""

# Levels are in decibels from the clip's loud frames.
_LOUD_FRAMES = 5
"""Levels count from the softest of this many loudest frames, so that one click does not set the scale."""
_SILENT_DB = -35.0
_BACKGROUND_DB = -12.0
# Background noise differs from soft speech by holding its level for this long.
_STEADY_FRAMES = 8
_STEADY_RANGE_DB = 5.0
_SHORTEST_SOUND_FRAMES = 4
"""A sound that stands alone and is shorter than this is a click."""
_PAUSE_FRAMES = 5
"""This many frames are kept from each end of a pause."""


def trim(samples: Samples) -> Samples:
    """Return the speech in a clip, as one or more whole frames with no constant offset."""
    sound = np.trim_zeros(samples).astype(np.float64)
    if not len(sound):
        return np.zeros(FRAME, np.float32)
    sound = np.pad(sound - sound.mean(), 2 * FRAME)
    power = speech_band_power(sound)

    # Frames are counted from the loudest instant and not from the first sample,
    # so that silence of any length, put in front, leaves every frame as it was.
    start = (int(power.argmax()) - FRAME // 2) % FRAME
    count = (len(sound) - start) // FRAME
    frames = sound[start : start + count * FRAME].reshape(count, FRAME)
    kept = frames[frames_to_keep(power[start + FRAME // 2 :: FRAME][:count])].ravel()
    return np.asarray(kept - kept.mean(), np.float32)


def speech_band_power(sound: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the power around each sample from about 200 to 1,800 Hz, a band that every recording keeps."""
    band = _moving_mean(sound, 5) - _moving_mean(sound, 61)
    return _moving_mean(_moving_mean(band**2, FRAME + 1), FRAME // 2 + 1)


def _moving_mean(values: NDArray[np.float64], width: int) -> NDArray[np.float64]:
    sums = np.pad(values, (width // 2 + 1, width // 2)).cumsum()
    means: NDArray[np.float64] = (sums[width:] - sums[:-width]) / width
    return means


def frames_to_keep(power: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark the frames to keep, given their power: those with lasting sound, and the edges of pauses."""
    level = 10 * np.log10(np.maximum(power, 1e-30))
    level -= np.sort(level)[-np.minimum(_LOUD_FRAMES, level.size)]
    sounding = (level > _SILENT_DB) & ~_is_background(level)
    lasting = _windows(sounding, _SHORTEST_SOUND_FRAMES).min(axis=1)
    keep = _cover(lasting, _SHORTEST_SOUND_FRAMES, _PAUSE_FRAMES)
    heard = keep & sounding
    from_first, until_last = heard.cumsum() > 0, heard[::-1].cumsum()[::-1] > 0
    # Where no sound lasts, the clicks are all that there is to keep.
    chosen: NDArray[np.bool_] = (keep & from_first & until_last) | (sounding & ~lasting.any())
    return chosen


def _is_background(level: NDArray[np.float64]) -> NDArray[np.bool_]:
    """Mark the frames that are both soft and steady in level, as background noise is."""
    windows = _windows(level, _STEADY_FRAMES)
    steady = (np.ptp(windows, axis=1) < _STEADY_RANGE_DB) & (windows.max(axis=1) < _BACKGROUND_DB)
    # A steady stretch takes with it the two frames at each end in which it fades in or out.
    return _cover(steady, _STEADY_FRAMES, 2) & (level < _BACKGROUND_DB)


def _windows(values: NDArray[Any], width: int) -> NDArray[Any]:
    """Return the `width` values that start at each frame, with zeros past the end."""
    return sliding_window_view(np.pad(values, (0, width - 1)), width)


def _cover(starts: NDArray[np.bool_], width: int, margin: int) -> NDArray[np.bool_]:
    """Mark the frames of the chosen windows, and `margin` more on each side."""
    return np.convolve(starts, np.ones(width + 2 * margin))[margin:][: starts.size] > 0
