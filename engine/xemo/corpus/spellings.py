"""One name for a speaker who is typed in several ways, and none for one who is not known."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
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


@lru_cache(4096)
def is_nobody(name: str) -> bool:
    """Tell whether a name only says that the speaker is not known."""
    return bool(_NOBODY.fullmatch(speaker_key(name)))


def in_commonest_spelling(values: Sequence[str], key: Callable[[str], str]) -> list[str]:
    """Spell all values that have the same key as most of them are spelt. Among equals, the first counts."""
    commonest: dict[str, str] = {}
    spelt = {
        value: commonest.setdefault(key(value), value) for value, _ in Counter(values).most_common() if value
    }
    return [spelt.get(value, "") for value in values]


class Spellings:
    """Remembers how each name was first spelt, so that all its spellings can be shown as one."""

    def __init__(self) -> None:
        self._first: dict[str, str] = {}

    def first(self, name: str) -> str:
        """Return the spelling in which this speaker's name was first seen."""
        return self._first.setdefault(speaker_key(name), name)
