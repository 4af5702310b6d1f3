"""Building a path pattern from the parts that the user clicks in an example."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from xemo.corpus.sources.patterns import KINDS, SEPARATORS
from xemo.text.file_names import stem_of


@dataclass(frozen=True)
class PathPart:
    """A folder, or a piece of a file's name."""

    text: str
    before: str
    """The slash or separator between this part and the one before."""
    kind: str = ""
    """The part's kind of characters, if the name has no separators to cut it at."""


def cut_into_parts(name: str) -> list[PathPart]:
    """Return each folder of a path, and then the pieces of the file's name."""
    *folders, stem = stem_of(name).split("/")
    parts = [PathPart(folder, "/") for folder in folders]
    signs = re.escape(SEPARATORS)
    pieces = re.findall(f"([{signs}]*)([^{signs}]+)", stem)
    runs = list(re.finditer("|".join(f"(?P<{kind}>{form})" for kind, form in KINDS.items()), stem))
    if pieces == [("", stem)] and len(runs) > 1:
        return parts + [PathPart(run[0], "" if run.start() else "/", run.lastgroup or "") for run in runs]
    return parts + [PathPart(text, ("" if place else "/") + gap) for place, (gap, text) in enumerate(pieces)]


def pattern_for(name: str, roles: Mapping[int, str]) -> str:
    """Return the pattern that gives parts of the example their roles. The parts are counted from 0."""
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
