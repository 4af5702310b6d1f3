"""What every fitted step can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from xemo.arrays import Matrix
from xemo.dataset import Voices


class Step(ABC):
    """A frozen dataclass of arrays, numbers and strings. Its fields are part of the model file's format."""

    @abstractmethod
    def apply(self, rows: Matrix) -> Matrix:
        """Map each row alone."""

    def adapt(self, rows: Matrix, voices: Voices) -> Matrix:
        """Map rows, free to use who spoke them and the same speaker's other rows."""
        return self.apply(rows)


def run(steps: Iterable[Step], rows: Matrix, voices: Voices | None = None) -> Matrix:
    for step in steps:
        rows = step.apply(rows) if voices is None else step.adapt(rows, voices)
    return rows
