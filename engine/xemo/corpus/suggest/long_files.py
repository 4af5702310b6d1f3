"""Picking out the recordings of a folder that are long enough to be meetings, without opening every clip."""

from collections import defaultdict

from xemo.audio.long_file import LongFile
from xemo.corpus.listing import Listing
from xemo.progress import Progress
from xemo.text.file_names import suffix_of

SHORTEST_MEETING_SECONDS = 20
MOST_LONG_FILES = 3000
_SMALLEST_BYTES = 4000
_SHORT_IN_A_ROW = 25


def find_long_files(listing: Listing, progress: Progress) -> dict[str, LongFile] | None:
    """Return the long files by name, in the listing's order, or None if there are too many to compare.

    The files of each format are opened from the largest down, until many in a row have been short.
    """
    by_format = defaultdict(list)
    for name in listing.audio if listing.audio[1:] else ():
        progress.check()
        if (state := listing.state_of(name)).size >= _SMALLEST_BYTES:
            by_format[suffix_of(name)].append((*state, name))
    found, root = {}, listing.root.absolute()
    for files in by_format.values():
        short_in_a_row = 0
        for size, modified, changed, name in sorted(files, reverse=True):
            progress.check()
            if (file := LongFile(root / name, size, (modified, changed))).seconds >= SHORTEST_MEETING_SECONDS:
                found[name], short_in_a_row = file, 0
            elif (short_in_a_row := short_in_a_row + 1) == _SHORT_IN_A_ROW:
                break
            if len(found) > MOST_LONG_FILES:
                return None
    return {name: found[name] for name in listing.audio if name in found}


def are_about_as_long(one: LongFile, other: LongFile) -> bool:
    """Return whether two files could be of one meeting. A video often runs on after its sound has ended."""
    return abs(one.seconds - other.seconds) <= max(10, 0.01 * one.seconds)
