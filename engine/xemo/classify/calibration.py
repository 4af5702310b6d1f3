"""Turning margins into log-probabilities."""

import numpy as np

from xemo.classify.examples import Examples
from xemo.data.arrays import Matrix, log_softmax

_FACTORS = np.geomspace(0.05, 20, 61)


def calibrate(held_out: Matrix, examples: Examples) -> tuple[float, float]:
    """The factor on held-out scores that gives the least log loss, and that loss. It changes no decision."""
    # As in Platt scaling, labels are softened, so that a few clips all judged right do not mean certainty.
    doubt = examples.class_count / (len(examples.labels) + examples.class_count)
    truth = (1 - doubt) * np.eye(examples.class_count)[examples.labels] + doubt / examples.class_count
    truth *= examples.weights[:, None] / len(truth)
    losses = [-float(np.vdot(truth, log_softmax(factor * held_out))) for factor in _FACTORS]
    return float(_FACTORS[np.argmin(losses)]), min(losses)
