"""Working out how long a corpus's clips are."""

import math
from collections.abc import Sequence

from xemo.audio.duration import stated_seconds
from xemo.audio.lengths import read_header
from xemo.corpus.clips import Recording
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, map_files


def stated_durations(recordings: Sequence[Recording], progress: Progress = SILENT) -> list[float]:
    """Return each recording's length in seconds as its file states it, or 0 if the file states none.

    This is quick. The health check decodes the files, and so gives exact lengths.
    """

    def look(file: FilePass, _: Progress) -> dict[int, float]:
        seconds = read_header(file.path).seconds or stated_seconds(file.path) or 0
        return dict(enumerate(part_durations(file, seconds)))

    return [0 if isinstance(each, str) else each for each in map_files(look, recordings, progress)]


def part_durations(file: FilePass, seconds: float) -> list[float]:
    """Return the length of each span in a file of that many seconds, or the file's if it has no spans."""
    return [max(min(end, seconds) - start, 0) for start, end in file.spans or [(0, math.inf)]]
