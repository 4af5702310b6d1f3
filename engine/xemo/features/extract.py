"""Features for many recordings: on all cores, through the cache, and past any bad file."""

import hashlib
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.audio.duration import stated_seconds
from xemo.audio.signal import RATE, UnusableAudio, Utterance, to_pcm16
from xemo.corpus.clips import Recording
from xemo.data.arrays import Digests, Indices, Mask, Matrix, Samples
from xemo.data.dataset import SpeakerIds, Unlabelled, Windows
from xemo.features import cache
from xemo.features.table import Extractor, FeatureSet, feature_set
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, plan_passes
from xemo.system.parallel import core_count, map_on_cores

# Part of the cache's key: raise it when decoding, the cutting into utterances or an entry's fields change.
AUDIO_PATH_VERSION = 2


@dataclass(frozen=True)
class Features:
    """One row for each short recording, and one for each utterance of a long one."""

    recordings: tuple[Recording, ...]
    rows: Matrix
    positions: Indices
    """The recording that each row is from."""
    spans: Matrix
    """Each row's start and end, in seconds."""
    digests: Digests
    skipped: dict[int, str]
    """The reason for each recording that gave no row, by its position."""
    windows: Windows | None = None
    """None where each row is one window."""

    def take(self, rows: Indices | Mask) -> "Features":
        return replace(
            self,
            rows=self.rows[rows],
            positions=self.positions[rows],
            spans=self.spans[rows],
            digests=self.digests[rows],
            windows=self.windows and self.windows.take(rows),
        )

    def unlabelled(self) -> Unlabelled:
        recordings = [self.recordings[position] for position in self.positions.tolist()]
        files = [(recording.path, recording.channel) for recording in recordings]
        row_counts = Counter(files)
        first_digests = dict(zip(files[::-1], self.digests.tolist()[::-1], strict=True))
        # Where nobody is named, a long recording at least has its own room and voices.
        speakers = [
            f"{first_digests[file]:x}/"
            if row_counts[file] > 1 and not recording.speaker
            else recording.speaker_id
            for recording, file in zip(recordings, files, strict=True)
        ]
        return Unlabelled(self.rows, SpeakerIds(np.array(speakers, dtype=str), self.digests), self.windows)


def extract_features(
    recordings: Sequence[Recording], features: FeatureSet | str, progress: Progress = SILENT
) -> Features:
    """A name stands for the newest version of those features."""
    chosen = feature_set(features) if isinstance(features, str) else features
    extractor = chosen.load(progress.part(0, 0.1))
    progress = progress.part(0.1, 1)

    files = plan_passes(recordings)
    done = 0

    def measure(file: FilePass) -> NDArray[Any] | str:
        def reached(share: float) -> None:
            # Of the files under way, only the one that is being waited for moves the bar.
            if file is files[done]:
                progress.update((done + share) / len(files))

        try:
            entry = cache.entry_for(
                file.path, chosen.name, chosen.version, AUDIO_PATH_VERSION, file.channel, file.spans
            )
            records = cache.read_entry(entry)
            if records is None:
                within = Progress(lambda share, _: reached(share), progress.cancel)
                records = _measure(file, chosen, extractor, len(files) < core_count(), within)
                cache.write_entry(entry, records)
        except OSError as error:
            return f"unreadable: {error.strerror}"
        except UnusableAudio as reason:
            return str(reason)
        return records

    found: list[tuple[int, Any]] = []
    skipped: dict[int, str] = {}
    for file, records in zip(files, map_on_cores(measure, files), strict=True):
        if isinstance(records, str):
            skipped.update(dict.fromkeys(file.positions, records))
        else:
            for record in records:
                if record["problem"]:
                    skipped[file.positions[record["part"]]] = record["problem"].decode()
                else:
                    found.append((file.positions[record["part"]], record))
        done += 1
        progress.update(done / len(files))
    found.sort(key=lambda pair: pair[0])
    firsts = [(position, record) for position, record in found if record["count"]]
    windows = Windows(
        np.array([record["row"] for _, record in found], np.float32),
        np.array([record["seconds"] for _, record in found]),
        np.array([record["count"] for _, record in firsts], np.intp),
    )
    return Features(
        tuple(recordings),
        windows.means(windows.rows),
        np.array([position for position, _ in firsts], np.intp),
        np.array([record["span"] for _, record in firsts]).reshape(-1, 2),
        np.array([record["digest"] for _, record in firsts], np.uint64),
        skipped,
        windows if len(firsts) < len(found) else None,
    )


def digest_of(samples: Samples) -> int:
    return int.from_bytes(hashlib.sha256(to_pcm16(samples).tobytes()).digest()[:8])


def measure_utterance(utterance: Utterance, features: FeatureSet, extractor: Extractor) -> Windows:
    windows = features.windows(utterance.samples)
    rows = np.array(list(map(extractor, windows)))
    if not np.isfinite(rows).all():
        raise UnusableAudio("its features could not be measured")
    return Windows(rows, np.array(list(map(len, windows))) / RATE, np.array([len(rows)]))


def _measure(
    file: FilePass, features: FeatureSet, extractor: Extractor, cores_to_spare: bool, progress: Progress
) -> NDArray[Any]:
    """A record for each window. The first of an utterance holds their `count`, and the others 0."""

    def describe(item: tuple[int, Utterance | str]) -> list[tuple[Any, ...]]:
        progress.check()
        part, found = item
        if isinstance(found, str):
            return [(part, found.encode(), (0, 0), 0, 0, 0, 0)]
        windows = measure_utterance(found, features, extractor)
        shared = part, b"", (found.start, found.end), digest_of(found.samples)
        counts = np.pad(windows.counts, (0, len(windows.rows) - 1))
        return [(*shared, *own) for own in zip(counts, windows.seconds, windows.rows, strict=True)]

    records: list[tuple[Any, ...]] = []
    seconds = None
    for described in (map_on_cores if cores_to_spare else map)(describe, file.read(progress)):
        if records and (seconds := seconds or stated_seconds(file.path) or math.inf):
            progress.update(min(1, described[0][2][1] / seconds))
        records += described
    width = max(np.size(record[-1]) for record in records)
    fields = [("part", "i4"), ("problem", "S40"), ("span", "f8", (2,)), ("digest", "u8")]
    return np.array(records, [*fields, ("count", "i4"), ("seconds", "f8"), ("row", "f4", (width,))])
