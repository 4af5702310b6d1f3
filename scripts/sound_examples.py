"""Examples of speech, of whispers and of other sounds, all recorded in the same ways."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.random import Generator

from simulated_sounds import at_speed, breathy, cough, drawn_out, laugh, wail, whisper
from sounds_in_halves import Sounds
from xemo.audio.augment import SIMULATED
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.data.arrays import Samples, Vector

MANNERS = {"breathy": breathy, "drawn out": drawn_out, "whisper": whisper}
IMITATIONS = {"cough": cough, "laugh": laugh, "wail": wail}


def examples(kind: str, count: int, clips: Sequence[Path], sounds: Sounds) -> Iterator[tuple[Path, Samples]]:
    """Yield each example with the clip that it was made from.

    The kind is "speech", one of the `MANNERS` or `IMITATIONS`, or one of the recorded noises.
    """
    for number in range(count):
        random = np.random.default_rng([number, *kind.encode()])
        clip = clips[random.integers(len(clips))]
        if kind in sounds.noises:
            noises = sounds.noises[kind]
            sound = at_speed(_loud_part(noises[number % len(noises)], random), 2 ** random.uniform(-0.7, 0.3))
        else:
            sound = at_speed(trim(read_audio(clip)).astype(float), 2 ** random.uniform(-0.15, 0.3))
            if kind not in IMITATIONS:
                sound = _loud_part(sound, random)
            if kind != "speech":
                sound = (MANNERS | IMITATIONS)[kind](sound, random)
        yield clip, _recorded(sound[: 3 * RATE], sounds, random)


def _loud_part(sound: Vector, random: Generator) -> Vector:
    """Cut a loud stretch out of a sound, and fade its ends.

    Its length is anything from a word's to a sentence's, so that length says nothing about the kind.
    """
    length = int(RATE * 0.4 * 2 ** random.uniform(0, 2.8))
    power = sound.astype(float) ** 2
    start = max(random.choice(len(sound), p=power / power.sum()) - length // 2, 0)
    part = sound[start : start + length].astype(float)
    return np.asarray(
        part * np.minimum(np.minimum(np.arange(len(part)), np.arange(len(part))[::-1]) / 320, 1)
    )


def _recorded(sound: Vector, sounds: Sounds, random: Generator) -> Samples:
    """Leave a sound clean, or put it in a recorded room, or in a simulated room or on a telephone line."""
    sound = np.pad(sound / sound.std(), RATE // 8)
    sound += random.standard_normal(len(sound)) * 10 ** (-random.uniform(35, 60) / 20)
    if (way := random.random()) < 0.3:
        sound = sounds.in_room(sound, int(random.integers(len(sounds.rooms))), random.uniform(10, 30), random)
    elif way < 0.65:
        sound = SIMULATED.record(sound, random)
    return np.asarray(0.5 * sound / np.abs(sound).max(), np.float32)
