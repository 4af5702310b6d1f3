"""The natural order of a factor's levels. The words are data, in levels.toml."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache

from xemo.corpus.vocabulary import words_in
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded
from xemo_resources import ROOT

_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-](\d{4})")


@cache
def _table() -> tuple[dict[str, int], list[dict[str, int]], dict[str, float]]:
    table = tomllib.loads((ROOT / "tables" / "levels.toml").read_text("utf-8"))
    stages = {folded(word): int(stage) for stage, words in table["stages"].items() for word in words}
    scales = [{folded(word): at for at, word in enumerate(scale)} for scale in table["scales"]]
    days = {folded(word): float(length) for length, words in table["days"].items() for word in words}
    return stages, scales, days


def in_natural_order(levels: Iterable[str]) -> list[str]:
    """Before ahead of after, control ahead of treatment, week 2 ahead of week 10 and of month 3."""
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
    return sorted(levels, key=_place)


def _place(level: str) -> tuple[int, float, list[tuple[str, int]]]:
    stages, _, days = _table()
    words = words_in(level)
    # Whole, for `follow-up` and `pre-test`; then word by word, for `before therapy`.
    stage = next((stages[word] for word in ("".join(words), *words) if word in stages), 0)
    number = re.search(r"\d{1,9}(?:[.,]\d+)?", level)
    length = next((days[word] for word in words if word in days), 0)
    time = length * float(number[0].replace(",", ".")) if number else 0
    pieces = re.findall(r"(\D*)(\d{0,18})", level.casefold())
    return stage, time, [(text.strip(" _-"), int(digits or -1)) for text, digits in pieces]
