"""Names for the kinds of array that the engine passes around, and small helpers for arrays."""

import io
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
Row = NDArray[np.float32]
Vector = NDArray[np.floating[Any]]
Matrix = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Names = NDArray[np.str_]
Digests = NDArray[np.uint64]

# NumPy reads a header with `ast`, which in some releases of Python 3.11 fails if two threads use it at once.
_READING = threading.Lock()


def from_npy(content: bytes) -> NDArray[Any]:
    """Read an array from the content of a `.npy` file, refusing pickled objects."""
    with _READING:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)


def groups(keys: NDArray[Any]) -> Iterator[tuple[Any, Indices]]:
    """Yield each distinct key, in sorted order, with the positions that hold it."""
    order = np.argsort(keys, kind="stable")
    distinct, starts = np.unique(keys[order], return_index=True)
    return zip(distinct, np.split(order, starts[1:]), strict=False)


def chunks(length: int, size: int = 2048) -> Iterator[slice]:
    """Yield slices that cover `length` rows, to bound memory use and the time between checks for Cancel."""
    return (slice(start, start + size) for start in range(0, length, size))


def log_softmax(scores: Matrix) -> Matrix:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    result: Matrix = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return result


def softmax(scores: Matrix) -> Matrix:
    return np.exp(log_softmax(scores))
