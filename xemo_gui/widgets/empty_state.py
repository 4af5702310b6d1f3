"""What an empty page says: what belongs here, and what to do next."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QStackedWidget, QWidget

from xemo_gui.theme import icon, look
from xemo_gui.widgets.basics import STRETCH, column, label, row


class EmptyState(QWidget):
    def __init__(self, icon_name: str, title: str, text: str, *buttons: QPushButton) -> None:
        super().__init__()
        self._icon_name = icon_name
        self._picture = QLabel()
        heading, advice = label(title, "title"), label(text, "muted")
        advice.setFixedWidth(560)
        for each in (self._picture, heading, advice):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        parts = (self._picture, heading, row(STRETCH, advice, STRETCH), row(STRETCH, *buttons, STRETCH))
        self.setLayout(column(STRETCH, *parts, STRETCH, spacing=14))
        self._draw()
        look.changed.connect(self._draw)

    def _draw(self) -> None:
        self._picture.setPixmap(icon(self._icon_name, "disabled").pixmap(64, 64))


class EmptyOr(QStackedWidget):
    """Shows the empty state until there is content."""

    def __init__(self, empty: QWidget, content: QWidget) -> None:
        super().__init__()
        self.addWidget(empty)
        self.addWidget(content)

    def set_filled(self, filled: bool) -> None:
        self.setCurrentIndex(int(filled))
