"""The named parts of recordings, such as "question 3", and where they come from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

HAND_COLUMN = "section"
"""The name of the column that the sections marked by hand form."""


@dataclass(frozen=True, slots=True, order=True)
class Section:
    """One named stretch of a recording, in seconds."""

    start: float
    end: float
    name: str


Marks = tuple[Section, ...]
"""The sections that one column has in one recording. They are in order of time, and never overlap."""


@dataclass(frozen=True)
class Sections:
    """The sources of sections. Each source adds a column to the segments, and leaves no speech out.

    Example:
        selection = Selection(sections=Sections(tier="questions"))
        for row in xemo.predict(None, corpus, selection=selection):
            print(row.start, row.segment.columns.get("questions"))
    """

    tier: str | None = None
    """The tier of TextGrid or ELAN files whose intervals form a column with the tier's name."""
    marks: Mapping[str, Marks] = field(default_factory=dict)
    """The sections marked by hand, by the recording's key. See `xemo.segments.recording_keys`."""
    handed_over: Mapping[str, Mapping[str, Marks]] = field(default_factory=dict)
    """The intervals of tiers whose files stayed behind in a hand-over, by the tier's name and then by key."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the columns that these sections add."""
        from_tier = [] if self.tier is None else [self.tier]
        return tuple(dict.fromkeys([*from_tier, *([HAND_COLUMN] if self.marks else [])]))

    @property
    def names(self) -> list[str]:
        """The names that have been given by hand, in the order in which they first occur."""
        return list(dict.fromkeys(each.name for marks in self.marks.values() for each in marks))

    def on_tier(self, tier: str | None) -> "Sections":
        """Return the same marks, with another tier or with none."""
        return replace(self, tier=tier)

    def with_marks(self, changed: Mapping[str, Marks]) -> "Sections":
        """Replace the marks of some recordings. A recording that is left with none is forgotten."""
        return replace(self, marks={key: each for key, each in {**self.marks, **changed}.items() if each})


def laid_over(marks: Iterable[Section], new: Iterable[Section]) -> Marks:
    """Add the new sections one by one. Each takes its stretch away from those that were there before."""
    placed = sorted(marks)
    for section in new:
        if not placed or placed[-1].end <= section.start:
            placed.append(section)
            continue
        before = [replace(each, end=min(each.end, section.start)) for each in placed]
        after = [replace(each, start=max(each.start, section.end)) for each in placed]
        placed = [each for each in (*before, section, *after) if each.start < each.end]
    return tuple(placed)
