"""Whether speech keeps its class while whispers and other sounds get none, and whether hum moves the pitch.

The cries, sneezes and other noises are real. The whispers, coughs, laughs, wails and hum are simulated.
Arguments name the parts to run. `--whisper` scores the network of Whisper's features, on fewer clips.
"""

import sys
import time
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator

from common import SHARED, Targets, seconds
from trials import ALL, SCORED_SOUNDS, corpus, run, show

# isort: split
from build_sound_kinds import SOURCES
from sound_examples import IMITATIONS, examples
from sounds import joined, mains_hum, telephone
from xemo.audio.decode import read_audio
from xemo.audio.segmenter import LIVE_PAUSE, Segmenter
from xemo.audio.signal import RATE, UnusableAudio, Utterance
from xemo.audio.utterances import find_utterances
from xemo.corpus.clips import Clip
from xemo.data.arrays import Samples
from xemo.features.extract import cached_windows, cut_and_extract, measure_windows
from xemo.features.registry import Extractor, feature_set
from xemo.features.sound_kinds import NOT_SPEECH, WHISPERED, reason_for_no_class
from xemo.measures.contours import Contours
from xemo.measures.prosody import Measures
from xemo.progress import SILENT
from xemo.segments.selection import EVERYTHING

FEATURES = feature_set("whisper" if "--whisper" in sys.argv else "w2v-bert")
MOST_CLIPS, OF_EACH_EMOTION = (200, 10) if "--whisper" in sys.argv else (None, 25)
IMITATED = 40
HUMS = {"even": (2, 4, 6), "odd": (1, 3, 5, 7), "all": range(1, 9), "buzz": range(2, 60, 2)}
"""The harmonics of the mains in each kind of hum."""


@cache
def _extractor() -> Extractor:
    return FEATURES.load(SILENT)


def _reason(samples: Samples) -> str:
    return reason_for_no_class(cached_windows(samples, FEATURES, _extractor()), FEATURES)


def _some(clips: Iterable[Clip], count: int | None) -> list[Clip]:
    ordered = sorted(clips, key=lambda each: each.recording.path)
    return [ordered[at] for at in np.random.default_rng(0).permutation(len(ordered))[:count]]


def _in_file(sound: Samples) -> list[Utterance]:
    try:
        return list(find_utterances([sound]))
    except UnusableAudio:
        return []


def _at_microphone(sound: Samples) -> list[Utterance]:
    segmenter = Segmenter(0, LIVE_PAUSE)
    return [*segmenter.feed(sound), *segmenter.finish()]


def _report_losses(
    targets: Targets, setting: str, lost: dict[str, list[tuple[str, bool]]], most: float
) -> None:
    """Print the share of clips that lost their class. `lost` has each clip's emotion and fate, by corpus."""
    shares = [100 * float(np.mean([fate for _, fate in own])) for own in lost.values()]
    show(f"{setting}: % that lose their class", shares, 2)
    cells: dict[str, dict[str, list[bool]]] = {}
    for name, own in lost.items():
        for emotion, fate in own:
            cells.setdefault(emotion, {}).setdefault(name, []).append(fate)
    for emotion, by_corpus in sorted(cells.items()):
        name, worst = max(by_corpus.items(), key=lambda each: np.mean(each[1]))
        every = np.concatenate(list(by_corpus.values()))
        where = f"; worst {name}, {sum(worst)} of {len(worst)}" if any(worst) else ""
        print(f"         {emotion}: {every.sum()} of {len(every)}{where}")
    targets.at_most(f"speech lost {setting}, mean of the corpora", float(np.mean(shares)), most, "%")


def speech(targets: Targets) -> None:
    """Count the clips of the corpora, as they were recorded, that are taken for whispers or other sounds."""
    print("       The network learnt from", *SOURCES)
    lost = {}
    for name in ALL:
        segments = cut_and_extract(EVERYTHING.of(_some(corpus(name).clips, MOST_CLIPS)), FEATURES).segments
        lost[name] = [(each.emotion, each.status in (WHISPERED, NOT_SPEECH)) for each in segments]
    _report_losses(targets, "as recorded", lost, 0.5)
    paths = sorted((SHARED / "sounds" / "meetings").glob("*.opus"))
    heard = [each.samples for path in paths for each in _at_microphone(read_audio(path))]
    refused = [len(each) / RATE for each in heard if _reason(each)]
    share = sum(refused) * RATE / sum(map(len, heard))
    print(f"       Real meetings: {len(refused)} of {len(heard)} get no class, {share:.1%} of the time")


def pauses(targets: Targets) -> None:
    """Count the same among the shorter utterances that the microphone cuts out of hard speech."""
    lost: dict[str, list[tuple[str, bool]]] = {name: [] for name in ALL}
    for name in ALL:
        for emotion in "anger", "fear", "sadness":
            clips = _some((each for each in corpus(name).clips if each.emotion == emotion), OF_EACH_EMOTION)
            sound, _ = joined([each.recording.path for each in clips])
            lost[name] += [(emotion, bool(_reason(each.samples))) for each in _at_microphone(sound)]
    _report_losses(targets, "when cut at its pauses", lost, 2)


