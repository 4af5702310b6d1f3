"""The starter's accuracy on a corpus, room and line that it was built without. See docs/starter.md."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
import soxr
from scipy.signal import butter, fftconvolve, lfilter, sosfilt

from common import Targets
from trials import ALL, Answers, Folder, answers, folder, show, without
from xemo.arrays import Indices, Names, Samples, Vector, groups
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.dataset import Voices
from xemo.features.extract import extract_features
from xemo.tasks import NEGATIVE, POSITIVE, Task

MOST_DEGRADED_CLIPS = 400
REVERBERATION_SECONDS = 0.5
HEARD = 20
GUIDED = ("happiness", "anger", "sadness", "neutral")
GUIDED_TAKES = 3
ANGRY_UTTERANCES = 100

Channel = Callable[[Samples, int], tuple[Vector, int]]
"""From a clip and its speaker's number to what is recorded, and at what rate."""


def room(samples: Samples, speaker: int) -> tuple[Vector, int]:
    """Each speaker sits in a room of their own, with a low rumble at 15 dB SNR, 20 dB quieter."""
    heard = fftconvolve(samples, _echoes(speaker))[: len(samples) + RATE // 4]
    noise = lfilter([1], [1, -0.95], np.random.default_rng(len(samples)).normal(size=len(heard)))
    heard = heard / heard.std() + noise / noise.std() * 10 ** (-15 / 20)
    return heard * samples.std() * 10 ** (-20 / 20), RATE


def line(samples: Samples, _: int) -> tuple[Vector, int]:
    """300 to 3,400 Hz at 8 kHz. The file is written in µ-law."""
    narrow = soxr.resample(
        sosfilt(butter(4, (300, 3400), "band", fs=RATE, output="sos"), samples), RATE, 8000
    )
    return 0.7 * narrow / np.abs(narrow).max(), 8000


@cache
def _echoes(seed: int) -> Vector:
    """Image sources in a box, with the microphone 0.8 m away. Training rooms are made another way."""
    random = np.random.default_rng(seed)
    size = random.uniform((4, 3, 2.5), (6, 5, 3))
    mouth, direction = size * random.uniform(0.3, 0.7, 3), random.normal(size=3) * (1, 1, 0.2)
    microphone = mouth + 0.8 * direction / np.linalg.norm(direction)
    images = np.arange(-70, 71)[:, None]
    along = images * size + np.where(images % 2, size - mouth, mouth) - microphone
    metres = np.sqrt(sum(axis**2 for axis in np.ix_(*along.T))).ravel()
    metres = metres[metres < 343 * REVERBERATION_SECONDS]
    seconds = metres / 343
    strengths = random.choice((-1, 1), len(metres)) * 10 ** (-3 * seconds / REVERBERATION_SECONDS) / metres
    return np.asarray(np.bincount((seconds * RATE).astype(int), strengths), float)


def sample(name: str) -> Folder:
    whole = folder(name)
    return whole.take(
        np.sort(np.random.default_rng(0).permutation(len(whole.emotions))[:MOST_DEGRADED_CLIPS])
    )


@cache
def through(channel: Channel, name: str) -> Folder:
    """The sampled clips, written to files as the channel gives them. Any that get no class are left out."""
    clean = sample(name)
    speakers = np.unique(clean.speakers, return_inverse=True)[1]
    with TemporaryDirectory() as scratch:
        recordings = []
        for position, speaker in zip(clean.features.positions, speakers.tolist(), strict=True):
            recording = clean.features.recordings[position]
            recordings.append(replace(recording, path=Path(scratch) / f"{position}.wav"))
            heard, rate = channel(read_audio(recording.path), speaker)
            soundfile.write(recordings[-1].path, heard, rate, "ULAW" if channel is line else "PCM_16")
        features = extract_features(recordings, "whisper")
    if features.skipped:
        print(f"       {name}, {channel.__name__}: {len(features.skipped)} of {len(recordings)} got no class")
    return Folder(features, clean.emotions[features.positions], clean.valences[features.positions])


def alone(targets: Targets) -> None:
    found = [answers(without(name), folder(name), adapt=False) for name in ALL]
    targets.at_least("UAR with --no-adapt", show(", ".join(ALL), [each.uar for each in found]), 73)
    show("its calibration error", [each.calibration_error for each in found], 3)
    show("UAR on whole folders, adapting", [answers(without(name), folder(name)).uar for name in ALL])


def degraded(targets: Targets) -> None:
    clean = np.array([answers(without(name), sample(name), adapt=False).uar for name in ALL])
    for channel in (room, line):
        scores = [answers(without(name), through(channel, name), adapt=False).uar for name in ALL]
        targets.at_most(f"loss, {channel.__name__}", show(channel.__name__, list(clean - scores)), 5)


def listening(targets: Targets) -> None:
    for guided, title in enumerate((f"after {HEARD} utterances", "after the guided minute")):
        scores = [_after_listening(name, folder(name), bool(guided)).uar for name in ALL]
        targets.at_least(f"UAR {title}", show(title, scores), 78)
        show(
            "the same in the room",
            [_after_listening(name, through(room, name), bool(guided)).uar for name in ALL],
        )


def one_mood(_: Targets) -> None:
    """A speaker who only ever shows one emotion, judged as each utterance comes."""
    for title, emotion, task, label in (
        ("anger read as negative", "anger", Task.VALENCE, NEGATIVE),
        ("happiness read as positive of three", "happiness", Task.VALENCE3, POSITIVE),
        ("calm read as happiness", "neutral", Task.EMOTION, "happiness"),
        ("calm read as positive of three", "neutral", Task.VALENCE3, POSITIVE),
    ):
        shares = []
        for name in ALL:
            clips, labels = folder(name).take(folder(name).emotions == emotion), []
            for _speaker, members in groups(clips.speakers):
                # A speaker has too few clips for five minutes, so they come round again.
                spoken = np.resize(members, ANGRY_UTTERANCES)
                for end in (*range(1, len(members) + 1), ANGRY_UTTERANCES):
                    labels.append(_last(name, clips, spoken[:end], np.full(end, ""), task)[0])
            shares.append(100 * float(np.mean(np.array(labels) == label)))
        show(f"{title}, %", shares)


def _after_listening(name: str, clips: Folder, guided: bool) -> Answers:
    """Each clip follows random others of its speaker: unlabelled, or a few of each guided emotion."""
    random, found = np.random.default_rng(0), {}
    for _, members in groups(clips.speakers):
        for clip in members:
            earlier = random.permutation(members[members != clip])
            if guided:
                earlier = np.concatenate(
                    [earlier[clips.emotions[earlier] == each][:GUIDED_TAKES] for each in GUIDED]
                )
            earlier = earlier[:HEARD]
            known = np.append(clips.emotions[earlier] if guided else np.full(len(earlier), ""), "")
            found[clip] = _last(name, clips, np.append(earlier, clip), known, Task.VALENCE)
    labels, confidences = zip(*(found[clip] for clip in range(len(found))), strict=True)
    return Answers(clips.valences, np.array(labels), np.array(confidences))


def _last(name: str, clips: Folder, heard: Indices, known: Names, task: Task) -> tuple[str, float]:
    """The verdict on the last of one speaker's clips, by the call that the microphone makes."""
    model = without(name)
    voices = Voices(np.full(len(heard), "microphone/you"), clips.features.digests[heard], known)
    shares = model.pipeline.probabilities(clips.features.rows[heard], voices)[task][-1]
    return model.classes(task)[shares.argmax()], float(shares.max())


if __name__ == "__main__":
    results = Targets()
    for part in (alone, degraded, listening, one_mood):
        part(results)
    results.finish()
