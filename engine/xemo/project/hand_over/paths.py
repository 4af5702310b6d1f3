"""Where the files of a hand-over belong on this computer."""

import re
import sys
from pathlib import Path

PACKED = "/hand-over/"
"""In a packed project, this stands for the folder into which the hand-over will be unpacked."""
ON_WINDOWS = sys.platform == "win32"
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ](?=/|$)|(?<![^/])(?=(con|prn|aux|nul|com[1-9]|lpt[1-9]) *([./]|$))',
    re.IGNORECASE,
)


def windows_name(name: str) -> str:
    return _NOT_ON_WINDOWS.sub("_", name)


def place_of(name: str, folder: Path) -> Path:
    """Where a name from the archive belongs on this computer."""
    return folder / (windows_name(name) if ON_WINDOWS else name)
