"""L-BFGS over a matrix, with progress and Cancel."""

from collections.abc import Callable
from itertools import count

from threadpoolctl import threadpool_limits

from xemo.data.arrays import Matrix, Vector
from xemo.progress import Progress

Objective = Callable[[Matrix], tuple[float, Matrix]]
"""Gives its value and its gradient."""


def minimise(
    objective: Objective, start: Matrix, most_steps: int, tolerance: float, progress: Progress
) -> Matrix:
    """Stops when a step gains less than `tolerance`, as a share of the value."""
    from scipy.optimize import minimize  # Slow to import, and prediction never needs it.

    calls = count()

    def flat(point: Vector) -> tuple[float, Vector]:
        progress.update(min(next(calls) / most_steps, 1))
        value, gradient = objective(point.reshape(start.shape))
        return value, gradient.ravel()

    options = {"maxiter": most_steps, "ftol": tolerance, "gtol": 0, "maxcor": 6}
    # NumPy and SciPy each bring a pool of threads, and the two would fight over the cores at every step.
    with threadpool_limits(1):
        result = minimize(flat, start.ravel(), jac=True, method="L-BFGS-B", options=options)
    best: Matrix = result.x.reshape(start.shape)
    return best
