"""The error for a calculation that cannot become part of a graph."""

from xemo.errors import XemoError
from xemo.language import tr


class Untraceable(XemoError):
    """Traced code did something for which a graph has no node. The package's docstring gives the rules."""

    def __init__(self, operation: str) -> None:
        problem = tr("This model cannot be exported: one of its calculations needs {}, which ONNX lacks.")
        super().__init__(problem.format(operation))
