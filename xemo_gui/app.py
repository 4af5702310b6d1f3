"""Starting the application."""

import gc
import signal
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from xemo import __version__
from xemo_gui import theme
from xemo_gui.project import Project
from xemo_gui.window import MainWindow
from xemo_resources import ROOT


def prepare(app: QApplication) -> None:
    app.setApplicationName("XEmo")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("xemo")
    app.setWindowIcon(QIcon(str(ROOT / "icons" / "xemo.svg")))
    theme.follow_system(app)
    # The window takes the GIL many times to draw one frame, and each time waits this long for a worker.
    sys.setswitchinterval(0.0005)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = QApplication(sys.argv)
    prepare(app)
    window = MainWindow(Project())
    window.show()
    # A full collection stops every thread; what exists by now need never be looked at again.
    gc.freeze()
    sys.exit(app.exec())
