"""Path patterns such as `{speaker}/*_{emotion}`, which say what each part of a path means."""

import re
from collections import defaultdict

from xemo.corpus.reading import Reading
from xemo.errors import XemoError
from xemo.language import tr

SEPARATORS = "_-. ()[],+"
_TOKEN = re.compile(r"\{(\w*)(?::([1-9]\d?|digits|lower|upper|word))?\}|(.)", re.DOTALL)
KINDS = {"digits": r"\d+", "word": "[A-Z][a-z]{2,}", "upper": "[A-Z]+", "lower": r"[^\dA-Z/]+"}
"""The kinds of characters that a field can ask for, as `{speaker:digits}` does."""


class PathPattern:
    """A pattern for the end of a path, without the extension.

    The fields `speaker`, `emotion` and `valence` have those roles, and any other field becomes a column.
    """

    def __init__(self, text: str) -> None:
        self.fields: list[str] = []
        levels = [self._level(level) for level in text.replace("\\", "/").strip("/").split("/")]
        if not any(self.fields):
            raise XemoError(
                tr("The pattern “{}” names no part. Put {{speaker}} or {{emotion}} in it.").format(text)
            )
        self.levels = len(levels)
        self._expression = re.compile(f"/{'/'.join(levels)}$")

    def read(self, path: str) -> Reading | None:
        """Return what the fields hold in a path, or None if the pattern does not fit it."""
        if not (match := self._expression.search(f"/{path}")):
            return None
        pieces = defaultdict(list)
        for name, piece in zip(self.fields, match.groups(), strict=True):
            pieces[name].append(piece)
        found = {name: "_".join(each) for name, each in pieces.items() if name}
        return Reading(found.pop("speaker", ""), found.pop("emotion", ""), found.pop("valence", ""), found)

    def part_of(self, path: str) -> str:
        """Return the text of all named fields together, or an empty string if the pattern does not fit."""
        match = self._expression.search(f"/{path}")
        pieces = zip(self.fields, match.groups(), strict=True) if match else ()
        return "_".join(piece for name, piece in pieces if name)

    def _level(self, text: str) -> str:
        """Return the regular expression for one folder or name, and record its fields."""
        tokens = _TOKEN.findall(text)
        # Parts stop at the separators beside them, so that only a `*` at either end spans several.
        stops = re.escape("".join({sign for _, _, sign in tokens if sign and sign in SEPARATORS}))
        expression = ""
        for place, (name, kind, sign) in enumerate(tokens):
            if not sign:
                self.fields.append(name)
                piece = KINDS.get(kind) or (f"[^/]{{{kind}}}" if kind else f"[^/{stops}]+?")
                expression += f"({piece})"
            elif sign == "*":
                expression += "[^/]*?" if place in (0, len(tokens) - 1) else f"[^/{stops}]*?"
            else:
                expression += "[^/]" if sign == "?" else re.escape(sign)
        return expression
