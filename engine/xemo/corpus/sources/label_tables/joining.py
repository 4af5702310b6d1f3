"""Joining the rows of label tables to the recordings that they name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xemo.corpus.reading import WHOLE, Reading, Stretch
from xemo.corpus.sources.label_tables.claims import Claim, check_one_recording, read_claims
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.raters import after_voting
from xemo.errors import XemoError
from xemo.language import tr, trn
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.sheet import Sheet
from xemo.text.emotions import meaning_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_DISAGREEMENTS = {
    "speaker": tr("Two rows disagree about {}: its speaker is “{}” in {}, and “{}” in {}. Keep one of them."),
    "label": tr("Two rows disagree about {}: its label is “{}” in {}, and “{}” in {}. Keep one of them."),
    "valence": tr("Two rows disagree about {}: its valence is “{}” in {}, and “{}” in {}. Keep one of them."),
}


@dataclass(frozen=True)
class TableReadings:
    """What a folder's label tables say about its recordings, and what the user should know about them."""

    tables: Sequence[LabelTable] = ()
    readings: dict[int, dict[Stretch, Reading]] = field(default_factory=dict)
    """The readings by the file's place in the listing, and then by the stretch of the file."""
    unmatched_rows: tuple[str, ...] = ()
    other_sheets: Sequence[Sheet] = ()
    """The sheets that are not label tables, and may be participant sheets."""
    unused: tuple[Path, ...] = ()
    """The tables that may hold labels, but were not used."""
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()

    @property
    def has_labels(self) -> bool:
        return any(table.has_labels for table in self.tables)

    @property
    def has_speakers(self) -> bool:
        return any(row.speaker for rows in self.readings.values() for row in rows.values())

    @property
    def is_corrected_list(self) -> bool:
        """Whether the table is a list of clips that XEmo wrote and the user has corrected."""
        return any(table.grid.sheet.is_clip_list for table in self.tables)

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(table.grid.sheet.path for table in self.tables))


def join_tables(tables: Sequence[LabelTable], index: FileIndex, progress: Progress) -> TableReadings:
    """Join the tables. Rows about the same clip add to each other, and it is an error if they disagree."""
    readings: dict[int, dict[Stretch, Reading]] = defaultdict(dict)
    unmatched, tied = [], list[str]()
    for table in tables:
        claims = after_voting(list(read_claims(table, index, progress)))
        tied += [claim.where for claim in claims if claim.is_tied]
        for claim, files in _with_own_files(claims):
            if not files:
                unmatched.append(f"{claim.where}: {claim.name or tr('no file name')}")
            elif len(files) > 1:
                check_one_recording(index, claim.name, files, claim.where)
            for place in files:
                earlier = readings[place].get(claim.stretch)
                readings[place][claim.stretch] = _merged(earlier, claim) if earlier else claim.reading
    about_ties = trn(
        "Raters disagree on {:,} clip, in {}, so the table gives it no label.",
        "Raters disagree on {:,} clips, such as in {}, so the table gives them no label.",
        len(tied),
    )
    return TableReadings(
        tables,
        {place: _clips_of(stretches) for place, stretches in readings.items()},
        tuple(unmatched),
        notes=tuple(about_ties.format(len(tied), where) for where in tied[:1]),
    )


def _with_own_files(claims: list[Claim]) -> Iterator[tuple[Claim, list[int]]]:
    """Yield each claim with those of its files that no other row names more closely."""
    closest: dict[int, int] = {}
    for claim in claims:
        for place in claim.files:
            closest[place] = max(closest.get(place, 0), claim.closeness)
    # If the row for `carl/1.wav` loses Anna's `1.wav` to her own row, then Carl's folder is missing,
    # and the row for `carl/2.wav` must not take her `2.wav` either.
    missing = {
        (_folder_of(claim.name), claim.closeness)
        for claim in claims
        for place in claim.files
        if claim.closeness < closest[place] and _folder_of(claim.name)
    }
    for claim in claims:
        is_missing = missing and (_folder_of(claim.name), claim.closeness) in missing
        yield claim, [] if is_missing else [at for at in claim.files if claim.closeness == closest[at]]


def _folder_of(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[0]


def _clips_of(stretches: dict[Stretch, Reading]) -> dict[Stretch, Reading]:
    """Sort a file's stretches. What is said of the whole file, such as its speaker, holds for each."""
    if len(stretches) == 1:
        return stretches
    whole = stretches.get(WHOLE, Reading())
    parts = sorted(stretches.keys() - {WHOLE}, key=lambda part: (part.span or (), part.channel or 0))
    return {part: stretches[part].over(whole) for part in parts}


def _merged(earlier: Reading, later: Claim) -> Reading:
    """Combine two rows about one clip, or raise `XemoError` if they disagree."""
    for role, problem in _DISAGREEMENTS.items():
        one, other = getattr(earlier, role), getattr(later.reading, role)
        if one and other and _sense(one, role) != _sense(other, role):
            raise XemoError(problem.format(later.name, one, earlier.where, other, later.where))
    return earlier.over(later.reading)


def _sense(text: str, role: str) -> object:
    """Return a value that is equal for two spellings of the same number, emotion or name."""
    number = parse_number(text)
    return number if number is not None else (role != "speaker" and meaning_of(text)) or folded(text)
