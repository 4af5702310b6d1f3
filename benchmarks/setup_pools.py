"""Pools of recorded utterances, from which benchmarks/setups.py draws its studies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import soundfile

from recorded_setups import Setup, speakers, turns
from trials import RECIPE, Folder, adapted_to

# isort: split
from xemo.audio.signal import RATE, digest_of
from xemo.audio.windows import speech_windows
from xemo.corpus.clips import Clip, Recording
from xemo.data.arrays import Indices, Matrix
from xemo.data.dataset import Windows
from xemo.features.extract import Features, cached_windows
from xemo.features.registry import Extractor, feature_set
from xemo.measures.acoustics import Acoustics
from xemo.progress import SILENT
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.study.setups import Setups
from xemo.system import cache as disk
from xemo.system.paths import cache_dir

FEW_CLIPS, MANY_CLIPS = 8, 24
"""A speaker has this many negative clips and as many others. The encoder is only ever given the few."""


@dataclass(frozen=True)
class Sitting:
    """All that one speaker says in one setup."""

    corpus: str
    speaker: int
    setup: Setup
    clips_of_a_kind: int = FEW_CLIPS

    @property
    def turns(self) -> list[list[Clip]]:
        return turns(speakers(self.corpus, self.clips_of_a_kind)[self.speaker], self.setup)


@dataclass(frozen=True)
class Pool:
    """The utterances of some sittings, with their measured setups and any scores."""

    setups: Setups
    places: dict[Sitting, Indices]
    """These are the places of each sitting's turns in the arrays."""
    scores: Matrix | None = None
    """The columns are each utterance's valence and its share of negative speech."""

    @classmethod
    def measured(cls, sittings: Sequence[Sitting]) -> "Pool":
        """Measure the sound alone, which needs neither files nor the encoder."""
        participants, places = _arranged(sittings)
        rows = np.concatenate([_measures(each) for each in places])
        is_read = ~np.isnan(rows).any(axis=1)
        return cls(
            Setups(participants, np.log(rows[:, 0]), np.nan_to_num(rows[:, 1:]), 1.0 * is_read), places
        )

    @classmethod
    def analysed(cls, sittings: Sequence[Sitting]) -> "Pool":
        """Analyse the utterances as the product does, adapting a starter that never met their corpus."""
        participants, places = _arranged(sittings)
        segments, parts = zip(*(pair for each in places for pair in _encoded(each)), strict=True)
        windows = Windows.joined(parts)
        features = Features(Segments(segments), windows.means(windows.rows), windows)
        predictions = Predictions.of(adapted_to(sittings[0].corpus, Folder(features)), features)
        shares = predictions.speech_shares[:, predictions.classes.index("negative")]
        scores = np.column_stack([predictions.valence_scores, shares])
        return cls(Setups.of(predictions, list(predictions), participants), places, scores)


def _arranged(sittings: Sequence[Sitting]) -> tuple[Indices, dict[Sitting, Indices]]:
    """Return the speaker of each utterance, and the places of each distinct sitting's utterances."""
    participants: list[int] = []
    places = {}
    for each in dict.fromkeys(sittings):
        places[each] = len(participants) + np.arange(len(each.turns))
        participants += [each.speaker] * len(places[each])
    return np.array(participants), places


@cache
def _measures(sitting: Sitting) -> Matrix:
    """Return a row for each turn: the seconds of speech in it, and then its acoustics."""
    rows = []
    for turn in sitting.turns:
        sound = sitting.setup.record(turn)
        entry = disk.entry_for("benchmark setups", "seconds", digest_of(sound))
        if (seconds := disk.read_entry(entry)) is None:
            disk.write_entry(entry, seconds := np.array([sum(map(len, speech_windows(sound))) / RATE]))
        rows.append([*seconds, *(Acoustics.of(sound) or [np.nan] * len(Acoustics._fields))])
    return np.array(rows)


@cache
def _extractor() -> Extractor:
    return feature_set(RECIPE.features).load(SILENT)


@cache
def _encoded(sitting: Sitting) -> list[tuple[Segment, Windows]]:
    """Write each turn to a file, and return it with its features."""
    found, visit = [], repr(sitting.setup)
    for turn in sitting.turns:
        sound = sitting.setup.record(turn)
        digest = digest_of(sound)
        path = cache_dir() / "benchmark setups" / f"{digest:x}.wav"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            soundfile.write(path, (sound * 32768).astype(np.int16), RATE)
        recording = Recording(path, str(sitting.speaker), "study", (0, len(sound) / RATE), visit=visit)
        windows = cached_windows(sound, feature_set(RECIPE.features), _extractor())
        found.append((Segment(recording, digest=digest), windows))
    return found
