"""How accurate `auto` is across corpora, on awkward folders, and in its probabilities.

python benchmarks/auto_accuracy.py [--development] [PART...]
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import permutations
from unittest.mock import patch

import numpy as np

from common import Targets
from trials import (
    ALL,
    LARGE,
    RECIPE,
    SOURCES,
    Folder,
    adapted,
    alone,
    folder,
    predicted,
    run,
    show,
    source,
    starter_sources,
    trained,
    without,
)
from xemo.adapt.auto.settings import SETTINGS
from xemo.data.arrays import groups
from xemo.data.tasks import NEGATIVE, POSITIVE, Task
from xemo.train import fit

FIVE_EMOTIONS = ("anger", "disgust", "fear", "happiness", "sadness")
"""These are the emotions that Song et al. (2015) tell apart."""
SINGLE_EMOTIONS = ("anger", "happiness", "sadness", "neutral")
BASELINE = RECIPE.changed(method="direct", classifier="logistic", normalisation="speaker")
MOST_LOSS = 2
"""Adapting may lower the UAR by at most this many points."""
DRAWS = 10


def left_out(targets: Targets) -> None:
    """Measure UAR and calibration on each corpus, with a starter that has not learned from it."""
    found = [adapted(name, folder(name)) for name in ALL]
    after = [each.uar for each in found]
    targets.at_least("adapted, mean UAR", show("adapted", after), 84)
    targets.at_least("adapted, cremad", after[ALL.index("cremad")], 77)
    before = [alone(name, folder(name)).uar for name in ALL]
    targets.at_least("each clip alone, mean UAR", show("alone", before), 75)
    untrained = [predicted(without(name), folder(name)).uar for name in ALL]
    show("the starter on the whole folder", untrained)
    targets.at_most("worst loss from adapting", max(np.maximum(before, untrained) - after), MOST_LOSS)
    errors = [each.calibration_error for each in found]
    targets.at_most("calibration error, mean", show("calibration", errors, 3), 0.06)
    targets.at_most("calibration error, worst", max(errors), 0.12)
    show("calibration, alone", [alone(name, folder(name)).calibration_error for name in ALL], 3)


def baseline(_: Targets) -> None:
    """Measure the UAR of a logistic regression on features that are normalised for each speaker."""
    whole = starter_sources(SOURCES)
    sources = [whole.take(np.array(SOURCES)[whole.corpora] != name) for name in ALL]
    show(
        "baseline",
        [trained(each, folder(name), BASELINE).uar for each, name in zip(sources, ALL, strict=True)],
    )


def one_emotion(targets: Targets) -> None:
    """Measure how often the valence is right in a folder that holds only one emotion."""

    def right(name: str, emotion: str) -> float:
        """Return the accuracy on a corpus's clips of one emotion, or NaN if it has none."""
        clips = folder(name).take(folder(name).emotions == emotion)
        return adapted(name, clips).accuracy if len(clips.emotions) else np.nan

    scores = [show(f"only {emotion}", [right(name, emotion) for name in ALL]) for emotion in SINGLE_EMOTIONS]
    targets.at_least("one emotion at a time, right", float(np.mean(scores)), 76, "%")
    targets.at_least("the worst emotion", min(scores), 65, "%")


def awkward_folders(targets: Targets) -> None:
    """Measure what adapting gains or loses on folders that are small, lopsided or poorly named.

    A folder that is drawn at random is drawn several times, since few clips give a noisy score.
    """
    makers: dict[str, tuple[int, Callable[[Folder, int], Folder]]] = {
        "no speaker names": (1, lambda clips, _: _unnamed(clips)),
        "three clips to a speaker": (1, _in_threes),
        "one emotion to a speaker": (len(SINGLE_EMOTIONS), _one_emotion_each),
        "20 clips": (3 * DRAWS, lambda clips, seed: clips.some(20, seed)),
        "60 clips": (DRAWS, lambda clips, seed: clips.some(60, seed)),
        "90% negative": (DRAWS, lambda clips, seed: _lopsided(clips, NEGATIVE, seed)),
        "90% positive": (DRAWS, lambda clips, seed: _lopsided(clips, POSITIVE, seed)),
    }
    for title, (draws, make) in makers.items():
        drawn = {name: [make(folder(name), seed) for seed in range(draws)] for name in ALL}
        after, before = (
            np.array([np.mean([analyse(name, clips).uar for clips in drawn[name]]) for name in ALL])
            for analyse in (adapted, alone)
        )
        show(title, list(after))
        show("  each clip alone", list(before))
        targets.at_most(f"worst loss from adapting, {title}", max(before - after), MOST_LOSS)


