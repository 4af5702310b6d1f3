"""Reading numbers and times as people type them."""

import re
import unicodedata

_NUMBER = re.compile(r"[+-]?(\d{1,15}\.?\d*|\.\d+)(e[+-]?\d{1,2})?", re.IGNORECASE | re.ASCII)
_CLOCK = re.compile(r"(?:(\d{1,3}) days?,? ?)?(?:(?:(\d{1,4}):)?(\d{1,4}):(\d\d?(?:[.,]\d+)?))?", re.ASCII)


def parse_number(text: str) -> float | None:
    """Read a number with a decimal point or comma. If it has both, the first one groups thousands."""
    text = re.sub(r"[\s'’]", "", unicodedata.normalize("NFKC", text)).replace("−", "-").replace("–", "-")
    if "," in text and "." in text:
        text = text.replace(min(",.", key=text.index), "")
    text = text.replace(",", ".")
    return float(text) if _NUMBER.fullmatch(text) else None


def parse_seconds(text: str) -> float | None:
    """Read a time such as `62.5`, `62,5 s`, `1:02.5`, or `0 days 00:01:02.5` as pandas writes it."""
    if not text or not (clock := _CLOCK.fullmatch(text)):
        return parse_number(text.removesuffix("s"))
    days, hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
    return ((days * 24 + hours) * 60 + minutes) * 60 + seconds
