"""Two parties on two channels, as in a recorded call or with a microphone each."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xemo.audio.decode import Span, channel_count, native_blocks
from xemo.data.arrays import Mask, Matrix
from xemo.diarisation.pieces import Source
from xemo.progress import Progress
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import Diarisation, Turn

_FRAMES_A_SECOND = 25
LEAD_DB = 6
QUIET_DB = 30
"""A frame that lies this far under the loud ones holds no speech."""
_LEAST_LED_SHARE = 0.6
_LEAST_SECONDS = 2
_SHORTEST_FRAMES = 8


def turns_by_channel(source: Source, whole: Segment, progress: Progress) -> Diarisation | None:
    """Give each of two channels a voice, or return None unless each clearly has speech of its own."""
    if (
        source.channel is not None
        or source.cached(lambda: np.array(channel_count(source.path)), "channels") != 2
    ):
        return None
    levels = channel_levels(source, progress)
    loud = levels.max(axis=1) > np.percentile(levels.max(axis=1), 95) - QUIET_DB / 2
    leads = levels - levels[:, ::-1] > LEAD_DB
    if leads[loud].any(axis=1).mean() < _LEAST_LED_SHARE:
        return None
    audible = levels > np.percentile(levels, 99, axis=0) - QUIET_DB
    turns = []
    for channel in (0, 1):
        alone = Segments([replace(whole, recording=replace(whole.recording, channel=channel))])
        spans = [each.recording.span for each in cut_at_pauses(alone, progress.item(channel, 2)).usable]
        own, crosstalk = (
            audible[:, channel] & ~leads[:, 1 - channel],
            audible[:, 1 - channel] & leads[:, 1 - channel],
        )
        mine = [
            Turn(*each, channel + 1) for span in spans if span for each in own_parts(span, own, crosstalk)
        ]
        led = sum((leads[:, channel] & own)[_frames((each.start, each.end))].sum() for each in mine)
        if led < _LEAST_SECONDS * _FRAMES_A_SECOND:
            return None
        turns += mine
    return Diarisation(tuple(sorted(turns)), channels={1: 0, 2: 1})


def channel_levels(source: Source, progress: Progress) -> Matrix:
    """Return the levels of the first and the last channel in decibels, with a row for each frame."""
    return source.cached(lambda: _levels(source, progress), "levels")


def _levels(source: Source, progress: Progress) -> Matrix:
    """Decode the recording block by block, and measure what `channel_levels` returns."""
    powers, reached = [np.zeros((1, 3))], 0.0
    for rate, block in native_blocks(source.path):
        progress.check()
        frames = ((reached + np.arange(len(block)) / rate) * _FRAMES_A_SECOND).astype(int)
        starts = np.flatnonzero(np.diff(frames, prepend=-1))
        squares = np.add.reduceat((block - block.mean(axis=0))[:, [0, -1]] ** 2, starts) / rate
        powers.append(np.column_stack([frames[starts], squares]))
        reached += len(block) / rate
    frames, *sides = np.concatenate(powers).T
    return np.asarray(
        10 * np.log10(np.column_stack([np.bincount(frames.astype(int), each) for each in sides]) + 1e-14)
    )


def _frames(span: Span) -> slice:
    """Return the frames of the levels that lie within a span."""
    return slice(round(span[0] * _FRAMES_A_SECOND), round(span[1] * _FRAMES_A_SECOND))


def own_parts(span: Span, own: Mask, crosstalk: Mask) -> Iterator[Span]:
    """Yield the parts of an utterance that remain without the stretches where only another party is heard."""
    within = _frames(span)
    heard = np.flatnonzero(own[within])
    foreign = crosstalk[within].cumsum()
    for run in np.split(heard, np.flatnonzero(np.diff(foreign[heard]) >= _SHORTEST_FRAMES) + 1):
        if len(run) >= _SHORTEST_FRAMES and len(run) > foreign[run[-1]] - foreign[run[0]]:
            start, end = ((within.start + each) / _FRAMES_A_SECOND for each in (run[0] - 1, run[-1] + 2))
            is_first, is_last = (
                foreign[run[0]] < _SHORTEST_FRAMES / 2,
                foreign[-1] - foreign[run[-1]] < _SHORTEST_FRAMES / 2,
            )
            yield span[0] if is_first else float(start), span[1] if is_last else float(end)
