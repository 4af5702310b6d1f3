"""Finding the audio files under a folder."""

import os
from pathlib import Path

from xemo.audio.decode import SUFFIXES
from xemo.progress import Progress


def find_audio(root: Path, progress: Progress) -> list[Path]:
    """Sorted. Hidden files and macOS's leftovers are passed over, and links cannot lead in a circle."""
    found: list[Path] = []
    visited: set[str] = set()
    for folder, subfolders, names in os.walk(root, followlinks=True):
        progress.check()
        real = os.path.realpath(folder)
        if real in visited:
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _is_hidden(name))
        files = (Path(folder, name) for name in sorted(names) if not _is_hidden(name))
        found.extend(path for path in files if path.suffix.lower() in SUFFIXES)
    return found


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"
