"""The names of a hand-over's files, and where they belong on this computer."""

import re
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from xemo.corpus.manifest import Manifest

PACKED = "/hand-over/"
"""In a packed project, this stands for the folder into which the hand-over will be unpacked."""
ON_WINDOWS = sys.platform == "win32"
_NOT_ON_WINDOWS = re.compile(
    r'[<>:"|?*\\\x00-\x1f]|[. ](?=/|$)|(?<![^/])(?=(con|prn|aux|nul|com[1-9]|lpt[1-9]) *([./]|$))',
    re.IGNORECASE,
)


def windows_name(name: str) -> str:
    """Replace whatever Windows does not allow in a name with an underscore."""
    return _NOT_ON_WINDOWS.sub("_", name)


def local_name(name: str) -> str:
    """Return a name from the archive as this computer's system allows it."""
    return windows_name(name) if ON_WINDOWS else name


def place_of(name: str, folder: Path) -> Path:
    """Return where a name from the archive belongs on this computer."""
    return folder / local_name(name)


def files_in_use(manifest: Manifest) -> list[str]:
    """List the recordings that count, each with its separate tracks."""
    return list(
        dict.fromkeys(file for row in manifest.rows if row.counts for file in (row.file, *row.tracks))
    )


def with_files_renamed(manifest: Manifest, rename: Callable[[str], str]) -> Manifest:
    """Return the manifest with its files under the names that an archive or another system allows."""
    rows = (
        replace(row, file=rename(row.file), tracks=tuple(map(rename, row.tracks))) for row in manifest.rows
    )
    return replace(manifest, rows=tuple(rows))
