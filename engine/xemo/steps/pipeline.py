"""The shape that every method's result has: shared steps, fused branches, and a head for each task."""

from dataclasses import dataclass

import numpy as np

from xemo.data.arrays import Matrix, log_softmax, softmax
from xemo.data.dataset import SpeakerIds, Windows
from xemo.data.tasks import Task
from xemo.steps.base import Step, run
from xemo.steps.correction import Correction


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
    correction: Correction | None = None

    def probabilities(
        self, rows: Matrix, speaker_ids: SpeakerIds | None = None, windows: Windows | None = None
    ) -> dict[Task, Matrix]:
        """With no `speaker_ids`, each row is judged alone. A row with `windows` gets their mean."""
        windows = windows or Windows.whole(rows)
        speaker_ids = speaker_ids and speaker_ids.take(windows.owners)
        shared = run(self.front, np.asarray(windows.rows, np.float64), speaker_ids)
        # Bayesian fusion: under equal priors, the branches' posteriors multiply.
        fused = np.sum([log_softmax(run(branch, shared, speaker_ids)) for branch in self.branches], axis=0)
        probabilities = {
            task: windows.means(softmax(run(head.steps, fused, speaker_ids)))
            for task, head in self.heads.items()
        }
        return self.correction.correct(rows, probabilities) if self.correction else probabilities

    def embed(self, rows: Matrix, speaker_ids: SpeakerIds | None = None) -> Matrix:
        """The adapted rows, as the first branch's classifier sees them."""
        return run((*self.front, *self.branches[0][:-1]), np.asarray(rows, np.float64), speaker_ids)
