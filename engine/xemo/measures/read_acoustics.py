"""Reading the acoustics of segments from their files, through a cache that is keyed by their sound."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xemo.audio.decode import read_audio
from xemo.audio.fingerprint import fingerprint, has_copy
from xemo.audio.mixing import mixed
from xemo.audio.signal import NO_SAMPLES, UnusableAudio, digest_of
from xemo.data.arrays import Matrix, Samples, Vector
from xemo.measures.acoustics import VERSION, Acoustics
from xemo.progress import SILENT, Progress
from xemo.segments.segment import Segment
from xemo.system import cache
from xemo.system.parallel import map_on_cores


def read_acoustics(segments: Sequence[Segment], progress: Progress = SILENT) -> Matrix:
    """Return a row for each segment, with the fields of `Acoustics` as its columns.

    A row is NaN where the segment has too little sound, or its file has changed or gone since it was cut.
    """
    found, missing = np.full((len(segments), len(Acoustics._fields)), np.nan), []
    for at, each in enumerate(segments):
        progress.check()
        if (kept := cache.read_entry(_entry(each))) is None:
            missing.append(at)
        else:
            found[at] = kept
    if missing:
        for done, row in enumerate(map_on_cores(_measure, (segments[at] for at in missing))):
            found[missing[done]] = row
            progress.update((done + 1) / len(missing))
    return found


def _measure(segment: Segment) -> Vector:
    """Measure one segment's acoustics, and cache them if its sound could be read."""
    row = np.full(len(Acoustics._fields), np.nan)
    if (samples := _read_samples(segment)) is not None:
        row[:] = Acoustics.of(samples) or np.nan
        cache.write_entry(_entry(segment), row)
    return row


def _read_samples(segment: Segment) -> Samples | None:
    """Read a segment's samples, or return None if its file is unreadable or now holds another sound.

    It seeks to the segment, so that a few utterances of a long recording cost no pass over all of it.
    """
    recording = segment.recording
    try:
        tracks = [[read_audio(path, recording.span, recording.channel)] for path in recording.sound_files]
    except UnusableAudio:
        return None
    samples = np.concatenate([NO_SAMPLES, *mixed(tracks)])
    # After a seek, some codecs give the same sound but not the very same samples.
    is_same = (
        digest_of(samples) == segment.digest or has_copy([fingerprint(samples)], [segment.fingerprint])[0]
    )
    return samples if is_same else None


def _entry(segment: Segment) -> Path:
    """Return the cache entry for this segment's acoustics."""
    return cache.entry_for("features", segment.digest, "acoustics", VERSION)
