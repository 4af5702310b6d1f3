"""From a file to label tables, for one folder's recordings."""

import re
from pathlib import Path

from xemo.corpus.listing import Listing
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.columns import find_file_column
from xemo.corpus.sources.label_tables.file_index import FileIndex
from xemo.corpus.sources.label_tables.formats import AUDACITY, read_sheets
from xemo.corpus.sources.label_tables.label_table import LabelTable, table_of
from xemo.corpus.sources.label_tables.templates import guess_template, is_template, with_names
from xemo.corpus.sources.label_tables.times import fitted, timed
from xemo.language import tr
from xemo.progress import Progress
from xemo.questions import Answer, Question
from xemo.tables.encodings import Decoder
from xemo.tables.grid import Grid
from xemo.tables.header import find_grid
from xemo.text.file_names import stem_of

_AFFIX = re.compile(r"[ ._-]+(labels?|emotions?|annotations?|regions)$", re.IGNORECASE)


class TableReader:
    """It keeps the questions that its guesses raise."""

    def __init__(self, listing: Listing, settings: CorpusSettings, progress: Progress) -> None:
        self.index, self.settings, self.progress = FileIndex(listing), settings, progress
        self.decoder = Decoder(settings.encoding)
        self.questions: dict[str, Question] = {}
        self.guessed: list[Path] = []
        """The tables that wait for the user to confirm how they join the files."""

    def grids(self, path: Path) -> list[Grid]:
        sheets = read_sheets(path, self.decoder, self.progress)
        grids = [find_grid(sheet, self.index.is_named_in) for sheet in sheets if sheet.rows]
        template = self.settings.columns.file
        if template and is_template(template):
            return [with_names(grid, template, self.index) for grid in grids]
        return grids

    def table(self, grid: Grid) -> LabelTable | None:
        """None where it is about none of the recordings."""
        column = find_file_column(grid, self.index, self.settings.columns.file)
        if column is None and (named := self.with_its_recording(grid)):
            grid, column = named, len(grid.headings)
        return None if column is None else table_of(grid, column, self.settings)

    def with_its_recording(self, grid: Grid) -> Grid | None:
        """Rows of intervals need not name the recording that the file is called after."""
        listing, path = self.index.listing, grid.sheet.path
        inside = path.relative_to(listing.root) if path.is_relative_to(listing.root) else Path(path.name)
        alone = grid.given == AUDACITY and len(listing.audio) == 1
        name = self.recording_of(inside.as_posix()) or (listing.audio[0] if alone else "")
        if not name or not (grid.has("emotion", "valence") and (grid.has("start") or len(grid.rows) == 1)):
            return None
        return grid.with_column("", [name] * len(grid.rows))

    def recording_of(self, name: str) -> str:
        """The one that a file is called after, as `talk.txt` and `labels/talk_labels.txt` are."""
        stem = stem_of(name)
        files = self.index.find(stem).files or self.index.find(_AFFIX.sub("", stem)).files
        stems = {stem_of(self.index.listing.audio[place]) for place in files}
        return self.index.listing.audio[files[0]] if len(stems) == 1 else ""

    def with_times(self, table: LabelTable) -> LabelTable:
        if self.settings.times is not None:
            return timed(table, self.settings.times)
        table, question = fitted(table, self.index)
        if question:
            self.questions.setdefault(question.topic, question)
        return table

    def offer_join(self, grid: Grid) -> bool:
        """Whether the names of the files can be made of its cells, which the user is then asked."""
        if not (grid.rows and grid.has("emotion", "valence")) or self.settings.columns.file:
            return False
        if not (template := guess_template(grid, self.index)):
            return False
        text = tr("{} is not used yet: no column names the recordings. Are their names made up as {}?")
        answers = Answer(tr("Yes"), "columns.file", template), Answer(tr("No, use no table"), "table", "")
        self.questions.setdefault("join", Question("table", text.format(grid.sheet.name, template), answers))
        self.guessed.append(grid.sheet.path)
        return True
