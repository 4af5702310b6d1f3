"""A long recording that is known by a few excerpts, which are decoded only when they are asked for."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from xemo.audio.duration import stated_seconds
from xemo.audio.excerpts import EXCERPT_SECONDS, MOMENT_SECONDS, Excerpt, Spectrum, compare, outline_spectrum
from xemo.data.arrays import Matrix, Vector
from xemo.system import cache

_VERSION = 1
"""This is part of the cache's keys. Raise it when excerpts or their comparison change."""
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2
_LEAST_MOMENTS = 3


@dataclass(frozen=True)
class LongFile:
    """A long recording as it is at one time.

    What is learned about it is cached, and holds no words or voice.
    """

    path: Path
    size: int
    changed: tuple[int, int]
    """The times of the last changes to its content and to its entry in the folder."""
    _sketches: dict[int, tuple[Vector, Spectrum]] = field(default_factory=dict, compare=False, repr=False)

    @cached_property
    def seconds(self) -> float:
        """The length that the file states, or 0 if it states none or cannot be read."""
        return float(_cached(lambda: np.array(stated_seconds(self.path) or 0.0), self))

    @cached_property
    def excerpts(self) -> list[int]:
        """The numbers of its excerpts, in an order in which any first few are spread over the recording.

        The order does not depend on the length, so two files of nearly one length begin with the same.
        """
        whole = range(int(self.seconds // EXCERPT_SECONDS))
        return [*sorted(whole, key=lambda number: (number + 1) * _GOLDEN_RATIO % 1), len(whole)]

    @property
    def end_of_sound(self) -> float:
        """The time in seconds at which its last sound ends, or 0 if its last two excerpts are silent."""
        last = self.excerpts[-1]
        sounding = np.flatnonzero(np.isfinite(np.concatenate([self.loudness(last - 1), self.loudness(last)])))
        return (last - 1) * EXCERPT_SECONDS + int(sounding[-1]) * MOMENT_SECONDS if len(sounding) else 0.0

    def with_sound(self, numbers: Iterable[int]) -> Iterator[int]:
        """Yield the numbers of those excerpts that hold more than silence, hum or steady noise."""
        for number in numbers:
            if np.isfinite(self.loudness(number)).sum() >= _LEAST_MOMENTS:
                yield number

    def loudness(self, number: int) -> Vector:
        """Return the `Excerpt.loudness` of an excerpt."""
        return self._sketch(number)[0]

    def spectrum(self, number: int) -> Spectrum:
        """Return the `outline_spectrum` of an excerpt."""
        return self._sketch(number)[1]

    def compared_with(self, whole: "LongFile", number: int) -> Matrix:
        """Look for the sound of an excerpt in the same excerpt of another file, as `compare` does."""
        return _cached(
            lambda: compare(_read_excerpt(self, number), _read_excerpt(whole, number)), self, whole, number
        )

    def _sketch(self, number: int) -> tuple[Vector, Spectrum]:
        """Return an excerpt's loudness and outline spectrum, decoding it only if they are not cached."""

        def measure() -> Matrix:
            excerpt = _read_excerpt(self, number)
            outline = excerpt.outline
            return np.vstack([np.resize(excerpt.loudness, outline.shape[1]), outline]).astype(np.float16)

        if number not in self._sketches:
            rows = _cached(measure, self, number)
            loudness = rows[0, : round(EXCERPT_SECONDS / MOMENT_SECONDS)].astype(float)
            self._sketches[number] = loudness, outline_spectrum(rows[1:])
        return self._sketches[number]


@lru_cache(32)
def _read_excerpt(file: LongFile, number: int) -> Excerpt:
    return Excerpt.read(file.path, number)


def _cached(work: Callable[[], Matrix], *key: object) -> Matrix:
    """Return the array that is cached under this key, or else the result of `work`, which is then cached."""
    entry = cache.entry_for("meetings", _VERSION, *key)
    if (kept := cache.read_entry(entry)) is None:
        cache.write_entry(entry, kept := work())
    return kept
