"""The words, numbers and dates in a name or a cell, by which `P01_before` and `p-1` can be compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.folder_words import kind_of
from xemo.corpus.spellings import speaker_key
from xemo.text.spelling import folded

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_CLOCK = r"(?:[ _T-](?:[0-2]\d[-_.:h]?[0-5]\d[-_.:m]?[0-5]\d))?"
_ATOM = re.compile(
    rf"(?:(?P<iso>{_YEAR}(?P<gap>[-_.]?){_MONTH}(?P=gap){_DAY})|(?P<local>\d\d?[-./]\d\d?[-./]{_YEAR})){_CLOCK}(?!\d)"
    r"|(?P<number>\d+)"
    r"|[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_])*"
)
_CODE = re.compile(r"([^\W\d_]*)[ _.#–-]{0,3}(\d{1,18})")


class Atom(NamedTuple):
    key: str
    """Without case, accents or leading zeros. A date's is as in `2024-03-01`."""
    start: int
    end: int


class Code(NamedTuple):
    """An ID such as `P01` or `7`."""

    prefix: str
    number: str

    def may_be(self, prefix: str) -> bool:
        """`P07` may be `07` or `participant 7`, but not `C07`."""
        short, long = sorted((self.prefix, prefix), key=len)
        return long.startswith(short) or (is_personal(short) and is_personal(long))


@lru_cache(4096)
def atoms_of(text: str) -> tuple[Atom, ...]:
    return tuple(Atom(_key(each), *each.span()) for each in _ATOM.finditer(composed(text)))


def composed(text: str) -> str:
    """macOS stores accents apart from their letters."""
    return unicodedata.normalize("NFKC", text)


def key_of(text: str) -> str:
    """The same however it is spaced, cased or padded."""
    if (code := code_of(text)) and not code.prefix:
        return code.number
    return joined_key(atom.key for atom in atoms_of(text))


def joined_key(keys: Iterable[str]) -> str:
    whole = ""
    for key in keys:
        whole += f".{key}" if whole[-1:].isdigit() and key[:1].isdigit() else key
    return whole


@lru_cache(4096)
def code_of(text: str) -> Code | None:
    match = _CODE.fullmatch(speaker_key(text))
    if not match or is_date(atoms_of(text)[-1].key):
        return None
    return Code(folded(match[1]), str(int(match[2])))


def is_date(key: str) -> bool:
    return "-" in key


def is_personal(prefix: str) -> bool:
    return bool(kind_of(prefix, "people", "codes"))


def _key(match: re.Match[str]) -> str:
    if match["iso"]:
        digits = re.sub(r"\D", "", match["iso"])
        return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
    if match["local"]:
        return "-".join(part.zfill(2) for part in reversed(re.findall(r"\d+", match["local"])))
    return str(int(match[0][-40:])) if match["number"] else folded(match[0])
