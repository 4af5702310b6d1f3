"""The natural order of a factor's levels. The words are data, in levels.toml."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise

from xemo.corpus.vocabulary import words_in
from xemo.language import tr
from xemo.tables.headings import is_heading_for
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded
from xemo_resources import ROOT

_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d{4})")
_Place = tuple[int, float, list[tuple[str, int]]]
_BEFORE = -1
_UNITS = {1.0: tr("day"), 7.0: tr("week"), 30.0: tr("month"), 365.0: tr("year")}


@cache
def _table() -> tuple[dict[str, int], list[dict[str, int]], dict[str, float]]:
    """Return the stage of each word, the place of each word on each scale, and the days in each unit."""
    table = tomllib.loads((ROOT / "tables" / "levels.toml").read_text("utf-8"))
    stages = {folded(word): int(stage) for stage, words in table["stages"].items() for word in words}
    scales = [{folded(word): at for at, word in enumerate(scale)} for scale in table["scales"]]
    days = {folded(word): float(length) for length, words in table["days"].items() for word in words}
    return stages, scales, days


def in_natural_order(levels: Iterable[str]) -> list[str]:
    """Sort levels so that before precedes after, control precedes treatment, and week 2 precedes month 3."""
    levels = list(levels)
    if all((parse_number(each) is not None) for each in levels):
        return sorted(levels, key=lambda each: parse_number(each) or 0)
    dates = [found for each in levels if (found := _DAY_AND_MONTH.fullmatch(each))]
    if len(dates) == len(levels):
        day, month = (2, 1) if any(int(each[2]) > 12 for each in dates) else (1, 2)
        dates.sort(key=lambda each: (each[3], int(each[month]), int(each[day])))
        return [each[0] for each in dates]
    for scale in _table()[1]:
        if all(folded(each) in scale for each in levels):
            return sorted(levels, key=lambda each: scale[folded(each)])
    return sorted(levels, key=dict(zip(levels, _places(levels), strict=True)).__getitem__)


def names_a_time(heading: str) -> bool:
    """Tell whether a column's heading says that it holds the visit or the time."""
    return is_heading_for(heading, "visit")


def has_known_order(levels: Sequence[str]) -> bool:
    """Tell whether numbers or known words put the levels in order, and not merely the alphabet."""
    places = {
        (stage, time, *(number for _, number in parts if number >= 0))
        for stage, time, parts in _places(levels)
    }
    return len(places) == len(levels) or any(
        scale.keys() >= set(map(folded, levels)) for scale in _table()[1]
    )


def times_of(visits: Sequence[str]) -> tuple[list[float], str] | None:
    """Return when each visit took place and the unit of time, if their names say so.

    A first visit with a name such as "baseline" is at time 0. The unit is the longest one that is named.
    """
    times = [time for _, time, _ in _places(visits)]
    units = {length for each in visits for word in words_in(each) if (length := _table()[2].get(word))}
    starts_at_zero = _place(visits[0])[0] == _BEFORE or any(map(str.isdigit, visits[0]))
    if not units or not (times[0] or starts_at_zero) or any(a >= b for a, b in pairwise(times)):
        return None
    return [each / max(units) for each in times], _UNITS[max(units)]


def _places(levels: Sequence[str]) -> list[_Place]:
    """Place each level. The hyphen of `day-1` is a minus sign only beside a level such as `day1`."""
    has_bare_number = any(re.search(r"[^\W\d_] ?\d", each) for each in levels)
    minus = re.compile(r"(?:[−–]|(?<!\d)-)\d" if has_bare_number else r"(?:[−–]|(?<![^ _])-)\d")
    places = zip(levels, map(_place, levels), strict=True)
    return [(stage, -time if minus.search(each) else time, parts) for each, (stage, time, parts) in places]


def _place(level: str) -> _Place:
    """Return a level's stage, its time in days, and its words and numbers, which sort it in that order."""
    stages, _, days = _table()
    words = words_in(level)
    # Whole, for `follow-up` and `pre-test`; then word by word, for `before therapy`.
    stage = next((stages[word] for word in ("".join(words), *words) if word in stages), 0)
    number = re.search(r"\d{1,9}(?:[.,]\d+)?", level)
    length = next((days[word] for word in words if word in days), 0)
    time = length * float(number[0].replace(",", ".")) if number else 0
    pieces = re.findall(r"(\D*)(\d{0,18})", level.casefold())
    return stage, time, [(text.strip(" _-"), int(digits or -1)) for text, digits in pieces]
