"""How accurate `auto` is across corpora, on lopsided folders, and in its probabilities. See docs/auto.md."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from common import Targets
from trials import ALL, LARGE, Folder, adapted, answers, folder, others, show, source, without
from xemo.arrays import groups
from xemo.tasks import NEGATIVE, POSITIVE, Task

FIVE_EMOTIONS = ("anger", "disgust", "fear", "happiness", "sadness")
"""Those of Song et al. (2015)."""
SINGLE_EMOTIONS = ("anger", "happiness", "sadness", "neutral")


def pairs(targets: Targets) -> None:
    names = list(permutations(LARGE, 2))
    scores = [adapted(source((taught,)), folder(judged)).uar for taught, judged in names]
    targets.at_least("six pairs, UAR", show(", ".join(map(" to ".join, names)), scores), 82)


def left_out(targets: Targets) -> None:
    found = [adapted(source(others(name)), folder(name)) for name in ALL]
    targets.at_least("each corpus as target, UAR", show(", ".join(ALL), [each.uar for each in found]), 83)
    alone = [answers(without(name), folder(name), adapt=False).uar for name in ALL]
    show("with no target and --no-adapt", alone)
    losses = [before - after.uar for before, after in zip(alone, found, strict=True)]
    targets.at_most("worst loss from adapting", max(losses), 2)
    errors = [each.calibration_error for each in found]
    targets.at_most("expected calibration error", show("calibration", errors, 3), 0.08)


def five_emotions(targets: Targets) -> None:
    scores = []
    for taught, judged in permutations(("ravdess", "emodb")):
        sources, clips = source((taught,)), folder(judged)
        sources = sources.take(np.isin(sources.emotions, FIVE_EMOTIONS))
        scores.append(adapted(sources, clips.take(np.isin(clips.emotions, FIVE_EMOTIONS)), Task.EMOTION).uar)
    targets.at_least("five emotions, UAR", show("ravdess to emodb, and back", scores), 88)


def one_emotion(targets: Targets) -> None:
    def right(name: str, emotion: str) -> float:
        return adapted(source(others(name)), folder(name).take(folder(name).emotions == emotion)).accuracy

    scores = [show(f"only {emotion}", [right(name, emotion) for name in ALL]) for emotion in SINGLE_EMOTIONS]
    targets.at_least("one emotion at a time, right", float(np.mean(scores)), 70, "%")


def shares(targets: Targets) -> None:
    def error(name: str, valence: str) -> float:
        whole = folder(name)
        most, rest = np.flatnonzero(whole.valences == valence), np.flatnonzero(whole.valences != valence)
        few = np.random.default_rng(0).choice(rest, round(len(most) / 9), replace=False)
        found = adapted(source(others(name)), whole.take(np.union1d(most, few)))
        return 100 * abs(float(np.mean(found.labels == valence) - np.mean(found.truths == valence)))

    errors = [show(f"90% {side}", [error(name, side) for name in ALL]) for side in (NEGATIVE, POSITIVE)]
    targets.at_most("error in the share of labels", float(np.mean(errors)), 15, " points")


def awkward_folders(_: Targets) -> None:
    for title, make in {
        "no speaker names": _unnamed,
        "150 clips, no names": lambda clips: _unnamed(_some(clips, 150)),
        "three clips to a speaker": _in_threes,
        "one emotion to a speaker": _one_emotion_each,
    }.items():
        show(title, [adapted(source(others(name)), make(folder(name))).uar for name in ALL])
        show("  not adapted", [answers(without(name), make(folder(name)), adapt=False).uar for name in ALL])


def valence_only(_: Targets) -> None:
    for title, first_stripped in {"sources with only valence": 0, "one source with emotions": 1}.items():
        scores = []
        for name in ALL:
            sources = source(others(name))
            stripped = sources.corpora >= first_stripped
            valences = np.where(stripped, sources.labels(Task.VALENCE), sources.valences)
            sources = replace(sources, emotions=np.where(stripped, "", sources.emotions), valences=valences)
            scores.append(adapted(sources, folder(name)).uar)
        show(title, scores)


def _unnamed(clips: Folder) -> Folder:
    return clips.spoken_by(np.full(len(clips.emotions), ""))


def _some(clips: Folder, count: int) -> Folder:
    return clips.take(np.sort(np.random.default_rng(0).permutation(len(clips.emotions))[:count]))


def _in_threes(clips: Folder) -> Folder:
    names = clips.speakers.astype(object)
    for speaker, members in groups(clips.speakers):
        names[members] = [f"{speaker}-{at // 3}" for at in np.random.default_rng(0).permutation(len(members))]
    return clips.spoken_by(names.astype(str))


def _one_emotion_each(clips: Folder) -> Folder:
    numbers = np.unique(clips.speakers, return_inverse=True)[1]
    return clips.take(clips.emotions == np.array(SINGLE_EMOTIONS)[numbers % len(SINGLE_EMOTIONS)])


if __name__ == "__main__":
    results = Targets()
    for part in (pairs, left_out, five_emotions, one_emotion, shares, awkward_folders, valence_only):
        part(results)
    results.finish()
