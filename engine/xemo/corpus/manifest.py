"""The manifest: a corpus as an explicit table, with the origin of every value."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from xemo.corpus.reading import WHOLE, Stretch
from xemo.corpus.spellings import speaker_key
from xemo.language import tr
from xemo.tables.headings import is_heading_for


class Role(Enum):
    """XEmo's own columns. They are not strings, so a user's column may have any heading."""

    SPEAKER = "speaker"
    LABEL = "emotion"
    """The label as it was written. The corpus's settings say which emotion that is."""
    VALENCE = "valence"
    """The valence as it was written, which is a word or a rating."""
    LEFT_OUT = "left out"
    """The reason why the row does not count. It is empty where the row counts."""
    SHEET_ROW = "sheet row"
    """The row of the participant sheet that the recording is matched with."""

    # Enum's own hash is a Python function, which would be called for every cell of every row.
    __hash__ = object.__hash__


Heading = Role | str


class Origin(StrEnum):
    """The kind of place that a value came from."""

    NAME = "name"
    FOLDER = "folder"
    LAYOUT = "layout"
    TABLE = "table"
    TIER = "tier"
    SHEET = "sheet"
    SOUND = "sound"
    CORRECTION = "correction"
    """A list of clips that `xemo corpus` wrote and the user corrected."""
    HAND = "hand"


_ORIGINS_IN_WORDS = {
    Origin.NAME: tr("the file's name or path"),
    Origin.FOLDER: tr("the folder's name"),
    Origin.LAYOUT: tr("a public corpus's file names"),
    Origin.TABLE: tr("the label table"),
    Origin.TIER: tr("an annotation"),
    Origin.SHEET: tr("the participant sheet"),
    Origin.SOUND: tr("the sound"),
    Origin.CORRECTION: tr("your corrected list"),
    Origin.HAND: tr("your edit"),
}


class Cell(NamedTuple):
    """One value of the manifest, with the kind of its origin and the place that it came from."""

    value: str
    origin: Origin
    where: str = ""
    """The exact place, such as "people.csv, row 5". It never holds a full path."""

    @property
    def origin_in_words(self) -> str:
        kind = _ORIGINS_IN_WORDS[self.origin]
        return f"{kind} ({self.where})" if self.where else kind


Cells = Mapping[Heading, Cell]
RowKey = tuple[str, Stretch]
"""The file and the stretch of it, which together identify a row."""


@dataclass(frozen=True, slots=True)
class Row:
    """One recording, or one clip of a recording."""

    file: str
    """The path from the corpus's folder, with forward slashes."""
    stretch: Stretch = WHOLE
    cells: Mapping[Heading, Cell] = field(default_factory=dict)
    size: int = 0
    modified: int = field(default=0, compare=False)
    """The file's date in nanoseconds. Together with the size, it recognises a file that was renamed."""
    tracks: tuple[str, ...] = ()
    """The files that hold each party of this meeting alone, where there are any."""

    @property
    def key(self) -> RowKey:
        return self.file, self.stretch

    @property
    def counts(self) -> bool:
        return not self.value(Role.LEFT_OUT)

    @property
    def edits(self) -> dict[Heading, Cell]:
        """The cells that were set by hand."""
        return {heading: cell for heading, cell in self.cells.items() if cell.origin is Origin.HAND}

    @property
    def counted_as(self) -> str:
        """The file that counts in place of this one, if this is a copy or a track of it that is left out."""
        cell = self.cells.get(Role.LEFT_OUT)
        return cell.where if cell and cell.origin is Origin.SOUND else ""

    @property
    def columns(self) -> dict[str, str]:
        """The values of the user's own columns, without the empty ones."""
        return {name: cell.value for name, cell in self.cells.items() if isinstance(name, str) and cell.value}

    def with_cells(self, cells: Mapping[Heading, Cell]) -> "Row":
        """Return the row with these cells in place of its own. This is quicker than `dataclasses.replace`."""
        return Row(self.file, self.stretch, cells, self.size, self.modified, self.tracks)

    def value(self, heading: Heading) -> str:
        return cell.value if (cell := self.cells.get(heading)) else ""


def values_of(rows: Iterable[Row], heading: Heading) -> list[str]:
    """Return each row's value under a heading. This spares a large table a call for every row."""
    return [cell.value if (cell := row.cells.get(heading)) else "" for row in rows]


