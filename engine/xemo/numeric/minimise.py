"""Minimising a function of a matrix by L-BFGS, in a way that reports progress and can be cancelled."""

from collections.abc import Callable
from itertools import count

from threadpoolctl import threadpool_limits

from xemo.data.arrays import Matrix, Vector
from xemo.progress import Progress

Objective = Callable[[Matrix], tuple[float, Matrix]]
"""A function that returns its value and its gradient at a point."""


def minimise(
    objective: Objective, start: Matrix, most_steps: int, tolerance: float, progress: Progress
) -> Matrix:
    """Return the point that minimises `objective`, searching from `start`.

    The search stops after `most_steps`, or once a step lowers the value by a smaller share than `tolerance`.
    """
    from scipy.optimize import minimize  # Slow to import, and prediction never needs it.

    calls = count()

    def flat(point: Vector) -> tuple[float, Vector]:
        """Evaluate the objective at a flattened point, as SciPy needs, and report progress."""
        progress.update(min(next(calls) / most_steps, 1))
        value, gradient = objective(point.reshape(start.shape))
        return value, gradient.ravel()

    options = {"maxiter": most_steps, "ftol": tolerance, "gtol": 0, "maxcor": 6}
    # NumPy and SciPy each bring a pool of threads, and the two would fight over the cores at every step.
    with threadpool_limits(1):
        result = minimize(flat, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    best: Matrix = result.x.reshape(start.shape)
    return best
