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
from xemo.audio.utterances import between_pauses
from xemo.data.arrays import Mask, Matrix, Samples
from xemo.data.dataset import Windows
from xemo.diarisation.activity import Activity, activities, activities_one_by_one
from xemo.diarisation.changes import stretches
from xemo.diarisation.embeddings import FEATURES, Embeddings, VoiceSpace
from xemo.diarisation.timbre import TIMBRE_AXES
from xemo.features.extract import CHANGED, cached_windows
from xemo.features.pretrained import segmentation
from xemo.features.pretrained.store import Session
from xemo.features.registry import Extractor
from xemo.features.sound_kinds import reason_for_no_class
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass
from xemo.system import cache
from xemo.system.files import recording_hash
from xemo.system.parallel import map_on_cores

VERSION = 11
"""This is part of the cache's keys. Raise it when the cutting, the clustering or the columns change."""
CACHE_FOLDER = "voices"


@dataclass(frozen=True)
class Pieces:
    """Each piece has a row: its start and end, whether two speak in it, its embedding and its timbre."""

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
        return Embeddings(self.rows[:, 3:-TIMBRE_AXES])

    @property
    def timbres(self) -> Matrix:
        return self.rows[:, -TIMBRE_AXES:]


class Models:
    """The networks that find voices. Each is loaded at its first use, so a cached recording needs none."""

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
    """One recording, or one channel of it, whose voices are searched."""

    path: Path
    channel: int | None
    models: Models
    mixed_in: tuple[Path, ...] = ()
    """These are the other tracks of a meeting that has no mixed file."""
    earlier_search: bool = False
    """See `VoiceSettings.earlier_search`."""

    @cached_property
    def content(self) -> str:
        """The hash of the file."""
        return recording_hash(self.path)

    def cached(self, work: Callable[[], NDArray[Any]], *key: object) -> NDArray[Any]:
        """Return what `work` gives, through a cache entry for this recording and `key`."""
        versions = (
            VERSION,
            self.earlier_search,
            decoder_version(),
            FEATURES.version,
            self.models.space.version,
        )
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

    def utterances(self, progress: Progress) -> list[Span]:
        """Return the stretches of speech between its pauses, however short the recording is."""

        def find() -> Iterator[Span]:
            blocks = FilePass(self.path, self.channel, (), (), self.mixed_in).blocks()
            try:
                yield from ((each.start, each.end) for each in between_pauses(blocks, 0, progress))
            except UnusableAudio as reason:
                # A party may well say nothing on their track.
                if str(reason).startswith("unreadable"):
                    raise

        return [(start, end) for start, end in self.cached(lambda: np.array(list(find())), "pauses").tolist()]

    def _measure(self, spans: Sequence[Span], progress: Progress) -> Iterator[list[float]]:
        """Cut the utterances at these spans into pieces, and yield a row of `Pieces` for each."""
        encoder, space = self.models.encoder, self.models.space
        edges = sorted((round(start * RATE), round(end * RATE)) for start, end in spans)

        def sounds() -> Iterator[Samples]:
            file = FilePass(self.path, self.channel, tuple(spans), (), self.mixed_in)
            for (first, last), (_, samples) in zip(edges, file.pieces(progress), strict=True):
                if len(samples) < last - first:
                    raise UnusableAudio(CHANGED)
                yield samples

        def measure(utterance: tuple[tuple[int, int], Activity]) -> list[list[float]]:
            progress.check()
            (first, _), activity = utterance
            rows, heard = [], []
            for start, end, overlap in stretches(activity):
                heard.append(cached_windows(sound := activity.samples[start:end], FEATURES, encoder))
                voice = [*space.embed(heard[-1]).rows[0].tolist(), *space.timbre(sound).tolist()]
                rows.append([(first + start) / RATE, (first + end) / RATE, overlap, *voice])
            return [] if reason_for_no_class(Windows.joined(heard), FEATURES) else rows

        hear = activities_one_by_one if self.earlier_search else activities
        utterances = zip(edges, hear(sounds(), self.models.segmenter), strict=True)
        for done, rows in enumerate(map_on_cores(measure, utterances)):
            progress.update(done / len(spans))
            yield from rows
