"""One name for a speaker who is typed in several ways, and none for one who is not known."""

import re
import unicodedata
from functools import lru_cache

_NOBODY = re.compile(
    r"(speaker[ _-]?)?(unknown|unk|unidentified|unspecified|none|nobody|anonymous|missing|\?+|-1|-99+"
    r"|unbekannt|inconnue?|desconocid[oa]|desconhecid[oa]|sconosciuto|onbekend|nieznany|bilinmiyor"
    r"|неизвест(но|ный|ен)|未知|不明)([ _-]?speaker)?"
)


@lru_cache(4096)
def speaker_key(name: str) -> str:
    """Return a key that is the same for `Anna` and `anna `, and for `7`, `07` and `7.0`."""
    key = " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
    return number[1] if (number := re.fullmatch(r"0*(\d+)(?:[.,]0)?", key)) else key


def is_nobody(name: str) -> bool:
    return bool(_NOBODY.fullmatch(speaker_key(name)))


class Spellings:
    """Remembers how each name was first spelt, so that all its spellings can be shown as one."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def first(self, name: str) -> str:
        return self._first.setdefault(speaker_key(name), name)
