"""Reading Praat's TextGrid in its long, short, chronological and binary forms.

All forms hold the same numbers and strings. The words between those are ignored, as they are in Praat.
"""

import codecs
import io
import math
import re
import struct
from collections.abc import Iterator
from contextlib import suppress

from xemo.annotations.intervals import Interval, Tier

_BINARY = b"ooBinaryFile"
_CHRONOLOGICAL = "Praat chronological TextGrid text file"
_WORD = re.compile(r'"(?:[^"]+|"")*+"|![^\n]*|\S+')
_NUMBER = re.compile(r"([-+]?\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)(%?)")


class _TextValues:
    """Reads the values of a text file one after another."""

    def __init__(self, text: str) -> None:
        words = (match[0] for match in _WORD.finditer(text))
        self._values = (word for word in words if word[0] in '"<-+0123456789' and word != "+")

    def _next(self, openings: str) -> str:
        """Return the next value, which must begin with one of the characters in `openings`."""
        if (value := next(self._values, None)) is None:
            raise EOFError
        if value[0] not in openings:
            raise ValueError(value)
        return value

    def time(self) -> float:
        above, _, below = self._next("-+0123456789").partition("/")
        return _number(above) / _number(below or "1")

    def count(self) -> int:
        return int(self.time())

    def exists(self) -> bool:
        """Read the flag that says whether the TextGrid has tiers."""
        return bool(["<absent>", "<exists>"].index(self._next("<").lower()))

    def text(self) -> str:
        """Read the next value as a quoted text."""
        if not (quoted := self._next('"'))[1:].endswith('"'):
            raise ValueError(quoted)
        return quoted[1:-1].replace('""', '"')

    class_name = text


class _BinaryValues:
    """Reads the values of a binary file one after another."""

    def __init__(self, data: bytes) -> None:
        self._file = io.BytesIO(data)

    def _bytes(self, count: int) -> bytes:
        """Read exactly this many bytes, or raise `EOFError`."""
        if len(found := self._file.read(count)) < count:
            raise EOFError
        return found

    def time(self) -> float:
        return float(struct.unpack(">d", self._bytes(8))[0])

    def count(self, size: int = 4) -> int:
        return int.from_bytes(self._bytes(size))

    def exists(self) -> bool:
        """Read the flag that says whether the TextGrid has tiers."""
        return bool(self.count(1))

    def class_name(self) -> str:
        return self._bytes(self.count(1)).decode("latin-1")

    def text(self) -> str:
        """Read the next value as a text, in Latin-1 or UTF-16."""
        if (length := self.count(2)) != 0xFFFF:
            return self._bytes(length).decode("latin-1")
        # The text is in UTF-16. Its length counts characters, and some of those take two units.
        units = (self._bytes(2) for _ in range(self.count(2)))
        whole = (unit + self._bytes(2) if 0xD8 <= unit[0] <= 0xDB else unit for unit in units)
        return b"".join(whole).decode("utf-16-be")


_Values = _TextValues | _BinaryValues


def read_textgrid(data: bytes) -> list[Tier]:
    """Return the interval tiers. A file that Praat refuses raises ValueError, EOFError or ArithmeticError."""
    if data.startswith(_BINARY):
        tiers = _tier_by_tier(_BinaryValues(data.removeprefix(_BINARY)))
    else:
        first_line, _, rest = re.sub(r"\r\n?", "\n", _decoded(data)).partition("\n")
        if _CHRONOLOGICAL in first_line:
            tiers = _chronological(_TextValues(f"{first_line}\n{rest}"))
        elif "ooTextFile" in first_line:
            tiers = _tier_by_tier(_TextValues(rest))
        else:
            raise ValueError(first_line)
    return [tier for tier in tiers if tier]


def _decoded(data: bytes) -> str:
    """Decode as Praat does: UTF-16 if it is marked, else UTF-8, else a Western encoding."""
    if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return data.decode("utf-16")
    data = data.replace(b"\0", b"")
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    # A Mac's à, á, â, ä, ã, ç, é, è, ê, ü and ú lie where Windows has nothing, or next to nothing.
    return data.decode("mac_roman" if re.search(rb"[\x81\x87-\x8b\x8d-\x90\x9d\x9f]", data) else "cp1252")


def _number(word: str) -> float:
    """Read a number as Praat writes it, perhaps as a percentage. Anything else gives NaN."""
    if not (number := _NUMBER.match(word)):
        return math.nan  # Praat writes `--undefined--`.
    return float(number[1].replace(",", ".")) / (100 if number[2] else 1)


def _tier_by_tier(values: _Values) -> Iterator[Tier | None]:
    """Read the tiers of a TextGrid that lists them one after the other. A point tier gives None."""
    if values.class_name().partition(" ")[0] != "TextGrid":
        raise ValueError("another of Praat's objects")
    _skip_domain(values)
    for _ in range(values.count() if values.exists() else 0):
        tier = _begin_tier(values)
        for _ in range(values.count()):
            _read_item(values, tier)
        yield tier


def _chronological(values: _Values) -> Iterator[Tier | None]:
    """Read the tiers of a TextGrid that lists all their items in order of time."""
    values.text()
    _skip_domain(values)
    tiers = [_begin_tier(values) for _ in range(values.count())]
    while True:
        try:
            number = values.count()
        except EOFError:
            return iter(tiers)
        if not 1 <= number <= len(tiers):
            raise ValueError(number)
        _read_item(values, tiers[number - 1])


def _skip_domain(values: _Values) -> None:
    """Skip the start and end times of a TextGrid or a tier."""
    values.time()
    values.time()


def _begin_tier(values: _Values) -> Tier | None:
    """Read a tier's header and return the empty tier, or None if it is a tier of points."""
    kind, name = values.class_name().partition(" ")[0], values.text()
    if kind not in ("IntervalTier", "TextTier"):
        raise ValueError(kind)
    _skip_domain(values)
    return Tier(name, []) if kind == "IntervalTier" else None


def _read_item(values: _Values, tier: Tier | None) -> None:
    """Read one interval into its tier, or skip one point if the tier is None."""
    if tier:
        tier.intervals.append(Interval(values.time(), values.time(), values.text()))
    else:
        values.time()
        values.text()
