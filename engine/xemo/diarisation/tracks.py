"""Who speaks when in a meeting that has a separate file for each party."""

from collections.abc import Sequence

import numpy as np

from xemo.audio.decode import Span, check_file
from xemo.data.arrays import Matrix
from xemo.diarisation.channels import LEAD_DB, QUIET_DB, channel_levels, own_parts
from xemo.diarisation.pieces import Source
from xemo.progress import Progress
from xemo.segments.voices import Diarisation, Turn

_CROSSTALK_CORRELATION = 0.5


def turns_by_track(tracks: Sequence[Source], progress: Progress) -> Diarisation:
    """Give each track's speech to a voice of its own. Raises UnusableAudio if a track cannot be read."""
    for track in tracks:
        check_file(track.path)
    peaks = [channel_levels(track, progress).max(axis=1) for track in tracks]
    frames = max(map(len, peaks))
    levels = np.array([np.pad(each, (0, frames - len(each)), "minimum") for each in peaks])
    turns = []
    for number, track in enumerate(tracks):
        spans = track.utterances(progress.item(number, len(tracks)))
        turns += [Turn(*span, number + 1) for span in _without_crosstalk(spans, levels, number)]
    channels = {number + 1: number for number in range(len(tracks))}
    return Diarisation(tuple(sorted(turns)), channels, on_tracks=True)


def _without_crosstalk(spans: list[Span], levels: Matrix, track: int) -> list[Span]:
    """Remove what a track only overhears, as a microphone does when the parties share a room.

    Such a track's level follows the others' while they speak. The tracks of a call do not, and so they keep
    all their speech, even where two speak at once.
    """
    own, others = levels[track], np.delete(levels, track, axis=0).max(axis=0)
    overheard = (others > np.percentile(others, 99) - QUIET_DB) & (others - own > LEAD_DB)
    if overheard.sum() < 2 or not np.ptp(own[overheard]) or not np.ptp(others[overheard]):
        return spans
    if np.corrcoef(own[overheard], others[overheard])[0, 1] < _CROSSTALK_CORRELATION:
        return spans
    speaking = (own > np.percentile(own, 99) - QUIET_DB) & (others - own <= LEAD_DB)
    return [part for span in spans for part in own_parts(span, speaking, overheard)]
