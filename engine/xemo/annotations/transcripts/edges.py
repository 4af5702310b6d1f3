"""The moments at which a transcript says that speech starts, ends or passes to someone else."""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from xemo.annotations.transcripts.cues import Cue, has_whole_seconds
from xemo.data.arrays import Indices

STEP_SECONDS = 0.1
_JOINED_SECONDS = 0.2
"""Cues with a shorter gap between them claim no pause."""
_SHORTEST_TURN_SECONDS = 1.0
"""A shorter remark, such as a murmur of assent, does not count as a change of speaker."""
_SENTENCE_ENDS = tuple(".?!…。؟।\uff1f\uff01")


class Kind(IntEnum):
    """What happens at an edge."""

    START = 0
    END = 1
    JOIN = 2
    """One cue follows another at once, with a new speaker or a new sentence."""
    BREAK = 3
    """A cue starts within a sentence, or while someone else speaks, so there need be no pause at all."""


class Edges(NamedTuple):
    """The edges of a transcript's cues, in order of time."""

    steps: Indices
    """Each edge's time, counted in steps of `STEP_SECONDS`."""
    kinds: Indices
    changes: Indices
    """This is 1 where the main speaker takes over, -1 where they give way, and otherwise 0."""

    def parts(self, count: int) -> Iterator["Edges"]:
        """Split the edges into successive parts of equal size."""
        return map(Edges, *(np.array_split(values, count) for values in self))


def edges_of(cues: Sequence[Cue]) -> Edges:
    """Return the edges of cues that are in order of time."""
    [(main, _)] = Counter(cue.speaker for cue in cues).most_common(1)
    edges = [(cues[0].start, Kind.START, 0)]
    previous, speaker = cues[0], cues[0].speaker
    for cue in cues[1:]:
        gap, change = cue.start - previous.end, 0
        if cue.end > previous.end and cue.end - cue.start >= _SHORTEST_TURN_SECONDS:
            change, speaker = (cue.speaker == main) - (speaker == main), cue.speaker
        if gap > _JOINED_SECONDS:
            edges += [(previous.end, Kind.END, 0), (cue.start, Kind.START, change)]
        elif cue.start > edges[-1][0] + _JOINED_SECONDS:
            is_new = cue.speaker != previous.speaker or previous.text.endswith(_SENTENCE_ENDS)
            edges.append((cue.start, Kind.JOIN if is_new and gap > -_JOINED_SECONDS else Kind.BREAK, change))
        if cue.end >= previous.end:
            previous = cue
    times, kinds, changes = np.array([*edges, (previous.end, Kind.END, 0)]).T
    # A time that was cut down to a whole second is half a second early on average.
    steps = np.round((times + 0.5 * has_whole_seconds(cues)) / STEP_SECONDS)
    return Edges(steps.astype(np.intp), kinds.astype(np.intp), changes.astype(np.intp))
