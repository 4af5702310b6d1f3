"""Studies drawn from the features of real clips, with the truth about every utterance."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy import signal

from trials import RECIPE, SCORED_SOUNDS, Folder, adapted_to, corpus

# isort: split
from interviews import spoken_part
from xemo.audio.signal import RATE, digest_of
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.data.dataset import Windows
from xemo.features.extract import Features, cached_windows
from xemo.features.registry import feature_set
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.progress import SILENT
from xemo.results.predictions import Predictions
from xemo.segments.segment import Segment, Segments
from xemo.segments.selection import EVERYTHING
from xemo.study.data import ByEar, StudyData

PARTICIPANTS, CLIPS_OF_A_KIND, UTTERANCES = 12, 16, 30
Setup = Callable[[np.ndarray, Generator, Generator], np.ndarray]
"""A function that turns a clip into its recording. Its first generator is the same for a whole corpus."""


def studio(sound: np.ndarray, same: Generator, random: Generator) -> np.ndarray:
    return sound


def microphone(sound: np.ndarray, same: Generator, random: Generator) -> np.ndarray:
    """Simulate another microphone, with a narrower band, three resonances and its own hiss."""
    band = signal.butter(2, [same.uniform(80, 300), same.uniform(4500, 7500)], "band", fs=RATE, output="sos")
    sound = signal.sosfilt(band, sound)
    for hertz in np.exp(same.uniform(np.log(300), np.log(6000), 3)):
        sound = sound + same.uniform(-0.6, 1.5) * signal.lfilter(*signal.iirpeak(hertz, 2, RATE), sound)
    return sound + random.normal(0, sound.std() * 10 ** (-same.uniform(30, 45) / 20), len(sound))


def telephone(sound: np.ndarray, same: Generator, random: Generator) -> np.ndarray:
    """Simulate a telephone line, with its narrow band and its 8-bit µ-law coding."""
    sound = signal.sosfilt(signal.butter(6, [300, 3400], "band", fs=RATE, output="sos"), sound)
    steps = np.round(127 * np.log1p(255 * np.abs(sound) / np.abs(sound).max()) / np.log(256))
    return np.sign(sound) * np.expm1(steps / 127 * np.log(256))


def bad_room(sound: np.ndarray, same: Generator, random: Generator) -> np.ndarray:
    return SCORED_SOUNDS.in_room(sound, int(same.integers(1000)), 10, random)


@dataclass(frozen=True)
class Utterance:
    """The features of one simulated utterance, which is joined from one or more clips."""

    windows: Windows
    digest: int
    valences: tuple[str, ...]
    """The true valence of each of its clips."""


@cache
def speakers(name: str) -> list[list[Clip]]:
    """Return the clips of some of a corpus's speakers, with as many negative as others where possible."""
    random, found = np.random.default_rng(0), []
    for speaker in random.permutation(corpus(name).speakers):
        clips = [clip for clip in corpus(name).clips if clip.recording.speaker == speaker and clip.valence]
        clips = [clips[at] for at in random.permutation(len(clips))]
        kinds = [[each for each in clips if (each.valence == "negative") is kind] for kind in (True, False)]
        if min(map(len, kinds)) >= 8:
            found.append([each for kind in kinds for each in kind[:CLIPS_OF_A_KIND]])
    return found[: PARTICIPANTS + 2]


@cache
def _extractor() -> Callable:
    return feature_set(RECIPE.features).load(SILENT)


@cache
def utterance(name: str, paths: tuple[Path, ...], valences: tuple[str, ...], setup: Setup) -> Utterance:
    """Join clips into one utterance, record it in a setup, and measure its features."""
    random = np.random.default_rng(zlib.crc32(" ".join(path.name for path in paths).encode()))
    parts = [part for path in paths for part in (spoken_part(path), np.zeros(random.integers(1600, 5600)))]
    sound = setup(np.concatenate(parts), np.random.default_rng(zlib.crc32(name.encode())), random)
    sound = (0.5 * sound / np.abs(sound).max()).astype(np.float32)
    return Utterance(
        cached_windows(sound, feature_set(RECIPE.features), _extractor()), digest_of(sound), valences
    )


def spoken(name: str, clips: list[Clip], setup: Setup = studio) -> Utterance:
    """Return the utterance that these clips make in a setup."""
    paths, valences = zip(*((each.recording.path, each.valence) for each in clips), strict=True)
    return utterance(name, paths, valences, setup)


def drawn(clips: list[Clip], share: float, count: int, random: Generator) -> list[Clip]:
    """Draw `count` clips, each negative with the probability `share`.

    No clip comes again before all the others of its kind have come.
    """
    kinds = [[each for each in clips if (each.valence == "negative") is kind] for kind in (True, False)]
    negative = random.binomial(count, np.clip(share, 0, 1))
    chosen = [
        kind[at]
        for kind, number in zip(kinds, (negative, count - negative), strict=True)
        for at in np.resize(random.permutation(len(kind)), number)
    ]
    return [chosen[at] for at in random.permutation(count)]


@dataclass(frozen=True)
class Visit:
    speaker: int
    group: str
    visit: str
    utterances: list[Utterance]

    @property
    def negative_share(self) -> float:
        return float(np.mean([each == "negative" for own in self.utterances for each in own.valences]))


def study_data(name: str, visits: list[Visit]) -> StudyData:
    """Return the data that `xemo study` would have for these visits, with a starter that lacks the corpus."""
    segments, parts = [], []
    for each in visits:
        start, columns = 0.0, {"group": each.group, "visit": each.visit}
        for own in each.utterances:
            span = start, (start := start + float(own.windows.seconds.sum()))
            recording = Recording(Path(f"{each.speaker} {each.visit}.wav"), str(each.speaker), "study", span)
            segments.append(Segment(recording, "", own.valences[0], columns, digest=own.digest))
            parts.append(own.windows)
    windows = Windows.joined(parts)
    features = Features(Segments(segments), windows.means(windows.rows), windows)
    predictions = Predictions.of(adapted_to(name, Folder(features)), features)
    return StudyData.of(Corpus(name, Path(), "", tuple(segments)), EVERYTHING, predictions)


def labelled_by_ear(data: StudyData, count: int, random: Generator) -> StudyData:
    """Label `count` random utterances, with the corpus's own labels standing in for a listener's."""
    labels = {
        at: HumanLabel(Purpose.CHECK, "", "", "", 0, 0, "", data.rows[at].segment.valence)
        for at in random.permutation(len(data.rows))[:count].tolist()
    }
    return replace(data, by_ear=ByEar(labels))
