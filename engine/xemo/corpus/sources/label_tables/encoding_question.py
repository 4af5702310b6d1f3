"""Asking for the encoding of a table that is not Unicode, since its bytes could be in any of many."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import filterfalse, islice
from pathlib import Path

from xemo.language import tr
from xemo.questions import Answer, Question
from xemo.tables.encodings import Decoder

_ENCODINGS = {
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


def encoding_question(decoder: Decoder, paths: Iterable[Path]) -> Question | None:
    """Ask about the first of these tables that was not Unicode. Each answer shows how it would read."""
    wanted = set(paths)
    # A Kaldi table consists of several files, and goes by the name of its `wav.scp`.
    path = next((each for each in decoder.samples if wanted & {each, each.with_name("wav.scp")}), None)
    if path is None:
        return None
    taken, sample = decoder.samples[path]
    answers = []
    for name, title in _ENCODINGS.items():
        with suppress(UnicodeError):
            answers.append(Answer(f"{_words(sample.decode(name))}: {title}", "encoding", name))
    text = tr("{} is not Unicode. It was read in the encoding {}, which gives {}. Which is right?")
    text = text.format(path.name, taken, _words(sample.decode(taken, "replace")))
    return Question("encoding", text, tuple(answers), decoder.encoding is None)


def _words(text: str) -> str:
    """Quote a few of the cells that read differently in each encoding."""
    cells = dict.fromkeys(filterfalse(str.isascii, re.split(r'[\t\n;,|"]', text)))
    shown = []
    for cell in islice(cells, 3):
        first = next(place for place, sign in enumerate(cell) if not sign.isascii())
        shown.append("".join(filter(str.isprintable, cell[max(first - 12, 0) : first + 12])).strip())
    return ", ".join(f"“{cell}”" for cell in shown)
