"""A manifest as a grid of participants by visits, in which gaps and doubles stand out."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from xemo.corpus.manifest import Heading, Manifest, Role, Row
from xemo.corpus.spellings import speaker_key


class Mark(Enum):
    """What deserves a look in one participant's visit."""

    NONE = auto()
    GAP = auto()
    """There is no recording."""
    DOUBLE = auto()
    """There are more recordings than the usual one, or two that nothing tells apart. Parts count as one."""
    NO_ROW = auto()
    """A recording has no row in the participant sheet."""


@dataclass(frozen=True)
class Overview:
    """Who has which recordings at each visit."""

    participants: list[str]
    """The participants, including any who are only in the sheet. "" stands for recordings with no speaker."""
    visits: list[str]
    """The visits' names. An empty one stands for the recordings that have no visit."""
    rows: dict[tuple[str, str], list[Row]]
    """The rows that count, by participant and visit."""
    marks: dict[tuple[str, str], Mark]
    """The marks of the visits that have recordings."""
    about: dict[str, dict[str, list[str]]]
    """The columns that describe a person, such as the group, with each participant's distinct values."""
    visit_heading: str
    """The heading of the column that holds the visits, if any does."""
    file_counts: dict[tuple[str, str], int]
    """The number of recordings by participant and visit. A recording may have several rows."""
    edited: set[tuple[str, Heading]]
    """The participants and columns in which a value was set by hand."""
    strays: set[str]
    """The names of whom no visit is expected: the empty one, and any that the participant sheet lacks."""

    def mark(self, participant: str, visit: str) -> Mark:
        """Return what stands out about a participant's visit, such as a gap or a double."""
        is_expected = participant not in self.strays and (bool(visit) or self.visits == [""])
        return self.marks.get((participant, visit), Mark.GAP if is_expected else Mark.NONE)


def overview_of(manifest: Manifest) -> Overview:
    """Arrange a manifest's rows by participant and visit, with the columns that describe each person."""
    visit = manifest.visit_heading
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    values: dict[str, list[Mapping[str, str]]] = defaultdict(list)
    for row in manifest.rows:
        if row.counts:
            rows[row.value(Role.SPEAKER), row.value(visit)].append(row)
            values[row.value(Role.SPEAKER)].append(row.columns)
    values |= {name: [lasting] for name, lasting in _without_recordings(manifest).items()}
    hidden = {visit, *manifest.spare_parts, *(sheet.id_heading for sheet in manifest.sheets)}
    about = {
        heading: by_participant
        for heading in manifest.headings
        if heading not in hidden and (by_participant := _describing_people(heading, values))
    }
    visits = list(dict.fromkeys(visit for _, visit in rows))
    file_counts = {place: len({row.file for row in own}) for place, own in rows.items()}
    edited = {(name, heading) for (name, _), own in rows.items() for row in own for heading in row.edits}
    marks = _marks(manifest, rows, file_counts)
    listed = {name for (name, _), own in rows.items() if any(row.value(Role.SHEET_ROW) for row in own)}
    unlisted = {name for name, _ in rows if manifest.sheets and not manifest.sheets[0].entries_of(name)}
    strays = {"", *(unlisted - listed)}
    return Overview(sorted(values), visits, dict(rows), marks, about, visit, file_counts, edited, strays)


def _without_recordings(manifest: Manifest) -> dict[str, Mapping[str, str]]:
    """Return the participants of the main sheet who have no recording that counts, with their values."""
    if not manifest.sheets:
        return {}
    sheet, rows = manifest.sheets[0], [row for row in manifest.rows if row.counts]
    used = {row.value(Role.SHEET_ROW) for row in rows}
    names = {name for row in rows for name in (row.value(Role.SPEAKER), row.value(sheet.id_heading))}
    names.update(entry.participant for entry in sheet.entries if entry.where in used)
    recorded = set(map(speaker_key, names))
    return {name: values for name, values in sheet.lasting.items() if speaker_key(name) not in recorded}


def _describing_people(heading: str, values: Mapping[str, list[Mapping[str, str]]]) -> dict[str, list[str]]:
    """Return each participant's values in a column, or nothing if it varies within most participants."""
    distinct = {
        name: list(dict.fromkeys(columns[heading] for columns in own if columns.get(heading)))
        for name, own in values.items()
    }
    varies = [len(distinct[name]) > 1 for name, own in values.items() if len(own) > 1]
    return {} if 2 * sum(varies) > len(varies) else distinct


def _marks(
    manifest: Manifest, rows: dict[tuple[str, str], list[Row]], file_counts: dict[tuple[str, str], int]
) -> dict[tuple[str, str], Mark]:
    """Mark each participant's visit that has no row in the sheet, or more recordings than it should."""

    def is_repeated(own: list[Row]) -> bool:
        """Tell whether two files have all the same values. Parts and tasks differ in a column."""
        files = {row.file: (row.value(Role.LABEL), *sorted(row.columns.items())) for row in own}
        return len(set(files.values())) < len(files)

    usual = max(Counter(sorted(file_counts.values())).items(), key=lambda item: item[1], default=(0, 0))[0]
    unmatched = set(manifest.unmatched_files)
    marks = {}
    for (participant, visit), own in rows.items():
        is_more_than_usual = usual == 1 < file_counts[participant, visit]
        is_in_parts = len({row.value("part") for row in own}) == file_counts[participant, visit]
        if any(row.file in unmatched for row in own):
            marks[participant, visit] = Mark.NO_ROW
        elif (
            participant and not is_in_parts and (is_more_than_usual or (manifest.visit and is_repeated(own)))
        ):
            marks[participant, visit] = Mark.DOUBLE
        else:
            marks[participant, visit] = Mark.NONE
    return marks
