"""Folders in which each speaker has a room and a noise of their own, beside the same clips as recorded."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
import soundfile
import soxr
from scipy.signal import butter, sosfilt

from trials import RECIPE, SCORED_SOUNDS, Folder, folder
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.data.arrays import Samples, Vector, groups
from xemo.features.extract import Features, cut_and_extract
from xemo.segments.segment import Segment, Segments

MOST_SPEAKERS, MOST_CLIPS = 12, 360
NOISE_DB = 15

Channel = Callable[[Samples, int], tuple[Vector, int]]
"""A function that takes a clip and its speaker's seed, and gives the recorded sound and its rate."""


def room(samples: Samples, seed: int) -> tuple[Vector, int]:
    """Put the speaker in one of the recorded rooms, where one recorded noise goes on throughout."""
    own = np.random.default_rng(seed)
    number, noise = int(own.integers(len(SCORED_SOUNDS.rooms))), SCORED_SOUNDS.noise(own)
    return SCORED_SOUNDS.in_room(samples, number, NOISE_DB, np.random.default_rng(len(samples)), noise), RATE


def line(samples: Samples, _: int) -> tuple[Vector, int]:
    """Keep 300 to 3,400 Hz, at 8 kHz. The file is written in µ-law."""
    band = butter(4, (300, 3400), "band", fs=RATE, output="sos")
    return soxr.resample(sosfilt(band, samples), RATE, 8000), 8000


@cache
def as_recorded(name: str) -> Folder:
    """Return a random sample of the corpus, from few enough speakers that each has many clips."""
    whole, random = folder(name), np.random.default_rng(0)
    speakers = [rows for _, rows in groups(whole.speakers)]
    chosen = np.concatenate([speakers[at] for at in random.permutation(len(speakers))[:MOST_SPEAKERS]])
    return whole.take(np.sort(chosen)).some(MOST_CLIPS)


@cache
def through(channel: Channel, name: str) -> Folder:
    """Return the clips of `as_recorded` through that channel. Those that then get no class are not scored."""
    clips = as_recorded(name).features.segments
    seeds = [crc32(f"{name} {each.recording.speaker}".encode()) for each in clips]
    sounds = (channel(read_audio(each.recording.path), seed) for each, seed in zip(clips, seeds, strict=True))
    return Folder(recorded((clip, *sound) for clip, sound in zip(clips, sounds, strict=True)))


def recorded(sounds: Iterable[tuple[Segment, Vector, int]]) -> Features:
    """Write each sound to a file of its own, at the given rate, and read it as users' files are read."""
    with TemporaryDirectory() as scratch:
        files = []
        for number, (clip, sound, rate) in enumerate(sounds):
            path = Path(scratch, f"{number}.wav")
            soundfile.write(
                path, 0.7 * sound / np.abs(sound).max(), rate, "ULAW" if rate == 8000 else "PCM_16"
            )
            files.append(replace(clip, recording=replace(clip.recording, path=path, span=None)))
        features = cut_and_extract(Segments(files), RECIPE.features)
    if skipped := features.segments.skipped:
        print(f"       {len(skipped)} of {len(files)} files of {files[0].recording.origin} got no class")
    return features