def headings_of(rows: Iterable[Row]) -> list[str]:
    """Return the headings of the user's own columns, in the order in which they first occur."""
    headings = dict.fromkeys(chain.from_iterable(row.cells for row in rows))
    return [heading for heading in headings if isinstance(heading, str)]


@dataclass(frozen=True)
class SheetEntry:
    """What a participant sheet says of one participant, or of one of their visits."""

    participant: str
    keys: Mapping[str, str]
    """The values that tell this entry from the participant's others, such as the visit."""
    values: Mapping[str, str]
    where: str
    """The sheet's name and the row's number."""

    @property
    def title(self) -> str:
        return " ".join([self.participant, *self.keys.values()])


@dataclass(frozen=True)
class JoinedSheet:
    """A participant sheet as it was joined. Recordings can be matched with it after its file has gone."""

    id_heading: str
    key_headings: tuple[str, ...]
    entries: tuple[SheetEntry, ...]
    lasting: Mapping[str, Mapping[str, str]]
    """For each participant, the values that hold at every visit, such as the group."""

    def entries_of(self, participant: str) -> list[SheetEntry]:
        """Return a participant's entries, however the name is spelt."""
        return self._by_participant.get(speaker_key(participant), [])

    @cached_property
    def _by_participant(self) -> dict[str, list[SheetEntry]]:
        entries = defaultdict(list)
        for entry in self.entries:
            entries[speaker_key(entry.participant)].append(entry)
        return entries


@dataclass(frozen=True)
class Manifest:
    """Who is who in a folder: a row for each recording or clip, and the sheets that were joined to them.

    XEmo proposes a manifest from the names, tables and annotations in a folder. The user may edit any cell,
    and then confirms it. A confirmed manifest changes only when the user accepts a list of changes.
    """

    rows: tuple[Row, ...] = ()
    sheets: tuple[JoinedSheet, ...] = ()
    """The participant sheets that were joined.

    The first is the main one, which `Role.SHEET_ROW` refers to.
    """
    visit: str = ""
    """The heading of the column that holds the visit, if any does."""
    spare_parts: tuple[str, ...] = ()
    """The headings of columns that only repeat a part of the names, such as the take."""
    layout: str = ""
    """How the speakers and labels were found, in words for the user."""
    public_corpus: str = ""
    """The name of the public corpus that this is, if it is one."""
    confirmed: bool = False
    stands_alone: bool = False
    """Whether it was handed over without the files that it was made from, and so cannot be proposed anew."""
    absent: tuple[Row, ...] = ()
    """The edits of rows whose files have gone. They apply again if the files come back."""

    @cached_property
    def headings(self) -> list[str]:
        return headings_of(self.rows)

    @cached_property
    def visit_heading(self) -> str:
        """The heading of the visits: `visit`, or else one such as "session" in a table or typed by hand."""
        return self.visit or next((each for each in self.headings if is_heading_for(each, "visit")), "")

    def participant_of(self, speaker: str) -> str:
        """Return whose rows of the sheet a speaker has. "P01 mother" may have the family's, under "P01"."""
        if not self.sheets or self.sheets[0].entries_of(speaker):
            return speaker
        return self._participants.get(speaker_key(speaker), speaker)

    @cached_property
    def _participants(self) -> dict[str, str]:
        """The ID in the main sheet for each speaker's key."""
        pairs = {(row.value(Role.SPEAKER), row.value(self.sheets[0].id_heading)) for row in self.rows}
        return {
            speaker_key(speaker): participant
            for speaker, participant in sorted(pairs)
            if speaker and participant
        }

    @cached_property
    def sheet_headings(self) -> set[str]:
        return {heading for sheet in self.sheets for entry in sheet.entries for heading in entry.values}

    @cached_property
    def unmatched_files(self) -> list[str]:
        """The recordings that count and have no row in the participant sheet."""
        rows = self.rows if self.sheets else ()
        return list(dict.fromkeys(row.file for row in rows if row.counts and not row.value(Role.SHEET_ROW)))

    @cached_property
    def unmatched_entries(self) -> list[SheetEntry]:
        """The sheet's rows that have no recording, except those of visits at which nobody has one."""
        if not self.sheets:
            return []
        used = {row.value(Role.SHEET_ROW) for row in self.rows if row.counts}
        visits = {"", *(row.value(self.visit) for row in self.rows)}
        return [
            entry
            for entry in self.sheets[0].entries
            if entry.where not in used and entry.keys.get(self.visit, "") in visits
        ]
