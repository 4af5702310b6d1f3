"""What a path, a table's row or an interval says about a clip, before its labels are interpreted."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xemo.audio.decode import Span


@dataclass(frozen=True, slots=True)
class Reading:
    """The speaker, label and other columns that one source gives a clip, and where it says so."""

    speaker: str = ""
    label: str = ""
    valence: str = ""
    """The valence as it was written, which is a word or a rating."""
    columns: Mapping[str, str] = field(default_factory=dict)
    where: str = field(default="", compare=False)
    """The place that says so, such as "labels.csv, row 5"."""

    def over(self, rest: "Reading") -> "Reading":
        """Return this reading, with `rest` filling in what it leaves open."""
        return Reading(
            self.speaker or rest.speaker,
            self.label or rest.label,
            self.valence or rest.valence,
            {**rest.columns, **self.columns},
            self.where or rest.where,
        )


class Stretch(NamedTuple):
    """A part of a file, by its times or its channel. With neither, it is the whole file."""

    span: Span | None = None
    channel: int | None = None


WHOLE = Stretch()

Readings = dict[int, dict[Span | None, Reading]]
"""Readings by the file's place in the listing, and then by their times. None is the whole file."""
