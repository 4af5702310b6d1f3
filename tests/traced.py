"""Running a function as an ONNX graph, to compare with what it gives in NumPy."""

from xemo.export.onnx.graph import TracedGraph
from xemo.features.pretrained.store import open_session


def as_graph(function, dtype, shape):
    """Trace `function(graph, value)`, which returns a list of values, and return a function that runs it."""
    graph = TracedGraph()
    results = function(graph, graph.input("input", dtype, shape))
    outputs = {f"result {number}": (each, None) for number, each in enumerate(results)}
    session = open_session(b"".join(graph.file_parts(outputs)))
    return lambda array: session.run(None, {"input": array})
