"""The frame that the Help dialogs share."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QPushButton, QWidget

from xemo.language import tr
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, column, label, row


class TextDialog(QDialog):
    """A title, whatever `lay_out` is given, and Close. `text` shows plain text that can be selected."""

    def __init__(self, parent: QWidget | None, title: str, text_name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setAccessibleName(text_name)

    def lay_out(self, *parts: LayoutItem, buttons: tuple[QPushButton, ...] = ()) -> None:
        close = button(tr("Close"), "close", self.reject)
        layout = column(label(self.windowTitle(), "title"), *parts, row(*buttons, STRETCH, close), spacing=12)
        layout.setContentsMargins(20, 16, 20, 16)
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(QSize(900, 560)))

    def copier(self) -> QPushButton:
        def copy() -> None:
            QApplication.clipboard().setText(self.text.toPlainText())

        return button(tr("Copy the report"), "content-copy", copy)
