"""Features for segments: on all cores, and through a cache that is keyed by each segment's sound."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from xemo.audio.decode import cut_spans, stream_audio
from xemo.audio.signal import RATE, UnusableAudio, digest_of
from xemo.data.arrays import Indices, Mask, Matrix, Samples
from xemo.data.dataset import Unlabelled, Windows
from xemo.features.table import Extractor, FeatureSet, feature_set
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, plan_passes
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segments
from xemo.system import cache
from xemo.system.parallel import core_count, map_on_cores


@dataclass(frozen=True)
class Features:
    segments: Segments
    rows: Matrix
    """One for each usable segment."""
    windows: Windows | None = None
    """None where each row is one window."""

    def take(self, rows: Indices | Mask) -> "Features":
        usable = self.segments.usable
        segments = Segments(usable[row] for row in np.arange(len(usable))[rows].tolist())
        return Features(segments, self.rows[rows], self.windows and self.windows.take(rows))

    def unlabelled(self) -> Unlabelled:
        return Unlabelled(self.rows, self.segments.speaker_ids, self.windows)


def cut_and_extract(uncut: Segments, features: FeatureSet | str, progress: Progress = SILENT) -> Features:
    return extract_features(cut_at_pauses(uncut, progress.part(0, 0.15)), features, progress.part(0.15, 1))


def extract_features(segments: Segments, features: FeatureSet | str, progress: Progress = SILENT) -> Features:
    """The segments have been cut. A name stands for the newest version of those features."""
    chosen = feature_set(features) if isinstance(features, str) else features
    found: dict[int, Windows | str] = {}
    for each in segments.usable:
        progress.check()
        if (kept := cache.read_entry(_entry(each.digest, chosen))) is not None:
            found[each.digest] = Windows(kept[:, 1:], kept[:, 0].astype(float) / RATE, np.array([len(kept)]))
    if missing := Segments(
        {each.digest: each for each in segments.usable if each.digest not in found}.values()
    ):
        found.update(_measure(missing, chosen, progress))
    segments = Segments(
        replace(each, status=reason) if isinstance(reason := found.get(each.digest), str) else each
        for each in segments
    )
    parts = [part for each in segments.usable if isinstance(part := found[each.digest], Windows)]
    if not parts:
        return Features(segments, np.zeros((0, 0), np.float32))
    windows = Windows.joined(parts)
    return Features(
        segments, windows.means(windows.rows), windows if len(windows.rows) > len(parts) else None
    )


def measure_windows(samples: Samples, features: FeatureSet, extractor: Extractor) -> Windows:
    windows = features.windows(samples)
    rows = np.array(list(map(extractor, windows)), np.float32)
    if not np.isfinite(rows).all():
        raise UnusableAudio("its features could not be measured")
    return Windows(rows, np.array(list(map(len, windows))) / RATE, np.array([len(rows)]))


def _entry(digest: int, features: FeatureSet) -> Path:
    """It holds a row for each window: the number of samples, then the features."""
    return cache.entry_for("features", digest, features.name, features.version)


def _measure(
    segments: Segments, features: FeatureSet, progress: Progress
) -> Iterator[tuple[int, Windows | str]]:
    """Each segment's digest, with its windows or the reason why it has none."""
    extractor, progress = features.load(progress.part(0, 0.1)), progress.part(0.1, 1)
    files, done = plan_passes([each.recording for each in segments]), count()

    def measure(digest: int, samples: Samples) -> Windows | str:
        progress.update(next(done) / len(segments))
        if digest_of(samples) != digest:
            return "changed while it was being read"
        try:
            windows = measure_windows(samples, features, extractor)
        except UnusableAudio as reason:
            return str(reason)
        kept = np.column_stack([windows.seconds * RATE, windows.rows]).astype(np.float32)
        cache.write_entry(_entry(digest, features), kept)
        return windows

    def measure_file(file: FilePass) -> list[tuple[int, Windows | str]]:
        digests = [segments[at].digest for at in file.positions]
        spread = map_on_cores if len(files) < core_count() else map
        try:
            pieces = cut_spans(stream_audio(file.path, file.channel), file.spans)
            return list(
                spread(lambda piece: (digests[piece[0]], measure(digests[piece[0]], piece[1])), pieces)
            )
        except UnusableAudio as reason:
            return [(digest, str(reason)) for digest in digests]

    for measured in map_on_cores(measure_file, files):
        yield from measured
