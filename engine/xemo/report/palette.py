"""The colours that the window and the reports share.

Valence is orange against blue, which colour-blind readers can tell apart. Reports use the light colours.
"""

from dataclasses import dataclass

from xemo.data.tasks import NEGATIVE, POSITIVE
from xemo.text.emotions import valence_of

_DEEPEST_HEAT = 0.55
"""The share of the accent colour in a heat map's deepest cell. More would make its text hard to read."""


@dataclass(frozen=True)
class Colours:
    """The colours of the light or the dark look, each named after its job and written as "#rrggbb"."""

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
        """Return the colour of a class, which is that of its valence."""
        return {NEGATIVE: self.negative, POSITIVE: self.positive}.get(valence_of(name), self.neutral)

    def heat(self, level: float) -> str:
        """Return the background of a heat map's cell for a level from 0 to 1. `text` can be read on all."""
        share = _DEEPEST_HEAT * level
        pairs = zip(bytes.fromhex(self.surface[1:]), bytes.fromhex(self.accent[1:]), strict=True)
        return "#" + bytes(round(plain + share * (deep - plain)) for plain, deep in pairs).hex()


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

GROUP_COLOURS = ("#8a63d2", "#009e73", "#d1609b", "#b8860b", "#3d8fa8", "#8c8c8c", "#c0504d")
"""The colours of a study's groups, in both looks. They avoid the orange and blue that stand for valence."""


def group_colour(number: int) -> str:
    """Return the colour of the group with this number, counted from 0. The colours repeat after the last."""
    return GROUP_COLOURS[number % len(GROUP_COLOURS)]
