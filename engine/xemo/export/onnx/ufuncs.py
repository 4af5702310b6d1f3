"""NumPy's arithmetic, comparisons and functions of single numbers, which it calls ufuncs, as ONNX nodes."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from xemo.export.onnx.untraceable import Untraceable
from xemo.features.pretrained.operators import END

if TYPE_CHECKING:
    from xemo.export.onnx.graph import TracedGraph

_KEEPING_TYPE = {
    np.absolute: "Abs",
    np.add: "Add",
    np.bitwise_and: "And",
    np.bitwise_or: "Or",
    np.invert: "Not",
    np.matmul: "MatMul",
    np.maximum: "Max",
    np.minimum: "Min",
    np.multiply: "Mul",
    np.negative: "Neg",
    np.power: "Pow",
    np.remainder: "Mod",
    np.subtract: "Sub",
}
_GIVING_FRACTIONS = {np.divide: "Div", np.exp: "Exp", np.log: "Log", np.sqrt: "Sqrt", np.tanh: "Tanh"}
_COMPARING = {
    np.equal: "Equal",
    np.greater: "Greater",
    np.greater_equal: "GreaterOrEqual",
    np.less: "Less",
    np.less_equal: "LessOrEqual",
}
_OPERATORS: dict[Any, str] = _KEEPING_TYPE | _GIVING_FRACTIONS | _COMPARING


def common_type(operands: Sequence[Any]) -> np.dtype[Any]:
    """Return the type in which NumPy would combine these arrays, values and plain numbers."""
    return np.result_type(*(each if type(each) in (int, float) else _type_of(each) for each in operands))


def _type_of(operand: Any) -> Any:
    return operand.dtype if hasattr(operand, "dtype") else np.asarray(operand).dtype


def apply_ufunc(
    graph: "TracedGraph", ufunc: np.ufunc, method: str, operands: Sequence[Any], options: dict[str, Any]
) -> Any:
    """Add the nodes for one call of a ufunc, and return its result."""
    if (ufunc, method) == (np.add, "reduceat"):
        return _sum_groups(graph, *operands, **options)
    if method != "__call__" or options:
        raise Untraceable(f"numpy.{ufunc.__name__}.{method}")
    if ufunc is np.log10:
        return np.log(operands[0]) / float(np.log(10))
    if ufunc is np.floor_divide:
        # ONNX rounds a quotient of whole numbers towards zero, and NumPy rounds it down.
        return graph.apply("Div", operands[0] - operands[0] % operands[1], operands[1])
    if ufunc not in _OPERATORS:
        raise Untraceable(f"numpy.{ufunc.__name__}")
    dtype = common_type([*operands, 1.0] if ufunc in _GIVING_FRACTIONS else operands)
    values = [graph.value(each, dtype) for each in operands]
    return graph.apply(_OPERATORS[ufunc], *values, dtype=np.bool_ if ufunc in _COMPARING else dtype)


def _sum_groups(graph: "TracedGraph", values: Any, starts: Any, axis: int = 0) -> Any:
    """Add up the neighbours from each of the rising `starts` to the next. `axis` must be the last one."""
    positions = np.arange(0, values.shape[axis], like=values)[:, None]
    ends = np.concatenate([starts[1:], [END]])
    members = (positions >= starts) & (positions < ends)
    return values @ members.astype(values.dtype)
