"""How sad speech sounds: the odds of sadness against calm, happy, surprised and angry speech together.

    score = logistic(softening · log(p(sadness) / Σ p(each of those)))

Against calm alone, happy speech would seem sad too. Fear, disgust and boredom are on neither side, since sad
speech spreads its probability over them. Each window is analysed alone, by the sources' own regression:
allowing for a speaker's usual voice would take the sadness off someone who is sad throughout. Only the
correction for rooms comes before it.
"""

import numpy as np

from xemo.adapt.auto.statistics import Statistics
from xemo.data.tasks import NEUTRAL, SADNESS
from xemo.steps.base import Step
from xemo.steps.linear import Affine, MergeClasses
from xemo.steps.nonlinear import Tanh
from xemo.steps.pipeline import SADNESS_SCORE

LIVELY = ("happiness", "surprise", "anger")
"""These emotions, together with calm speech, are what sadness is weighed against."""
SOFTENING = 0.5
"""The log-odds are multiplied by this factor.

The full odds would put most calm and happy speech at 0, where a speaker's mean cannot tell it apart.
"""


def sadness_head(statistics: Statistics, scoring: Affine) -> dict[str, tuple[Step, ...]]:
    """Return the score's head, or none unless the classes include sad, calm and some lively speech.

    `scoring` leads from scaled features to the axes of the statistics' scale.
    """
    emotions, scale = statistics.classes.emotions, statistics.scale
    sad, calm, lively = emotions == SADNESS, emotions == NEUTRAL, np.isin(emotions, LIVELY)
    if not (sad.any() and calm.any() and lively.any()):
        return {}
    # For a window that is heard alone, the offsets of its speaker and corpus count as noise.
    pulls = scale.centres / (1 + scale.speaker_variance + scale.corpus_variance)
    likelihoods = Affine(pulls.T, -0.5 * (scale.centres * pulls).sum(axis=1))
    sides = MergeClasses(np.column_stack([sad, calm | lively]).astype(float))
    # The logistic function of x is ½ + ½ tanh(x / 2).
    half_log_odds = Affine(SOFTENING / 2 * np.array([[1.0], [-1.0]]), np.zeros(1))
    halved = Affine(np.full((1, 1), 0.5), np.full(1, 0.5))
    return {
        SADNESS_SCORE: (statistics.scaling, scoring.then(likelihoods), sides, half_log_odds, Tanh(), halved)
    }
