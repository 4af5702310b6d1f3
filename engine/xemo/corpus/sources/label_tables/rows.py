"""What the rows of label tables say about each recording."""

import filecmp
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xemo.corpus.reading import WHOLE, Reading, Stretch
from xemo.corpus.sources.label_tables.exports import is_listing
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.raters import voted
from xemo.corpus.sources.label_tables.times import span_of
from xemo.corpus.spellings import Spellings, is_nobody
from xemo.errors import XemoError
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.headings import is_blank, rank_as
from xemo.tables.sheet import Sheet
from xemo.text.emotions import meaning_of
from xemo.text.file_names import stem_of
from xemo.text.numbers import parse_number
from xemo.text.spelling import folded

_DISAGREEMENTS = {
    "speaker": tr("Two rows disagree about {}: its speaker is “{}” in {}, and “{}” in {}. Keep one of them."),
    "label": tr("Two rows disagree about {}: its label is “{}” in {}, and “{}” in {}. Keep one of them."),
    "valence": tr("Two rows disagree about {}: its valence is “{}” in {}, and “{}” in {}. Keep one of them."),
}
_NAME = re.compile("NA|Na[nt]?")
"""Words for no value that a speaker may also be called."""


@dataclass(frozen=True)
class Tabled:
    tables: Sequence[LabelTable] = ()
    readings: dict[int, dict[Stretch, Reading]] = field(default_factory=dict)
    """By the file's place in the listing."""
    unmatched_rows: tuple[str, ...] = ()
    others: Sequence[Sheet] = ()
    """Sheets that name no files, and may be about the participants."""
    unused: tuple[Path, ...] = ()
    """Tables that may hold labels, and were not used."""
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    adds_to_names: bool = False
    """Whether a file that the tables give no label keeps the one in its name."""

    @property
    def has_labels(self) -> bool:
        return any(table.has_labels for table in self.tables)

    @property
    def has_speakers(self) -> bool:
        return any(row.speaker for rows in self.readings.values() for row in rows.values())

    @property
    def is_corrected_list(self) -> bool:
        return any(is_listing(table.grid) for table in self.tables)

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(table.grid.sheet.path for table in self.tables))


@dataclass(frozen=True, slots=True)
class _Claim:
    where: str
    name: str
    files: list[int]
    closeness: int
    part: Stretch
    reading: Reading
    rater: str = ""
    is_tied: bool = False


def join_tables(tables: Sequence[LabelTable], index: FileIndex, progress: Progress) -> Tabled:
    """Rows about the same clip add to each other, and must not contradict each other."""
    said: dict[int, dict[Stretch, _Claim]] = {}
    unmatched, tied = [], list[str]()
    for table in tables:
        claims = _after_voting(list(_claims(table, index, progress)))
        tied += [claim.where for claim in claims if claim.is_tied]
        closest: dict[int, int] = {}
        for claim in claims:
            for place in claim.files:
                closest[place] = max(closest.get(place, 0), claim.closeness)
        # Where `carl/1.wav` loses to the row for `anna/1.wav`, `carl/2.wav` is not Anna's either.
        absent = {
            (_folder_of(claim.name), claim.closeness)
            for claim in claims
            if _folder_of(claim.name) and any(claim.closeness < closest[place] for place in claim.files)
        }
        for claim in claims:
            here = not absent or (_folder_of(claim.name), claim.closeness) not in absent
            files = [place for place in claim.files if here and claim.closeness == closest[place]]
            if not files:
                unmatched.append(
                    f"{claim.where}: {claim.name}"
                    if claim.name
                    else tr("{}: no file name").format(claim.where)
                )
            _check_one_recording(index, claim.name, files, claim.where)
            for place in files:
                earlier = said.setdefault(place, {}).get(claim.part)
                said[place][claim.part] = _merged(earlier, claim) if earlier else claim
    readings = {}
    for place, parts in said.items():
        whole = parts.pop(WHOLE, None)
        # What is said of a whole file, such as its speaker, holds for the stretches of it.
        readings[place] = {
            part: parts[part].reading.over(whole.reading) if whole else parts[part].reading
            for part in sorted(parts, key=lambda part: (part.span or (), part.channel or 0))
        } or {WHOLE: whole.reading if whole else Reading()}
    about_ties = trn(
        "Raters disagree on {:,} clip, in {}, so the table gives it no label.",
        "Raters disagree on {:,} clips, such as in {}, so the table gives them no label.",
        len(tied),
    )
    notes = tuple(about_ties.format(len(tied), where) for where in tied[:1])
    return Tabled(tables, readings, tuple(unmatched), notes=notes)


