"""The shape that every method's result has: shared steps, fused branches, and a head for each task."""

from dataclasses import dataclass

import numpy as np

from xemo.arrays import Matrix, log_softmax, softmax
from xemo.dataset import Voices, Windows
from xemo.steps.base import Step, run
from xemo.steps.lesson import Lesson
from xemo.tasks import Task


@dataclass(frozen=True)
class Head:
    """From the fused scores to the scores of one task's classes."""

    classes: tuple[str, ...]
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Pipeline:
    front: tuple[Step, ...]
    branches: tuple[tuple[Step, ...], ...]
    """Each ends in a classifier, whose scores are log-probabilities up to a constant."""
    heads: dict[Task, Head]
    notes: tuple[str, ...] = ()
    """What a report should say about the fit, such as that landmarks stood in for all clips."""
    lesson: Lesson | None = None

    def probabilities(
        self, rows: Matrix, voices: Voices | None = None, windows: Windows | None = None
    ) -> dict[Task, Matrix]:
        """With no `voices`, each row is judged alone. A row with `windows` gets the mean of their answers."""
        windows = windows or Windows.whole(rows)
        voices = voices and voices.take(windows.owners)
        shared = run(self.front, np.asarray(windows.rows, np.float64), voices)
        # Bayesian fusion: under equal priors, the branches' posteriors multiply.
        fused = np.sum([log_softmax(run(branch, shared, voices)) for branch in self.branches], axis=0)
        answers = {
            task: windows.means(softmax(run(head.steps, fused, voices))) for task, head in self.heads.items()
        }
        return self.lesson.correct(rows, answers) if self.lesson else answers

    def embed(self, rows: Matrix, voices: Voices | None = None) -> Matrix:
        """The adapted rows, as the first branch's classifier sees them."""
        return run((*self.front, *self.branches[0][:-1]), np.asarray(rows, np.float64), voices)
