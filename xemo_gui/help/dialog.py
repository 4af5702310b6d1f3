"""The frame that the Help dialogs share."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QPushButton, QWidget

from xemo.language import tr
from xemo_gui.widgets.basics import STRETCH, LayoutItem, button, row
from xemo_gui.widgets.dialog import Dialog


class TextDialog(Dialog):
    """A dialog with a title, the parts given to `lay_out_text`, and a Close button.

    Its `text` shows plain text that can be selected.
    """

    def __init__(self, parent: QWidget | None, title: str, text_name: str) -> None:
        super().__init__(parent, title)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setAccessibleName(text_name)

    def lay_out_text(self, *parts: LayoutItem, buttons: tuple[QPushButton, ...] = ()) -> None:
        self.lay_out(*parts, row(*buttons, STRETCH, button(tr("Close"), "close", self.reject)), spacing=12)
        self.resize(self.screen().availableSize().boundedTo(QSize(900, 560)))

    def make_copy_button(self) -> QPushButton:
        """Make a button that copies the dialog's text."""

        def copy() -> None:
            QApplication.clipboard().setText(self.text.toPlainText())

        return button(tr("Copy the report"), "content-copy", copy)
