"""What all dialogs share."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QMessageBox, QWidget

from xemo_gui.runner import Runner
from xemo_gui.widgets.basics import LayoutItem, column, label


class Dialog(QDialog):
    """A dialog that is shown with `open()`, and whose background work stops when it is closed."""

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: LayoutItem, spacing: int = 10, titled: bool = True) -> None:
        title = [label(self.windowTitle(), "title")] if titled else []
        self.setLayout(column(*title, *parts, spacing=spacing, margins=(20, 16, 20, 16)))

    def done(self, result: int) -> None:
        """Cancel the dialog's background work, and close it."""
        for runner in self.findChildren(Runner):
            runner.cancel()
        super().done(result)


def agrees_to_lose(parent: QWidget, text: str, what_goes: str, yes: QMessageBox.StandardButton) -> bool:
    """Warn that something will be lost, and tell whether the user goes on all the same."""
    box = QMessageBox(QMessageBox.Icon.Warning, "XEmo", text, yes | QMessageBox.StandardButton.Cancel, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setInformativeText(what_goes)
    box.setDefaultButton(QMessageBox.StandardButton.Cancel)
    return box.exec() == yes
