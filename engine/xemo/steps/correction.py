"""What a model has learned from labels given on the target: a correction to its own probabilities.

With p the model's probabilities for the taught task, f those for its finest task and x the feature row:

    softmax(trust · log p + [(x − mean) · axes, f, 1] · weights)
"""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Digests, Matrix, Vector, log_softmax
from xemo.data.tasks import Task

LEAST_SHARE = 1e-9


@dataclass(frozen=True)
class Correction:
    """A correction that was learned from labels by ear. Its fields are part of the model file's format."""

    task: str
    """The name of the task that was taught."""
    key: str
    """A hash of the labels that it was given."""
    digests: Digests
    """The digests of the clips that were taught."""
    mean: Vector
    axes: Matrix
    """The projection of a centred feature row onto the main axes along which the target's clips vary."""
    trust: float
    """How much the model's own log-probabilities count."""
    weights: Matrix
    """The map from a row of `evidence` to a change in the score of each of the task's classes."""
    links: Matrix
    """A matrix with 1 where a class of the task (a row) and one of any head (a column) can both be true."""

    def evidence(self, rows: Matrix, probabilities: dict[Task, Matrix]) -> Matrix:
        """Return each row's inputs to `weights`: its place on the axes, its finest probabilities and 1."""
        finest = probabilities[max(probabilities, key=lambda task: len(task.coarser))]
        return np.hstack([(rows - self.mean) @ self.axes, finest, np.ones((len(rows), 1))])

    def correct(self, rows: Matrix, probabilities: dict[Task, Matrix]) -> dict[Task, Matrix]:
        """Return every task's corrected probabilities. The others follow the taught task's, so they agree."""
        own_task = Task(self.task)
        own = self.trust * np.log(np.maximum(probabilities[own_task], LEAST_SHARE))
        shares = np.exp(log_softmax(own + self.evidence(rows, probabilities) @ self.weights))
        ends = np.cumsum([own_shares.shape[1] for own_shares in probabilities.values()])
        corrected = {}
        for (task, own_shares), links in zip(
            probabilities.items(), np.split(self.links, ends[:-1], axis=1), strict=True
        ):
            own_shares, linked = np.maximum(own_shares, LEAST_SHARE), links.sum(axis=0)
            # A coarser class takes the mean of its members; finer ones share out their class as before.
            portion = 1 / np.maximum(linked, 1)
            if task not in own_task.coarser:
                portion = own_shares / np.maximum(own_shares @ links.T @ links, LEAST_SHARE)
            new = np.where(linked > 0, shares @ links * portion, own_shares)
            corrected[task] = new / new.sum(axis=1, keepdims=True)
        return corrected