def _after_voting(claims: list[_Claim]) -> list[_Claim]:
    kept, by_name = [claim for claim in claims if not claim.rater], defaultdict(list)
    for claim in filter(lambda claim: claim.rater, claims):
        by_name[claim.name, *claim.files].append(claim)
    for own in by_name.values():
        votes = voted([(claim.rater, claim.part, claim.reading) for claim in own])
        kept += [replace(own[first], reading=reading, is_tied=is_tied) for first, reading, is_tied in votes]
    return kept


def _folder_of(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[0]


def _claims(table: LabelTable, index: FileIndex, progress: Progress) -> Iterator[_Claim]:
    grid, kept = table.grid, table.other_columns
    last_heading = max(
        (place for place, heading in enumerate(grid.given) if heading), default=len(grid.given)
    )
    spellings, units = Spellings(), table.units
    raters = [place for place in kept if rank_as("rater", grid.given[place]) is not None]
    hints = [grid.sheet.path.parent.name, *index.folders_of_split(grid.sheet.path.stem)]
    for number, cells in grid.rows:
        progress.check()
        where = tr("{}, row {}").format(grid.sheet.name, number)
        cell = table.by_role(cells)
        name, speaker = cell["file"], cell.get("speaker", "")
        if (is_blank(speaker) and not _NAME.fullmatch(speaker)) or is_nobody(speaker):
            speaker = ""
        files, closeness = index.find(name) if name else ([], 0)
        if len(files) > 1:
            files = index.choose(name, files, [*cells, *hints])
        if closeness < 2 and speaker and parse_number(speaker) is None:
            files = [place for place in files if not index.is_elsewhere(place, speaker)]
        if not files:
            yield _Claim(where, name, [], 0, WHOLE, Reading())
            continue
        if grid.sheet.splits_at_commas and any(cells[last_heading + 1 :]):
            raise XemoError(
                tr(
                    "{} has more cells than there are headings. If a cell holds a comma, as in 3,5, put "
                    "it in quotation marks, or save the table as .xlsx."
                ).format(where)
            )
        if not re.search(r"[/\\]", name):
            _check_one_recording(index, name, files, where)
        label, valence = (
            "" if is_blank(cell.get(role, "")) else cell[role] for role in ("emotion", "valence")
        )
        columns = {grid.headings[place]: cells[place] for place in kept if cells[place]}
        reading = Reading(spellings.first(speaker), table.codes.get(label, label), valence, columns, where)
        try:
            span = span_of(cell, units, index.listing.root / index.listing.audio[files[0]]) if units else None
        except XemoError as error:
            raise XemoError(f"{where}: {error}") from error
        part = Stretch(span, table.channels.get(cell.get("channel", "")))
        rater = next(filter(None, (cells[place] for place in raters)), "")
        yield _Claim(where, name, files, closeness, part, reading, rater)


def _check_one_recording(index: FileIndex, name: str, files: list[int], where: str) -> None:
    """Several files may share a row only if they are copies, or one recording in two formats."""
    if len(files) < 2:
        return
    first, *others = names = [index.listing.audio[place] for place in files]
    root = index.listing.root
    if all(
        stem_of(other) == stem_of(first) or filecmp.cmp(root / first, root / other, False) for other in others
    ):
        return
    raise XemoError(
        tr("{}: “{}” could be any of {}. Put its folder before its name.").format(where, name, some_of(names))
    )


def _merged(earlier: _Claim, later: _Claim) -> _Claim:
    for role, problem in _DISAGREEMENTS.items():
        one, other = getattr(earlier.reading, role), getattr(later.reading, role)
        if one and other and _sense(one, role) != _sense(other, role):
            raise XemoError(problem.format(later.name, one, earlier.where, other, later.where))
    return replace(earlier, reading=earlier.reading.over(later.reading))


def _sense(text: str, role: str) -> object:
    number = parse_number(text)
    return number if number is not None else (role != "speaker" and meaning_of(text)) or folded(text)
