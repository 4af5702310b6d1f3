"""Dictionary learning for the sparse methods.

This is equation 6 of Song et al. (2015), solved by alternating between the codes S and the dictionary D:

    min ‖X − SD‖² + λ‖S‖₁ + α‖eᵀS‖²,  with ‖d‖² ≤ c for every atom d.

Rows are clips, and eᵀS is the gap between the source's mean code and the target's. The paper codes one clip
at a time by feature-sign search. Here ADMM codes all clips at once: the gap ties them together only through
one vector, which has a closed form at each step.

scikit-learn's lasso has no term for the gap, and its `DictionaryLearning` is several times as slow.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xemo.data.arrays import Matrix, Vector
from xemo.progress import Progress
from xemo.steps.sparse import MOST_ROUNDS, STEPS_PER_ROUND, TOLERANCE, Lasso

MOST_ALTERNATIONS = 200
LEAST_GAIN = 1e-4
"""Learning stops once an alternation lowers the objective by less than this share."""
_MOST_TRIES = 20


@dataclass(frozen=True)
class Problem:
    """The data and settings of the objective: X is `rows`, e is `contrast`, and λ is `sparsity`."""

    rows: Matrix
    contrast: Vector
    sparsity: float
    alpha: float
    largest_square: float
    """The bound c on an atom's squared length."""

    @cached_property
    def energy(self) -> float:
        """The sum of squares of the rows, ‖X‖²."""
        return float(np.square(self.rows).sum(dtype=np.float64))


@dataclass(frozen=True)
class Solution:
    """A learned dictionary, with the codes of the rows that it was learned from."""

    atoms: Matrix
    codes: Matrix
    force: Vector
    """The mean-gap term's gradient, α eᵀS.

    Clip i's code solves a plain lasso whose correlations are lowered by eᵢ times this vector.
    """
    objectives: list[float]
    """The objective's value after each alternation, and lastly with the codes solved in full."""


def learn_dictionary(problem: Problem, size: int, seed: int, progress: Progress) -> Solution:
    """Learn a dictionary of `size` atoms, starting from rows picked at random."""
    random = np.random.default_rng(seed)
    # Single precision is twice as quick, and ample until the last codes.
    precise, problem = problem, replace(problem, rows=problem.rows.astype(np.float32))
    atoms = problem.rows[random.choice(len(problem.rows), size, replace=False)]
    atoms *= np.sqrt(problem.largest_square) / np.maximum(np.linalg.norm(atoms, axis=1, keepdims=True), 1e-12)
    state: Matrix = np.zeros((len(problem.rows), size), np.float32)
    codes = state
    objectives: list[float] = []
    coder = Coder(problem, atoms)
    objective = coder.objective(codes)
    for done in range(MOST_ALTERNATIONS):
        # Far from the end it is wasteful to solve for the codes in full: any better ones will do.
        rounds = coder.rounds(state)
        for _ in range(_MOST_TRIES):
            progress.update(done / MOST_ALTERNATIONS)
            state, _, _ = next(rounds)
            if coder.objective(better := coder.lasso.codes(state)) < objective:
                codes = better
                break
        atoms = improve_atoms(atoms, codes.T @ codes, codes.T @ problem.rows, problem.largest_square)
        coder = Coder(problem, atoms)
        before, objective = objective, coder.objective(codes)
        objectives.append(objective)
        if before - objective < LEAST_GAIN * before:
            break
    atoms = atoms.astype(np.float64)
    coder = Coder(precise, atoms)
    codes, force = coder.solve(state.astype(np.float64), progress)
    return Solution(atoms, codes, force, [*objectives, coder.objective(codes)])


def improve_atoms(
    atoms: Matrix, code_products: Matrix, correlations: Matrix, largest_square: float
) -> Matrix:
    """Return better atoms for fixed codes, by one pass of block coordinate descent on equation 9.

    Each atom in turn becomes the best one within the bound. `code_products` is SᵀS, and `correlations` is
    SᵀX.
    """
    atoms = atoms.copy()
    for number in np.flatnonzero(code_products.diagonal() > 0):
        products = code_products[number]
        atom = atoms[number] + (correlations[number] - products @ atoms) / products[number]
        atoms[number] = atom / max(1, np.sqrt(atom @ atom / largest_square))
    return atoms


class Coder:
    """Finds the codes of all rows for one fixed dictionary, by ADMM. This is the paper's equation 7."""

    def __init__(self, problem: Problem, atoms: Matrix) -> None:
        self._problem = problem
        self._gram = atoms @ atoms.T
        self._correlations = problem.rows @ atoms.T
        self.lasso = Lasso(self._gram, problem.sparsity)

    def objective(self, codes: Matrix) -> float:
        """Return the value of equation 6 for these codes."""
        problem = self._problem
        gap = problem.contrast @ codes
        misfit = problem.energy + ((codes @ self._gram - 2 * self._correlations) * codes).sum(
            dtype=np.float64
        )
        return float(
            misfit + problem.sparsity * np.abs(codes).sum(dtype=np.float64) + problem.alpha * gap @ gap
        )

    def rounds(self, state: Matrix) -> Iterator[tuple[Matrix, Vector, Matrix]]:
        """Run ADMM from `state` without end.

        After every few steps, yield the state, the force (see `Solution.force`), and the state one step
        earlier.
        """
        lasso, contrast, alpha = self.lasso, self._problem.contrast.astype(state.dtype), self._problem.alpha
        stiffness = lasso.penalty + alpha * contrast @ contrast
        to_force = alpha * np.linalg.inv(self._gram + stiffness * np.eye(len(self._gram), dtype=state.dtype))
        drive, apart = lasso.drive(self._correlations), contrast @ self._correlations
        while True:
            for _ in range(STEPS_PER_ROUND):
                reflected = lasso.reflect(state)
                force = (apart + lasso.penalty * contrast @ reflected) @ to_force
                before, state = state, lasso.advance(state, reflected, drive)
                if alpha:
                    state -= np.outer(contrast, lasso.drive(force))
            yield state, force, before

    def solve(self, state: Matrix, progress: Progress) -> tuple[Matrix, Vector]:
        """Run ADMM from `state` until it settles, and return the codes and the force."""
        rounds = self.rounds(state)
        for _ in range(MOST_ROUNDS):
            progress.check()
            state, force, before = next(rounds)
            if np.abs(state - before).max() <= TOLERANCE:
                break
        return self.lasso.codes(state), force
