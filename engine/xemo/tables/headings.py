"""Recognising the headings that people give their columns. The words are listed in columns.toml."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from xemo.system.paths import shipped_table
from xemo.text.spelling import folded

ROLES = ("file", "speaker", "emotion", "valence", "start", "end", "duration", "channel")
"""The roles that a column of a label table can have."""
TIMES = ("start", "end", "duration")

SECONDS_IN = {"s": 1, "cs": 0.01, "ms": 0.001, "us": 1e-6, "ns": 1e-9, "min": 60, "h": 3600}
"""The length of each unit of time that `unit_in` can return, if it has a fixed length."""

_SHEET_ROLES = ("participant", "group", "visit", "state", "trait")
_UNITS = {
    "ms": "ms|msecs?|millis(?:ec(?:ond|und)?(?:s|es|en)?)?|millisekunden",
    "us": "us|μs|usecs?|microseconds?",
    "ns": "ns|nanoseconds?",
    "cs": "cs|centiseconds?",
    "min": "mins?|minut(?:es?|en|os|i|y)",
    "h": "h|hh|hrs?|hours?|stunden",
    "samples": "samples?|smp|sampleindex",
    "frames": "frames?",
    "s": "s|secs?|seconds?|sek|sekunden|secondes|segundos",
}
_UNIT_AT_END = re.compile(f"(?:in)?(?:(?:hh)?mmss(?:ms)?|ssmsec|{'|'.join(_UNITS.values())})$")


@cache
def _words() -> dict[str, list[str]]:
    """Return the words for each role in columns.toml, without case or accents."""
    table = shipped_table("columns")
    return {role: list(map(folded, words)) for role, words in table.items()}


@lru_cache(4096)
def rank_as(role: str, heading: str) -> int | None:
    """Return a heading's place in the role's list, where 0 is the most usual, or None if it is not there."""
    key = _key(heading)
    if role in TIMES and key not in _words()[role]:
        key = _UNIT_AT_END.sub("", key)
    return _words()[role].index(key) if key in _words()[role] else None


def is_heading_for(heading: str, *roles: str) -> bool:
    """Tell whether a heading is a known one for any of these roles."""
    return any(rank_as(role, heading) is not None for role in roles)


@lru_cache(4096)
def _key(heading: str) -> str:
    """Return a heading without case, accents, punctuation or anything in brackets."""
    return re.sub(r"[(\[].*|[\W_]", "", folded(heading))


def unit_in(heading: str) -> str:
    """Return the unit of time that a heading names, such as `ms`, or an empty string."""
    text = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    if re.search(r"(?<![a-z])(m+|min)[.,](s+|sec|sek)(?![a-z])", text):
        return "min.s"
    if re.search(r"(?<![a-z])s+(ec)?[.,]m", text):  # ELAN heads its seconds `ss.msec`.
        return "s"
    words = re.findall(r"[^\W\d_]+", text)
    words += (
        _UNIT_AT_END.findall(re.sub(r"^(start|end|begin|onset|offset|duration)(time)?", "", words[0]))
        if len(words) == 1
        else []
    )
    named = (unit for word in words[1:] for unit, forms in _UNITS.items() if re.fullmatch(forms, word))
    return next(named, "")


def is_known_heading(cell: str) -> bool:
    """Tell whether a cell is a usual heading of a label table or a participant sheet."""
    # No known heading ends in a digit, which spares the work on a table of measurements.
    return not cell[-1:].isdigit() and is_heading_for(cell, *ROLES, *_SHEET_ROLES)


def count_headings(cells: Iterable[str]) -> int:
    """Count the different known headings among a row's cells."""
    return sum(map(is_known_heading, set(cells)))


def is_index_heading(heading: str) -> bool:
    """Tell whether a heading is one that pandas gives a data frame's index, which includes none at all."""
    return bool(re.fullmatch(r"|unnamed: ?\d+|__index_level_\d+__", heading, re.IGNORECASE))


def is_blank(cell: str) -> bool:
    """Tell whether a cell is empty, or holds a mark for no value such as `n/a`."""
    return cell.lower() in _blanks()


@cache
def _blanks() -> frozenset[str]:
    """Return the words that stand for an empty cell."""
    return frozenset(_words()["blank"])
