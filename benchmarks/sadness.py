"""The sadness score, and the classes, for speakers who keep to one mood.

python benchmarks/sadness.py [--development] [PART...]
"""

import numpy as np
from sklearn.metrics import roc_auc_score

from common import Targets
from trials import ALL, RECIPE, SCORED_SOUNDS, Folder, adapted_to, folder, run, show, without
from xemo.data.arrays import Vector, groups
from xemo.data.tasks import NEGATIVE, NEUTRAL, SADNESS
from xemo.features.extract import cut_and_extract
from xemo.model.starter import load_starter
from xemo.results.predictions import Predictions
from xemo.segments.selection import EVERYTHING

CONTRASTS = ((SADNESS, NEUTRAL, 0.95), (NEUTRAL, "happiness", 0.8), (NEUTRAL, "anger", 0.8))
"""Each contrast has the emotion that should score higher, the other one, and the area to reach."""
SPLITS = 5
"""The speakers are split in half this many times, and each half is the sad one once."""


def areas(targets: Targets) -> None:
    """Measure how well the sadness score tells emotions apart, as areas under the ROC curve.

    Every speaker has a mean for each emotion, which is taken for a visit of its own.
    """
    found = {name: _scores(name, folder(name).recorded_at(folder(name).emotions)) for name in ALL}
    for higher, lower, target in CONTRASTS:
        title = f"{higher} above {lower}"
        each = [_area(folder(name), found[name], higher, lower) for name in ALL]
        targets.at_least(f"{title}, speakers' means", show(title, each, 3), target)
        pairs = [(np.isin(folder(name).emotions, (higher, lower)), name) for name in ALL]
        show(
            "  single clips",
            [roc_auc_score(folder(name).emotions[rows] == higher, found[name][rows]) for rows, name in pairs],
            3,
        )
    for emotion in (SADNESS, NEUTRAL):
        show(
            f"mean score of {emotion}",
            [found[name][folder(name).emotions == emotion].mean() for name in ALL],
            2,
        )


def clinical(targets: Targets) -> None:
    """Measure how well sad speakers are told from calm ones, after the starter adapts to their folder.

    Half of the speakers are sad throughout, and half are calm.
    """
    figures = np.array([np.mean([_trial(name, turn) for turn in range(2 * SPLITS)], axis=0) for name in ALL])
    sad, calm, by_sadness, by_valence = map(list, figures.T)
    targets.at_least("sad speakers' clips called negative", show("sad called negative", sad), 75, "%")
    targets.at_least("calm speakers' clips not called so", show("calm not called negative", calm), 80, "%")
    targets.at_least("sad speakers above calm ones", show("area of the sadness score", by_sadness, 3), 0.95)
    show("area of valence, reversed", by_valence, 3)


def calm_reading(_: Targets) -> None:
    """Print the mean and the highest sadness score among the calm readers."""
    features = cut_and_extract(EVERYTHING.of(SCORED_SOUNDS.read_speech), RECIPE.features)
    scores = np.array(Predictions.of(load_starter(), features).sadness_scores)
    means = [scores[rows].mean() for _, rows in groups(features.segments.speaker_ids.speakers)]
    print(f"       {len(means)} calm readers: mean {np.mean(means):.2f}, highest {max(means):.2f}")


def _trial(name: str, turn: int) -> tuple[float, float, float, float]:
    """Make half of a corpus's speakers sad and half calm, and return four figures for that folder.

    They are the percentages of sad clips called negative and of calm clips not called so, and the areas under
    the curve for the sadness score and for reversed valence.
    """
    whole = folder(name)
    speakers = np.random.default_rng(turn // 2).permutation(np.unique(whole.speakers))
    clips = whole.take(
        whole.emotions == np.where(np.isin(whole.speakers, speakers[turn % 2 :: 2]), SADNESS, NEUTRAL)
    )
    found = Predictions.of(adapted_to(name, clips), clips.features)
    negative, sad = np.array(found.labels) == NEGATIVE, clips.emotions == SADNESS
    return (
        100 * negative[sad].mean(),
        100 * (~negative[~sad]).mean(),
        _area(clips, np.array(found.sadness_scores), SADNESS, NEUTRAL),
        _area(clips, -np.array(found.valence_scores), SADNESS, NEUTRAL),
    )


def _scores(name: str, clips: Folder) -> Vector:
    """Return the clips' sadness scores from the starter that lacks the named corpus."""
    return np.array(Predictions.of(without(name), clips.features).sadness_scores)


def _area(clips: Folder, scores: Vector, higher: str, lower: str) -> float:
    """Return how often a speaker's mean in one emotion is above any speaker's mean in the other."""
    high, low = (
        [scores[own][rows].mean() for _, rows in groups(clips.speakers[own])]
        for own in (clips.emotions == higher, clips.emotions == lower)
    )
    return float(roc_auc_score([True] * len(high) + [False] * len(low), high + low))


if __name__ == "__main__":
    run(areas, clinical, calm_reading)
