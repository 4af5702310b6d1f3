"""How long work says where it is, and learns that it should stop."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from xemo.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """`report` hears the share done, from 0 to 1, and what is being done. Set `cancel` to stop the work."""

    report: Callable[[float, str], None] = lambda fraction, message: None
    cancel: Event = field(default_factory=Event)
    start: float = 0.0
    end: float = 1.0
    message: str = ""

    def check(self) -> None:
        if self.cancel.is_set():
            raise Cancelled

    def update(self, fraction: float, message: str = "") -> None:
        self.check()
        self.report(self._overall(fraction), message or self.message)

    def part(self, start: float, end: float, message: str = "") -> "Progress":
        """The progress of a step that takes up this range of the whole."""
        self.update(start, message)
        return replace(
            self, start=self._overall(start), end=self._overall(end), message=message or self.message
        )

    def item(self, index: int, count: int, message: str = "") -> "Progress":
        """The progress of one of `count` equal steps."""
        return self.part(index / count, (index + 1) / count, message)

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
