"""The graph that is being written: its nodes and constants, its loops and its choices."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from xemo.export.onnx.value import Value
from xemo.features.pretrained.operators import (
    DATA_TYPES,
    Attribute,
    attribute,
    constant_message,
    model_message,
)

Traced = Any
"""A `Value`, or an array beside it. NumPy's annotations know of no stand-ins, so this has no closer type."""
Message = dict[str, Any]
"""The fields of one message of the ONNX format."""
Shape = Sequence[int | str]
"""The length of each axis, or a name for a length that varies."""


class TracedGraph:
    """Collects a node for each operation on its values, and gives the parts of the file at the end."""

    def __init__(self) -> None:
        self._numbers = count()
        self._inputs: list[Message] = []
        self._nodes: list[Message] = []
        self._constants: list[bytes] = []
        self._known_constants: dict[tuple[str, tuple[int, ...], bytes], str] = {}

    def new_name(self, kind: str) -> str:
        """Return a name that nothing else in the graph has."""
        return f"{kind}_{next(self._numbers)}"

    def new_value(self, kind: str, dtype: DTypeLike) -> Value:
        """Return a value with a new name, for a node to give as its result."""
        return Value(self, self.new_name(kind), dtype)

    def input(self, name: str, dtype: DTypeLike, shape: Shape) -> Traced:
        """Declare an input of the graph, and return the value that stands for it."""
        self._inputs.append(_declaration(name, dtype, shape))
        return Value(self, name, dtype)

    def value(self, given: Traced, dtype: DTypeLike | None = None) -> Value:
        """Return a value, number or array as a value of this graph, in `dtype` if one is given."""
        if isinstance(given, Value):
            return given if dtype is None else given.astype(dtype)
        array = np.asarray(given, dtype)
        key = array.dtype.name, array.shape, array.tobytes()
        if key not in self._known_constants:
            self._known_constants[key] = self.new_name("constant")
            self.add_constant(constant_message(self._known_constants[key], array))
        return Value(self, self._known_constants[key], array.dtype, array.shape)

    def integers(self, numbers: Sequence[Traced]) -> Value:
        """Return whole numbers as one vector, although some may be known only when the graph runs."""
        if not any(isinstance(each, Value) for each in numbers):
            return self.value(numbers, np.int64)
        parts = [self.apply("Reshape", self.value(each, np.int64), [1]) for each in numbers]
        return self.apply("Concat", *parts, axis=0)

    def apply(
        self, operator: str, *operands: Traced, dtype: DTypeLike | None = None, **attributes: Attribute
    ) -> Value:
        """Add one node, and return its result, which has the first operand's type unless `dtype` is given."""
        values = [self.value(each) for each in operands]
        result = self.new_value(operator, values[0].dtype if dtype is None else dtype)
        settings = [attribute(name, setting) for name, setting in attributes.items()]
        self.add_node(operator, [each.name for each in values], [result.name], settings)
        return result

    def add_node(
        self, operator: str, inputs: list[str], outputs: list[str], settings: Sequence[Any], domain: str = ""
    ) -> None:
        """Add a node whose inputs and outputs are known by their names."""
        # The optimiser of ONNX Runtime 1.20 fails on nodes that have no names.
        node = {"name": self.new_name("node"), "op_type": operator, "domain": domain}
        self._nodes.append(node | {"input": inputs, "output": outputs, "attribute": settings})

    def add_constant(self, message: bytes) -> None:
        """Add a constant to the outermost graph, where the bodies of loops and choices can see it too."""
        self._constants.append(message)

    def choose(
        self, condition: Traced, if_true: Callable[[], Sequence[Traced]], otherwise: Sequence[Traced]
    ) -> list[Traced]:
        """Return what `if_true` gives where the condition holds, and else the values of `otherwise`.

        The nodes that `if_true` adds run only where the condition holds.
        """
        branches = [self._body("then_branch", [], if_true), self._body("else_branch", [], lambda: otherwise)]
        return self._add_control("If", [condition.name], otherwise, branches)

    def repeat(
        self, goes_on: Callable[..., Traced], step: Callable[..., Sequence[Traced]], *start: Traced
    ) -> list[Traced]:
        """Return the state that is left by `while goes_on(*state): state = step(*state)`."""
        first = [self.value(each) for each in start]
        state = [self.new_value("state", each.dtype) for each in first]
        # ONNX also hands each round its number and the condition, which no step here needs.
        inputs = [_declaration(self.new_name("unused"), dtype, ()) for dtype in (np.int64, np.bool_)]
        inputs += [_declaration(each.name, each.dtype) for each in state]

        def one_round() -> list[Traced]:
            following = step(*state)
            return [goes_on(*following), *following]

        names = ["", self.value(goes_on(*first)).name, *(each.name for each in first)]
        return self._add_control("Loop", names, first, [self._body("body", inputs, one_round)])

    def for_each(self, times: Traced, step: Callable[..., Sequence[Traced]], *start: Traced) -> list[Traced]:
        """Return the state that is left by `for number in range(times): state = step(number, *state)`."""
        return self.repeat(
            lambda number, *_: number < times,
            lambda number, *state: (number + 1, *step(number, *state)),
            0,
            *start,
        )[1:]

    def file_parts(self, outputs: Mapping[str, tuple[Value, Shape | None]], **fields: Any) -> list[bytes]:
        """Return the bytes that make the ONNX file when they are written one after another.

        `outputs` gives each output's value and shape by its name. `fields` describe the model as a whole.
        """
        for name, (value, _) in outputs.items():
            self.add_node("Identity", [value.name], [name], [])
        declared = [_declaration(name, value.dtype, shape) for name, (value, shape) in outputs.items()]
        graph = {"name": "xemo", "node": self._nodes, "input": self._inputs, "output": declared}
        return [model_message(graph, **fields), *self._constants]

    def _body(self, role: str, inputs: list[Message], trace: Callable[[], Sequence[Traced]]) -> Message:
        """Return the nodes that `trace` adds as a graph of their own, for a loop or a choice to hold."""
        outer, self._nodes = self._nodes, []
        # A body may only give values that its own nodes have made.
        results = [self.apply("Identity", each) for each in trace()]
        nodes, self._nodes = self._nodes, outer
        outputs = [_declaration(each.name, each.dtype) for each in results]
        body = {"name": self.new_name(role), "node": nodes, "input": inputs, "output": outputs}
        return {"name": role, "type": "GRAPH", "g": body}

    def _add_control(
        self, operator: str, inputs: list[str], like: Sequence[Traced], bodies: list[Message]
    ) -> list[Traced]:
        """Add a loop or a choice, and return its results, which have the types of the values in `like`."""
        results = [self.new_value(operator, each.dtype) for each in like]
        self.add_node(operator, inputs, [each.name for each in results], bodies)
        return results


def _declaration(name: str, dtype: DTypeLike, shape: Shape | None = None) -> Message:
    """Describe an input or output of a graph. Without a shape, it may have any."""
    tensor: Message = {"elem_type": DATA_TYPES[np.dtype(dtype).name]}
    if shape is not None:
        tensor["shape"] = {"dim": [{"dim_param" if isinstance(n, str) else "dim_value": n} for n in shape]}
    return {"name": name, "type": {"tensor_type": tensor}}
