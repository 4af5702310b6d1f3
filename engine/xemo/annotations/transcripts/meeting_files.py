"""Pairing transcripts with recordings, some of which are meetings that exist only as separate tracks."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path

from xemo.annotations.pairing import Pairing, full_name, pair, pair_nearby
from xemo.annotations.transcripts.formats import SUFFIXES
from xemo.progress import Progress

TracksByRecording = Mapping[Path, Sequence[Path]]
"""This maps each recording's file to its separate tracks. Most recordings have none."""


def sound_files(recording: Path, tracks: Sequence[Path]) -> Sequence[Path]:
    """Return the files whose sum is the whole recording: its tracks if it is one of them, or else itself."""
    return tracks if recording in tracks else [recording]


def pair_transcripts(recordings: TracksByRecording, progress: Progress) -> Pairing:
    """Find each recording's transcripts.

    A meeting without a mixed file has those that are named after any of its tracks, or after the meeting.
    """
    sounds = {
        full_name(path): list(map(full_name, sound_files(path, tracks)))
        for path, tracks in recordings.items()
    }
    nearby = pair_nearby([name for names in sounds.values() for name in names], SUFFIXES, progress)
    mixes = {name: _name_of_mix(names) if names[1:] else name for name, names in sounds.items()}
    # A transcript cannot be told to belong to either of two meetings that would have the same name.
    uses = Counter(mixes.values())
    by_meeting = pair(uses, nearby.strays, progress)
    files = {}
    for name, names in sounds.items():
        own = by_meeting.files.get(mixes[name], []) if names[1:] and uses[mixes[name]] == 1 else []
        if found := [*own, *(file for each in names for file in nearby.files.get(each, []))]:
            files[name] = list({file.path: file for file in found}.values())
    paired = {file.path for found in files.values() for file in found}
    return Pairing(files, strays=[path for path in nearby.strays if path not in paired])


def _name_of_mix(tracks: Sequence[str]) -> str:
    """Return the name that a mixed file would have, such as `P01.wav` for `P01_host` and `P01_guest`."""
    folder = posixpath.dirname(tracks[0])
    # Zoom keeps the tracks in a folder of their own, below the meeting's other files.
    if posixpath.basename(folder).casefold() == "audio record":
        folder = posixpath.dirname(folder)
    words = zip(*(re.split(r"(?=[ ._-])", Path(each).stem) for each in tracks), strict=False)
    shared = "".join(same[0] for same in takewhile(lambda column: len(set(column)) == 1, words))
    return posixpath.join(folder, f"{shared.strip(' ._-') or 'audio'}.wav")
