"""Files that each hold one party of a meeting, as Zoom's separate tracks do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from xemo.audio.long_file import LongFile
from xemo.audio.same_sound import has_sound, is_track_of, make_up, speak_at_once, take_turns
from xemo.corpus.suggest.long_files import are_about_as_long
from xemo.corpus.zoom_names import zoom_track
from xemo.progress import Progress
from xemo.system.parallel import map_on_cores

_NEIGHBOURS = 12
"""A track's mix is sought among this many files of its length, those that are listed nearest to it."""
_MOST_PARTIES = 12
_EQUAL_SECONDS = 0.2
_HOST = re.compile(r"(?:(?<![a-z])host|Host|[Ii]nterviewer)(?![a-z])[^/]*$")


@dataclass(frozen=True)
class TrackSet:
    """The separate tracks of one meeting."""

    tracks: tuple[str, ...]
    mix: str | None = None
    """The file in which all parties are heard, if there is one."""
    is_complete: bool = True
    """Whether every party that is heard in the mix has a track."""
    is_sure: bool = True
    """Whether more than the taking of turns joins the files, or one is named as the host's."""

    @property
    def counted(self) -> str:
        """The file that stands for the meeting."""
        return self.mix or self.tracks[0]


def without_tracks(
    groups: Sequence[list[str]], files: Mapping[str, LongFile], mixes: Mapping[str, str]
) -> list[list[str]]:
    """Split each group of copies into the true mixes and the tracks that passed for them.

    The track of someone who speaks nearly all the time sounds like the mix, but lacks the other tracks.
    """
    parted: list[list[str]] = []
    for group in groups:
        tracks = [files[track] for track, mix in mixes.items() if mix in group] if group[1:] else []
        whole = [name for name in group if all(is_track_of(track, files[name]) for track in tracks)] or group
        parted += filter(None, [whole, [name for name in group if name not in whole]])
    return parted


def find_mixes(
    groups: Sequence[list[str]], files: Mapping[str, LongFile], progress: Progress
) -> dict[str, str]:
    """Map the first file of each group of copies to a file in which it is heard among other sound."""
    names = list(files)
    places = {name: place for place, name in enumerate(names)}
    group_of = {name: number for number, group in enumerate(groups) for name in group}

    def mixes_of(track: str) -> list[str]:
        progress.check()
        near = (
            name for name in _outwards(names, places[track]) if are_about_as_long(files[track], files[name])
        )
        mixes: dict[int, str] = {}
        for name in islice((name for name in near if group_of[name] != group_of[track]), _NEIGHBOURS):
            if (
                group_of[name] not in mixes
                and has_sound(files[name])
                and is_track_of(files[track], files[name])
            ):
                mixes[group_of[name]] = name
        return list(mixes.values())

    firsts, found = [group[0] for group in groups], {}
    for done, (track, mixes) in enumerate(zip(firsts, map_on_cores(mixes_of, firsts), strict=True)):
        progress.update(done / len(firsts))
        # Sound that several different recordings hold, such as a recorded question, is a track of none.
        if len(mixes) == 1:
            found[track] = mixes[0]
    # A mix may pass for a track of the party who says nearly everything. Its other tracks show what it is.
    held = defaultdict(set)
    for track, mix in found.items():
        held[group_of[mix]].add(group_of[track])
    found = {track: mix for track, mix in found.items() if held[group_of[track]] <= {group_of[mix]}}
    tracks = {group_of[track] for track in found}
    return {track: mix for track, mix in found.items() if group_of[mix] not in tracks}


def gather_tracks(
    names: Sequence[str], files: Mapping[str, LongFile], mixes: Mapping[str, str]
) -> list[TrackSet]:
    """Gather the tracks among `names` by meeting. `mixes` gives the mix of those that were heard in one."""
    heard = defaultdict(list)
    for track, mix in mixes.items():
        heard[mix].append(track)
    named, found = defaultdict(list), []
    for name in names:
        if name not in heard and (zoom := zoom_track(name)) and zoom.meeting:
            named[zoom.meeting].append(name)
    # Only its name can place the track of a party who is silent, or who joined late.
    vouched = set()
    for tracks in named.values():
        own_mixes, unheard = (
            {mixes[each] for each in tracks if each in mixes},
            [each for each in tracks if each not in mixes],
        )
        if len(own_mixes) == 1 and unheard:
            heard[mix := own_mixes.pop()] += unheard
            vouched.add(mix)
        elif (
            not own_mixes
            and tracks[1:]
            and not _are_unrelated([files[each] for each in tracks if each in files])
        ):
            found.append(TrackSet(tuple(tracks)))
    for mix, tracks in heard.items():
        is_complete = mix in vouched or make_up([files[each] for each in tracks], files[mix])
        found.append(TrackSet(tuple(sorted(tracks)), mix, is_complete and len(tracks) > 1))
    settled = {name for each in found for name in (*each.tracks, each.mix)}
    rest = (name for name in names if name in files and name not in settled)
    return found + [
        TrackSet(tuple(group), is_sure=sum(bool(_HOST.search(name)) for name in group) == 1)
        for group in _equally_long_in_one_folder(rest, files)
        if 1 < len(group) <= _MOST_PARTIES and take_turns([files[name] for name in group])
    ]


def _are_unrelated(tracks: Sequence[LongFile]) -> bool:
    """Return whether the sound belies the names. Tracks of different lengths may just be out of step."""
    lengths = [each.seconds for each in tracks]
    return len(tracks) > 1 and max(lengths) - min(lengths) <= _EQUAL_SECONDS and speak_at_once(tracks)


def _equally_long_in_one_folder(names: Iterable[str], files: Mapping[str, LongFile]) -> list[list[str]]:
    """Group the files that lie in one folder and have nearly the same length."""
    groups: list[list[str]] = []
    last_folder, last_seconds = None, 0.0
    for folder, seconds, name in sorted(
        (name.rpartition("/")[0], files[name].seconds, name) for name in names
    ):
        if folder != last_folder or seconds - last_seconds > _EQUAL_SECONDS:
            groups.append([])
        groups[-1].append(name)
        last_folder, last_seconds = folder, seconds
    return list(map(sorted, groups))


def _outwards(names: Sequence[str], place: int) -> Iterator[str]:
    """Yield the other names, beginning with those nearest to a place."""
    for distance in range(1, len(names)):
        yield from (names[each] for each in (place - distance, place + distance) if 0 <= each < len(names))
