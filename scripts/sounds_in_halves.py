"""The recorded rooms, noises and calm readers, in two halves: one to learn from, and one kept for scoring."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from xemo.audio.augment import Degradation
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples, Vector


@dataclass(frozen=True)
class Sounds:
    """One half of the sounds in a folder: the half to learn from, or else the one that is `kept_aside`."""

    folder: Path
    kept_aside: bool = False

    @cached_property
    def rooms(self) -> list[Samples]:
        """The rooms' impulse responses. All places within one room are in the same half."""
        paths = self._half(self.folder / "rooms", lambda path: tuple(path.stem.split("_")[:3]))
        return list(map(read_audio, paths))

    @cached_property
    def noises(self) -> dict[str, list[Samples]]:
        """The recorded noises, by kind. All cuts from one recording are in the same half."""
        return {
            kind.name: list(map(read_audio, self._half(kind, lambda path: path.stem.split("-")[1])))
            for kind in sorted((self.folder / "noises").iterdir())
        }

    @cached_property
    def read_speech(self) -> list[Recording]:
        """The recordings of calm reading. All those of one reader are in the same half."""
        readers = self._half(self.folder / "read-speech", lambda path: path.name)
        return [Recording(path, each.name, "read") for each in readers for path in sorted(each.iterdir())]

    @property
    def degradation(self) -> Degradation:
        """A degradation that puts a clip in a recorded room with noise, at times after a burst of noise."""

        def record(signal: Vector, random: Generator) -> Vector:
            """Put the signal in a random room, and one time in four lead it with a noise."""
            if random.random() < 0.25:
                sound = trim(self.noise(random))[:RATE]
                signal = np.concatenate([sound * np.abs(signal).max() / np.abs(sound).max(), signal])
            return self.in_room(signal, int(random.integers(len(self.rooms))), random.uniform(8, 30), random)

        return Degradation(f"recorded 1, kept aside: {self.kept_aside}", record)

    def in_room(
        self, signal: Vector, room: int, decibels: float, random: Generator, noise: Samples | None = None
    ) -> Vector:
        """Return the speech in a room, with the given or a random noise that many decibels under it."""
        heard = fftconvolve(signal, self.rooms[room % len(self.rooms)])[: len(signal) + RATE // 4]
        noise = np.trim_zeros(self.noise(random) if noise is None else noise)
        noise = np.resize(np.roll(noise, random.integers(len(noise))), len(heard))
        return np.asarray(heard / heard.std() + noise / (noise.std() + 1e-9) * 10 ** (-decibels / 20))

    def noise(self, random: Generator) -> Samples:
        """Return one of the recorded noises at random."""
        every = [noise for kind in self.noises.values() for noise in kind]
        return every[random.integers(len(every))]

    def _half(self, folder: Path, source: Callable[[Path], Hashable]) -> list[Path]:
        """Return this half of a folder's entries. Those with the same `source` stay together."""
        paths = sorted(folder.iterdir())
        sources = list(dict.fromkeys(map(source, paths)))[self.kept_aside :: 2]
        return [path for path in paths if source(path) in sources]
