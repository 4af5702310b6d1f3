"""Learning from the target's own clips, with the model's guesses for labels."""

import numpy as np

from xemo.adapt.auto.settings import AutoSettings
from xemo.adapt.auto.speakers import Speakers
from xemo.adapt.auto.statistics import Statistics
from xemo.data.arrays import Matrix, softmax
from xemo.progress import Progress


def self_train(
    statistics: Statistics,
    weights: Matrix,
    rows: Matrix,
    speakers: Speakers,
    settings: AutoSettings,
    progress: Progress,
) -> Matrix:
    """New weights.

    Only contrasts within a speaker are learned, so a wrong guess about a whole speaker teaches nothing.
    Guesses can drift to whatever else sorts the clips, such as their words or voices. What is learned from
    such guesses says less about the sources' emotions, so a round whose agreement with them has fallen too
    far is dropped, and is the last.
    """
    centred = speakers.centre(rows)
    weight = 1 / (len(rows) + settings.clips_for_half_weight)
    total = 1 + weight * len(rows)
    progress.update(0.1)
    gram = statistics.gram + weight * (centred.T @ centred)
    progress.update(0.3)
    inverse = np.linalg.inv(gram + total * settings.ridge * np.eye(len(gram)))
    from_sources, first = inverse @ statistics.products, 0.0
    for done in range(settings.most_rounds):
        progress.update(0.6 + 0.4 * done / settings.most_rounds)
        scores = centred @ weights.astype(np.float32)
        guesses = speakers.centre(softmax(settings.sharpness * scores / (scores.std() + 1e-12)))
        from_target = inverse @ (weight * centred.T @ guesses)
        agreement = _agreement(from_target, statistics)
        first = first or agreement
        if agreement <= first * settings.least_agreement:
            break
        weights = from_sources + from_target
    return weights


def _agreement(weights: Matrix, statistics: Statistics) -> float:
    """In proportion to the correlation between the sources' labels and their scores under these weights."""
    spread = float((weights * (statistics.gram @ weights)).sum())
    return float((weights * statistics.products).sum() / (spread + 1e-30) ** 0.5)
