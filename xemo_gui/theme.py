"""Giving the window its light or dark look, and icons that follow it."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from string import Template

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication

from xemo.data.tasks import NEGATIVE, NEUTRAL, POSITIVE
from xemo.report.palette import DARK as DARK
from xemo.report.palette import LIGHT as LIGHT
from xemo.report.palette import Colours as Colours
from xemo.text.emotions import valence_of
from xemo_gui.preferences import recall, remember
from xemo_resources import ROOT

_LOOKS = {"light": LIGHT, "dark": DARK}
_MARKS = {NEGATIVE: "▼", NEUTRAL: "●", POSITIVE: "▲"}


class _Look(QObject):
    """Holds the colours in use, and tells widgets that draw themselves when those change."""

    changed = Signal()
    colours = LIGHT
    system_colours = LIGHT


look = _Look()


def marked(name: str, valence: str | None = None) -> str:
    """Put the shape of a class's valence before its name, so that colour is never the only sign."""
    return f"{_MARKS.get(valence_of(name) if valence is None else valence, '')} {name}".strip()


@cache
def _icon_font() -> qtawesome.IconicFont:
    """Load the one icon font in use. QtAwesome would load twelve, and on Windows install them too."""
    font, folder = qtawesome.IconicFont(), Path(qtawesome.__file__).with_name("fonts")
    outlines, names = (next(folder.glob(f"materialdesignicons6-*.{kind}")).name for kind in ("ttf", "json"))
    font.load_font("mdi6", outlines, names, str(folder))
    return font


def icon(name: str, role: str = "text") -> QIcon:
    """Return a Material Design icon, in the colour that has this role in the current look."""
    colours = look.colours
    return QIcon(
        _icon_font().icon(f"mdi6.{name}", color=getattr(colours, role), color_disabled=colours.disabled)
    )


def set_icon(target: QAbstractButton | QAction, name: str, role: str = "text") -> None:
    """Give a button or an action an icon that is drawn again when the look changes."""
    target.setProperty("iconChoice", [name, role])
    target.setIcon(icon(name, role))


def follow_system(app: QApplication) -> None:
    """Take the system's light or dark look, now and whenever it changes, unless the user has chosen one."""
    # Some desktops name no scheme, but do hand over a dark palette.
    started_dark = app.palette().window().color().lightness() < 128

    def follow(scheme: Qt.ColorScheme) -> None:
        dark = started_dark if scheme == Qt.ColorScheme.Unknown else scheme == Qt.ColorScheme.Dark
        look.system_colours = DARK if dark else LIGHT
        apply(app, chosen_colours() or look.system_colours)

    app.setStyle("Fusion")
    follow(app.styleHints().colorScheme())
    app.styleHints().colorSchemeChanged.connect(follow)


def chosen_colours() -> Colours | None:
    """Return the look that the user chose in Settings, or None if it follows the system."""
    return _LOOKS.get(recall("look"))


def choose_look(name: str) -> None:
    """Change to the look "light" or "dark", and remember it. An empty name goes back to the system's."""
    remember("look", name)
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    apply(app, chosen_colours() or look.system_colours)


def apply(app: QApplication, colours: Colours) -> None:
    """Repaint the whole application in these colours."""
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
    """Return the Qt palette for these colours."""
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
