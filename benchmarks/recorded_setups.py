"""Real clips as other rooms, lines and habits of speaking would have given them, for benchmarks/setups.py."""

import zlib
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.signal import fftconvolve

from simulated_studies import microphone, telephone
from trials import SCORED_SOUNDS, corpus

# isort: split
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE, to_pcm16
from xemo.corpus.clips import Clip
from xemo.data.arrays import Samples, Vector

SPEAKERS = 12
_MARGIN = RATE // 5
_FRAME = RATE // 100


@dataclass(frozen=True)
class Setup:
    """One way to record. The default leaves a clip as its corpus has it."""

    room: int | None = None
    """The number of a recorded room."""
    noise_db: float | None = None
    """How far a recorded noise lies under the speech."""
    noise: int | None = None
    """The number of that noise. With None, each clip gets another."""
    is_telephone: bool = False
    microphone: int | None = None
    """The seed of a simulated microphone."""
    clips_in_a_turn: int = 1

    def record(self, clips: list[Clip]) -> Samples:
        """Return the clips as one utterance, at half of full scale, as a 16-bit file would hold it."""
        paths = [each.recording.path for each in clips]
        random = np.random.default_rng(zlib.crc32(" ".join(path.name for path in paths).encode()))
        sound = np.concatenate([_cut(path) for path in paths]).astype(float)
        if self.room is not None:
            sound = fftconvolve(sound, _room(self.room))[: len(sound)]
        if self.noise_db is not None:
            sound = sound + self._noise(len(sound), random) * sound.std() * 10 ** (-self.noise_db / 20)
        if self.microphone is not None:
            sound = microphone(sound, np.random.default_rng(self.microphone), random)
        if self.is_telephone:
            sound = telephone(sound, random, random)
        return (to_pcm16(0.5 * sound / np.abs(sound).max()) / 32768).astype(np.float32)

    def _noise(self, length: int, random: Generator) -> Vector:
        """Return this setup's noise, looped to this length and scaled to a standard deviation of 1."""
        whole = np.trim_zeros(SCORED_SOUNDS.noise(random) if self.noise is None else noises()[self.noise])
        noise = np.resize(np.roll(whole, random.integers(len(whole))), length)
        return np.asarray(noise / (noise.std() + 1e-9))


@cache
def noises() -> list[Samples]:
    """Return one recording of each kind of noise."""
    return [kind[0] for kind in SCORED_SOUNDS.noises.values() if kind]


@cache
def speakers(name: str, clips_of_a_kind: int) -> list[list[Clip]]:
    """Return some speakers' clips: that many negative ones and as many others, spread over the emotions."""
    random, found = np.random.default_rng(0), []
    for speaker in random.permutation(corpus(name).speakers):
        clips = [clip for clip in corpus(name).clips if clip.recording.speaker == speaker and clip.valence]
        clips = [clips[at] for at in random.permutation(len(clips))]
        emotions = sorted({each.emotion for each in clips})
        rounds = zip_longest(*([each for each in clips if each.emotion == own] for own in emotions))
        clips = [each for own in rounds for each in own if each]
        kinds = [[each for each in clips if (each.valence == "negative") is kind] for kind in (True, False)]
        if min(map(len, kinds)) >= 8:
            chosen = [each for kind in kinds for each in kind[:clips_of_a_kind]]
            found.append([chosen[at] for at in random.permutation(len(chosen))])
    return found[:SPEAKERS]


def turns(clips: list[Clip], setup: Setup) -> list[list[Clip]]:
    """Divide a speaker's clips into the turns of that setup."""
    size = setup.clips_in_a_turn
    return [clips[at : at + size] for at in range(0, len(clips) - size + 1, size)]


def _room(number: int) -> Samples:
    """Return a room's response from its direct sound onwards, so that it delays nothing."""
    response = SCORED_SOUNDS.rooms[number % len(SCORED_SOUNDS.rooms)]
    return response[max(0, int(np.argmax(np.abs(response) > 0.2 * np.abs(response).max())) - 16) :]


@cache
def _cut(path: Path) -> Samples:
    """Return a clip's speech with as much margin as XEmo keeps when it cuts a long recording."""
    samples = read_audio(path)
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    power = np.convolve(frames.var(axis=1), np.ones(3), "same")
    floor = np.clip(4 * np.percentile(power, 10), power.max() / 3000, power.max() / 100)
    first, last = np.flatnonzero(power > floor)[[0, -1]]
    return samples[max(0, _FRAME * first - _MARGIN) : _FRAME * (last + 1) + _MARGIN]
