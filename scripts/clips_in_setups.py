"""Real clips as recorded and in thousands of random setups, as feature rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from random_setups import record_together
from sounds_in_halves import Sounds
from xemo.audio.decode import read_audio
from xemo.corpus.clips import Clip
from xemo.data.arrays import Indices, Matrix, groups
from xemo.features.extract import Features, cached_windows
from xemo.features.table import feature_set
from xemo.progress import SILENT
from xemo.system.parallel import map_on_cores

CLIPS_IN_A_SETUP = 4
SETUPS_PER_ROOT_CLIP = 13
"""A corpus is heard in this many setups times the square root of its size, so that no large one rules."""


@dataclass(frozen=True)
class InSetups:
    """One corpus's clips in random setups. Each setup has a few clips of one speaker."""

    originals: Indices
    """For each recorded clip, the position of the clean one among the corpus's rows."""
    setups: Indices
    """For each recorded clip, the number of its setup."""
    rows: Matrix


def in_setups(name: str, clean: Features, sounds: Sounds, numbers: range | None = None) -> InSetups:
    """Record a corpus's clips in random setups. The same name always gives the same ones."""
    features, clips = feature_set("w2v-bert"), clean.segments.usable
    extractor = features.load(SILENT)
    speakers = [rows for _, rows in groups(clean.segments.speaker_ids.speakers)]

    def record(number: int) -> tuple[Indices, Matrix]:
        random = np.random.default_rng([crc32(name.encode()), number])
        chosen = _some_clips(speakers[random.integers(len(speakers))], clips, random)
        heard = record_together([read_audio(clips[at].recording.path) for at in chosen], sounds, random)
        windows = [cached_windows(each, features, extractor) for each in heard]
        return chosen, np.concatenate([each.means(each.rows) for each in windows])

    numbers = numbers or range(round(SETUPS_PER_ROOT_CLIP * len(clips) ** 0.5))
    originals, rows = zip(*map_on_cores(record, numbers), strict=True)
    setups = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    return InSetups(np.concatenate(originals), setups, np.concatenate(rows))


def _some_clips(own: Indices, clips: Sequence[Clip], random: np.random.Generator) -> Indices:
    """Draw a few of one speaker's clips. Half of the time they all show one emotion."""
    shuffled = random.permutation(own)
    if random.random() < 0.5:
        shuffled = shuffled[[clips[at].emotion == clips[shuffled[0]].emotion for at in shuffled]]
    return shuffled[:CLIPS_IN_A_SETUP]
