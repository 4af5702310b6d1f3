"""What the rows of label tables say about each recording."""

import filecmp
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xemo.audio.decode import Span
from xemo.corpus.emotions import folded, meaning_of
from xemo.corpus.listing import stem_of
from xemo.corpus.numbers import parse_number, parse_seconds
from xemo.corpus.reading import Reading, Readings
from xemo.corpus.report import some_of
from xemo.corpus.spellings import Spellings
from xemo.corpus.tables.headings import is_blank
from xemo.corpus.tables.matching import FileIndex
from xemo.corpus.tables.table import LabelTable
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress

_TO_THE_END = 7 * 24 * 3600.0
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
    readings: Readings = field(default_factory=dict)
    unmatched_rows: tuple[str, ...] = ()
    speakers: dict[str, dict[str, str]] = field(default_factory=dict)
    """Columns that hold for all of a speaker's clips, by `speaker_key`."""
    problem: str = ""
    """Why a table that was found in the folder was not used."""

    @property
    def paths(self) -> tuple[Path, ...]:
        return tuple(dict.fromkeys(table.grid.sheet.path for table in self.tables))


@dataclass(frozen=True, slots=True)
class _Claim:
    where: str
    name: str
    files: list[int]
    closeness: int
    span: Span | None
    reading: Reading


def join_tables(tables: Sequence[LabelTable], index: FileIndex, progress: Progress) -> Tabled:
    """Rows about the same clip add to each other, and must not contradict each other."""
    said: dict[int, dict[Span | None, _Claim]] = {}
    unmatched = []
    for table in tables:
        claims = list(_claims(table, index, progress))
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
                earlier = said.setdefault(place, {}).get(claim.span)
                said[place][claim.span] = _merged(earlier, claim) if earlier else claim
    readings: Readings = {}
    for place, spans in said.items():
        whole = spans.pop(None, None)
        # What is said of a whole file, such as its speaker, holds for the stretches of it.
        readings[place] = {
            span: spans[span].reading.over(whole.reading) if whole else spans[span].reading
            for span in sorted(filter(None, spans))
        } or {None: whole.reading if whole else Reading()}
    return Tabled(tables, readings, tuple(unmatched))


def _folder_of(name: str) -> str:
    return name.replace("\\", "/").rpartition("/")[0]


def _claims(table: LabelTable, index: FileIndex, progress: Progress) -> Iterator[_Claim]:
    grid, roles, kept = table.grid, table.roles, table.other_columns
    last_heading = max(
        (place for place, heading in enumerate(grid.given) if heading), default=len(grid.given)
    )
    spellings, units = Spellings(), (table.seconds_in("start"), table.seconds_in("end"))
    for number, cells in grid.rows:
        progress.check()
        where = tr("{}, row {}").format(grid.sheet.name, number)
        cell = {role: cells[place] for role, place in roles.items()}
        name, speaker = cell["file"], cell.get("speaker", "")
        if is_blank(speaker) and not _NAME.fullmatch(speaker):
            speaker = ""
        files, closeness = index.find(name) if name else ([], 0)
        if len(files) > 1:
            files = index.choose(name, files, [*cells, grid.sheet.path.parent.name])
        if closeness < 2 and speaker and parse_number(speaker) is None:
            files = [place for place in files if not index.is_elsewhere(place, speaker)]
        if not files:
            yield _Claim(where, name, [], 0, None, Reading())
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
        reading = Reading(spellings.first(speaker), label, valence, columns)
        span = _span(cell["start"], cell["end"], units, where) if "start" in cell else None
        yield _Claim(where, name, files, closeness, span, reading)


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


def _span(start: str, end: str, units: tuple[float, float], where: str) -> Span | None:
    first = 0.0 if is_blank(start) and is_blank(end) else parse_seconds(start)
    is_open = is_blank(end) or end == "-1"
    last = _TO_THE_END if is_open else parse_seconds(end)
    if first is None or last is None:
        raise XemoError(
            tr("{}: “{}” is not a time. Give it in seconds.").format(where, start if first is None else end)
        )
    first, last = first * units[0], last if is_open else last * units[1]
    if not 0 <= first < last:
        raise XemoError(tr("{}: a clip cannot start at {} and end at {}.").format(where, start, end))
    return None if (first, last) == (0, _TO_THE_END) else (first, last)


def _merged(earlier: _Claim, later: _Claim) -> _Claim:
    for role, problem in _DISAGREEMENTS.items():
        one, other = getattr(earlier.reading, role), getattr(later.reading, role)
        if one and other and _sense(one, role) != _sense(other, role):
            raise XemoError(problem.format(later.name, one, earlier.where, other, later.where))
    return replace(earlier, reading=earlier.reading.over(later.reading))


def _sense(text: str, role: str) -> object:
    number = parse_number(text)
    return number if number is not None else (role != "speaker" and meaning_of(text)) or folded(text)
