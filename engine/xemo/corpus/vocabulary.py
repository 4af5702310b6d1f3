"""What the words in a name give away. The lists of words are data, in names.toml."""

import re
from functools import cache, lru_cache

from xemo.system.paths import shipped_table
from xemo.text.spelling import folded

GAPS = " _-.,()"
_DATE = r"(?:19|20)\d\d[-_.]?[01]\d[-_.]?[0-3]\d|\d\d?[-_.]\d\d?[-_.](?:19|20)?\d\d|(?:19|20)\d\d-[01]\d"
_MOST_GROUPS = 5


@cache
def _lists() -> dict[str, frozenset[str]]:
    """Return each list of words in names.toml, without case or accents."""
    return {kind: frozenset(map(folded, words)) for kind, words in shipped_table("names").items()}


def spaced(name: str) -> str:
    """Put a space between words that only their case divides, so that `AudioWAV` gives `Audio WAV`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


@lru_cache(4096)
def words_in(name: str) -> tuple[str, ...]:
    """Split a name into its words, without case, accents or digits."""
    return tuple(re.findall(r"[^\W\d_]+", folded(spaced(name))))


def says(name: str, *kinds: str) -> bool:
    """Tell whether a name is made of words from these lists. One letter may follow, as in `group A`."""
    words = words_in(name)
    words = words[:-1] if words[1:] and len(words[-1]) == 1 else words
    known = [any(word in _lists()[kind] for kind in kinds) for word in ("".join(words), *words)]
    return bool(words) and (known[0] or all(known[1:]))


@lru_cache(16384)
def kind_of(word: str, *kinds: str) -> str:
    """Return the first of these lists that has a folded word, or an empty string."""
    return next((kind for kind in kinds if word in _lists()[kind]), "")


def is_personal(prefix: str) -> bool:
    """Tell whether these letters make a participant's code of a number, as `P` and `subject` do."""
    return bool(kind_of(prefix, "people", "codes"))


def names_a_group(name: str) -> bool:
    """Tell whether a name is a group's. `Female` and `site1` are, but `Female01` is a person's."""
    if name[-1:].isdigit():
        return says(name, "places")
    return says(name, "groups", "controls", "places")


def are_groups(names: list[str]) -> bool:
    """Tell whether names that stand side by side are groups. A few words beside `control` are."""
    if all(map(names_a_group, names)):
        return True
    are_words = not any(name[-1:].isdigit() for name in names)
    return are_words and len(names) <= _MOST_GROUPS and any(says(name, "controls") for name in names)


def is_impersonal(name: str) -> bool:
    """Tell whether a name is that of a day, a group, a device or the like, and so is nobody's."""
    if re.fullmatch(r"[A-Z]{1,2}[ _-]?\d\d+", name):
        return False
    if says(name, "groups"):
        return names_a_group(name)
    return says(name, "occasions", "storage", "groups", "tasks") or bool(re.fullmatch(_DATE, name))


def without_occasion(name: str) -> str:
    """Take a date or a visit out of a name, so that `P01_day2` gives `P01`."""

    def unless_occasion(run: re.Match[str]) -> str:
        is_occasion = says(run[1], "occasions", "visits", "weeks", "before", "after", "later")
        return "" if is_occasion else run[0]

    rest = re.sub(rf"(?<!\d)({_DATE})(?!\d)", "", name)
    return re.sub(r"([^\W\d_]+)[ _-]?\d*", unless_occasion, rest).strip(GAPS) or name
