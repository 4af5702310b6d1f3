"""One name for a speaker who is typed in several ways."""

import re
import unicodedata
from functools import lru_cache


@lru_cache(4096)
def speaker_key(name: str) -> str:
    """The same for `Anna` and `anna `, and for `7`, `07` and `7.0`."""
    key = " ".join(unicodedata.normalize("NFC", name).casefold().split())
    return number[1] if (number := re.fullmatch(r"0*(\d+)(?:[.,]0)?", key)) else key


class Spellings:
    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def first(self, name: str) -> str:
        return self._first.setdefault(speaker_key(name), name)
