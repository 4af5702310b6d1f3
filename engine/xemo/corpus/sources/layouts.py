"""Recognising a public corpus by its file names. The layouts themselves are data, in layouts.toml."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from xemo.corpus.reading import Reading
from xemo.errors import XemoError
from xemo.language import tr
from xemo.system.paths import shipped_table
from xemo.text.emotions import meaning_of
from xemo.text.spelling import folded

_MOST_FOREIGN_CODES = 0.02


@dataclass(frozen=True)
class Layout:
    """How a public corpus names its files. Paths are absolute, with forward slashes and no extension."""

    name: str
    pattern: re.Pattern[str]
    emotions: dict[str, str] = field(default_factory=dict)
    speakers: dict[str, str] = field(default_factory=dict)
    note: str = ""
    fewest_emotions: int = 1
    """The number of emotions that must occur before a layout with very ordinary names is recognised."""
    only: str = ""
    """A narrower pattern, which tells this layout from another of the same shape."""

    def read(self, path: str) -> Reading | None:
        """Return the speaker and emotion that a path has in this layout, or None if it does not fit."""
        if not (match := self.pattern.search(path)):
            return None
        parts = match.groupdict()
        speaker, code = parts["speaker"] + parts.get("speaker2", ""), parts.get("emotion", "")
        return Reading(self.speakers.get(speaker, speaker), self.emotions.get(code, code))

    def explains(self, path: str) -> bool:
        """Tell whether a path has this layout's shape, and an emotion that the layout knows."""
        reading = self.read(path)
        known = reading is not None and (not reading.label or meaning_of(reading.label) is not None)
        return known and (not self.only or re.search(f"/{self.only}$", path) is not None)


@dataclass(frozen=True)
class Recognition:
    """The layouts that a folder's names could have."""

    candidates: tuple[Layout, ...]
    knows_the_codes: bool = True
    """Whether the candidates know the names' codes, and enough different codes occur to go by."""

    @property
    def layout(self) -> Layout | None:
        """The layout if it is certain, or None if the user has to be asked."""
        return self.candidates[0] if self.knows_the_codes and len(self.candidates) == 1 else None

    def read(self, path: str) -> Reading:
        """Read a path. If the layout is in doubt, give only what holds under every candidate."""
        if self.layout:
            return self.layout.read(path) or Reading()
        labels = {each.label for each in self._readings(path) if meaning_of(each.label)}
        speaker = next((each.speaker for each in self._readings(path)), "")
        return Reading(speaker, labels.pop() if self.knows_the_codes and len(labels) == 1 else "")

    def _readings(self, path: str) -> list[Reading]:
        """Read a path in each of the candidate layouts that it fits."""
        return [reading for layout in self.candidates if (reading := layout.read(path))]


@cache
def layouts() -> tuple[Layout, ...]:
    """Return all the layouts that XEmo knows."""
    table = shipped_table("layouts")
    return tuple(
        Layout(name, **entry | {"pattern": re.compile(f"/{entry['pattern']}$")})
        for name, entry in table.items()
    )


def layout_named(name: str) -> Layout:
    for layout in layouts():
        if folded(layout.name) == folded(name):
            return layout
    known = ", ".join(layout.name for layout in layouts())
    raise XemoError(tr("There is no layout called “{}”. The layouts are {}.").format(name, known))


def recognise(paths: Sequence[str]) -> Recognition | None:
    """Return the layouts that could be behind these paths, or None if none explains most of them."""
    # An even stride could fall in step with the emotions, and meet only one of them.
    sample = {paths[number * 1_000_003 % len(paths)] for number in range(1000)}
    explained = {layout.name: set(filter(layout.explains, sample)) for layout in layouts()}
    best = max(layouts(), key=lambda layout: len(explained[layout.name]))
    own = explained[best.name]
    alike = [layout for layout in layouts() if layout.pattern == best.pattern]
    shaped = set(filter(best.read, sample))
    foreign = shaped.difference(*(explained[layout.name] for layout in alike))
    if 2 * len(shaped - foreign) <= len(sample):
        return None
    slack = _MOST_FOREIGN_CODES * len(shaped)
    rivals = [
        layout
        for layout in alike
        if explained[layout.name] == own or len(explained[layout.name] - own) > slack
    ]
    # An unknown word is just one more emotion, but an unknown letter or number puts all codes in doubt.
    lettered = any(len(code) == 1 or code.isdigit() for code in best.emotions)
    varied = len({reading.label for reading in map(best.read, own) if reading}) >= best.fewest_emotions
    return Recognition(tuple(rivals), knows_the_codes=varied and (not lettered or len(foreign) <= slack))
