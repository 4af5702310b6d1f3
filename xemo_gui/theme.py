"""The light and dark looks. Valence is orange against blue, which colour-blind eyes tell apart."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.text.emotions import valence_of
from xemo_resources import ROOT


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    sidebar: str
    border: str
    text: str
    muted: str
    disabled: str
    accent: str
    on_accent: str
    tint: str
    warning_tint: str
    negative: str
    neutral: str
    positive: str

    def of_class(self, name: str) -> str:
        return {NEGATIVE: self.negative, POSITIVE: self.positive}.get(valence_of(name), self.neutral)


LIGHT = Colours(
    window="#f5f6f8", surface="#ffffff", sidebar="#e9ecf1", border="#ccd2db", text="#1b2028", muted="#566070",
    disabled="#98a0ac", accent="#2259c4", on_accent="#ffffff", tint="#dbe6fb", warning_tint="#fdeedb",
    negative="#c24e00", neutral="#6b7482", positive="#0072b2",
)  # fmt: skip
DARK = Colours(
    window="#1b1e24", surface="#252932", sidebar="#15171c", border="#414857", text="#e8ebf0", muted="#a6afbd",
    disabled="#6a7280", accent="#7fa9f8", on_accent="#0e1626", tint="#2c3c5c", warning_tint="#4a3720",
    negative="#f5994b", neutral="#a0a8b5", positive="#56b4e9",
)  # fmt: skip
_MARKS = {NEGATIVE: "▼", NEUTRAL: "●", POSITIVE: "▲"}


class _Look(QObject):
    changed = Signal()
    colours = LIGHT


look = _Look()


def marked(name: str, valence: str | None = None) -> str:
    """A class's name behind its valence's shape, so that colour is never the only sign."""
    return f"{_MARKS.get(valence_of(name) if valence is None else valence, '')} {name}".strip()


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Left to itself, QtAwesome loads all twelve of its fonts, and on Windows installs them for the user."""
    font, folder = qtawesome.IconicFont(), Path(qtawesome.__file__).with_name("fonts")
    outlines, names = (next(folder.glob(f"materialdesignicons6-*.{kind}")).name for kind in ("ttf", "json"))
    font.load_font("mdi6", outlines, names, str(folder))
    return font


def icon(name: str, role: str = "text") -> QIcon:
    """A Material Design icon in one of the look's colours."""
    colours = look.colours
    return QIcon(
        _icon_font().icon(f"mdi6.{name}", color=getattr(colours, role), color_disabled=colours.disabled)
    )


def set_icon(target: QAbstractButton | QAction, name: str, role: str = "text") -> None:
    """Give an icon that follows the look."""
    target.setProperty("iconChoice", [name, role])
    target.setIcon(icon(name, role))


def follow_system(app: QApplication) -> None:
    # Some desktops name no scheme, but do hand over a dark palette.
    started_dark = app.palette().window().color().lightness() < 128

    def follow(scheme: Qt.ColorScheme) -> None:
        dark = started_dark if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
        apply(app, DARK if dark else LIGHT)

    app.setStyle("Fusion")
    follow(app.styleHints().colorScheme())
    app.styleHints().colorSchemeChanged.connect(follow)


def apply(app: QApplication, colours: Colours) -> None:
    look.colours = colours
    app.setPalette(_palette(colours))
    sheet = Template((ROOT / "styles" / "xemo.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(colours)))
    for widget in app.allWidgets():
        for target in (widget, *widget.actions()):
            if isinstance(target, QAbstractButton | QAction) and (choice := target.property("iconChoice")):
                target.setIcon(icon(*choice))
    look.changed.emit()


def _palette(colours: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.surface), QColor(colours.window))
    texts = (role.WindowText, role.Text, role.ButtonText)
    shades = {
        colours.text: (*texts, role.ToolTipText),
        colours.surface: (role.Base, role.ToolTipBase),
        colours.window: (role.AlternateBase,),
        colours.muted: (role.PlaceholderText,),
        colours.accent: (role.Highlight, role.Accent, role.Link),
        colours.on_accent: (role.HighlightedText,),
    }
    for colour, roles in shades.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.disabled))
    return palette
