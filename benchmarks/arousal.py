"""The arousal score of the starter, with each corpus left out, and of a model that learned from ratings."""

import csv
from dataclasses import replace
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from common import CORPORA, Targets
from trials import ALL, Folder, corpus, folder, run, show, without

# isort: split
from xemo import predict, train_model
from xemo.corpus.arousal import intensity_of
from xemo.data.arrays import Vector
from xemo.evaluate.concordance import score_ratings
from xemo.model.model import Model
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions

HIGH, LOW = ("anger", "fear", "happiness", "surprise"), ("boredom", "neutral", "sadness")
"""These are the emotions of high and of low arousal. Disgust is acted either way, so it is in neither."""


def scores(model: Model, clips: Folder) -> Vector:
    """Return the model's arousal score for each clip."""
    return np.array(Predictions.of(model, clips.features).arousal_scores)


def high_against_low(targets: Targets) -> None:
    """Measure how well the score tells emotions of high arousal from those of low, in each corpus.

    The starter is not adapted, since adapting leaves these scores as they are.
    """
    areas = []
    for name in ALL:
        clips = folder(name).take(np.isin(folder(name).emotions, HIGH + LOW))
        areas.append(roc_auc_score(np.isin(clips.emotions, HIGH), scores(without(name), clips)))
    targets.at_least("High against low arousal, area under the curve", show("By corpus", areas, 3), 0.88)
    targets.at_least("The same, worst corpus", min(areas), 0.88)


def intensities(_: Targets) -> None:
    """Measure how well the score tells strong acting from weak, within each emotion."""
    for name in ("cremad", "ravdess"):
        clips = folder(name)
        strengths = np.array([intensity_of(each.recording) for each in clips.features.segments.usable])
        found, areas = scores(without(name), clips), []
        for emotion in sorted(set(clips.emotions) - {"neutral"}):
            own = (clips.emotions == emotion) & (strengths != 0)
            areas.append(roc_auc_score(strengths[own] > 0, found[own]))
        show(f"Strong against weak within each emotion of {name}", areas, 2)


def ratings(_: Targets) -> None:
    """Measure the concordance with listeners' ratings, for a model that learned from them and the starter.

    CREMA-D's listeners rated intensity, which stands in for arousal. Half of the actors are the source.
    """
    with (CORPORA / "cremad-listeners.csv").open() as file:
        # A tied vote has a level for each side.
        given = {
            row["clip"]: fmean(map(float, row["voice_level"].split(":"))) for row in csv.DictReader(file)
        }
    whole = corpus("cremad")
    clips = [
        replace(each, columns={"arousal (0-100)": str(given[each.recording.path.stem])})
        for each in whole.clips
    ]
    source, target = (
        replace(whole, clips=tuple(each for each in clips if int(each.recording.speaker) % 2 == half))
        for half in (0, 1)
    )
    for name, model in (
        ("ratings", train_model([source], target, Recipe(sources_only=True))),
        ("the starter", without("cremad")),
    ):
        (found,) = score_ratings(predict(model, target), target).concordances
        print(f"       CCC with rated intensity, from {name}: {found}; {found.count} clips")


if __name__ == "__main__":
    run(high_against_low, intensities, ratings)
