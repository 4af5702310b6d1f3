"""Reading each row of a label table as a claim about some recording."""

import filecmp
import re
from collections.abc import Iterator
from functools import cache
from operator import not_
from typing import NamedTuple

from xemo.corpus.reading import WHOLE, Reading, Stretch
from xemo.corpus.sources.label_tables.file_index import NO_MATCH, FileIndex
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.times import span_of
from xemo.corpus.spellings import Spellings, is_nobody
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.tables.headings import is_blank
from xemo.text.file_names import stem_of
from xemo.text.numbers import parse_number

_NAME_LIKE_A_BLANK = re.compile("NA|Na[nt]?")
"""Words for no value that may also be a speaker's name or initials."""


class Claim(NamedTuple):
    """What one row says, and which files it could be about."""

    where: str
    """The row's place, such as "labels.csv, row 5"."""
    name: str
    """The file's name as the row has it."""
    files: list[int]
    """The places in the listing of the files that the name fits."""
    closeness: int
    """How many parts of those files' paths the name gives."""
    stretch: Stretch
    reading: Reading
    rater: str = ""
    is_tied: bool = False
    """Whether the raters disagreed, so that the claim has no label."""


def read_claims(table: LabelTable, index: FileIndex, progress: Progress) -> Iterator[Claim]:
    """Yield a claim for each row. A row that cannot be understood is an error that names the row."""
    grid, kept, units = table.grid, table.other_columns, table.units
    raters = [place for place in kept if grid.is_headed(place, "rater")]
    hints = [grid.sheet.path.parent.name, *index.folders_of_split(grid.sheet.path.stem)]
    place_of_row, sheet_name, spellings = tr("{}, row {}"), grid.sheet.name, Spellings()

    # XEmo's own list holds only real values, so an `NA` in it is one, and perhaps a part of a name.
    is_empty = not_ if grid.sheet.is_clip_list else is_blank

    @cache
    def speaker_in(cell: str) -> str:
        is_missing = (is_blank(cell) and not _NAME_LIKE_A_BLANK.fullmatch(cell)) or is_nobody(cell)
        return "" if is_missing else spellings.first(cell)

    @cache
    def label_in(cell: str) -> str:
        return "" if is_blank(cell) else table.codes.get(cell, cell)

    for number, cells in grid.rows:
        progress.check()
        where, cell = place_of_row.format(sheet_name, number), table.by_role(cells)
        name, speaker = cell["file"], speaker_in(cell.get("speaker", ""))
        files, closeness = index.find(name) if name else NO_MATCH
        if len(files) > 1:
            files = index.choose(name, files, [*cells, *hints])
        if closeness < 2 and speaker and parse_number(speaker) is None:
            files = [place for place in files if not index.is_elsewhere(place, speaker)]
        if not files:
            yield Claim(where, name, [], 0, WHOLE, Reading())
            continue
        grid.check_width((number, cells))
        if len(files) > 1 and not re.search(r"[/\\]", name):
            check_one_recording(index, name, files, where)
        columns = {grid.headings[place]: cells[place] for place in kept if not is_empty(cells[place])}
        label, valence = label_in(cell.get("emotion", "")), label_in(cell.get("valence", ""))
        try:
            span = span_of(cell, units, index.listing.root / index.listing.audio[files[0]]) if units else None
        except XemoError as error:
            raise XemoError(f"{where}: {error}") from error
        stretch = Stretch(span, table.channels.get(cell.get("channel", "")))
        rater = next((cells[place] for place in raters if cells[place]), "") if raters else ""
        yield Claim(
            where, name, files, closeness, stretch, Reading(speaker, label, valence, columns, where), rater
        )


def check_one_recording(index: FileIndex, name: str, files: list[int], where: str) -> None:
    """Refuse a row that fits several files, unless they are copies, or one recording in two formats."""
    first, *others = names = [index.listing.audio[place] for place in files]
    root = index.listing.root
    if not all(
        stem_of(other) == stem_of(first) or filecmp.cmp(root / first, root / other, False) for other in others
    ):
        problem = tr("{}: “{}” could be any of {}. Put its folder before its name.")
        raise XemoError(problem.format(where, name, some_of(names)))
