"""What the page's dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import LayoutItem, column, label


class Dialog(QDialog):
    """Show it with `open()`. Closing it stops its work."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: LayoutItem) -> None:
        layout = column(label(self.windowTitle(), "title"), *parts, spacing=10)
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)

    def done(self, result: int) -> None:
        for runner in self.findChildren(Runner):
            runner.cancel()
        super().done(result)
