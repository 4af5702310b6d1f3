"""Coding rows as sparse sums of a dictionary's atoms."""

from dataclasses import dataclass, replace

import numpy as np

from xemo.data.arrays import Matrix, Vector, chunks
from xemo.steps.base import Step

TOLERANCE = 1e-8
MOST_ROUNDS = 200
STEPS_PER_ROUND = 10
_RELAXATION = 1.7


class Lasso:
    """Minimises sᵀGs − 2 sᵀb + λ‖s‖₁ for many b at once, by over-relaxed ADMM.

    The method's whole state is one matrix: its part beyond the threshold is the codes, and the rest the dual.
    """

    def __init__(self, gram: Matrix, sparsity: float) -> None:
        identity = np.eye(len(gram), dtype=gram.dtype)
        self.penalty = 0.4 * max(float(gram.diagonal().mean()), 1e-12)
        self.inverse = np.linalg.inv(gram + self.penalty * identity)
        self.threshold = sparsity / 2 / self.penalty
        self._mixing = _RELAXATION * (self.penalty * self.inverse - identity / 2)

    def codes(self, state: Matrix) -> Matrix:
        """Return the sparse codes that a state holds, by soft thresholding."""
        codes: Matrix = state - np.clip(state, -self.threshold, self.threshold)
        return codes

    def reflect(self, state: Matrix) -> Matrix:
        """Return the codes minus the dual."""
        reflected: Matrix = np.clip(state, -self.threshold, self.threshold)
        reflected *= -2
        reflected += state
        return reflected

    def drive(self, correlations: Matrix) -> Matrix:
        """Return the term that the correlations b add to the state at each step."""
        return correlations @ (_RELAXATION * self.inverse)

    def advance(self, state: Matrix, reflected: Matrix, drive: Matrix) -> Matrix:
        """Return the state after one step of ADMM, given the results of `reflect` and `drive`."""
        following = reflected @ self._mixing
        following += drive
        following += (1 - _RELAXATION / 2) * state
        return following

    def solve(self, correlations: Matrix) -> Matrix:
        """Return the code for each row of correlations b.

        Each row stops when it has settled, so its code does not depend on the other rows.
        """
        drive = self.drive(correlations)
        states, unsettled = np.zeros(drive.shape), np.arange(len(drive))
        for _ in range(MOST_ROUNDS):
            state: Matrix = states[unsettled]
            for _ in range(STEPS_PER_ROUND):
                before, state = state, self.advance(state, self.reflect(state), drive)
            states[unsettled] = state
            moving = np.abs(state - before).max(axis=1) > TOLERANCE
            unsettled, drive = unsettled[moving], drive[moving]
            if not len(unsettled):
                break
        return self.codes(states)


@dataclass(frozen=True)
class SparseCode(Step):
    """Maps each row to the code s that minimises ‖row − s @ atoms‖² + sparsity · ‖s‖₁ − 2 s · pull."""

    atoms: Matrix
    sparsity: float
    pull: Vector
    """The mean-gap term, which draws codes towards the source's."""
    source_pull: Vector
    """The same term for the source's own clips, which it draws towards the target's."""

    def for_source(self) -> "SparseCode":
        return replace(self, pull=self.source_pull)

    def apply(self, rows: Matrix) -> Matrix:
        lasso = Lasso(self.atoms @ self.atoms.T, self.sparsity)
        codes = np.empty((len(rows), len(self.atoms)))
        for chunk in chunks(len(rows), 256):
            codes[chunk] = lasso.solve(rows[chunk] @ self.atoms.T + self.pull)
        return codes
