"""The headings that people give their columns, which are data in columns.toml."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from xemo.system.paths import shipped_table
from xemo.text.spelling import folded

ROLES = ("file", "speaker", "emotion", "valence", "start", "end", "duration", "channel")
TIMES = ("start", "end", "duration")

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
    table = shipped_table("columns")
    return {role: list(map(folded, words)) for role, words in table.items()}


@lru_cache(4096)
def rank_as(role: str, heading: str) -> int | None:
    """How usual a heading is for a role, 0 being the most usual; None where it is not known for it."""
    key = re.sub(r"[(\[].*|[\W_]", "", folded(heading))
    if role in TIMES and key not in _words()[role]:
        key = _UNIT_AT_END.sub("", key)
    return _words()[role].index(key) if key in _words()[role] else None


def unit_in(heading: str) -> str:
    """The unit of time that it names, if any."""
    text = folded(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    if re.search(r"(?<![a-z])(m+|min)[.,](s+|sec|sek)(?![a-z])", text):
        return "min.s"
    if re.search(r"(?<![a-z])s+(ec)?[.,]m", text):  # ELAN's `ss.msec`
        return "s"
    words = re.findall(r"[^\W\d_]+", text)
    words += (
        _UNIT_AT_END.findall(re.sub(r"^(start|end|begin|onset|offset|duration)(time)?", "", words[0]))
        if len(words) == 1
        else []
    )
    named = (unit for word in words[1:] for unit, forms in _UNITS.items() if re.fullmatch(forms, word))
    return next(named, "")


def roles_among(cells: Iterable[str]) -> int:
    words = [cell for cell in cells if not cell[-1:].isdigit()]  # Spares the work on a table of measurements.
    return len({role for cell in words for role in ROLES if rank_as(role, cell) is not None})


def is_blank(cell: str) -> bool:
    return cell.lower() in _words()["blank"]
