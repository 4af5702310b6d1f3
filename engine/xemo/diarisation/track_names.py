"""What the names of a meeting's separate tracks say about which party is the participant."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from xemo.corpus.clips import Recording
from xemo.corpus.roles import names_an_interviewer, names_the_participant
from xemo.corpus.zoom_names import ZoomTrack, zoom_track

_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![^\W\d_A-Z])")
_DEVICE = re.compile(r"iphone|ipad|android|galaxy|zoom|user|laptop|^$", re.IGNORECASE)
"""Zoom gives such names to different people."""


class Party(NamedTuple):
    """What is known of the person on one track, without listening."""

    track: int
    name: str
    role: int
    """This is 1 if the name calls them the participant, -1 if it calls them the host, and otherwise 0."""
    meets_others: bool
    """Whether the name is also in another participant's meeting."""
    is_first: bool
    """Whether Zoom numbered their track first."""


def parties_of(recordings: Sequence[Recording], people: Sequence[str]) -> list[list[Party]]:
    """Return a party for each track of each recording. `people` says whose each recording is."""
    named = [_names(recording) for recording in recordings]
    met = defaultdict(set)
    for recording, person in zip(recordings, people, strict=True):
        for track in recording.tracks:
            if (zoom := zoom_track(track.as_posix())) and not _DEVICE.search(zoom.party):
                met[zoom.party].add(person)
    return [
        [
            Party(
                track,
                each.party,
                _role(each.party, recording.speaker),
                len(met[each.party]) > 1,
                each.is_first,
            )
            for track, each in enumerate(tracks)
        ]
        for recording, tracks in zip(recordings, named, strict=True)
    ]


def _names(recording: Recording) -> list[ZoomTrack]:
    """Read Zoom's names. Any other track is called by the words in which its name differs from the rest."""
    words = [re.split(r"[\W_]+", track.stem) for track in recording.tracks]
    shared = {word for own in words for word in own if all(word in each for each in words)}
    return [
        zoom_track(track.as_posix())
        or ZoomTrack("", " ".join(word for word in own if word not in shared), False)
        for track, own in zip(recording.tracks, words, strict=True)
    ]


def _role(name: str, owner: str) -> int:
    """Return the `Party.role` of a track's name, in a recording of the participant called `owner`."""
    words = [word.lower() for word in _WORD.findall(name)]
    if "host" in words or any(map(names_an_interviewer, words)):
        return -1
    is_owner = bool(owner) and any(names_the_participant(each, owner) for each in (name, *name.split()))
    return int(is_owner or "guest" in words or any(names_the_participant(word, "") for word in words))
