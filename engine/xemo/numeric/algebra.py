"""Linear algebra on large matrices, in a way that can be cancelled."""

import numpy as np

from xemo.data.arrays import Matrix, Vector, chunks
from xemo.progress import Progress
from xemo.system.parallel import cancellable

_QUICK_SIZE = 500


def eigenpairs(matrix: Matrix, progress: Progress) -> tuple[Vector, Matrix]:
    """Return a symmetric matrix's eigenvalues, largest first, and its eigenvectors as columns, in float64."""
    progress.check()
    matrix = np.asarray(matrix, np.float64)
    if len(matrix) <= _QUICK_SIZE:
        values, vectors = np.linalg.eigh(matrix)
    else:
        # LAPACK takes a second on 1,500 features.
        values, vectors = cancellable(lambda: np.linalg.eigh(matrix), progress)
    return values[::-1], np.ascontiguousarray(vectors[:, ::-1])


def product(*factors: Matrix, progress: Progress) -> Matrix:
    """Multiply the matrices in turn, a few rows at a time so that the work can be cancelled."""
    parts = []
    for chunk in chunks(len(factors[0]), 256):
        part = factors[0][chunk]
        for factor in factors[1:]:
            progress.check()
            part = part @ factor
        parts.append(part)
    return np.concatenate(parts)
