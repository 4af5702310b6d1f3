"""A small builder of ONNX graphs, with a matrix product in 8 bits that cannot overflow."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, TensorProto, helper, numpy_helper

from xemo.arrays import Matrix, Vector

# Without VNNI, x86 adds pairs of byte products in 16 bits, and saturates. 2 × 255 × 64 is the most that fits.
WEIGHT_LIMIT = 64

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}


class Graph:
    """Values are known by their names. An array or a list given as an input becomes a constant."""

    def __init__(self, *inputs: str) -> None:
        self._model = helper.make_model(
            GraphProto(name="encoder", input=map(_float_value, inputs)),
            opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid(_RUNTIME_DOMAIN, 1)],
            ir_version=9,
        )
        self._graph = self._model.graph

    def apply(self, operator: str, *inputs: str | NDArray[Any] | list[int], **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"{operator}_{len(self._graph.node)}"
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        self._graph.node.append(
            helper.make_node(operator, names, [output], output, domain=domain, **attributes)
        )
        return output

    def linear(self, value: str, weight: Matrix, bias: Vector) -> str:
        """`value @ weight.T + bias`. Each output has its own scale; that of `value` is found when it runs."""
        scale = np.abs(weight).max(axis=1) / WEIGHT_LIMIT
        whole = np.rint(weight / scale[:, None]).astype(np.int8)
        return self.apply(
            "DynamicQuantizeMatMul", value, whole.T, scale.astype(np.float32), "", bias.astype(np.float32)
        )

    def finish(self, outputs: list[str]) -> bytes:
        self._graph.output.extend(map(_float_value, outputs))
        return bytes(self._model.SerializeToString())

    def _constant(self, value: NDArray[Any] | list[int]) -> str:
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _float_value(name: str) -> Any:
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
