"""Reporting the progress of long work, and cancelling it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from threading import Event

from xemo.errors import Cancelled


@dataclass(frozen=True)
class Progress:
    """The link between long work and whoever waits for it.

    `report` is called with the share done, from 0 to 1, and a message. Set `cancel` to stop the work.
    """

    report: Callable[[float, str], None] = lambda fraction, message: None
    cancel: Event = field(default_factory=Event)
    start: float = 0.0
    end: float = 1.0
    message: str = ""

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.cancel.is_set():
            raise Cancelled

    def update(self, fraction: float, message: str = "") -> None:
        """Report that this share of the current step is done, or raise `Cancelled` after Cancel."""
        self.check()
        self.report(self._overall(fraction), message or self.message)

    def part(self, start: float, end: float, message: str = "") -> "Progress":
        """Return the `Progress` for a smaller step that takes up this range of the current one."""
        self.update(start, message)
        return replace(
            self, start=self._overall(start), end=self._overall(end), message=message or self.message
        )

    def item(self, index: int, count: int, message: str = "") -> "Progress":
        """Return the `Progress` for the step at `index` among `count` equal steps."""
        return self.part(index / count, (index + 1) / count, message)

    def _overall(self, fraction: float) -> float:
        """Convert a share of the current step into a share of the whole work."""
        return self.start + fraction * (self.end - self.start)


SILENT = Progress()
"""The default `Progress`, which reports to nobody and is never cancelled."""
