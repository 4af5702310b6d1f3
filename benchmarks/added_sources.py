"""What a corpus of the user's own does to the starter, when it is added and when it is used alone.

python benchmarks/added_sources.py [--development] [PART...]

Each corpus plays the user's in turn, with a starter that was built without it. Every other corpus is then the
target, and drops out of that starter as it does for users.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from common import Targets
from trials import ALL, LARGE, RECIPE, folder, predicted, run, show, source, starter_without, trained
from xemo.data.arrays import Matrix
from xemo.data.dataset import Labelled
from xemo.data.tasks import Task
from xemo.train import adapt_starter, add_to_starter

SMALL = 200
"""The number of clips in a small corpus."""
MOST_LOSS = 2
EMOTIONS = ("anger", "happiness", "neutral", "sadness")


def small(targets: Targets) -> None:
    """Measure the gain in UAR from adding a small corpus to the starter."""
    _against_the_starter(targets, f"{SMALL} clips", _sample)


def whole(targets: Targets) -> None:
    """Measure the gain in UAR from adding a whole corpus to the starter."""
    _against_the_starter(targets, "a whole corpus", lambda name: source((name,)))


def sources_only(_: Targets) -> None:
    """Measure the gain in UAR from using a small corpus in place of the starter."""
    gains = _gain_table(
        lambda own, name: trained(_sample(own), folder(name)).uar - _uar_of_starter(own, name)
    )
    _show_gains(f"{SMALL} clips in the starter's place", gains)


def own_classes(_: Targets) -> None:
    """Measure the UAR on four emotions, when the user has names for some that the starter lacks."""
    recipe = RECIPE.changed(task=Task.EMOTION)
    for renamed in ((), ("sadness",), ("sadness", "anger")):
        added, alone = [], []
        for own, name in ((own, name) for own in LARGE for name in LARGE if own != name):
            clips, given = folder(name).take(np.isin(folder(name).emotions, EMOTIONS)), _sample(own, EMOTIONS)
            given = replace(
                given,
                emotions=np.where(
                    np.isin(given.emotions, renamed), np.char.upper(given.emotions), given.emotions
                ),
            )
            model = add_to_starter(given, clips.features.unlabelled(), recipe, folder=starter_without(own))
            for scores, found in ((added, predicted(model, clips)), (alone, trained(given, clips, recipe))):
                scores.append(replace(found, labels=np.char.lower(found.labels)).uar)
        show(f"four emotions, {len(renamed)} under the user's own names, added", added)
        show("  the sources only", alone)


def _against_the_starter(targets: Targets, title: str, given: Callable[[str], Labelled]) -> None:
    """Add what `given` returns for each corpus, and hold the gains over the starter to their targets."""
    gains = _gain_table(lambda own, name: _uar_with_added(given(own), own, name) - _uar_of_starter(own, name))
    _show_gains(f"{title} added", gains)
    targets.at_least(f"{title} added, mean gain", float(np.nanmean(gains)), 0)
    targets.at_least(f"{title} added, worst pair", float(np.nanmin(gains)), -MOST_LOSS)


def _gain_table(gain: Callable[[str, str], float]) -> Matrix:
    """Return the gains, with a row for each of the user's corpora and a column for each target."""
    return np.array([[np.nan if own == name else gain(own, name) for name in ALL] for own in ALL])


def _show_gains(title: str, gains: Matrix) -> None:
    """Print a table of gains, each target's mean, and how many pairs lose more than `MOST_LOSS`."""
    for own, row in zip(ALL, gains, strict=True):
        show(f"{title}, of {own}", list(row))
    show(f"{title}, mean for each target", list(np.nanmean(gains, axis=0)), 2)
    print(f"       {np.sum(gains < -MOST_LOSS)} of {np.isfinite(gains).sum()} pairs lose over {MOST_LOSS}")


def _sample(name: str, emotions: tuple[str, ...] = ()) -> Labelled:
    """Return a small random sample of a corpus as a source, from only these emotions if any are given."""
    clips = source((name,))
    clips = clips.take(np.isin(clips.emotions, emotions)) if emotions else clips
    # Digests are hashes, so the smallest are a random sample, and are among the clips that have copies.
    return clips.take(np.argsort(clips.speaker_ids.digests)[:SMALL])


def _uar_with_added(given: Labelled, own: str, name: str) -> float:
    """Return the UAR on the corpus `name` after adding `given` to the starter that lacks the corpus `own`."""
    target = folder(name).features.unlabelled()
    return predicted(add_to_starter(given, target, RECIPE, folder=starter_without(own)), folder(name)).uar


@cache
def _uar_of_starter(own: str, name: str) -> float:
    """Return the UAR on the corpus `name` of the starter that lacks the corpus `own`, with nothing added."""
    model = adapt_starter(folder(name).features.unlabelled(), RECIPE, folder=starter_without(own))
    return predicted(model, folder(name)).uar


if __name__ == "__main__":
    run(small, whole, sources_only, own_classes)
