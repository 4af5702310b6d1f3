"""Where XEmo keeps its own files. `XEMO_HOME` moves all of them."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    """What can be rebuilt at any time."""
    return _folder("cache", platformdirs.user_cache_path("XEmo", appauthor=False))


def data_dir() -> Path:
    """Downloads, settings and the user's work."""
    return _folder("data", platformdirs.user_data_path("XEmo", appauthor=False))


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("XEMO_HOME")
    return Path(home, name) if home else usual
