"""Cutting at pauses: on all cores, through the cache, and past any bad file."""

import hashlib
import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.audio.duration import stated_seconds
from xemo.audio.signal import UnusableAudio, digest_of
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, plan_passes
from xemo.segments.segment import OK, Segment, Segments
from xemo.system import cache
from xemo.system.parallel import map_on_cores

VERSION = 1
"""Part of the cache's key: raise it when decoding, the cutting or an entry's fields change."""
_RECORD = [("part", "i4"), ("status", "S40"), ("span", "f8", (2,)), ("digest", "u8")]


def cut_at_pauses(segments: Segments, progress: Progress = SILENT) -> Segments:
    """A short segment stays whole, and a long one becomes its utterances. Each gets a span and a digest."""
    uncut = [at for at, each in enumerate(segments) if each.status == OK]
    files, done = plan_passes([segments[at].recording for at in uncut]), 0

    def cut(file: FilePass) -> list[tuple[int, Segment]]:
        def reached(share: float, _: str) -> None:
            # Of the files under way, only the one that is being waited for moves the bar.
            if file is files[done]:
                progress.update((done + share) / len(files))

        places = [uncut[position] for position in file.positions]
        try:
            records = _records(file, Progress(reached, progress.cancel)).tolist()
        except UnusableAudio as reason:
            return [(at, replace(segments[at], status=str(reason))) for at in places]
        return [(places[part], _piece(segments[places[part]], *rest)) for part, *rest in records]

    pieces: dict[int, list[Segment]] = {}
    for found in map_on_cores(cut, files):
        for at, piece in found:
            pieces.setdefault(at, []).append(piece)
        done += 1
        progress.update(done / len(files))
    return Segments(piece for at, each in enumerate(segments) for piece in pieces.get(at, [each]))


def _piece(whole: Segment, status: bytes, span: NDArray[Any], digest: int) -> Segment:
    if status:
        return replace(whole, status=status.decode())
    return replace(whole.at((float(span[0]), float(span[1]))), digest=digest)


def _records(file: FilePass, progress: Progress) -> NDArray[Any]:
    try:
        with file.path.open("rb") as audio:
            content = hashlib.file_digest(audio, "sha256").hexdigest()
    except OSError as error:
        raise UnusableAudio(f"unreadable: {error.strerror}") from error
    entry = cache.entry_for("segments", content, VERSION, file.channel, file.spans)
    if (kept := cache.read_entry(entry)) is not None:
        return kept
    records: list[tuple[Any, ...]] = []
    seconds = None
    for part, found in file.read(progress):
        if isinstance(found, str):
            records.append((part, found.encode(), (0, 0), 0))
            continue
        if records and (seconds := seconds or stated_seconds(file.path) or math.inf):
            progress.update(min(1, found.end / seconds))
        records.append((part, b"", (found.start, found.end), digest_of(found.samples)))
    cache.write_entry(entry, kept := np.array(records, _RECORD))
    return kept
