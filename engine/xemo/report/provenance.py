"""What lets a reader repeat and credit a piece of work: its command, versions and citations."""

import os
import platform
import re
import shlex
from collections.abc import Iterable
from importlib.metadata import distributions

from xemo import __version__
from xemo.system.paths import shipped_table

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "opensmile", "onnxruntime")


def quoted(word: str, for_windows: bool = os.name == "nt") -> str:
    """Quote a word as one argument of a shell command.

    `subprocess.list2cmdline` will not do on Windows, since it leaves the & of "R&D" for the prompt to act on.
    """
    if not for_windows:
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:=/\\~-]+", word):
        return word
    return '"{}"'.format(re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""'))


def versions() -> str:
    """Return a line with the versions of XEmo, Python and the libraries that affect results."""
    libraries = ", ".join(
        f"{name} {each.version}" for name in _LIBRARIES for each in distributions(name=name)
    )
    return f"XEmo {__version__}, Python {platform.python_version()} on {platform.system()}, {libraries}"


def citations(used: Iterable[str]) -> list[str]:
    """Return the references for the named papers, methods, feature sets and corpora. Case is ignored."""
    names = set(map(str.casefold, used))
    works = shipped_table("citations")["works"]
    texts = [work["text"] for work in works if names.intersection(map(str.casefold, work["for"]))]
    return [text.replace("{version}", __version__) for text in texts]
