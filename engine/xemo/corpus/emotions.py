"""Words for emotions, and each emotion's valence."""

import re
import tomllib
import unicodedata
from functools import cache
from typing import Any

from xemo_resources import ROOT


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((ROOT / "tables" / "emotions.toml").read_text("utf-8"))


def _plain(text: str) -> str:
    """Only the letters that matter: `05_Fearful` gives `fearful`, and `Colère` gives `colere`."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    words = re.findall(r"[^\W\d_]+", unaccented)
    return "".join(word for word in words if word not in _table()["filler"])


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    meanings = {}
    for valence, words in _table()["valences"].items():
        meanings.update({_plain(word): ("", valence) for word in [valence, *words]})
    for emotion, entry in _table()["emotions"].items():
        meaning = (emotion, entry.get("valence", ""))
        meanings.update({_plain(word): meaning for word in [emotion, *entry["words"]]})
    return meanings


@cache
def meaning_of(word: str) -> tuple[str, str] | None:
    """The emotion and valence that a word names, either of which may be empty; None for an unknown word."""
    return _meanings().get(_plain(word))
