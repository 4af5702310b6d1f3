"""The NumPy functions that can be traced, each with the nodes that do its work.

Each takes the graph, and then those arguments of NumPy's function that XEmo uses. To trace another
function, add it to `FUNCTIONS`, and a case to tests/unit/export/test_onnx_tracing.py.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from xemo.export.onnx.ufuncs import common_type
from xemo.export.onnx.untraceable import Untraceable

if TYPE_CHECKING:
    from xemo.export.onnx.graph import TracedGraph


@dataclass(frozen=True)
class Spectrum:
    """The result of a Fourier transform in two parts, since ONNX Runtime has no complex numbers."""

    real: Any
    imag: Any


def _reduce(
    operator: str, graph: "TracedGraph", values: Any, axis: int | None = None, keepdims: bool = False
) -> Any:
    """Reduce one axis, or all of them, to a single number. A mask is reduced as zeros and ones."""
    axes = [] if axis is None else [[axis]]
    if values.dtype != np.bool_:
        return graph.apply(operator, values, *axes, keepdims=int(keepdims))
    counted = graph.apply(operator, values.astype(np.int64), *axes, keepdims=int(keepdims))
    return counted if operator == "ReduceSum" else counted > 0


def _mean(graph: "TracedGraph", values: Any, axis: int | None = None, keepdims: bool = False) -> Any:
    """Take the mean in double precision, since a plain sum of many samples loses more than NumPy's does."""
    return _reduce("ReduceMean", graph, values.astype(np.float64), axis, keepdims).astype(values.dtype)


def _variance(_: "TracedGraph", values: Any, axis: int, ddof: int = 0) -> Any:
    deviations = values - values.mean(axis=axis, keepdims=True)
    return ((deviations**2).sum(axis=axis) / (values.shape[axis] - ddof)).astype(values.dtype)


def _position(operator: str, graph: "TracedGraph", vector: Any) -> Any:
    """Return the first position of a vector's largest or smallest number."""
    return graph.apply(operator, vector, dtype=np.int64, keepdims=0)


def _cumulative_sum(graph: "TracedGraph", vector: Any) -> Any:
    return graph.apply("CumSum", vector.astype(np.int64) if vector.dtype == np.bool_ else vector, 0)


def _concatenate(graph: "TracedGraph", parts: Sequence[Any], axis: int = 0) -> Any:
    return graph.apply("Concat", *(graph.value(each, common_type(parts)) for each in parts), axis=axis)


def _pad(graph: "TracedGraph", vector: Any, widths: Any) -> Any:
    """Put zeros before and after a vector."""
    return graph.apply("Pad", vector, graph.integers(widths if isinstance(widths, tuple) else [widths] * 2))


def _range(graph: "TracedGraph", start: Any, stop: Any, step: int = 1) -> Any:
    return graph.apply("Range", start, stop, step)


def _nonzero(graph: "TracedGraph", vector: Any) -> Any:
    return graph.apply("NonZero", vector.astype(np.bool_), dtype=np.int64)[0]


def _trim_zeros(_: "TracedGraph", vector: Any) -> Any:
    """Cut the zeros off both ends of a vector. It must hold some other number."""
    others = np.flatnonzero(vector)
    return vector[others[0] : others[-1] + 1]


def _sort(graph: "TracedGraph", vector: Any) -> Any:
    """Sort a vector by asking for all of its largest numbers. ONNX gives their positions too."""
    count = graph.integers([vector.size])
    falling, positions = graph.new_value("TopK", vector.dtype), graph.new_name("unused")
    graph.add_node("TopK", [vector.name, count.name], [falling.name, positions], [])
    return falling[::-1]


def _percentile(_: "TracedGraph", vector: Any, percent: float) -> Any:
    ordered, last = np.sort(vector), vector.size - 1
    place = last * (percent / 100)
    below = place.astype(np.int64)
    return ordered[below] + (place - below) * (ordered[np.minimum(below + 1, last)] - ordered[below])


def _convolve(_: "TracedGraph", vector: Any, kernel: Any, mode: str = "full") -> Any:
    """Convolve a vector with a fixed kernel. In the modes "same" and "valid", that must be the shorter."""
    width = len(kernel)
    padding = {"full": (width - 1, width - 1), "same": (width // 2, (width - 1) // 2), "valid": (0, 0)}[mode]
    numbers = vector.astype(common_type([vector, kernel]))
    return sliding_window_view(np.pad(numbers, padding), width) @ kernel[::-1]


def _fourier_transform(graph: "TracedGraph", frames: Any, n: int) -> Spectrum:
    """Transform each row, padded to `n` samples, by a matrix product in double precision."""
    basis = np.fft.rfft(np.eye(n))
    parts = (graph.value(part)[: frames.shape[1]] for part in (basis.real, basis.imag))
    return Spectrum(*((frames @ part).astype(frames.dtype) for part in parts))


def _where(graph: "TracedGraph", condition: Any, *choices: Any) -> Any:
    dtype = common_type(choices)
    return graph.apply("Where", condition, *(graph.value(each, dtype) for each in choices), dtype=dtype)


def _average(_: "TracedGraph", values: Any, weights: Any, axis: int = 0) -> Any:
    """Return the weighted mean of a vector's numbers, or of a matrix's rows."""
    if axis != 0:
        raise Untraceable("numpy.average of columns")
    return weights @ values / weights.sum()


FUNCTIONS: dict[Any, Callable[..., Any]] = {
    np.any: partial(_reduce, "ReduceMax"),
    np.arange: _range,
    np.argmax: partial(_position, "ArgMax"),
    np.argmin: partial(_position, "ArgMin"),
    np.average: _average,
    np.clip: lambda _, values, lowest, highest: np.minimum(np.maximum(values, lowest), highest),
    np.concatenate: _concatenate,
    np.convolve: _convolve,
    np.cumsum: _cumulative_sum,
    np.diff: lambda _, vector: vector[1:] - vector[:-1],
    np.einsum: lambda graph, equation, *operands: graph.apply("Einsum", *operands, equation=equation),
    np.fft.rfft: _fourier_transform,
    np.flatnonzero: _nonzero,
    np.hstack: partial(_concatenate, axis=-1),
    np.linalg.norm: lambda _, values, **options: np.sqrt((values**2).sum(**options)),
    np.max: partial(_reduce, "ReduceMax"),
    np.mean: _mean,
    np.min: partial(_reduce, "ReduceMin"),
    np.pad: _pad,
    np.percentile: _percentile,
    np.ptp: lambda _, values, axis=None: values.max(axis=axis) - values.min(axis=axis),
    np.ravel: lambda _, values: values.reshape(-1),
    np.searchsorted: lambda _, ordered, number: (ordered < number).sum(),
    np.sort: _sort,
    np.stack: lambda _, parts: np.concatenate([each[None] for each in parts]),
    np.std: lambda _, values, axis: np.sqrt(values.var(axis=axis)),
    np.sum: partial(_reduce, "ReduceSum"),
    np.take: lambda graph, values, indices, axis: graph.apply("Gather", values, indices, axis=axis),
    np.trim_zeros: _trim_zeros,
    np.var: _variance,
    np.where: _where,
}
