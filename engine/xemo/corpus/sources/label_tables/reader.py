"""Reading files as label tables for one folder's recordings."""

import re
from dataclasses import replace
from itertools import islice
from pathlib import Path

from xemo.annotations import tier_files as annotations
from xemo.corpus.listing import Listing
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.audacity import AUDACITY
from xemo.corpus.sources.label_tables.exports import marked_if_a_list
from xemo.corpus.sources.label_tables.file_column import find_file_columns
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.formats import read_sheets
from xemo.corpus.sources.label_tables.interpretation import table_of
from xemo.corpus.sources.label_tables.joining import TableReadings
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.templates import is_template, with_names
from xemo.corpus.sources.label_tables.times import which_unit
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.encodings import Decoder
from xemo.tables.grid import Grid, place_of
from xemo.tables.header import find_grid
from xemo.text.file_names import stem_of

_AFFIX = re.compile(r"[ ._-]+(labels?|emotions?|annotations?|regions)$", re.IGNORECASE)


class TableReader:
    """Reads tables by the user's settings."""

    def __init__(self, listing: Listing, settings: CorpusSettings, progress: Progress) -> None:
        self.index, self.settings, self.progress = FileIndex(listing), settings, progress
        self.decoder = Decoder(settings.encoding)

    def grids(self, path: Path) -> list[Grid]:
        """Return each of the file's sheets as rows under their headings."""
        sheets = read_sheets(path, self.decoder, self.progress)
        grids = [find_grid(sheet, self.index.is_named_in) for sheet in sheets if sheet.rows]
        grids = list(map(marked_if_a_list, grids))
        template = self.settings.columns.file
        if template and is_template(template):
            return [with_names(grid, template, self.index) for grid in grids]
        return grids

    def chosen_grids(self, path: Path) -> list[Grid]:
        """Return the grids of a file that the user chose, or say why it is of no use."""
        if path.suffix in annotations.SUFFIXES:
            raise XemoError(
                tr("{} is no table. It is read by itself, beside a recording of the same name.").format(
                    path.name
                )
            )
        grids = self.grids(path)
        if not any(grid.rows for grid in grids):
            raise XemoError(
                tr("{} has headings, but no rows.").format(path.name)
                if grids
                else tr("{} is empty.").format(path.name)
            )
        return grids

    def file_columns(self, grid: Grid) -> list[int]:
        """Return the column that names the files, followed by its rivals unless the user has chosen one."""
        if chosen := self.settings.columns.file or ("file" if grid.sheet.is_clip_list else ""):
            return [] if (place := place_of(grid, chosen)) is None else [place]
        return find_file_columns(grid, self.index)

    def table(self, grid: Grid) -> LabelTable | None:
        """Return the grid as a label table, or None if it is about none of the recordings."""
        if columns := self.file_columns(grid):
            return replace(table_of(grid, columns[0], self.settings), rival_file_columns=columns[1:])
        named = self._with_its_recording(grid)
        return table_of(named, len(grid.headings), self.settings) if named else None

    def questions_about(self, found: TableReadings) -> list[Question]:
        """Return the first doubt about the tables' columns of files, and the first about their times."""
        about_files = map(_which_file_column, found.tables)
        with_open_times = found.tables if self.settings.times is None else ()
        about_times = (which_unit(table, self.index) for table in with_open_times)
        return [each for asked in (about_files, about_times) for each in islice(filter(None, asked), 1)]

    def _with_its_recording(self, grid: Grid) -> Grid | None:
        """Add a column with the recording that the table is named after, if its rows are labelled times."""
        listing, path = self.index.listing, grid.sheet.path
        inside = path.relative_to(listing.root) if path.is_relative_to(listing.root) else Path(path.name)
        alone = grid.given == AUDACITY and len(listing.audio) == 1
        name = self.recording_of(inside.as_posix()) or (listing.audio[0] if alone else "")
        if not name or not (grid.has("emotion", "valence") and (grid.has("start") or len(grid.rows) == 1)):
            return None
        return grid.with_column("", [name] * len(grid.rows))

    def recording_of(self, name: str) -> str:
        """Return the recording that a file is named after, as `talk.txt` and `talk_labels.txt` are."""
        stem = stem_of(name)
        files = self.index.find(stem).files or self.index.find(_AFFIX.sub("", stem)).files
        stems = {stem_of(self.index.listing.audio[place]) for place in files}
        return self.index.listing.audio[files[0]] if len(stems) == 1 else ""


def _which_file_column(table: LabelTable) -> Question | None:
    """Return the question of which column names the recordings, if several could."""
    if not table.rival_file_columns:
        return None
    grid, columns = table.grid, [table.roles["file"], *table.rival_file_columns]
    headings = [grid.headings[column] for column in columns]
    text = tr("Several columns of {} could name the recordings: {}. Which one does? For now it is “{}”.")
    text = text.format(grid.sheet.name, some_of([f"“{each}”" for each in headings]), headings[0])
    answers = tuple(Answer(f"“{heading}”", "columns.file", heading) for heading in headings)
    return Question("columns.file", text, answers, proposed=answers[0])
