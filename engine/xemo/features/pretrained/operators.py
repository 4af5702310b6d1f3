"""A small builder of ONNX graphs, with a matrix product in 8 bits that cannot overflow."""

import importlib.metadata
import runpy
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.data.arrays import Matrix, Vector
from xemo.features.pretrained.weights import Tensors

# Without VNNI, x86 adds pairs of byte products in 16 bits, and saturates. 2 × 255 × 64 is the most that fits.
WEIGHT_LIMIT = 64
END = np.iinfo(np.int64).max
"""The index that makes a slice run to the end of an axis."""

Attribute = int | float | str | list[int]

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention", "QuickGelu"}
_ATTRIBUTES = {int: ("INT", "i"), float: ("FLOAT", "f"), str: ("STRING", "s"), list: ("INTS", "ints")}
DATA_TYPES = {"float32": 1, "int8": 3, "int64": 7, "bool": 9, "float64": 11}
"""The number that ONNX gives to each of NumPy's types."""


@cache
def model_class() -> Any:
    """Return ONNX's `ModelProto` class without importing the rest of the package.

    `import onnx` holds the GIL for a second, which would freeze the window.
    """
    path = importlib.metadata.distribution("onnx").locate_file("onnx/onnx_ml_pb2.py")
    return runpy.run_path(str(path))["ModelProto"]


class Graph:
    """An ONNX graph that is being built.

    Values are known by their names. An array or a list that is given as an input becomes a constant.
    """

    def __init__(self, *inputs: str) -> None:
        self._nodes: list[dict[str, Any]] = []
        # Messages merge when joined, so each constant is written alone and no step takes long.
        self._constants: list[bytes] = []
        self._inputs = inputs

    def apply(self, operator: str, *inputs: str | NDArray[Any] | list[int], **attributes: Attribute) -> str:
        """Add an operator to the graph, and return the name of its output."""
        output = f"{operator}_{len(self._nodes)}"
        self._nodes.append(
            {
                "op_type": operator,
                "domain": _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else "",
                "input": [value if isinstance(value, str) else self._constant(value) for value in inputs],
                "output": [output],
                "attribute": [attribute(name, value) for name, value in attributes.items()],
            }
        )
        return output

    def linear(self, value: str, weight: Matrix, bias: Vector) -> str:
        """Add `value @ weight.T + bias` to the graph, with the weights rounded to 8 bits.

        Each output's weights have their own scale. The scale of `value` is found when the graph runs.
        """
        scale = np.abs(weight).max(axis=1) / WEIGHT_LIMIT
        whole = np.rint(weight / scale[:, None]).astype(np.int8)
        return self.apply(
            "DynamicQuantizeMatMul", value, whole.T, scale.astype(np.float32), "", bias.astype(np.float32)
        )

    def normalised_linear(self, value: str, layer: Tensors, norm: str, weight: Matrix, bias: Vector) -> str:
        """Add the layer normalisation called `norm`, followed by `linear`.

        A few channels have large gains. Each gain is split between the normalised value and the weights, so
        that neither loses much to rounding.
        """
        gain = layer[f"{norm}.weight"]
        share = np.sqrt(np.abs(gain) + 1e-6)
        normalised = self.apply("LayerNormalization", value, share)
        return self.linear(normalised, weight * (gain / share), bias + times(weight, layer[f"{norm}.bias"]))

    def finish(self, outputs: list[str]) -> bytes:
        """Return the graph as the content of an ONNX file, with these values as its outputs."""
        graph = {
            "name": "encoder",
            "node": self._nodes,
            "input": _floats(*self._inputs),
            "output": _floats(*outputs),
        }
        return b"".join([model_message(graph), *self._constants])

    def _constant(self, value: NDArray[Any] | list[int]) -> str:
        """Add a constant to the graph, and return its name."""
        name = f"constant_{len(self._constants)}"
        self._constants.append(constant_message(name, np.asarray(value)))
        return name


def model_message(graph: dict[str, Any], **fields: Any) -> bytes:
    """Return the start of an ONNX file, which the messages of the graph's constants must follow."""
    versions = [{"domain": "", "version": 18}, {"domain": _RUNTIME_DOMAIN, "version": 1}]
    return bytes(
        model_class()(ir_version=9, opset_import=versions, graph=graph, **fields).SerializeToString()
    )


def constant_message(name: str, array: NDArray[Any]) -> bytes:
    """Return the bytes that add one constant to the ONNX file that they are appended to."""
    data_type = DATA_TYPES[array.dtype.name]
    tensor = {"name": name, "dims": array.shape, "data_type": data_type, "raw_data": array.tobytes()}
    return bytes(model_class()(graph={"initializer": [tensor]}).SerializeToString())


def times(matrix: Matrix, vector: Vector) -> Vector:
    """Multiply a matrix by a vector in double precision, so that every computer prepares the same encoder."""
    return matrix.astype(np.float64) @ vector


def attribute(name: str, value: Attribute) -> dict[str, Any]:
    """Return the fields of the message for one of an operator's settings."""
    kind, field = _ATTRIBUTES[type(value)]
    return {"name": name, "type": kind, field: value.encode() if isinstance(value, str) else value}


def _floats(*names: str) -> list[dict[str, Any]]:
    """Declare these inputs or outputs as float32 tensors."""
    return [{"name": name, "type": {"tensor_type": {"elem_type": DATA_TYPES["float32"]}}} for name in names]
