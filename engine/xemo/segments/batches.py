"""Taking recordings a few at a time, so that the first results need not wait for the last."""

import time
from collections import defaultdict, deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from xemo.progress import Progress
from xemo.segments.pauses import cut_each
from xemo.segments.segment import Segment, Segments

_BATCH_SECONDS = 2.0
_MOST_BATCHES = 200
"""Each batch makes the window sum up all rows again, so a very large folder goes in larger batches."""


def leading_batches(uncut: Segments, progress: Progress) -> Iterator[tuple[Segments, Progress]]:
    """Yield the recordings in batches of whole files, each with its part of the progress.

    A batch is one long file, or as many short ones as take about two seconds at the pace so far. The last
    batch is not yielded, since the caller goes on to analyse all the recordings together.
    """
    files: dict[Path, list[Segment]] = defaultdict(list)
    for each in uncut:
        files[each.recording.path].append(each)
    sizes = {path: _size(path) for path in files}
    waiting, total, done, allowed = deque(files), sum(sizes.values()), 0, 0.0
    with ThreadPoolExecutor(1, "xemo-ahead") as ahead:
        while True:
            batch: list[Segment] = []
            size, started = 0, time.monotonic()
            while waiting and (not batch or size + sizes[waiting[0]] <= allowed):
                size += sizes[waiting[0]]
                batch += files[waiting.popleft()]
            if not waiting:
                return
            # One file is cut on one core, so the next is cut into the cache while this one is encoded.
            cutting = ahead.submit(cut_each, Segments(files[waiting[0]]), Progress(cancel=progress.cancel))
            yield Segments(batch), progress.part(done / total, (done + size) / total)
            cutting.result()
            done += size
            pace = size / max(time.monotonic() - started, 1e-3)
            allowed = max(pace * _BATCH_SECONDS, total / _MOST_BATCHES)


def _size(path: Path) -> int:
    """Return the file's size in bytes, which stands for its length. Cutting reports a missing file."""
    try:
        return path.stat().st_size + 1
    except OSError:
        return 1
