"""An error that XEmo did not expect goes into a log and a dialog, and the application carries on."""

import platform
import sys
import threading
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QThread, Signal
from PySide6.QtWidgets import QApplication

from xemo import __version__
from xemo.language import tr
from xemo.system.paths import data_dir
from xemo_gui.help.dialog import TextDialog
from xemo_gui.widgets.basics import label

_MOST_LOG_CHARACTERS = 200_000


def log_path() -> Path:
    return data_dir() / "errors.log"


class FaultDialog(TextDialog):
    def __init__(self, report: str, logged: bool) -> None:
        super().__init__(QApplication.activeWindow(), tr("Something went wrong"), tr("Report"))
        self.text.setPlainText(report)
        advice = tr(
            "This is a fault in XEmo, and the last thing that you asked for may not have been done. "
            "Your project is kept. To help us mend the fault, put this report into a bug report."
        )
        where = tr("It is also in {}").format(log_path()) if logged else tr("The log could not be written.")
        self.lay_out_text(
            label(advice), (self.text, 1), label(where, "muted"), buttons=(self.make_copy_button(),)
        )


class FaultReporter(QObject):
    """Takes over Python's hooks for uncaught errors, in every thread."""

    _found = Signal(str, bool)

    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self.dialog: FaultDialog | None = None
        self._last = ""
        # The call is queued even in the main thread, which may be in the middle of painting.
        self._found.connect(self._show, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._report
        threading.excepthook = lambda fault: self._report(
            fault.exc_type, fault.exc_value, fault.exc_traceback
        )

    def _report(
        self, kind: type[BaseException], error: BaseException | None, at: TracebackType | None
    ) -> None:
        """Log an uncaught error and have it shown, unless it repeats the last one."""
        details = "".join(traceback.format_exception(kind, error, at)).replace(str(Path.home()), "~")
        # A fault in painting or in a timer comes again many times a second.
        if details == self._last:
            return
        self._last = details
        print(details, end="", file=sys.stderr)
        report = f"{datetime.now():%Y-%m-%d %H:%M:%S} XEmo {__version__} on {platform.platform()}\n{details}"
        logged = _log(report)
        if QThread.isMainThread() and not self.thread().loopLevel():
            # The event loop has not begun yet, so a queued signal would never arrive.
            FaultDialog(report, logged).exec()
        else:
            self._found.emit(report, logged)

    def _show(self, report: str, logged: bool) -> None:
        """Open the dialog about an error, unless one is open already."""
        if self.dialog is None:
            self.dialog = FaultDialog(report, logged)
            self.dialog.destroyed.connect(self._forget)
            self.dialog.show()

    def _forget(self) -> None:
        self.dialog, self._last = None, ""


def _log(report: str) -> bool:
    """Add a report to the log of errors, and tell whether that worked."""
    path = log_path()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = path.read_text("utf-8", "replace")[-_MOST_LOG_CHARACTERS:] if path.exists() else ""
        path.write_text(f"{earlier}{report}\n", "utf-8", "backslashreplace")
        return True
    return False
