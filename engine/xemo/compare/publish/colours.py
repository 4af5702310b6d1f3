"""The colours that the figures, the report and the window share. Colour-blind readers can tell them apart."""

import numpy as np

SOURCE, TARGET = "#0072b2", "#e69f00"
_PALE, _DEEP = np.array([240, 246, 252]), np.array([12, 72, 140])


def heat(shade: float) -> tuple[str, str]:
    """The background for a share from 0 to 1, and a text colour that can be read on it."""
    red, green, blue = np.rint(_PALE + shade * (_DEEP - _PALE)).astype(int)
    return f"#{red:02x}{green:02x}{blue:02x}", "#ffffff" if shade > 0.66 else "#000000"
