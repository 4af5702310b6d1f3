"""Cutting an utterance into windows of speech, each about as long as the clips that models learn from.

Models of the w2v-BERT features depend on every number here: a change needs a new version of those features.
"""

from collections.abc import Iterator

import numpy as np

from xemo.audio.segmenter import PAUSE, STILL_LIKELY
from xemo.audio.signal import RATE
from xemo.audio.speech import FRAME, SpeechDetector, is_speech
from xemo.audio.trim import trim
from xemo.data.arrays import Indices, Mask, Samples, Vector

LONGEST = 4 * RATE
"""The most samples in a window."""
SHORTEST = RATE // 4
"""The fewest samples in a stretch of speech that is worth keeping."""
MARGIN = 3
"""The frames that are kept on each side of speech, since the detector hears a word a little late."""
GAP = 4
"""Frames of speech that lie further apart than this belong to different bursts of sound."""
_SURE, _SURE_FRAMES = 0.7, 5
"""Speech is sure where the detector's mean probability over this many frames is at least this high."""
_LEVEL = 0.05
"""The typical amplitude to which a sound is scaled before the detector hears it."""


def speech_windows(samples: Samples) -> list[Samples]:
    """Cut an utterance into one or more windows, without the silence, beeps and bangs around its speech."""
    samples = np.trim_zeros(samples)
    stretches = [trim(each) for each in _spoken_stretches(samples)] if len(samples) > FRAME else []
    # The detector misses some screams and whispers.
    kept = [each for each in stretches if len(each) >= SHORTEST] or [trim(samples)]
    return [window for each in kept for window in _split(each)]


def _spoken_stretches(samples: Samples) -> Iterator[Samples]:
    """Yield the stretches of speech between pauses, as the segmenter of long recordings would find them."""
    centred = samples - samples.mean()
    frames = levelled_frames(centred)
    speech = SpeechDetector().probabilities(frames.ravel())
    sure = is_sure_speech(speech)
    for run in _runs(np.flatnonzero(speech >= STILL_LIKELY), PAUSE):
        # The detector half believes in a sneeze or a cough, so a stretch begins and ends with sure speech.
        bursts = [burst for burst in _runs(run, GAP) if sure[burst].any()]
        if bursts and is_speech(frames[run], speech[run]):
            yield samples[max(bursts[0][0] - MARGIN, 0) * FRAME : (bursts[-1][-1] + 1 + MARGIN) * FRAME]


def _runs(frames: Indices, gap: int) -> list[Indices]:
    """Split a list of frame numbers wherever two neighbours are more than `gap` apart."""
    return np.split(frames, np.flatnonzero(np.diff(frames) > gap) + 1)


def levelled_frames(centred: Samples) -> Samples:
    """Cut a sound into the detector's frames, at the one level at which the detector hears all speech."""
    gain = _LEVEL / np.maximum(_usual_level(centred), 1e-9)
    levelled: Samples = centred * gain.astype(np.float32)
    return np.pad(levelled, (0, -levelled.size % FRAME)).reshape(-1, FRAME)


def is_sure_speech(probabilities: Vector) -> Mask:
    """Mark the frames around which the detector is sure that it hears speech."""
    return np.convolve(probabilities, np.full(_SURE_FRAMES, 1 / _SURE_FRAMES))[_SURE_FRAMES // 2 :] >= _SURE


def _usual_level(samples: Samples) -> np.float64:
    """Return the amplitude of a typical frame, which neither pauses nor a single bang can move.

    It is a median in which each frame is weighted by the square root of its amplitude.
    """
    levels = np.sort(samples[: samples.size // FRAME * FRAME].reshape(-1, FRAME).std(axis=1))
    counts = np.sqrt(levels).cumsum()
    level: np.float64 = levels[np.searchsorted(counts, counts[-1] / 2)].astype(np.float64)
    return level


def _split(speech: Samples) -> Iterator[Samples]:
    """Cut a stretch at the softest moment near its middle, again and again, until no part is too long."""
    if len(speech) <= LONGEST:
        yield speech
        return
    cut = softest_moment(speech)
    yield from _split(speech[:cut])
    yield from _split(speech[cut:])


def softest_moment(speech: Samples) -> np.intp:
    """Return the first sample of the softest frame in the middle half of a stretch."""
    power: Vector = speech[: speech.size // FRAME * FRAME].reshape(-1, FRAME).var(axis=1)
    edge = power.size // 4
    return (edge + np.convolve(power, np.ones(5), "same")[edge:-edge].argmin()) * FRAME
