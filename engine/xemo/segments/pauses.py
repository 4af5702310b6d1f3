"""Cutting recordings into utterances at their pauses.

The work runs on all cores, and its results are cached. A bad file gets a status, and stops nothing.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.audio.decode import check_file
from xemo.audio.decoder.process import decoder_version
from xemo.audio.duration import stated_seconds
from xemo.audio.fingerprint import BYTES, fingerprint
from xemo.audio.losses import Losses
from xemo.audio.signal import UnusableAudio, digest_of
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, map_files
from xemo.segments.segment import OK, Segment, Segments
from xemo.system import cache
from xemo.system.files import recording_hash

VERSION = 3
"""The version in the cache's key. Raise it when decoding, the cutting or an entry's fields change."""


def cut_at_pauses(segments: Segments, progress: Progress = SILENT) -> Segments:
    """Cut each long segment into its utterances, and leave short ones whole.

    Each gets a span and a digest.
    """
    return Segments(piece for pieces in cut_each(segments, progress) for piece in pieces)


def cut_each(segments: Segments, progress: Progress = SILENT) -> list[list[Segment]]:
    """Cut as `cut_at_pauses` does, and return a list of pieces for each segment."""
    found = iter(map_files(_records_by_part, [each.recording for each in segments.usable], progress))
    cut = []
    for each in segments:
        records = next(found) if each.status == OK else each.status
        if isinstance(records, str):
            cut.append([replace(each, status=records)])
        else:
            cut.append([_piece(each, record) for record in records])
    return cut


def _records_by_part(file: FilePass, progress: Progress) -> dict[int, list[Any]]:
    """Return the records of a file's utterances, grouped by the index of their span."""
    parts: dict[int, list[Any]] = {}
    for part, *record in _records(file, progress).tolist():
        parts.setdefault(part, []).append(record)
    return parts


def _piece(whole: Segment, record: list[Any]) -> Segment:
    """Return the piece of a segment that one record describes."""
    status, start, end, digest, sound, note, silence = record
    whole = replace(whole, audio_note=note.decode())
    if status:
        return replace(whole, status=status.decode())
    return replace(whole.at((start, end)), digest=digest, fingerprint=sound, silence_before=silence)


def _records(file: FilePass, progress: Progress) -> NDArray[Any]:
    """Return a record for each of a file's utterances, from the cache if they are there.

    A record holds the span's index, the reason if the span is unusable, the start and the end, the digest,
    the fingerprint, a note on missing sound, and the seconds of silence that were filled in before it.
    """
    paths = file.path, *file.mixed_in
    for path in paths:
        check_file(path)
    try:
        content = " ".join(map(recording_hash, paths))
    except OSError as error:
        raise UnusableAudio(f"unreadable: {error.strerror}") from error
    entry = cache.entry_for("segments", content, VERSION, decoder_version(), file.channel, file.spans)
    if (kept := cache.read_entry(entry)) is not None:
        return kept
    pieces: list[tuple[int, bytes, float, float, int, bytes]] = []
    seconds, losses = None, Losses()
    for part, found in file.read(progress, file.blocks(losses)):
        if isinstance(found, str):
            pieces.append((part, found.encode(), 0, 0, 0, b""))
            continue
        if pieces and (seconds := seconds or stated_seconds(file.path) or math.inf):
            progress.update(min(1, found.end / seconds))
        pieces.append(
            (part, b"", found.start, found.end, digest_of(found.samples), fingerprint(found.samples))
        )
    notes = [losses.note(span).encode() for span in file.spans or [None]]
    records = [
        (part, status, start, end, *hashes, notes[part], losses.silence_before((start + end) / 2))
        for part, status, start, end, *hashes in pieces
    ]
    fields = f"i4, S40, f8, f8, u8, V{BYTES}, S{max(1, *map(len, notes))}, f8"
    cache.write_entry(entry, kept := np.array(records, fields))
    return kept
