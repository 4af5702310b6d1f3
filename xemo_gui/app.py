"""Starting the application."""

import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from xemo import __version__
from xemo.system.paths import keep_library_files_in_cache
from xemo_gui import theme
from xemo_gui.garbage import GarbageCollector
from xemo_gui.help.faults import FaultReporter
from xemo_gui.window import MainWindow
from xemo_gui.workspace.project import Project
from xemo_resources import ROOT


class Application(QApplication):
    asked_to_open = Signal(list)
    """Carries a file that was double-clicked on macOS, which sends an event and no argument."""

    def event(self, event: QEvent) -> bool:
        if files := files_of(event):
            self.asked_to_open.emit(files)
        return super().event(event)


def files_of(event: QEvent) -> list[Path]:
    """List the file that the system asks XEmo to open by this event, if it is such an event."""
    return [Path(event.file())] if isinstance(event, QFileOpenEvent) and event.file() else []


def prepare(app: QApplication) -> None:
    """Give the application its name, icon and look."""
    app.setApplicationName("XEmo")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("xemo")
    app.setWindowIcon(QIcon(str(ROOT / "icons" / "xemo.svg")))
    theme.follow_system(app)
    # Drawing one frame takes the GIL many times, so a worker thread must give it up quickly.
    sys.setswitchinterval(0.0005)


def start(paths: list[Path]) -> MainWindow:
    """Show the window at once. The project that is named, or else the last one, opens behind it."""
    window = MainWindow(Project())
    window.controller.start(paths)
    window.show()
    return window


def main() -> None:
    keep_library_files_in_cache()
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = Application(sys.argv)
    FaultReporter(app)
    prepare(app)
    window = start([Path(argument) for argument in sys.argv[1:] if not argument.startswith("-")])
    app.asked_to_open.connect(window.controller.start)
    app.applicationStateChanged.connect(window.controller.reread)
    GarbageCollector(app)
    status = app.exec()
    window.close()
    sys.exit(status)
