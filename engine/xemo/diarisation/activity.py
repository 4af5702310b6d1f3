"""What pyannote's segmentation model hears in speech: silence, two people at once, and a change of speaker.

The model was trained on windows of 10 s, and hears far less in shorter ones. The utterances are therefore
joined, without the long pauses between them, and heard in overlapping windows of that length.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xemo.audio.signal import RATE
from xemo.data.arrays import Matrix, Samples, Vector
from xemo.features.pretrained.store import Session

FRAME = 270
"""The number of samples from one of the model's frames to the next, which is 17 ms."""
_FIRST_CENTRE = 495
_WINDOW, _LONGEST_STEP = 10 * RATE, 9 * RATE
_BATCH = 60 * RATE
_SPEAKERS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])
"""This says which of three people speak in each of the model's classes."""
_CONTEXT_FRAMES = 30


@dataclass(frozen=True)
class Activity:
    """An utterance with three probabilities for each of its frames."""

    samples: Samples
    silence: Vector
    overlap: Vector
    change: Vector
    """How far those who speak next differ from those who spoke last, even in the utterance before."""


def activities(utterances: Iterable[Samples], session: Session) -> Iterator[Activity]:
    """Yield the activity in each of a recording's utterances, which come in order of time."""
    for batch in _batches(utterances):
        yield from _hear(batch, session)


def _batches(utterances: Iterable[Samples]) -> Iterator[list[Samples]]:
    batch: list[Samples] = []
    for each in utterances:
        if sum(map(len, batch)) >= _BATCH:
            yield batch
            batch = []
        batch.append(each)
    if batch:
        yield batch


def _hear(utterances: Sequence[Samples], session: Session) -> list[Activity]:
    joined = np.concatenate(utterances)
    last_start = max(0, len(joined) - _WINDOW)
    joined = np.pad(joined, (0, _WINDOW))
    sums = np.zeros((len(joined) // FRAME, 4))
    for first in np.linspace(0, last_start // FRAME, 1 + -(-last_start // _LONGEST_STEP)).astype(int):
        window = joined[None, None, first * FRAME : first * FRAME + _WINDOW]
        shares = np.exp(session.run(None, {"input_values": window})[0][0])
        signs = [shares[:, 0], shares[:, 4:].sum(axis=1), _change(shares @ _SPEAKERS), np.ones(len(shares))]
        # Where two windows overlap, the one that has more context on both sides counts for more.
        inwards = np.minimum(np.arange(len(shares)), np.arange(len(shares))[::-1])
        sums[first : first + len(shares)] += np.column_stack(signs) * (1 + inwards[:, None] ** 2)
    sums = sums[sums[:, 3] > 0]
    means, start, found = sums[:, :3] / sums[:, 3:], 0, []
    for each in utterances:
        centres = start + FRAME * (np.arange(len(each) // FRAME) + 0.5)
        frames = np.round((centres - _FIRST_CENTRE) / FRAME).astype(int).clip(0, len(means) - 1)
        found.append(Activity(each, *means[frames].T))
        start += len(each)
    return found


def _change(speaking: Matrix) -> Vector:
    """Compare who says the half second of speech before each frame with who says the one after it.

    The model numbers the people anew in each window, but this comparison does not depend on their numbers.
    """
    sums = np.pad(speaking.cumsum(axis=0), ((1, 0), (0, 0)))
    spoken = sums.sum(axis=1) + 1e-6 * np.arange(len(sums))
    before = sums[:-1] - sums[np.maximum(np.searchsorted(spoken, spoken[:-1] - _CONTEXT_FRAMES) - 1, 0)]
    after = (
        sums[np.minimum(np.searchsorted(spoken, spoken[:-1] + _CONTEXT_FRAMES), len(speaking))] - sums[:-1]
    )
    amounts = [each.sum(axis=1, keepdims=True) + 1e-6 for each in (before, after)]
    difference = np.abs(before / amounts[0] - after / amounts[1]).sum(axis=1) / 2
    # At the ends of a window there is too little on one side to compare.
    return np.asarray(difference * np.minimum(2 * np.minimum(*amounts)[:, 0] / _CONTEXT_FRAMES, 1))