def setups(targets: Targets) -> None:
    """Count the same in recorded rooms with noise at 15 dB, and down a telephone line."""

    def in_room(sound: Samples, random: Generator) -> Samples:
        heard = SCORED_SOUNDS.in_room(sound.astype(float), int(random.integers(100)), 15, random)
        return np.asarray(0.5 * heard / np.abs(heard).max(), np.float32)

    ways: dict[str, Callable[[Samples, Generator], Samples]] = {
        "in rooms": in_room,
        "by telephone": lambda sound, _: telephone(sound),
    }
    for setting, record in ways.items():
        lost: dict[str, list[tuple[str, bool]]] = {name: [] for name in ALL}
        unheard = 0
        for name in ALL:
            clips, random = corpus(name).clips, np.random.default_rng(0)
            for emotion in sorted({each.emotion for each in clips}):
                for clip in _some((each for each in clips if each.emotion == emotion), OF_EACH_EMOTION):
                    sound = record(read_audio(clip.recording.path), random)
                    is_heard = bool(_in_file(sound))
                    unheard += not is_heard
                    lost[name].append((emotion, is_heard and bool(_reason(sound))))
        _report_losses(targets, setting, lost, 2)
        print(f"       Besides, the speech detector misses {unheard} of {sum(map(len, lost.values()))}")


def _counted(sounds: list[Samples], sentence: Samples) -> list[tuple[int, int]]:
    """Count the sounds that pass the speech detector, and those that then get a class.

    There is a pair for short files, for a long recording, and for the microphone.
    """
    gap, parts, spans = np.zeros(RATE, np.float32), [], []
    for sound in sounds:
        start = sum(map(len, parts)) + len(sentence) + 2 * RATE
        parts += [gap, sentence, gap, sound * (sentence.std() / sound.std())]
        spans.append((start / RATE, (start + len(sound)) / RATE))
    long = np.concatenate([*parts, np.zeros(30 * RATE)])
    long = (long + np.random.default_rng(0).normal(0, sentence.std() / 100, len(long))).astype(np.float32)
    ways = [list(map(_in_file, sounds))]
    for found in _in_file(long), _at_microphone(long):
        ways.append(
            [[each for each in found if each.start < end and each.end > start] for start, end in spans]
        )
    return [
        (sum(map(bool, way)), sum(any(not _reason(each.samples) for each in own) for own in way))
        for way in ways
    ]


def sounds(targets: Targets) -> None:
    """Count the whispers and other sounds that get a class."""
    unlearnt = [name for name in ALL if name not in SOURCES]
    clips = [each.recording.path for name in unlearnt for each in _some(corpus(name).clips, 200)]
    sentence = read_audio(SCORED_SOUNDS.read_speech[0].path)[: 2 * RATE]
    kinds = dict(SCORED_SOUNDS.noises)
    for kind in "baby-cry", "person-sneeze", "dog-bark", "whisper", *IMITATIONS:
        title = f"{kind}, varied" if kind in SCORED_SOUNDS.noises else f"simulated {kind}"
        kinds[title] = [sound for _, sound in examples(kind, IMITATED, clips, SCORED_SOUNDS)]
    print("       Pass the speech detector > get a class: short files, a long recording, the microphone")
    shares = {}
    for title, own in kinds.items():
        counts = _counted(own, sentence)
        shares[title] = 100 * max(classed for _, classed in counts) / len(own)
        print(f"         {title}, of {len(own)}:", ", ".join(f"{a} > {b}" for a, b in counts), flush=True)
    worst = max(shares, key=shares.__getitem__)
    targets.at_most(f"sounds that get a class, worst kind ({worst})", shares[worst], 10, "%")


def hum(targets: Targets) -> None:
    """Count the clips whose median pitch stays within a semitone under hum 15 dB below them."""

    def pitch(sound: Samples) -> float:
        median = Measures.of([Contours.of(sound)]).pitch_median_st
        return np.nan if median is None else median

    random, shares, worst = np.random.default_rng(0), [], 0.0
    for name in ALL:
        moves = []
        for clip in _some(corpus(name).clips, 40):
            clean = pitch(sound := read_audio(clip.recording.path))
            for harmonics in HUMS.values():
                tones = mains_hum(
                    random.choice([50, 60]) * random.uniform(0.998, 1.002), harmonics, len(sound)
                )
                moves.append(abs(pitch(sound + tones * sound.std() * 10 ** (-15 / 20)) - clean))
        shares.append(100 * float(np.mean(np.array(moves) <= 1)))
        worst = max(worst, np.nanmax(moves))
    show(f"% within a semitone under hum (the largest move is {worst:.1f})", shares)
    targets.at_least("pitch within a semitone under hum, worst corpus", min(shares), 90, "%")


def cost(targets: Targets) -> None:
    """Compare the network's CPU time with the encoder's, which is only a part of `predict`."""
    paths: list[Path] = [each.recording.path for each in _some(corpus("emodb").clips, 20)]
    clips, extractor, windows = list(map(read_audio, paths)), _extractor(), []
    encoding = seconds(
        lambda: windows.extend(measure_windows(each, FEATURES, extractor) for each in clips),
        time.process_time,
    )
    telling = seconds(lambda: [reason_for_no_class(each, FEATURES) for each in windows], time.process_time)
    targets.at_most("CPU time on top of the encoder's", 100 * telling / encoding, 5, "%")


if __name__ == "__main__":
    run(speech, pauses, setups, sounds, hum, cost)
