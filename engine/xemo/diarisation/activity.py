"""What pyannote's segmentation model hears in speech: silence, two people at once, and a change of speaker.

The model was trained on windows of 10 s, and hears far less in shorter ones. The utterances are therefore
joined, without the long pauses between them, and heard in overlapping windows of that length.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Samples, Vector
from xemo.features.pretrained.store import Session

FRAME, FIRST_CENTRE = 270, 495
"""The model gives a frame every 270 samples, or 17 ms. The first frame is centred on sample 495."""
CONTEXT_FRAMES = 30
"""Half a second on either side of a frame is compared, to see whether the speaker changes there."""
_WINDOW, _LONGEST_STEP = 10 * RATE, 9 * RATE
_BATCH = 60 * RATE
_SPEAKERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
"""This says which of three people speak in each of the model's classes."""
_LEVEL_FRAMES = 5
_LOUD_DB = 15


@dataclass(frozen=True)
class Activity:
    """An utterance, with its level and three probabilities for each of its frames."""

    samples: Samples
    decibels: Vector
    silence: Vector
    overlap: Vector
    change: Vector
    """This says, from 0 to 1, how far those who speak next differ from those who spoke last."""


def activities(utterances: Iterable[Samples], session: Session) -> Iterator[Activity]:
    """Yield the activity in each of a recording's utterances, which come in order of time."""
    for batch in _batches(utterances):
        yield from _hear_together(batch, session)


def activities_one_by_one(utterances: Iterable[Samples], session: Session) -> Iterator[Activity]:
    """Yield the activity in each utterance heard alone, as `VoiceSettings.earlier_search` needs it."""
    for samples in utterances:
        shares = _class_shares(samples, session)
        padded = np.pad(shares @ _SPEAKERS, ((CONTEXT_FRAMES, CONTEXT_FRAMES), (0, 0)))
        sums = sliding_window_view(padded, CONTEXT_FRAMES, axis=0).sum(axis=2)
        change = _difference(sums[: len(shares)], sums[CONTEXT_FRAMES:-1])
        yield Activity(samples, _decibels(samples, len(shares)), *_silence_and_overlap(shares), change)


def _batches(utterances: Iterable[Samples]) -> Iterator[list[Samples]]:
    """Group neighbouring utterances into about a minute of speech, so that memory use stays flat."""
    batch: list[Samples] = []
    for each in utterances:
        if sum(map(len, batch)) >= _BATCH:
            yield batch
            batch = []
        batch.append(each)
    if batch:
        yield batch


def _hear_together(utterances: Sequence[Samples], session: Session) -> Iterator[Activity]:
    """Run the model over the joined utterances, and yield each one's part of what it heard."""
    heard, start = _hear_in_windows(np.concatenate(utterances), session), 0
    for samples in utterances:
        count = max(1, (len(samples) - FIRST_CENTRE) // FRAME)
        frames = (round(start / FRAME) + np.arange(count)).clip(max=len(heard) - 1)
        (silence, overlap, change), decibels = heard[frames].T, _decibels(samples, count)
        # The model takes some voices for silence, though the speech detector has heard them.
        yield Activity(samples, decibels, silence * (decibels < decibels.max() - _LOUD_DB), overlap, change)
        start += len(samples)


def _hear_in_windows(samples: Samples, session: Session) -> Matrix:
    """Return the silence, overlap and change in each frame, averaged over the windows that hold it."""
    last_start = max(0, len(samples) - _WINDOW)
    samples = np.pad(samples, (0, _WINDOW))
    sums, weights = np.zeros((len(samples) // FRAME, 3)), np.zeros((len(samples) // FRAME, 1))
    for first in np.linspace(0, last_start // FRAME, 1 + -(-last_start // _LONGEST_STEP)).astype(int):
        shares = _class_shares(samples[first * FRAME : first * FRAME + _WINDOW], session)
        # Where two windows overlap, the one that has more context on both sides counts for more.
        inwards = np.minimum(np.arange(len(shares)), np.arange(len(shares))[::-1])
        weight, frames = 1 + inwards[:, None] ** 2, slice(first, first + len(shares))
        sums[frames] += weight * np.column_stack([*_silence_and_overlap(shares), _change(shares @ _SPEAKERS)])
        weights[frames] += weight
    covered = weights[:, 0] > 0
    return np.asarray(sums[covered] / weights[covered])


def _class_shares(samples: Samples, session: Session) -> Matrix:
    """Return the probability of each of the model's classes, with a row for each frame."""
    return np.asarray(np.exp(session.run(None, {"input_values": samples[None, None]})[0][0]))


def _silence_and_overlap(shares: Matrix) -> tuple[Vector, Vector]:
    """Return the probabilities that nobody speaks in each frame, and that two people do."""
    return shares[:, 0], shares[:, 4:].sum(axis=1)


def _change(speaking: Matrix) -> Vector:
    """Compare who says the half second of speech before each frame with who says the one after it.

    The model numbers the people anew in each window, but this comparison does not depend on their numbers.
    """
    sums = np.pad(speaking.cumsum(axis=0), ((1, 0), (0, 0)))
    spoken = sums.sum(axis=1) + 1e-6 * np.arange(len(sums))
    earliest = np.maximum(np.searchsorted(spoken, spoken[:-1] - CONTEXT_FRAMES) - 1, 0)
    latest = np.minimum(np.searchsorted(spoken, spoken[:-1] + CONTEXT_FRAMES), len(speaking))
    before, after = sums[:-1] - sums[earliest], sums[latest] - sums[:-1]
    # At the ends of a window there is too little on one side to compare.
    lesser_side = np.minimum(before.sum(axis=1), after.sum(axis=1))
    return np.asarray(_difference(before, after) * np.minimum(2 * lesser_side / CONTEXT_FRAMES, 1))


def _difference(before: Matrix, after: Matrix) -> Vector:
    """Return, from 0 to 1, how far the people's shares of the speech differ in each pair of rows."""
    shares = [each / (each.sum(axis=1, keepdims=True) + 1e-6) for each in (before, after)]
    return np.asarray(np.abs(shares[0] - shares[1]).sum(axis=1) / 2)


def _decibels(samples: Samples, count: int) -> Vector:
    """Return the level around each of the first `count` frames."""
    frames = np.pad(samples, (0, FIRST_CENTRE + FRAME))[FIRST_CENTRE - FRAME // 2 :][: FRAME * count]
    power = np.convolve(frames.reshape(-1, FRAME).var(axis=1), np.ones(_LEVEL_FRAMES), "same")[:count]
    return np.asarray(10 * np.log10(power + 1e-12))
