"""Real clips in thousands of random setups, as feature rows beside those of the clean clips."""

from zlib import crc32

import numpy as np

from random_setups import record_together
from room_correction import InSetups
from sounds_in_halves import Sounds
from xemo.audio.decode import read_audio
from xemo.data.arrays import Indices, Matrix, groups
from xemo.features.extract import Features, cached_windows
from xemo.features.registry import feature_set
from xemo.progress import SILENT
from xemo.system.parallel import map_on_cores

CLIPS_IN_A_SETUP = 4
SETUPS_PER_ROOT_CLIP = 13
"""A corpus gets this many setups times the square root of its size, so that no large one dominates."""


def in_setups(name: str, clean: Features, sounds: Sounds) -> InSetups:
    """Record a few clips of one speaker in each of many setups. The same name always gives the same ones."""
    features, clips = feature_set("w2v-bert"), clean.segments.usable
    extractor = features.load(SILENT)
    speakers = [rows for _, rows in groups(clean.segments.speaker_ids.speakers)]

    def record(number: int) -> tuple[Indices, Matrix]:
        """Simulate the setup with this number, and return the indices of its clips and their new features."""
        random = np.random.default_rng([crc32(name.encode()), number])
        chosen = random.permutation(speakers[random.integers(len(speakers))])[:CLIPS_IN_A_SETUP]
        heard = record_together([read_audio(clips[at].recording.path) for at in chosen], sounds, random)
        windows = [cached_windows(each, features, extractor) for each in heard]
        return chosen, np.concatenate([each.means(each.rows) for each in windows])

    numbers = range(round(SETUPS_PER_ROOT_CLIP * len(clips) ** 0.5))
    originals, rows = zip(*map_on_cores(record, numbers), strict=True)
    setups = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    return InSetups(np.concatenate(rows), clean.rows[np.concatenate(originals)], setups)
