"""Rebuild the networks that tell speech from whispers and other sounds, one for each encoder.

It takes the same folder as build_starter.py, and writes into resources/xemo_resources.
"""

import argparse
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from sound_examples import examples
from sounds_in_halves import Sounds
from xemo.corpus.load import load_corpus
from xemo.data.arrays import Matrix
from xemo.features.encoders import ENCODERS
from xemo.features.extract import cached_windows, windows_by_digest
from xemo.features.registry import FeatureSet, feature_set
from xemo.features.sound_kinds import KINDS, NOT_SPEECH, WHISPERED, SoundKinds, network_path
from xemo.progress import SILENT
from xemo.segments.pauses import cut_at_pauses
from xemo.segments.selection import EVERYTHING

SOURCES = ("cremad", "emodb")
"""Every model of an encoder's features uses the network, so it learns from no non-commercial corpus."""
_COUNTS = {
    "": {"speech": 900, "breathy": 150, "drawn out": 350},
    WHISPERED: {"whisper": 400},
    NOT_SPEECH: {"cough": 250, "laugh": 200, "wail": 120, "person-sneeze": 160}
    | dict.fromkeys(("baby-cry", "dog-bark", "rooster"), 70)
    | dict.fromkeys(("chainsaw", "clock-tick", "fire-crackling", "helicopter", "rain", "sea-waves"), 15),
}
"""How many examples of each sort are made, under the reason that they should get."""


@dataclass(frozen=True)
class Lesson:
    """A training example: the features of one sound's windows, and the kind that it should be given."""

    rows: Matrix
    reason: str
    source: str
    """The corpus whose speech it is or was made from. It is empty for a recorded noise."""


def lessons(material: Path, features: FeatureSet) -> list[Lesson]:
    """Return the training examples: the corpora's clips, and what is simulated from them and the noises."""
    sounds, found = Sounds(material / "sounds"), []
    paths = {}
    for name in SOURCES:
        clips = load_corpus(material / "corpora" / name).clips
        paths[name] = sorted(each.recording.path for each in clips)
        measured = windows_by_digest(cut_at_pauses(EVERYTHING.of(clips)).usable, features).values()
        found += [Lesson(each.rows, "", name) for each in measured if not isinstance(each, str)]
    paths["read"] = [each.path for each in sounds.read_speech]
    random, extractor = np.random.default_rng(0), features.load(SILENT)
    sources = {path: name for name, own in paths.items() for path in own}
    evenly = [own[at] for own in paths.values() for at in random.integers(len(own), size=1000)]
    for reason, counts in _COUNTS.items():
        for sort, count in counts.items():
            for clip, sound in examples(sort, count, evenly, sounds):
                rows = cached_windows(sound, features, extractor).rows
                found.append(Lesson(rows, reason, "" if sort in sounds.noises else sources[clip]))
    return found


def fit(taught: Sequence[Lesson]) -> SoundKinds:
    """Train the network, and fold the features' standardisation into its first layer."""
    # The order is that of the sound, so that the network does not depend on what was in the cache.
    taught = sorted(taught, key=lambda each: each.rows.tobytes())
    rows, counts = np.concatenate([each.rows for each in taught]), [len(each.rows) for each in taught]
    kinds = np.repeat([KINDS.index(each.reason) for each in taught], counts)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 1e-6
    network = MLPClassifier((32,), alpha=1, max_iter=30, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((rows - mean) / spread, kinds)
    (hidden, output), (hidden_offsets, output_offsets) = network.coefs_, network.intercepts_
    return SoundKinds(
        hidden / spread[:, None], hidden_offsets - (mean / spread) @ hidden, output, output_offsets
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("material", type=Path)
    folder = parser.parse_args().material
    for chosen in map(feature_set, ENCODERS):
        np.savez(network_path(chosen.version), allow_pickle=False, **vars(fit(lessons(folder, chosen))))
        print(network_path(chosen.version), flush=True)
