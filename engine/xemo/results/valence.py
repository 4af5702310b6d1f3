"""The valence score, and how to read a clip's class probabilities."""

from collections.abc import Mapping

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.data.tasks import NEGATIVE, POSITIVE, Task
from xemo.model.model import Model
from xemo.steps.pipeline import POSITIVE_SHARE, VALENCE_SCORE

_CLEAR_LEAD = 0.2


def valence_scores(model: Model, outputs: Mapping[str, Matrix]) -> Vector | None:
    """Return scores from -1 to 1, with calm speech near 0, or None if the model knows no valence.

    They are the same whichever task is shown. The valence heads were built from the sources' own mapping of
    emotions, so the sign follows that mapping.
    """
    if VALENCE_SCORE in outputs:
        return outputs[VALENCE_SCORE][:, 0].clip(-1, 1)
    task = next((each for each in (Task.VALENCE3, Task.VALENCE) if each in outputs), None)
    if task is None:
        return None
    shares, none = dict(zip(model.classes(task), outputs[task].T, strict=True)), np.zeros(len(outputs[task]))
    not_calm = outputs[POSITIVE_SHARE][:, 0].clip(0, 1) if POSITIVE_SHARE in outputs else 1
    scores: Vector = shares.get(POSITIVE, none) * not_calm - shares.get(NEGATIVE, none)
    return scores


def gives_valence(model: Model) -> bool:
    """Tell whether `valence_scores` gives scores for this model."""
    return not model.pipeline.widths.keys().isdisjoint({VALENCE_SCORE, Task.VALENCE3, Task.VALENCE})


def likeliest(probabilities: dict[str, float]) -> str:
    """Return the class with the highest probability, or "" if there is none."""
    return max(probabilities, key=probabilities.__getitem__, default="")


def is_sure(probabilities: dict[str, float]) -> bool:
    """Tell whether the likeliest class is more likely than not, and well ahead of the next."""
    second, first = sorted([0.0, 0.0, *probabilities.values()])[-2:]
    return first > 0.5 and first - second >= _CLEAR_LEAD
