"""Putting a finished network, such as the speech encoder, inside the graph that is being written."""

from collections.abc import Mapping, Sequence

import numpy as np

from xemo.export.onnx.graph import Traced, TracedGraph
from xemo.features.pretrained.operators import model_class


class EmbeddedNetwork:
    """Stands in for a session of ONNX Runtime: `run` copies the network's nodes in place of running them.

    The network must have no loops or choices of its own, and only outputs in single precision.
    """

    def __init__(self, graph: TracedGraph, content: bytes) -> None:
        self._graph = graph
        self._network = model_class().FromString(content).graph

    def run(self, wanted: Sequence[str] | None, inputs: Mapping[str, Traced]) -> list[Traced]:
        """Return the wanted outputs, or all of them. Each call adds the weights to the file once more."""
        graph, prefix = self._graph, self._graph.new_name("network")
        outputs = {
            name: graph.new_value("output", np.float32)
            for name in wanted or [each.name for each in self._network.output]
        }
        # An empty name stands for an optional input that is left out.
        given = {"": ""} | {name: graph.value(value).name for name, value in {**inputs, **outputs}.items()}

        def renamed(names: Sequence[str]) -> list[str]:
            return [given.get(name, f"{prefix}/{name}") for name in names]

        for tensor in self._network.initializer:
            message = model_class()(graph={"initializer": [tensor]})
            message.graph.initializer[0].name = f"{prefix}/{tensor.name}"
            graph.add_constant(message.SerializeToString())
        for node in self._network.node:
            graph.add_node(
                node.op_type, renamed(node.input), renamed(node.output), node.attribute, node.domain
            )
        return list(outputs.values())
