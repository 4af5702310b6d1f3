"""What Zoom's names for its separate tracks say.

A recording on the computer has `Audio Record/audio<name><number><meeting>.m4a`, where the meeting has ten
digits. Older versions wrote `Audio Record/audio_only_<number>_<name>.m4a`. A recording in the cloud has
`<meeting>_separate<number>.m4a`, sometimes with the name after it.
"""

import re
from typing import NamedTuple

_LAYOUTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<meeting>(?:.*/)?Audio Record/audio_only(?:_\d{1,4}(?=_\d{5}))?)_\d+_(?P<party>[^/]+)\.\w+",
        r"(?P<folder>(?:.*/)?Audio Record/)audio(?P<party>[^/]+)(?P<number>\d)(?P<meeting>\d{10})\.\w+",
        r"(?:.*/)?audio(?P<party>[^\W\d_][^/]*)(?P<number>\d)\d{10}\.\w+",
        r"(?P<meeting>.*Recording)_separate(?P<number>\d+)_?(?P<party>[^/]*)\.\w+",
    )
]


class ZoomTrack(NamedTuple):
    """The parts of a track's name."""

    meeting: str
    """A text that all the tracks of one meeting share. It is empty for one that has left Zoom's folder."""
    party: str
    """The name that the party had in the meeting, or nothing."""
    is_first: bool
    """Whether Zoom numbered it first, as it usually does the track of whoever began the meeting."""


def zoom_track(name: str) -> ZoomTrack | None:
    """Read a path with forward slashes. Return None unless Zoom gives such names to separate tracks."""
    if "audio" not in name and "_separate" not in name:
        return None
    for layout in _LAYOUTS:
        if found := layout.fullmatch(name):
            parts = found.groupdict("")
            return ZoomTrack(
                parts.get("folder", "") + parts.get("meeting", ""), parts["party"], parts.get("number") == "1"
            )
    return None
