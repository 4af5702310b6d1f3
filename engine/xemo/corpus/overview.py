"""A manifest as a grid of participants by visits, in which gaps and doubles stand out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import Enum, auto

from xemo.corpus.manifest import Manifest, Role, Row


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
    participants: list[str]
    """Those in the sheet are listed too. An empty name stands for the recordings that have no speaker."""
    visits: list[str]
    """An empty name stands for the recordings that have no visit."""
    rows: dict[tuple[str, str], list[Row]]
    """The rows that count, by participant and visit."""
    marks: dict[tuple[str, str], Mark]
    """The marks of the visits that have recordings."""
    about: dict[str, dict[str, str]]
    """For each participant, the values that all their recordings share, such as the group."""

    def mark(self, participant: str, visit: str) -> Mark:
        is_expected = bool(participant) and (bool(visit) or self.visits == [""])
        return self.marks.get((participant, visit), Mark.GAP if is_expected else Mark.NONE)


def overview_of(manifest: Manifest) -> Overview:
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    about: dict[str, dict[str, str]] = {}
    for row in manifest.rows:
        if row.counts:
            speaker, columns = row.value(Role.SPEAKER), row.columns
            rows[speaker, row.value(manifest.visit)].append(row)
            shared = about.get(speaker, columns)
            about[speaker] = {name: value for name, value in shared.items() if columns.get(name) == value}
    recorded = {row.value(sheet.id_heading) for sheet in manifest.sheets[:1] for row in manifest.rows}
    for sheet in manifest.sheets[:1]:
        about = {name: dict(values) for name, values in sheet.lasting.items() if name not in recorded} | about
    hidden = {manifest.visit, *manifest.spare_parts, *(sheet.id_heading for sheet in manifest.sheets)}
    about = {
        participant: {name: value for name, value in values.items() if name not in hidden}
        for participant, values in about.items()
    }
    visits = list(dict.fromkeys(visit for _, visit in rows))
    return Overview(sorted(about), visits, dict(rows), _marks(manifest, rows), about)


def _marks(manifest: Manifest, rows: dict[tuple[str, str], list[Row]]) -> dict[tuple[str, str], Mark]:
    def is_repeated(own: list[Row]) -> bool:
        """Tell whether two files have all the same values. Parts and tasks differ in a column."""
        files = {row.file: (row.value(Role.LABEL), *sorted(row.columns.items())) for row in own}
        return len(set(files.values())) < len(files)

    file_counts = {place: len({row.file for row in own}) for place, own in rows.items()}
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
