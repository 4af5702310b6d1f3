"""The starter on calm and altered speech, and at the microphone.

python benchmarks/starter_accuracy.py [--development] [PART...]
"""

from collections.abc import Iterable

import numpy as np

from common import Targets
from speakers_in_rooms import recorded
from trials import ALL, RECIPE, SCORED_SOUNDS, Folder, Outcomes, folder, run, show, without
from xemo.audio.decode import read_audio
from xemo.audio.signal import RATE
from xemo.audio.trim import trim
from xemo.audio.utterances import LONGEST_WHOLE_SECONDS
from xemo.data.arrays import Indices, Names, Vector, groups
from xemo.data.dataset import SpeakerIds
from xemo.data.tasks import NEGATIVE, Task
from xemo.features.extract import cut_and_extract
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.results.summary import by_file
from xemo.segments.selection import EVERYTHING
from xemo.train import adapt_starter

TURNS, CLIPS_IN_A_TURN = 20, 4
HEARD = 20
GUIDED = ("happiness", "anger", "sadness", "neutral")
GUIDED_TAKES = 3


def calm(targets: Targets) -> None:
    """Measure how often the starter calls calm reading negative."""
    features = cut_and_extract(EVERYTHING.of(SCORED_SOUNDS.read_speech), RECIPE.features)
    for title, model, adapt in (
        ("each clip alone", load_starter(), False),
        ("the whole folder", load_starter(), True),
        ("adapted to it", adapt_starter(features.unlabelled(), RECIPE), True),
    ):
        negative = [label == NEGATIVE for label in Predictions.of(model, features, adapt).labels]
        targets.at_most(
            f"{len(negative)} calm clips called negative, {title}", 100 * np.mean(negative), 15, "%"
        )


def shifts(targets: Targets) -> None:
    """Measure how far joining clips, or adding silence, a beep or a sneeze, moves the prediction."""
    found = [_shifts(name) for name in ALL]
    for title in found[0]:
        targets.at_most(f"mean shift, {title}", show(title, [each[title] for each in found], 3), 0.04)


def _shifts(name: str) -> dict[str, float]:
    """Return the mean absolute change in the probability of negative under each alteration of the clips.

    Each file is analysed alone.
    """
    clips, random = folder(name), np.random.default_rng(0)
    kinds = [rows for _, rows in groups(np.char.add(clips.speakers, clips.emotions))]
    kinds = [rows for rows in kinds if len(rows) >= CLIPS_IN_A_TURN]
    drawn = [random.permutation(kinds[at])[:CLIPS_IN_A_TURN] for at in random.choice(len(kinds), TURNS)]
    segments = clips.take(np.concatenate(drawn)).features.segments
    sounds = [(samples := read_audio(each.recording.path)) / np.abs(samples).max() for each in segments]

    def negative(files: Iterable[Vector]) -> Vector:
        """Return each file's probability of negative, averaged over its utterances by their length."""
        found = Predictions.of(
            without(name), recorded((segments[0], sound, RATE) for sound in files), adapt=False
        )
        means = []
        for file in by_file(found):
            weighted = [
                (each.end - each.start) * each.probabilities[NEGATIVE]
                for each in file.predictions
                if each.label
            ]
            means.append(sum(weighted) / file.seconds if weighted else np.nan)
        return np.array(means)

    def led_by(noises: list[Vector]) -> Iterable[Vector]:
        """Yield each clip with one of these noises before it."""
        for number, sound in enumerate(sounds):
            first = noises[number % len(noises)]
            yield np.concatenate([first / np.abs(first).max(), np.zeros(RATE // 4), sound])

    turns = [
        np.concatenate(sounds[at : at + CLIPS_IN_A_TURN]) for at in range(0, len(sounds), CLIPS_IN_A_TURN)
    ]
    single, whole = negative(sounds), negative(turns)
    beeps = [np.sin(2 * np.pi * hertz * np.arange(RATE // 2) / RATE) for hertz in (440, 1000)]
    sneezes = [trim(each)[: 2 * RATE] for each in SCORED_SOUNDS.noises["person-sneeze"]]
    past_the_limit = (LONGEST_WHOLE_SECONDS + 2) * RATE
    changes = {
        "clips joined": whole - single.reshape(TURNS, -1).mean(axis=1),
        "silence past 30 s": whole
        - negative(np.pad(each, (0, past_the_limit - len(each))) for each in turns),
        "a beep first": single - negative(led_by(beeps)),
        "a sneeze first": single - negative(led_by(sneezes)),
    }
    return {title: float(np.nanmean(np.abs(change))) for title, change in changes.items()}


def listening(targets: Targets) -> None:
    """Measure the UAR at the microphone, after some unlabelled utterances and after the guided minute."""
    for guided, title in enumerate((f"after {HEARD} utterances", "after the guided minute")):
        scores = [_after_listening(name, bool(guided)).uar for name in ALL]
        targets.at_least(f"UAR {title}", show(title, scores), 79)


def one_mood(_: Targets) -> None:
    """Measure how often a speaker who shows only one emotion gets its valence, utterance by utterance."""
    for emotion, valence in (("anger", "negative"), ("happiness", "positive"), ("neutral", "neutral")):
        shares = []
        for name in ALL:
            clips, labels = folder(name).take(folder(name).emotions == emotion), []
            for _speaker, members in groups(clips.speakers):
                for end in range(1, len(members) + 1):
                    labels.append(
                        _predict_last(name, clips, members[:end], np.full(end, ""), Task.VALENCE3)[0]
                    )
            shares.append(100 * labels.count(valence) / len(labels) if labels else np.nan)
        show(f"only {emotion}, read as {valence} of three valences, %", shares)


def _after_listening(name: str, guided: bool) -> Outcomes:
    """Return the outcomes when each clip is heard after random others of its speaker.

    Those are unlabelled or, if `guided`, a few labelled clips of each emotion of the guided minute.
    """
    clips, random, found = folder(name), np.random.default_rng(0), {}
    for _, members in groups(clips.speakers):
        for clip in members:
            earlier = random.permutation(members[members != clip])
            if guided:
                earlier = np.concatenate(
                    [earlier[clips.emotions[earlier] == each][:GUIDED_TAKES] for each in GUIDED]
                )
            earlier = earlier[:HEARD]
            known = np.append(clips.emotions[earlier] if guided else np.full(len(earlier), ""), "")
            found[clip] = _predict_last(name, clips, np.append(earlier, clip), known, Task.VALENCE)
    labels, confidences = zip(*(found[clip] for clip in range(len(found))), strict=True)
    return Outcomes(clips.valences, np.array(labels), np.array(confidences))


def _predict_last(name: str, clips: Folder, heard: Indices, known: Names, task: Task) -> tuple[str, float]:
    """Return the class and confidence for the last of a speaker's clips, by the call that Live makes."""
    model, features = without(name), clips.features.take(heard)
    speaker_ids = SpeakerIds(
        np.full(len(heard), "microphone/you"), features.segments.speaker_ids.digests, known
    )
    shares = model.pipeline.probabilities(features.rows, speaker_ids, features.windows)[task][-1]
    return model.classes(task)[shares.argmax()], float(shares.max())


if __name__ == "__main__":
    run(calm, shifts, listening, one_mood)
