"""Path patterns such as `{speaker}/*_{emotion}`, and building one from the parts of an example."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from xemo.corpus.reading import Reading
from xemo.errors import XemoError
from xemo.language import tr
from xemo.text.file_names import stem_of

_SEPARATORS = "_-. ()[],+"
_TOKEN = re.compile(r"\{(\w*)(?::([1-9]\d?|digits|lower|upper|word))?\}|(.)", re.DOTALL)
_KINDS = {"digits": r"\d+", "word": "[A-Z][a-z]{2,}", "upper": "[A-Z]+", "lower": r"[^\dA-Z/]+"}


class PathPattern:
    """Matches the end of a path that has no extension. Fields other than speaker and emotion are columns."""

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
        if not (match := self._expression.search(f"/{path}")):
            return None
        pieces = defaultdict(list)
        for name, piece in zip(self.fields, match.groups(), strict=True):
            pieces[name].append(piece)
        found = {name: "_".join(each) for name, each in pieces.items() if name}
        return Reading(found.pop("speaker", ""), found.pop("emotion", ""), found.pop("valence", ""), found)

    def part_of(self, path: str) -> str:
        """What its named fields hold, whatever they are called. Empty where it does not fit."""
        match = self._expression.search(f"/{path}")
        pieces = zip(self.fields, match.groups(), strict=True) if match else ()
        return "_".join(piece for name, piece in pieces if name)

    def _level(self, text: str) -> str:
        tokens = _TOKEN.findall(text)
        # Parts stop at the separators beside them, so that only a `*` at either end spans several.
        stops = re.escape("".join({sign for _, _, sign in tokens if sign and sign in _SEPARATORS}))
        expression = ""
        for place, (name, kind, sign) in enumerate(tokens):
            if not sign:
                self.fields.append(name)
                piece = _KINDS.get(kind) or (f"[^/]{{{kind}}}" if kind else f"[^/{stops}]+?")
                expression += f"({piece})"
            elif sign == "*":
                expression += "[^/]*?" if place in (0, len(tokens) - 1) else f"[^/{stops}]*?"
            else:
                expression += "[^/]" if sign == "?" else re.escape(sign)
        return expression


@dataclass(frozen=True)
class PathPart:
    text: str
    before: str
    """The slash or separator between it and the part before."""
    kind: str = ""
    """In a name that has no separators, what it is made of."""


def cut_into_parts(name: str) -> list[PathPart]:
    """Each folder, then the pieces of the file's name."""
    *folders, stem = stem_of(name).split("/")
    parts = [PathPart(folder, "/") for folder in folders]
    signs = re.escape(_SEPARATORS)
    pieces = re.findall(f"([{signs}]*)([^{signs}]+)", stem)
    runs = list(re.finditer("|".join(f"(?P<{kind}>{form})" for kind, form in _KINDS.items()), stem))
    if pieces == [("", stem)] and len(runs) > 1:
        return parts + [PathPart(run[0], "" if run.start() else "/", run.lastgroup or "") for run in runs]
    return parts + [PathPart(text, ("" if place else "/") + gap) for place, (gap, text) in enumerate(pieces)]


def pattern_for(name: str, roles: Mapping[int, str]) -> str:
    """The pattern that gives each of these parts of the example, counted from 0, its role."""
    parts = cut_into_parts(name)
    first_of_name = name.count("/")
    last = max(*roles, first_of_name)
    text = ""
    for place, part in enumerate(parts):
        if place > last or (place == first_of_name and max(roles) < place):
            text += "/*" if place == first_of_name else f"{part.before[:1]}*"
            break
        if place >= min(*roles, first_of_name):
            field = roles.get(place, "") + (part.kind and f":{part.kind}")
            text += part.before + (f"{{{field}}}" if field else "*")
    else:
        text += stem_of(name).rpartition(parts[-1].text)[2]
    return text.lstrip("/")
