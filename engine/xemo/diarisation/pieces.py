"""A recording's utterances, cut where the voice may change, each piece with its embedding."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.audio.decode import Span
from xemo.audio.decoder.process import decoder_version
from xemo.audio.signal import RATE, UnusableAudio
from xemo.data.arrays import Mask, Matrix, Samples
from xemo.data.dataset import Windows
from xemo.diarisation.changes import stretches
from xemo.diarisation.embeddings import FEATURES, Embeddings, VoiceSpace
from xemo.features.extract import CHANGED, cached_windows
from xemo.features.pretrained import segmentation
from xemo.features.pretrained.store import Session
from xemo.features.sound_kinds import reason_for_no_class
from xemo.features.table import Extractor
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass
from xemo.system import cache
from xemo.system.files import recording_hash
from xemo.system.parallel import map_on_cores

VERSION = 106
"""Part of the cache's keys: raise it when the cutting, the clustering or an entry's columns change."""
CACHE_FOLDER = "voices"


@dataclass(frozen=True)
class Pieces:
    """A row for each: start, end, whether two speak, then its embedding."""

    rows: Matrix

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def spans(self) -> list[Span]:
        return [(start, end) for start, end in self.rows[:, :2].tolist()]

    @property
    def overlapping(self) -> Mask:
        return np.asarray(self.rows[:, 2] > 0)

    @property
    def speech(self) -> Embeddings:
        return Embeddings(self.rows[:, 3:])


class Models:
    """Loaded at their first use, which a cached recording never comes to."""

    def __init__(self, space: VoiceSpace) -> None:
        self.space = space

    @cached_property
    def encoder(self) -> Extractor:
        return FEATURES.load(SILENT)

    @cached_property
    def segmenter(self) -> Session:
        return segmentation.STORE.sessions()[0]


@dataclass(frozen=True)
class Source:
    """One recording, or one channel of it."""

    path: Path
    channel: int | None
    models: Models
    mixed_in: tuple[Path, ...] = ()
    """The other tracks of a meeting that has no mixed file."""

    @cached_property
    def content(self) -> str:
        return recording_hash(self.path)

    def cached(self, work: Callable[[], NDArray[Any]], *key: object) -> NDArray[Any]:
        versions = VERSION, decoder_version(), FEATURES.version, self.models.space.version
        others = map(recording_hash, self.mixed_in)
        entry = cache.entry_for(CACHE_FOLDER, self.content, self.channel, *versions, *key, *others)
        if (kept := cache.read_entry(entry)) is None:
            kept = work()
            if recording_hash(self.path) != self.content:
                raise UnusableAudio(CHANGED)
            cache.write_entry(entry, kept)
        return kept

    def pieces(self, spans: Sequence[Span], progress: Progress) -> Pieces:
        """Return the pieces in order of time. A whisper, or a sound that is not speech, has none."""
        return Pieces(self.cached(lambda: np.array(sorted(self._measure(spans, progress))), tuple(spans)))

    def _measure(self, spans: Sequence[Span], progress: Progress) -> Iterator[list[float]]:
        encoder, segmenter = self.models.encoder, self.models.segmenter

        def measure(piece: tuple[int, Samples]) -> list[list[float]]:
            progress.check()
            (first, last), samples = (round(time * RATE) for time in spans[piece[0]]), piece[1]
            if len(samples) < last - first:
                raise UnusableAudio(CHANGED)
            rows, heard = [], []
            for start, end, overlap in stretches(samples, segmenter):
                heard.append(cached_windows(samples[start:end], FEATURES, encoder))
                speech = self.models.space.embed(heard[-1])
                rows.append([(first + start) / RATE, (first + end) / RATE, overlap, *speech.rows[0].tolist()])
            return [] if reason_for_no_class(Windows.joined(heard), FEATURES) else rows

        file = FilePass(self.path, self.channel, tuple(spans), (), self.mixed_in)
        for done, rows in enumerate(map_on_cores(measure, file.pieces(progress))):
            progress.update(done / len(spans))
            yield from rows
