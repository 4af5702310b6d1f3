"""Where XEmo keeps its own files. `XEMO_HOME` moves all of them."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import platformdirs

from xemo_resources import ROOT


def cache_dir() -> Path:
    """Return the folder for files that can be rebuilt at any time."""
    return _folder("cache", platformdirs.user_cache_path("XEmo", appauthor=False))


def data_dir() -> Path:
    """Return the folder for downloads, settings and the user's work."""
    return _folder("data", platformdirs.user_data_path("XEmo", appauthor=False))


def keep_library_files_in_cache() -> None:
    """Make Matplotlib keep its list of fonts in XEmo's cache folder.

    Only the command and the window call this. A program that imports `xemo` keeps its own Matplotlib set-up.
    """
    os.environ["MPLCONFIGDIR"] = str(cache_dir() / "matplotlib")


@cache
def shipped_table(name: str) -> dict[str, Any]:
    """Return the content of a TOML file that comes with XEmo. All callers share it, so none may change it."""
    return tomllib.loads((ROOT / "tables" / f"{name}.toml").read_text("utf-8"))


def _folder(name: str, usual: Path) -> Path:
    """Return the subfolder `name` of `XEMO_HOME` if that is set, or else the platform's usual folder."""
    home = os.environ.get("XEMO_HOME")
    return Path(home, name) if home else usual
