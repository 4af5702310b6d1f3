"""What a folder's name gives away. The words are data, in folders.toml."""

import re
from functools import cache, lru_cache

from xemo.system.paths import shipped_table
from xemo.text.spelling import folded

_DATE = r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d|\d\d?[-_.]\d\d?[-_.](?:19|20)\d\d|(?:19|20)\d\d-[01]\d"
GAPS = " _-.,()"


@cache
def _words() -> dict[str, frozenset[str]]:
    table = shipped_table("folders")
    return {kind: frozenset(map(folded, words)) for kind, words in table.items()}


def spaced(name: str) -> str:
    """`AudioWAV` gives `Audio WAV`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


@lru_cache(4096)
def words_in(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+", folded(spaced(name))))


def says(name: str, *kinds: str) -> bool:
    """Whether it is such a word, or made of them. One letter may follow them, as in `group A`."""
    words = words_in(name)
    words = words[:-1] if words[1:] and len(words[-1]) == 1 else words
    known = [any(word in _words()[kind] for kind in kinds) for word in ("".join(words), *words)]
    return bool(words) and (known[0] or all(known[1:]))


def kind_of(word: str, *kinds: str) -> str:
    """The first of these lists that has a folded word, if any."""
    return next((kind for kind in kinds if word in _words()[kind]), "")


def is_impersonal(name: str) -> bool:
    return says(name, "occasions", "storage", "groups") or bool(re.fullmatch(_DATE, name))


def without_occasion(name: str) -> str:
    """`P01_day2` gives `P01`."""
    rest = re.sub(rf"(?<!\d)({_DATE})(?!\d)", "", name)
    rest = re.sub(r"([^\W\d_]+)[ _-]?\d*", lambda run: "" if says(run[1], "occasions") else run[0], rest)
    return rest.strip(GAPS) or name
