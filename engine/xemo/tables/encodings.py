"""A table's bytes as text. What is not Unicode could be in many encodings, so the user is asked."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse, islice
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.questions import Answer, Question

ENCODINGS = {
    "cp1252": tr("Western European"),
    "cp1250": tr("Central European"),
    "cp1251": tr("Cyrillic"),
    "cp1254": tr("Turkish"),
    "gbk": tr("Simplified Chinese"),
    "cp950": tr("Traditional Chinese"),
    "cp932": tr("Japanese"),
    "cp949": tr("Korean"),
    "cp1253": tr("Greek"),
    "cp1255": tr("Hebrew"),
    "cp1256": tr("Arabic"),
    "cp1257": tr("Baltic"),
    "cp874": tr("Thai"),
    "mac_roman": tr("Western European, from a Mac"),
    "cp850": tr("Western European, from DOS"),
}
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a\x00"))

_UNICODE = ["utf_8", "utf_16", "utf_32"]
_WESTERN = ["cp1252", "latin_1"]


class Decoder:
    """It remembers the files that were not Unicode."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._taken: dict[Path, tuple[str, bytes]] = {}

    def decode(self, path: Path, data: bytes) -> str:
        from charset_normalizer import from_bytes

        # With no text to weigh, it goes by validity alone. Its guesses from a few names are mostly wrong.
        allowed = [*_UNICODE, *([self._encoding] if self._encoding else _WESTERN)]
        text = from_bytes(
            data, steps=1, chunk_size=1, threshold=100, cp_isolation=allowed, preemptive_behaviour=False
        ).best()
        if text is None:
            problem = tr("{} is not text in the encoding {}. Choose another, or save it as “CSV UTF-8”.")
            raise XemoError(problem.format(path.name, self._encoding))
        if text.encoding == "utf_8" and b"\0" in data and re.search(rb"[\x01-\x08]", data):
            raise XemoError(
                tr("{} is not text that XEmo can read. Save it as “CSV UTF-8” or as .xlsx.").format(path.name)
            )
        if text.encoding not in _UNICODE:
            lines = islice(filterfalse(bytes.isascii, data.splitlines()), 5)
            self._taken[path] = text.encoding, b"\n".join(lines)
        return str(text).translate(INVISIBLE)

    def question(self, paths: Iterable[Path]) -> Question | None:
        """About the first that was not Unicode. Each answer shows how its words would read."""
        wanted = set(paths)
        # Kaldi's table is several files.
        beside = [path for path in self._taken if path in wanted or path.with_name("wav.scp") in wanted]
        if not beside:
            return None
        taken, sample = self._taken[beside[0]]
        answers = []
        for name, title in ENCODINGS.items():
            with suppress(UnicodeError):
                answers.append(Answer(f"{_words(sample.decode(name))}: {title}", "encoding", name))
        text = tr("{} is not Unicode. It was read in the encoding {}, which gives {}. Which is right?")
        text = text.format(beside[0].name, taken, _words(sample.decode(taken, "replace")))
        return Question("encoding", text, tuple(answers), self._encoding is None)


def _words(text: str) -> str:
    """A few of the cells that the encoding matters to."""
    cells = dict.fromkeys(filterfalse(str.isascii, re.split(r'[\t\n;,|"]', text)))
    shown = []
    for cell in islice(cells, 3):
        first = next(place for place, sign in enumerate(cell) if not sign.isascii())
        shown.append("".join(filter(str.isprintable, cell[max(first - 12, 0) : first + 12])).strip())
    return ", ".join(f"“{cell}”" for cell in shown)