def one_speaker_sources(targets: Targets) -> None:
    """Measure what adapting gains or loses when the source has only one speaker."""
    for taught in (*LARGE, "tess"):
        whole = source((taught,))
        sources = whole.take(max((members for _, members in groups(whole.speaker_ids.speakers)), key=len))
        plain, names = fit(sources, None, RECIPE), [name for name in ALL if name != taught]
        before = np.array([predicted(plain, folder(name), adapt=False).uar for name in names])
        after = np.array([trained(sources, folder(name)).uar for name in names])
        show(f"one speaker of {taught}, to the other corpora", list(after))
        show("  each clip alone", list(before))
        targets.at_most(f"worst loss from adapting, one speaker of {taught}", max(before - after), MOST_LOSS)


def drift(_: Targets) -> None:
    """Measure the UAR with and without the guard against drift.

    Self-training gets far more rounds than usual, so that the guard alone has to stop a drift.
    """
    for title, most_move in (("guarded", SETTINGS.most_move), ("unguarded", np.inf)):
        with patch.dict(vars(SETTINGS), most_rounds=12, most_move=most_move):
            show(f"twelve rounds, {title}", [adapted(name, folder(name)).uar for name in ALL])


def pairs(_: Targets) -> None:
    """Measure the UAR from each large corpus to each other one."""
    names = list(permutations(LARGE, 2))
    scores = [trained(source((taught,)), folder(scored)).uar for taught, scored in names]
    show(", ".join(map(" to ".join, names)), scores)


def five_emotions(_: Targets) -> None:
    """Measure the UAR on five emotions, from RAVDESS to EmoDB and back."""
    scores, recipe = [], RECIPE.changed(task=Task.EMOTION)
    for taught, scored in permutations(("ravdess", "emodb")):
        sources, clips = source((taught,)), folder(scored)
        sources = sources.take(np.isin(sources.emotions, FIVE_EMOTIONS))
        scores.append(trained(sources, clips.take(np.isin(clips.emotions, FIVE_EMOTIONS)), recipe).uar)
    show("five emotions, ravdess to emodb, and back", scores)


def valence_only(_: Targets) -> None:
    """Measure the UAR when the sources are labelled with two valences and no emotions."""
    whole = starter_sources(SOURCES)
    whole = replace(whole, emotions=np.full(len(whole), ""), valences=whole.labels(Task.VALENCE))
    scores = [trained(whole.take(np.array(SOURCES)[whole.corpora] != name), folder(name)).uar for name in ALL]
    show("sources with only valence", scores)


def _unnamed(clips: Folder) -> Folder:
    """Return the clips without their speakers' names."""
    return clips.spoken_by(np.full(len(clips.emotions), ""))


def _in_threes(clips: Folder, seed: int) -> Folder:
    """Split each speaker at random into made-up speakers of three clips each."""
    names, random = clips.speakers.astype(object), np.random.default_rng(seed)
    for speaker, members in groups(clips.speakers):
        names[members] = [f"{speaker}-{at // 3}" for at in random.permutation(len(members))]
    return clips.spoken_by(names.astype(str))


def _one_emotion_each(clips: Folder, turn: int) -> Folder:
    """Keep the clips of one emotion for each speaker. `turn` rotates who gets which."""
    emotions = np.array([each for each in SINGLE_EMOTIONS if each in clips.emotions])
    numbers = np.unique(clips.speakers, return_inverse=True)[1]
    return clips.take(clips.emotions == emotions[(numbers + turn) % len(emotions)])


def _lopsided(clips: Folder, valence: str, seed: int) -> Folder:
    """Keep all the clips of one valence, and so few of the others that it makes up 90% of the folder."""
    most, rest = np.flatnonzero(clips.valences == valence), np.flatnonzero(clips.valences != valence)
    few = np.random.default_rng(seed).choice(rest, round(len(most) / 9), replace=False)
    return clips.take(np.union1d(most, few))


if __name__ == "__main__":
    run(
        left_out,
        baseline,
        one_emotion,
        awkward_folders,
        one_speaker_sources,
        drift,
        pairs,
        five_emotions,
        valence_only,
    )
