"""A stand-in for an array, which adds a node to a graph for everything that NumPy is asked to do with it."""

from collections.abc import Callable, Iterator
from functools import partialmethod
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import DTypeLike

from xemo.export.onnx.functions import FUNCTIONS
from xemo.export.onnx.ufuncs import apply_ufunc
from xemo.export.onnx.untraceable import Untraceable
from xemo.features.pretrained.operators import DATA_TYPES, END

if TYPE_CHECKING:
    from xemo.export.onnx.graph import TracedGraph


class Value(NDArrayOperatorsMixin):
    """An array whose numbers will be known only when the graph runs. Its methods are those of NumPy's.

    `fixed_shape` is None where the shape may depend on the sound.
    """

    def __init__(
        self, graph: "TracedGraph", name: str, dtype: DTypeLike, fixed_shape: tuple[int, ...] | None = None
    ) -> None:
        self.graph, self._name, self.dtype, self.fixed_shape = graph, name, np.dtype(dtype), fixed_shape

    @property
    def name(self) -> str:
        return self._name

    @property
    def shape(self) -> Any:
        if self.fixed_shape is not None:
            return self.fixed_shape
        return self.graph.apply("Shape", self, dtype=np.int64)

    @property
    def size(self) -> "Value":
        return self.graph.apply("Size", self, dtype=np.int64)

    @property
    def T(self) -> "Value":
        return _with_shape(self.graph.apply("Transpose", self), np.transpose, self)

    def astype(self, dtype: DTypeLike, copy: bool = True) -> "Value":
        wanted, name = np.dtype(dtype), self.name
        if wanted != self.dtype:
            name = self.graph.apply("Cast", self, to=DATA_TYPES[wanted.name]).name
        return Value(self.graph, name, wanted, self.fixed_shape)

    def reshape(self, *lengths: Any) -> "Value":
        """Return the value in another shape, which is fixed from then on if every length is given."""
        reshaped = self.graph.apply("Reshape", self, self.graph.integers(lengths))
        if all(isinstance(each, int) and each > 0 for each in lengths):
            reshaped.fixed_shape = lengths
        return reshaped

    def _as_method(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        return function(self, *arguments, **options)

    any = partialmethod(_as_method, np.any)
    argmax = partialmethod(_as_method, np.argmax)
    argmin = partialmethod(_as_method, np.argmin)
    clip = partialmethod(_as_method, np.clip)
    cumsum = partialmethod(_as_method, np.cumsum)
    max = partialmethod(_as_method, np.max)
    mean = partialmethod(_as_method, np.mean)
    min = partialmethod(_as_method, np.min)
    ravel = partialmethod(_as_method, np.ravel)
    std = partialmethod(_as_method, np.std)
    sum = partialmethod(_as_method, np.sum)
    take = partialmethod(_as_method, np.take)
    var = partialmethod(_as_method, np.var)

    def __getitem__(self, key: Any) -> "Value":
        parts = key if isinstance(key, tuple) else (key,)
        if sum(not isinstance(part, slice | int | None) for part in parts) > 1:
            raise Untraceable("arrays as indices of several axes")
        result = self.astype(self.dtype)
        # Working from the last axis to the first leaves the numbers of the remaining axes as they were.
        for position, part in reversed(list(enumerate(parts))):
            result = result._along(sum(each is not None for each in parts[:position]), part)
        return _with_shape(result, lambda array, *given: array[given], self, *parts)

    def _along(self, axis: int, part: Any) -> "Value":
        """Index one axis by a slice, a number, several numbers or a mask. None adds an axis."""
        graph = self.graph
        if part is None:
            return graph.apply("Unsqueeze", self, [axis])
        if isinstance(part, slice):
            step = part.step or 1
            first, beyond = (0, END) if step > 0 else (-1, -END)
            start = graph.integers([first if part.start is None else part.start])
            stop = graph.integers([beyond if part.stop is None else part.stop])
            return graph.apply("Slice", self, start, stop, [axis], [step])
        if graph.value(part).dtype == np.bool_:
            part = np.flatnonzero(part)
        return graph.apply("Gather", self, graph.value(part, np.int64), axis=axis)

    def __len__(self) -> int:
        if not self.fixed_shape:
            raise Untraceable("len() of an array whose length varies")
        return self.fixed_shape[0]

    def __iter__(self) -> Iterator["Value"]:
        return (self[row] for row in range(len(self)))

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        raise Untraceable("a NumPy array in place of a traced value")

    def __bool__(self) -> NoReturn:
        raise Untraceable("a Python condition on a traced value")

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> "Value":
        """NumPy calls this for arithmetic, comparisons and functions of single numbers, such as `np.exp`."""
        (target,) = options.pop("out", (None,))
        result: Value = apply_ufunc(self.graph, ufunc, method, operands, options)
        result = _with_shape(result, getattr(ufunc, method), *operands, **options)
        if target is None:
            return result
        if not isinstance(target, Value):
            raise Untraceable("a NumPy array in place of a traced value")
        # An operation such as `+=` changes its target, which from now on stands for the result.
        target._name = result.astype(target.dtype).name
        return target

    def __array_function__(self, function: Any, types: Any, arguments: Any, options: Any) -> Any:
        """NumPy calls this for its other functions, such as `np.concatenate`."""
        if function is sliding_window_view:
            return SlidingWindows(*arguments)
        if function not in FUNCTIONS:
            raise Untraceable(f"numpy.{function.__name__}")
        result = FUNCTIONS[function](self.graph, *arguments, **options)
        return _with_shape(result, function, *arguments, **options) if isinstance(result, Value) else result


class SlidingWindows(Value):
    """Every run of `width` neighbours in a vector, one to a row, as `sliding_window_view` gives them.

    A graph has no views, so rows are gathered only when they are used. Most callers keep few of them.
    """

    def __init__(self, vector: Value, width: int) -> None:
        super().__init__(vector.graph, "", vector.dtype)
        self._vector, self._width = vector, width

    @property
    def name(self) -> str:
        return self[:].name

    def __getitem__(self, rows: Any) -> Value:
        starts = FUNCTIONS[np.arange](self.graph, 0, self._vector.size - self._width + 1)
        return self._vector[starts[rows][:, None] + np.arange(self._width)]


class _UnknownShape(Exception):
    """One of an operation's inputs has no fixed shape, so neither has its result."""


def _with_shape(result: Value, operation: Callable[..., Any], *arguments: Any, **options: Any) -> Value:
    """Give a result its fixed shape, if it has one, by letting NumPy do the operation on arrays of ones."""
    try:
        examples, named = _example(arguments), {name: _example(each) for name, each in options.items()}
    except _UnknownShape:
        result.fixed_shape = None
        return result
    with np.errstate(all="ignore"):
        result.fixed_shape = np.shape(operation(*examples, **named))
    return result


def _example(argument: Any) -> Any:
    """Return an argument with an array of ones in place of each value in it."""
    if isinstance(argument, list | tuple):
        return type(argument)(map(_example, argument))
    if isinstance(argument, slice):
        return slice(*_example([argument.start, argument.stop, argument.step]))
    if not isinstance(argument, Value):
        return argument
    # Whole numbers and masks can decide a result's shape by what they hold.
    if argument.fixed_shape is None or argument.dtype.kind != "f":
        raise _UnknownShape
    return np.ones(argument.fixed_shape, argument.dtype)
