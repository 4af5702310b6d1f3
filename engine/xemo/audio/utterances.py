"""Finding what is analysed in a recording: the whole of a short one, or each utterance of a long one."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from xemo.audio.segmenter import Segmenter
from xemo.audio.shouts import ShoutFinder
from xemo.audio.signal import NO_SAMPLES, RATE, UnusableAudio, Utterance, peak
from xemo.audio.speech import has_speech
from xemo.data.arrays import Samples
from xemo.progress import SILENT, Progress

SHORTEST_SECONDS = 0.25
LONGEST_WHOLE_SECONDS = 30
_INAUDIBLE = 1e-3


def find_utterances(
    blocks: Iterable[Samples], start: float = 0.0, progress: Progress = SILENT
) -> Iterator[Utterance]:
    """Yield a short recording whole, or each utterance of a long one.

    If there is no utterance, raise `UnusableAudio` with the reason.
    """
    blocks = iter(blocks)
    opening = NO_SAMPLES
    for block in blocks:
        opening = np.concatenate([opening, block])
        if len(opening) > LONGEST_WHOLE_SECONDS * RATE:
            yield from between_pauses(chain([opening], blocks), start, progress)
            return
    if len(opening) == 0:
        raise UnusableAudio("empty")
    if len(opening) < SHORTEST_SECONDS * RATE:
        raise UnusableAudio(f"too short: under {SHORTEST_SECONDS} s")
    if not has_speech(opening):
        raise _no_speech(peak(opening - opening.mean()))
    yield Utterance(start, opening)


def between_pauses(blocks: Iterable[Samples], start: float, progress: Progress) -> Iterator[Utterance]:
    """Yield the utterances of a sound of any length, with any shouts that the speech detector missed."""
    segmenter, shouts = Segmenter(start), ShoutFinder(start)
    found, loudest, end = 0, 0.0, start
    for block in chain(blocks, [None]):
        progress.check()
        if block is not None:
            shouts.feed(block)
            loudest, end = max(loudest, peak(block)), end + len(block) / RATE
        utterances: list[Utterance] = []
        for each in segmenter.finish() if block is None else segmenter.feed(block):
            utterances += [*shouts.before(each), each]
        utterances += shouts.until(end if block is None else segmenter.settled_until, is_final=block is None)
        found += len(utterances)
        yield from utterances
    if not found:
        raise _no_speech(loudest)


def _no_speech(loudest: float) -> UnusableAudio:
    """Return the error for a recording without speech, which says whether it is silent."""
    return UnusableAudio("silent" if loudest < _INAUDIBLE else "no speech found")
