"""What a model has learned from labels that the user gave on the target: a correction to its own answers."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Digests, Matrix, Vector, log_softmax
from xemo.tasks import Task

LEAST_SHARE = 1e-9


@dataclass(frozen=True)
class Lesson:
    """Its fields are part of the model file's format."""

    task: str
    key: str
    """A hash of the labels that it was given."""
    digests: Digests
    """The clips that were taught."""
    mean: Vector
    axes: Matrix
    """From a feature row to the target's main ways of varying."""
    trust: float
    """How much the model's own log-probabilities count."""
    weights: Matrix
    """From `evidence` to the task's classes."""
    links: Matrix
    """1 where a class of the task (a row) and a class of any head (a column) can be true together."""

    def evidence(self, rows: Matrix, answers: dict[Task, Matrix]) -> Matrix:
        finest = answers[max(answers, key=tuple(Task).index)]
        return np.hstack([(rows - self.mean) @ self.axes, finest, np.ones((len(rows), 1))])

    def correct(self, rows: Matrix, answers: dict[Task, Matrix]) -> dict[Task, Matrix]:
        """The other tasks' answers follow the taught one's, so that they still agree."""
        taught = Task(self.task)
        own = self.trust * np.log(np.maximum(answers[taught], LEAST_SHARE))
        shares = np.exp(log_softmax(own + self.evidence(rows, answers) @ self.weights))
        ends = np.cumsum([answer.shape[1] for answer in answers.values()])
        corrected = {}
        for (task, answer), links in zip(
            answers.items(), np.split(self.links, ends[:-1], axis=1), strict=True
        ):
            answer, linked = np.maximum(answer, LEAST_SHARE), links.sum(axis=0)
            # A coarser class takes the mean of its members; finer ones share out their class as before.
            portion = 1 / np.maximum(linked, 1)
            if task not in taught.coarser:
                portion = answer / np.maximum(answer @ links.T @ links, LEAST_SHARE)
            new = np.where(linked > 0, shares @ links * portion, answer)
            corrected[task] = new / new.sum(axis=1, keepdims=True)
        return corrected
