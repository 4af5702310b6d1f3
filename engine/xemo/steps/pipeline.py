"""The shape that every method's result has: shared steps, fused branches, and a head for each task."""

from dataclasses import dataclass, field

import numpy as np

from xemo.data.arrays import Matrix, log_softmax, softmax
from xemo.data.dataset import SpeakerIds, Windows
from xemo.data.tasks import Dimension, Task
from xemo.steps.base import Step, run
from xemo.steps.correction import Correction

POSITIVE_SHARE = "positive_share"
"""The continuous head that parts positive from calm speech, in a model whose classes do not."""
VALENCE_SCORE, AROUSAL_SCORE = "valence_score", "arousal_score"
SCORE_HEADS = {Dimension.VALENCE: VALENCE_SCORE, Dimension.AROUSAL: AROUSAL_SCORE}
"""The continuous heads that give the scores. Valence has one only where it was learned from ratings."""
SADNESS_SCORE = "sadness_score"
"""The continuous head that says how sad speech sounds. No ratings teach it."""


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
    continuous: dict[str, tuple[Step, ...]] = field(default_factory=dict)
    """Heads that give a number in place of classes, each by its steps from the front's rows."""

    @property
    def widths(self) -> dict[str, int]:
        """The number of columns in each head's output."""
        classes = {task.value: len(head.classes) for task, head in self.heads.items()}
        return classes | dict.fromkeys(self.continuous, 1)

    def probabilities(
        self, rows: Matrix, speaker_ids: SpeakerIds | None = None, windows: Windows | None = None
    ) -> dict[Task, Matrix]:
        outputs = self.outputs(rows, speaker_ids, windows)
        return {task: outputs[task] for task in self.heads}

    def outputs(
        self, rows: Matrix, speaker_ids: SpeakerIds | None = None, windows: Windows | None = None
    ) -> dict[str, Matrix]:
        """Of every head. With no `speaker_ids`, rows are judged alone. A row gets its `windows`' mean."""
        windows = windows or Windows.whole(rows)
        return self.pooled(self.window_outputs(windows, speaker_ids), rows, windows)

    def window_outputs(self, windows: Windows, speaker_ids: SpeakerIds | None) -> dict[str, Matrix]:
        """Before any correction."""
        speaker_ids = speaker_ids and speaker_ids.take(windows.owners)
        shared = run(self.front, windows.rows.astype(np.float64, copy=False), speaker_ids)
        # Bayesian fusion: under equal priors, the branches' posteriors multiply.
        fused = np.stack([log_softmax(run(each, shared, speaker_ids)) for each in self.branches]).sum(axis=0)
        classes = {task: softmax(run(head.steps, fused, speaker_ids)) for task, head in self.heads.items()}
        numbers = {name: run(steps, shared, speaker_ids) for name, steps in self.continuous.items()}
        return dict([*classes.items(), *numbers.items()])

    def pooled(self, window_outputs: dict[str, Matrix], rows: Matrix, windows: Windows) -> dict[str, Matrix]:
        outputs = {name: windows.means(each) for name, each in window_outputs.items()}
        if self.correction:
            outputs.update(
                self.correction.correct(rows, {task: outputs[task] for task in self.heads}).items()
            )
        return outputs

    def embed(self, rows: Matrix, speaker_ids: SpeakerIds | None = None) -> Matrix:
        """The adapted rows, as the first branch's classifier sees them."""
        return run((*self.front, *self.branches[0][:-1]), np.asarray(rows, np.float64), speaker_ids)
