"""The shape that every method's result has: shared steps, fused branches, and a head for each task."""

from dataclasses import dataclass, field

import numpy as np

from xemo.data.arrays import Matrix, log_softmax, softmax
from xemo.data.dataset import SpeakerIds, Windows
from xemo.data.tasks import Dimension, Task
from xemo.steps.base import Step, run
from xemo.steps.correction import Correction

POSITIVE_SHARE = "positive_share"
"""The name of the continuous head that tells positive from calm speech, where the classes do not."""
VALENCE_SCORE, AROUSAL_SCORE = "valence_score", "arousal_score"
SCORE_HEADS = {Dimension.VALENCE: VALENCE_SCORE, Dimension.AROUSAL: AROUSAL_SCORE}
"""The name of each dimension's continuous head. Valence has one only if it was learned from ratings."""
SADNESS_SCORE = "sadness_score"
"""The name of the continuous head that says how sad speech sounds. It is never learned from ratings."""


@dataclass(frozen=True)
class Head:
    """The classes of one task, and the steps that turn the branches' fused scores into theirs."""

    classes: tuple[str, ...]
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Pipeline:
    """The fitted steps that lead from feature rows to class probabilities and scores."""

    front: tuple[Step, ...]
    """Every row goes through these steps first."""
    branches: tuple[tuple[Step, ...], ...]
    """Each branch follows the front and ends in scores that are log-probabilities up to a constant."""
    heads: dict[Task, Head]
    notes: tuple[str, ...] = ()
    """What a report should say about the fit, such as that landmarks stood in for all clips."""
    correction: Correction | None = None
    """The correction that was learned from labels given by ear, if there is one."""
    continuous: dict[str, tuple[Step, ...]] = field(default_factory=dict)
    """The steps of each head that gives a number in place of classes. They follow the front directly."""

    @property
    def widths(self) -> dict[str, int]:
        """The number of columns in each head's output."""
        classes = {task.value: len(head.classes) for task, head in self.heads.items()}
        return classes | dict.fromkeys(self.continuous, 1)

    def probabilities(
        self, rows: Matrix, speaker_ids: SpeakerIds | None = None, windows: Windows | None = None
    ) -> dict[Task, Matrix]:
        """Return each task's class probabilities, which are `outputs` without the continuous heads."""
        outputs = self.outputs(rows, speaker_ids, windows)
        return {task: outputs[task] for task in self.heads}

    def outputs(
        self, rows: Matrix, speaker_ids: SpeakerIds | None = None, windows: Windows | None = None
    ) -> dict[str, Matrix]:
        """Return the output of every head for each row, as the mean over the row's `windows`.

        Without `speaker_ids`, each row is analysed alone.
        """
        windows = windows or Windows.whole(rows)
        return self.pooled(self.window_outputs(windows, speaker_ids), rows, windows)

    def window_outputs(self, windows: Windows, speaker_ids: SpeakerIds | None) -> dict[str, Matrix]:
        """Return the output of every head for each window, before `correction` is applied."""
        speaker_ids = speaker_ids and speaker_ids.take(windows.owners)
        shared = run(self.front, windows.rows.astype(np.float64, copy=False), speaker_ids)
        # Bayesian fusion: under equal priors, the branches' posteriors multiply.
        fused = np.stack([log_softmax(run(each, shared, speaker_ids)) for each in self.branches]).sum(axis=0)
        classes = {task: softmax(run(head.steps, fused, speaker_ids)) for task, head in self.heads.items()}
        numbers = {name: run(steps, shared, speaker_ids) for name, steps in self.continuous.items()}
        return dict([*classes.items(), *numbers.items()])

    def pooled(self, window_outputs: dict[str, Matrix], rows: Matrix, windows: Windows) -> dict[str, Matrix]:
        """Average the windows' outputs over each utterance, and apply `correction` to the probabilities."""
        outputs = {name: windows.means(each) for name, each in window_outputs.items()}
        if self.correction:
            outputs.update(
                self.correction.correct(rows, {task: outputs[task] for task in self.heads}).items()
            )
        return outputs

    def embed(self, rows: Matrix, speaker_ids: SpeakerIds | None = None) -> Matrix:
        """Return the adapted rows, as the first branch's classifier sees them."""
        return run((*self.front, *self.branches[0][:-1]), np.asarray(rows, np.float64), speaker_ids)
