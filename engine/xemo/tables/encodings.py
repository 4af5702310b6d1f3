"""Turning a table's bytes into text."""

import re
from itertools import filterfalse, islice
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr

INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a\x00"))

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_WESTERN = ["cp1252", "latin_1"]


class Decoder:
    """Decodes files as Unicode, or else in the given encoding, which by default is Western European."""

    def __init__(self, encoding: str | None) -> None:
        self.encoding = encoding
        self.samples: dict[Path, tuple[str, bytes]] = {}
        """This holds the encoding used, and a few lines that depend on it, for each file not in Unicode."""

    def decode(self, path: Path, data: bytes) -> str:
        """Return a file's text, as Unicode or else in the chosen or a Western encoding.

        For a file that is not Unicode, a few lines are kept in `samples`. Raise `XemoError` if it is not
        text.
        """
        from charset_normalizer import from_bytes

        # These options make the library go by validity alone. Its guesses from a few names are mostly wrong.
        allowed = [*_UNICODE, *([self.encoding] if self.encoding else _WESTERN)]
        text = from_bytes(
            data, steps=1, chunk_size=1, threshold=100, cp_isolation=allowed, preemptive_behaviour=False
        ).best()
        if text is None:
            problem = tr("{} is not text in the encoding {}. Choose another, or save it as “CSV UTF-8”.")
            raise XemoError(problem.format(path.name, self.encoding))
        if text.encoding not in ("utf_16", "utf_32") and b"\0" in data and re.search(rb"[\x01-\x08]", data):
            raise XemoError(
                tr("{} is not text that XEmo can read. Save it as “CSV UTF-8” or as .xlsx.").format(path.name)
            )
        if text.encoding not in _UNICODE:
            lines = islice(filterfalse(bytes.isascii, data.splitlines()), 5)
            self.samples[path] = text.encoding, b"\n".join(lines)
        return str(text).translate(INVISIBLE)
