"""Labels, buttons and layouts, made the same way on every page."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from xemo_gui.theme import set_icon

STRETCH = None
LayoutItem = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A part of a layout: a widget or a layout, alone or with its share of the spare room, or STRETCH."""
Margins = tuple[int, int, int, int]
"""The left, top, right and bottom margins, in pixels."""
_NO_MARGINS = (0, 0, 0, 0)


def label(text: str = "", kind: str = "", wrap: bool = True) -> QLabel:
    """Make a label that never reads its text as HTML.

    Its `kind` is title, heading, group, figure or muted.
    """
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("kind", kind)
    return made


def tooltip(text: str) -> str:
    """Escape a text for a tooltip, which Qt would otherwise read as HTML."""
    return f"<qt>{escape(text)}</qt>".replace("\n", "<br>")


def caption(text: str, most_letters: int = 80) -> str:
    """Make a user's text fit for a button or a menu, where `&` would mark a key."""
    # A long name loses its middle, since its end often tells it from the others, as in "wave 2".
    end = most_letters // 3
    short = text if len(text) <= most_letters else f"{text[: most_letters - end - 1]}…{text[-end:]}"
    return short.replace("&", "&&")


def button(
    text: str,
    icon: str,
    action: Callable[[], object] | None = None,
    primary: bool = False,
    shortcut: str = "",
) -> QPushButton:
    """Make a button with an icon. A `primary` one stands out as the page's main action."""
    made = QPushButton(autoDefault=True)
    made.setProperty("kind", "primary" if primary else "")
    if shortcut:
        made.setProperty("keys", shortcut)
        made.setToolTip(QKeySequence(shortcut).toString(QKeySequence.SequenceFormat.NativeText))
    relabel(made, text, icon)
    if action:
        made.clicked.connect(lambda: action())
    return made


def with_menu(target: QPushButton, menu: QMenu) -> QPushButton:
    """Give a button a menu, and room for the arrow that shows it."""
    target.setProperty("hasMenu", True)
    target.setMenu(menu)
    return target


def relabel(target: QPushButton, text: str, icon: str) -> None:
    """Change a button's text and icon, keeping its shortcut."""
    target.setText(text)
    set_icon(target, icon, "on_accent" if target.property("kind") == "primary" else "text")
    # Setting the text forgets the shortcut.
    if keys := target.property("keys"):
        target.setShortcut(QKeySequence(keys))


def choice(name: str, width: int = 14) -> QComboBox:
    """Make a drop-down list that a long entry cannot stretch. Screen readers call it `name`."""
    made = QComboBox(minimumContentsLength=width)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.setAccessibleName(name)
    return made


def fill(box: QComboBox, entries: Sequence[tuple[str, object]], current: object) -> None:
    """Replace the (text, value) entries, and show the one with the current value, or else the first."""
    box.clear()
    for text, value in entries:
        box.addItem(text, value)
    values = [value for _, value in entries]
    box.setCurrentIndex(values.index(current) if current in values else 0)


def row(*parts: LayoutItem, spacing: int = 8, margins: Margins = _NO_MARGINS) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: LayoutItem, spacing: int = 8, margins: Margins = _NO_MARGINS) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def panel(layout: QLayout) -> QWidget:
    """Wrap a layout in a widget, so that it can be hidden or stacked."""
    made = QWidget()
    made.setLayout(layout)
    return made


def stacked(*widgets: QWidget) -> QStackedWidget:
    """Make a stack that shows one of these widgets at a time."""
    made = QStackedWidget()
    for widget in widgets:
        made.addWidget(widget)
    return made


def card(*parts: LayoutItem) -> QFrame:
    """Put these parts in a column, inside a rounded frame."""
    made = QFrame()
    made.setObjectName("card")
    made.setLayout(column(*parts, margins=(14, 12, 14, 12)))
    return made


def _filled(layout: QBoxLayout, parts: tuple[LayoutItem, ...], spacing: int, margins: Margins) -> QBoxLayout:
    """Add the parts to a layout and return it. None is a stretch, and a pair gives a part its share."""
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout
