"""Features for segments: on all cores, and through a cache that is keyed by each segment's sound."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from xemo.audio.signal import RATE, UnusableAudio, digest_of
from xemo.data.arrays import Indices, Mask, Matrix, Samples
from xemo.data.dataset import Unlabelled, Windows
from xemo.features.received import received_reasons, received_windows
from xemo.features.registry import Extractor, FeatureSet, feature_set
from xemo.features.sound_kinds import reason_for_no_class
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, map_files
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.segment import Segment, Segments
from xemo.system import cache
from xemo.system.parallel import core_count, map_on_cores

CHANGED = "changed while it was being read"
_SCRAP_SECONDS = 1


@dataclass(frozen=True)
class Features:
    """Segments together with their feature rows."""

    segments: Segments
    rows: Matrix
    """There is a row for each usable segment."""
    windows: Windows | None = None
    """The windows that the rows are means of. This is None where each row is one window."""

    def take(self, rows: Indices | Mask) -> "Features":
        """Return these rows only, with their segments and windows."""
        usable = self.segments.usable
        segments = Segments(usable[row] for row in np.arange(len(usable))[rows].tolist())
        return Features(segments, self.rows[rows], self.windows and self.windows.take(rows))

    def unlabelled(self) -> Unlabelled:
        """Return the rows and their speakers as a target, without the segments' labels."""
        return Unlabelled(self.rows, self.segments.speaker_ids, self.windows, self.segments.fingerprints)


def cut_and_extract(uncut: Segments, features: FeatureSet | str, progress: Progress = SILENT) -> Features:
    """Cut long recordings into utterances at their pauses, and return the features of every segment."""
    return extract_features(cut_at_pauses(uncut, progress.part(0, 0.15)), features, progress.part(0.15, 1))


def extract_features(segments: Segments, features: FeatureSet | str, progress: Progress = SILENT) -> Features:
    """Return the features of segments that have been cut already.

    They come from the hand-over that the recordings arrived in, or else the cache, or else the audio. If
    `features` is a name, it stands for the newest version of that feature set. A segment that turns out to
    be a whisper, or no speech at all, gets that as its status, unless the user has taken it back. In a
    hand-over, the sender's verdict stands.
    """
    chosen = feature_set(features) if isinstance(features, str) else features
    taken_back = {each.digest for each in segments if each.turn and each.turn.is_taken_back}
    reasons = received_reasons([each for each in segments.usable if each.digest not in taken_back], chosen)
    found = reasons | received_windows(segments.usable, chosen, progress)
    own = [each for each in segments.usable if each.digest not in found]
    unchecked = taken_back | _scraps(segments)
    for digest, measured in windows_by_digest(own, chosen, progress).items():
        progress.check()
        found[digest] = measured
        if isinstance(measured, Windows) and digest not in unchecked:
            found[digest] = reason_for_no_class(measured, chosen) or measured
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


def _scraps(segments: Segments) -> set[int]:
    """Return the digests of short segments that touch another, such as turns cut out of running speech.

    They may hold only part of a word, which sounds much like a cry or a cough, and so they pass for speech.
    """
    spans = [
        (each, each.recording.path, round(span[0], 3), round(span[1], 3))
        for each in segments
        if (span := each.recording.span)
    ]
    starts, ends = {(path, start) for _, path, start, _ in spans}, {(path, end) for _, path, _, end in spans}
    return {
        each.digest
        for each, path, start, end in spans
        if end - start < _SCRAP_SECONDS and ((path, start) in ends or (path, end) in starts)
    }


def windows_by_digest(
    segments: list[Segment], features: FeatureSet, progress: Progress = SILENT
) -> dict[int, Windows | str]:
    """Return the windows of each segment, speech or not, or the reason why it has none, by its digest."""
    found: dict[int, Windows | str] = {}
    for each in segments:
        progress.check()
        if each.digest not in found and (kept := _kept_windows(each.digest, features)):
            found[each.digest] = kept
    if missing := {each.digest: each for each in segments if each.digest not in found}:
        found.update(zip(missing, _measure(list(missing.values()), features, progress), strict=True))
    return found


def measure_windows(samples: Samples, features: FeatureSet, extractor: Extractor) -> Windows:
    """Split one utterance into windows and extract the features of each, without using the cache."""
    windows = features.windows(samples)
    rows = np.array(list(map(extractor, windows)), np.float32)
    if not np.isfinite(rows).all():
        raise UnusableAudio("its features could not be measured")
    return Windows(rows, np.array(list(map(len, windows))) / RATE, np.array([len(rows)]))


def cached_windows(
    samples: Samples, features: FeatureSet, extractor: Extractor, expected_digest: int | None = None
) -> Windows:
    if (digest := digest_of(samples)) != (expected_digest or digest):
        raise UnusableAudio(CHANGED)
    if not (windows := _kept_windows(digest, features)):
        windows = measure_windows(samples, features, extractor)
        kept = np.column_stack([windows.seconds * RATE, windows.rows]).astype(np.float32)
        cache.write_entry(_entry(digest, features), kept)
    return windows


def _kept_windows(digest: int, features: FeatureSet) -> Windows | None:
    if (kept := cache.read_entry(_entry(digest, features))) is None:
        return None
    return Windows(kept[:, 1:], kept[:, 0].astype(float) / RATE, np.array([len(kept)]))


def _entry(digest: int, features: FeatureSet) -> Path:
    """Return the cache entry, which has a row for each window: its number of samples, then its features."""
    return cache.entry_for("features", digest, features.name, features.version)


def _measure(segments: list[Segment], features: FeatureSet, progress: Progress) -> list[Windows | str]:
    """Return each segment's windows, or the reason why it has none."""
    extractor = features.load(progress.part(0, 0.1))
    # With fewer files than cores, the segments of one file share out the rest.
    spread = map_on_cores if len({each.recording.sound_files for each in segments}) < core_count() else map

    def measure(digest: int, samples: Samples) -> Windows | str:
        progress.check()
        try:
            return cached_windows(samples, features, extractor, digest)
        except UnusableAudio as reason:
            return str(reason)

    def measure_file(file: FilePass, within: Progress) -> dict[int, Windows | str]:
        digests, found = [segments[at].digest for at in file.positions], {}
        for part, windows in spread(
            lambda piece: (piece[0], measure(digests[piece[0]], piece[1])), file.pieces(within)
        ):
            found[part] = windows
            within.update(len(found) / len(digests))
        return found

    return map_files(measure_file, [each.recording for each in segments], progress.part(0.1, 1))
