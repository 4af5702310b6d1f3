"""Progress, time left and Cancel for a runner's work, and its message if it fails."""

import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QUrl
from PySide6.QtGui import QDesktopServices, QShortcutEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from xemo.language import tr
from xemo.progress import Progress
from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import button, column, label, panel, row
from xemo_gui.widgets.notice import Notice

_STEPS = 1000


class JobBar(QWidget):
    """Shows a job's progress, and takes no room when idle. Start the job with `runner.start`."""

    def __init__(self) -> None:
        super().__init__()
        self.runner = Runner(self)
        self.notice = Notice()
        self.cancel_button = button(tr("Cancel"), "close", self.runner.cancel, shortcut="Esc")
        self.cancel_button.installEventFilter(self)
        self._message, self._time_left = label(), label(kind="muted", wrap=False)
        self._bar = QProgressBar(textVisible=False, maximum=_STEPS)
        self._bar.setAccessibleName(tr("Progress"))
        self._stage = ("", 0.0, 0.0)
        progress = column(row((self._message, 1), self._time_left), self._bar, spacing=4)
        self._running = panel(row((progress, 1), self.cancel_button, spacing=14))
        self._running.hide()
        self.setLayout(column(self._running, self.notice))
        self.runner.busy_changed.connect(self._show_busy)
        self.runner.progressed.connect(self._show_progress)
        self.runner.failed.connect(self.notice.fail)

    def save(self, path: Path, write: Callable[[Progress], object]) -> None:
        """Run `write` in the background, and then say where the file is."""
        self.runner.start(write, lambda _: self.notice.confirm(tr("Saved as {}").format(path)))

    def save_to_open(
        self, path: Path, write: Callable[[Progress], object], saved: Callable[[], object] = lambda: None
    ) -> None:
        """Save a file as `save` does, call `saved`, and offer to open the file in the user's own program."""

        def show() -> None:
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                self.notice.say(tr("No program on this computer opens {}").format(path), problem=True)

        def land(_: object) -> None:
            self.notice.confirm(tr("Saved as {}").format(path), button(tr("Open it"), "open-in-new", show))
            saved()

        self.runner.start(write, land)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Let Esc cancel one job at a time. With two jobs in view, Qt would press neither Cancel button."""
        if isinstance(event, QShortcutEvent) and event.isAmbiguous():
            self.cancel_button.click()
            return True
        return False

    def _show_busy(self, busy: bool) -> None:
        self._running.setVisible(busy)
        if busy:
            self.notice.clear()
            self._stage = ("", 0.0, time.monotonic())
            self._show_progress(0, tr("Starting"))

    def _show_progress(self, fraction: float, message: str) -> None:
        """Show the message and the fraction that is done, with an estimate of the time left."""
        # Stages go at different speeds, so the pace is that of the current one.
        if message != self._stage[0]:
            self._stage = (message, fraction, time.monotonic())
        _, start, since = self._stage
        spent = time.monotonic() - since
        if spent > 2 and fraction > start:
            self._time_left.setText(time_left(spent * (1 - fraction) / (fraction - start)))
        elif fraction == 0:
            self._time_left.clear()
        self._message.setText(f"{message or tr('Working')}…")
        self._bar.setValue(round(fraction * _STEPS))


def time_left(seconds: float) -> str:
    """Put a number of seconds in words, rounded so that it does not flicker."""
    if seconds < 90:
        return tr("about {} s left").format(max(5, round(seconds / 5) * 5))
    return tr("about {} min left").format(round(seconds / 60))
