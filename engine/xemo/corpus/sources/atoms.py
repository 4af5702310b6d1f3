"""The words, numbers and dates in a name or a cell, by which `P01_before` and `p-1` can be compared."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.spellings import speaker_key
from xemo.corpus.vocabulary import is_personal
from xemo.text.spelling import folded

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_MONTH_NAME = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_OTHER_DATES = (
    rf"\d\d?[-./_]\d\d?[-./_]{_YEAR}",
    rf"{_DAY}\.{_DAY}\.\d\d",
    # With other signs between them, three short numbers may as well be a participant, a visit and a take.
    rf"{_DAY}[-_]{_DAY}[-_][12]\d(?![-_]\d)",
    rf"\d\d?[ -]?{_MONTH_NAME}[ -]?(?:{_YEAR}|[12]\d)",
    rf"\d\d? {_MONTH_NAME}(?![^\W\d_])",
    rf"{_MONTH_NAME} \d\d?,? {_YEAR}",
)
_CLOCK = r"(?:[ _T-](?:[0-2]\d[-_.:h]?[0-5]\d[-_.:m]?[0-5]\d))?"
_ATOM = re.compile(
    rf"(?:(?P<iso>{_YEAR}(?P<gap>[-_.]?){_MONTH}(?P=gap){_DAY})"
    # The number of `P01_03_2024` belongs to its letter.
    rf"|(?<![^\W\d_])(?P<local>{'|'.join(_OTHER_DATES)})){_CLOCK}(?!\d)"
    r"|(?P<number>\d+)"
    r"|[^\W\d_](?:(?!(?<=[a-z])[A-Z])[^\W\d_])*"
)
_CODE = re.compile(r"([^\W\d_]*)[ _.#–-]{0,3}(\d{1,18})")


_folded_word = lru_cache(4096)(folded)


class Atom(NamedTuple):
    """A word, a number or a date, and where it stands in its text."""

    key: str
    """The atom without case, accents or leading zeros. A date is written as in `2024-03-01`."""
    start: int
    end: int


class Code(NamedTuple):
    """An ID such as `P01` or `7`, as its letters and its number."""

    prefix: str
    number: str

    def may_be(self, other: "Code") -> bool:
        """Tell whether both can mean one person. `P07` may be `07` or `participant 7`, but not `C07`."""
        short, long = sorted((self.prefix, other.prefix), key=len)
        are_alike = long.startswith(short) or (is_personal(short) and is_personal(long))
        return self.number == other.number and are_alike


@lru_cache(4096)
def atoms_of(text: str) -> tuple[Atom, ...]:
    """Cut a text into atoms. Their positions are those in `composed(text)`."""
    return tuple(Atom(_key(match), *match.span()) for match in _ATOM.finditer(composed(text)))


def composed(text: str) -> str:
    """Join accents to their letters, since macOS stores them apart."""
    return unicodedata.normalize("NFKC", text)


@lru_cache(16384)
def key_of(text: str) -> str:
    """Return a key that is the same however the text is spaced, cased or padded with zeros."""
    if (code := code_of(text)) and not code.prefix:
        return code.number
    return joined_key(atom.key for atom in atoms_of(text))


def joined_key(keys: Iterable[str]) -> str:
    """Join atoms' keys. A dot keeps two numbers apart, so that `1_2` is not `12`."""
    whole = ""
    for key in keys:
        whole += f".{key}" if whole[-1:].isdigit() and key[:1].isdigit() else key
    return whole


@lru_cache(16384)
def code_of(text: str) -> Code | None:
    """Return the code that the whole text is, if it is one."""
    match = _CODE.fullmatch(speaker_key(text))
    if not match or is_date(atoms_of(text)[-1].key):
        return None
    return Code(folded(match[1]), str(int(match[2])))


def is_date(key: str) -> bool:
    """Tell whether an atom's key is a date, the only kind of key that has a hyphen."""
    return "-" in key


def _key(match: re.Match[str]) -> str:
    """Return the one spelling of a matched word, date or number, by which atoms are compared."""
    if not match.lastgroup:
        return _folded_word(match[0])
    if match["iso"]:
        digits = re.sub(r"\D", "", match["iso"])
        return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"
    if match["local"]:
        pieces = re.findall(r"\d+|[a-z]+", match["local"].lower())
        return "-".join(piece.zfill(2) for piece in reversed(pieces))
    return str(int(match[0][-40:]))
