"""Words for emotions, and each emotion's valence."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from xemo.system.paths import shipped_table
from xemo.text.spelling import folded

Meaning = Callable[[str], tuple[str, str] | None]
"""A function that gives the emotion and valence that a word names, as `meaning_of` does."""


def usual_valences() -> dict[str, str]:
    """Return the valence that each known emotion has unless the user says otherwise."""
    return {emotion: entry["valence"] for emotion, entry in shipped_table("emotions")["emotions"].items()}


def _plain(text: str) -> str:
    """Keep only the letters that matter: `05_Fearful` gives `fearful`, and `Colère` gives `colere`."""
    words = re.findall(r"[^\W\d_]+", folded(text))
    return "".join(word for word in words if word not in shipped_table("emotions")["filler"])


@cache
def _meanings() -> dict[str, tuple[str, str]]:
    """Return the emotion and valence of every known word, keyed by its plain spelling."""
    meanings = {_plain(word): (word, "") for word in shipped_table("emotions")["others"]}
    for valence, words in shipped_table("emotions")["valences"].items():
        meanings.update({_plain(word): ("", valence) for word in [valence, *words]})
    for emotion, entry in shipped_table("emotions")["emotions"].items():
        meaning = (emotion, entry["valence"])
        meanings.update({_plain(word): meaning for word in [emotion, *entry["words"]]})
    return meanings


@lru_cache(4096)
def meaning_of(word: str) -> tuple[str, str] | None:
    """Return the emotion and valence that a word names, or None for an unknown word. Either may be empty."""
    return _meanings().get(_plain(word))


def valence_of(name: str) -> str:
    """Return the usual valence of a class of any task, or an empty string if it has none."""
    return (meaning_of(name) or ("", ""))[1]


def is_emotion(word: str) -> bool:
    """Tell whether a word names an emotion, rather than only a valence."""
    return bool((meaning_of(word) or ("", ""))[0])
