"""Rendering figures as SVG or PNG, with users' text shown as it is.

Import this module late, since matplotlib takes a second to load.
"""

import io
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

Drawing = Callable[[], Figure]
"""A function that draws a figure. `render` calls it, so that XEmo's style is in force."""

_STYLE: Any = {
    # A name with dollar signs in it is no formula.
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": 9,
    "axes.titlesize": 9,
    "svg.fonttype": "none",
    "svg.hashsalt": "xemo",
    "figure.constrained_layout.use": True,
}


def render(drawing: Drawing, kind: str, dpi: int = 300) -> bytes:
    """Draw a figure in XEmo's style, and return the content of its file. `kind` is "svg" or "png"."""
    content = io.BytesIO()
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = drawing()
        texts = figure.findobj(Text)
        if others := _fonts_for("".join(each.get_text() for each in texts)):
            for each in texts:
                each.set_fontfamily([*each.get_fontfamily(), *others])
        figure.savefig(content, format=kind, dpi=dpi, metadata={"Date": None} if kind == "svg" else None)
    return content.getvalue()


def shortened(text: str, most: int = 56) -> str:
    """Cut a text down to `most` characters, by putting an ellipsis in place of its middle."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def _fonts_for(text: str) -> list[str]:
    """Name installed fonts for the characters that matplotlib's own font lacks, such as Chinese or Bangla."""
    missing = set(map(ord, text.replace("\n", ""))) - FT2Font(findfont(FontProperties())).get_charmap().keys()
    names = []
    for font in sorted(fontManager.ttflist, key=lambda each: ("Sans" not in each.name, each.name)):
        # A font of last resort has a box for every letter.
        if missing and font.weight == 400 and "lastresort" not in font.name.lower().replace(" ", ""):
            with suppress(OSError):
                if found := set(filter(FT2Font(font.fname).get_char_index, missing)):
                    names.append(font.name)
                    missing -= found
    return names
