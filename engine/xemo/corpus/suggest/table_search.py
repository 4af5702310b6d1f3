"""Looking through a folder's tables, and sorting them into label tables, other sheets and unused ones.

Nobody chose these tables, so a fault in one is reported and stops nothing.
"""

import re
from collections import defaultdict
from pathlib import Path

from xemo.corpus.sources.label_tables.exports import is_of_a_study, is_own_export, looks_like_predictions
from xemo.corpus.sources.label_tables.file_column import is_file_heading
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.suggest.table_kinds import is_about_people
from xemo.corpus.suggest.unused_tables import UnusedTable
from xemo.errors import XemoError
from xemo.language import tr
from xemo.tables.cells import SUFFIXES, UNREAD
from xemo.tables.grid import Grid
from xemo.tables.sheet import Sheet
from xemo.tables.turns import is_transcript_table
from xemo.text.file_names import suffix_of

_MOST_TABLES = 300
_MOST_BYTES = 20 * 2**20
_MOST_BYTES_OF_A_COMPANION = 2**20
_SAMPLED_COMPANIONS = 100
_MOST_COLUMNS_WITHOUT_LABELS = 50
_LABELS_IN_NAME = re.compile(r"label|emotion|annotation|meta|rating", re.IGNORECASE)
_TEXT = (".txt", ".lst", ".list")
_SELDOM_TABLES = (*_TEXT, ".json")
"""Most such files are notes, transcripts or settings, so the user is not told when they are passed over."""
_SEARCHED = {*SUFFIXES, *UNREAD, *_TEXT, ".scp"}


class TableSearch:
    """The tables in a folder, by kind. A companion is a file that is named after one recording."""

    def __init__(self, reader: TableReader) -> None:
        self._reader, self._listing = reader, reader.index.listing
        self._bytes_left = _MOST_BYTES
        self.tables: list[LabelTable] = []
        """The label tables that have a column of file names."""
        self.companions: list[LabelTable] = []
        """The label tables that belong to the recording of the same name, as Audacity's do."""
        self.other_sheets: list[Sheet] = []
        self.unused: list[UnusedTable] = []
        self._search()

    def _search(self) -> None:
        """Read the folder's likely tables, smallest first, and then the companions of single recordings."""
        root = self._listing.root
        chosen = {(root / path).resolve() for path in self._reader.settings.files.values()}
        names = [name for name in self._listing.others if suffix_of(name) in _SEARCHED]
        tables, companions = [], defaultdict(list)
        for name in sorted(names, key=lambda name: (suffix_of(name) in _SELDOM_TABLES, name.count("/"))):
            *folders, file = name.split("/")
            path, suffix = root / name, suffix_of(name)
            if chosen and path.resolve() in chosen:
                continue
            if file == "wav.scp" or folders[-1:] == ["EmoEvaluation"]:
                tables.append(path)
            elif suffix in UNREAD:
                self._pass_over([path], tr("XEmo cannot read this kind. Export it as CSV or .xlsx."))
            elif self._reader.recording_of(name):
                companions[suffix].append(path)
            elif suffix in SUFFIXES or (suffix in _TEXT and (not folders or _LABELS_IN_NAME.search(file))):
                tables.append(path)
        for path in sorted(filter(Path.is_file, tables[:_MOST_TABLES]), key=lambda path: path.stat().st_size):
            self._read(path, is_companion=False)
        too_many = tr("Only {} tables are read without being chosen.").format(_MOST_TABLES)
        self._pass_over(tables[_MOST_TABLES:], too_many)
        for paths in companions.values():
            self._read_companions(paths)

    def _read_companions(self, paths: list[Path]) -> None:
        """Read files of one extension. There may be very many, so a sample has to show labels first."""
        sample = paths[:: 1 + len(paths) // _SAMPLED_COMPANIONS]
        before = len(self.tables) + len(self.companions)
        for path in filter(Path.is_file, sample):
            self._read(path, is_companion=True)
        rest = sorted(set(paths).difference(sample))
        if len(self.tables) + len(self.companions) > before:
            for path in filter(Path.is_file, rest):
                self._read(path, is_companion=True)
        elif any(each.path in sample for each in self.unused):
            self._pass_over(rest, tr("Others of the kind hold no labels."))

    def _read(self, path: Path, is_companion: bool) -> None:
        """Read one file and sort its grids, unless it is too large or XEmo wrote it."""
        size, suffix = path.stat().st_size, path.suffix.lower()
        may_be_a_transcript = is_companion and suffix in _SELDOM_TABLES
        if size > (_MOST_BYTES_OF_A_COMPANION if is_companion else self._bytes_left):
            if not may_be_a_transcript:
                reason = tr("It is large, so it is read only if you choose it.")
                self.unused.append(UnusedTable(path, reason, not is_companion, True, is_large=True))
            return
        self._bytes_left -= size
        try:
            grids = self._reader.grids(path)
            if any(map(is_of_a_study, grids)):
                self.unused.append(UnusedTable(path, tr("XEmo wrote it.")))
                return
            for grid in grids:
                self._sort(grid, is_companion)
        except XemoError as error:
            if suffix not in _TEXT and not may_be_a_transcript:
                self.unused.append(UnusedTable(path, str(error), may_hold_labels=True))

    def _sort(self, grid: Grid, is_companion: bool) -> None:
        """File a grid as a label table, another sheet or an unused table. A transcript is ignored."""
        path = grid.sheet.path
        if is_own_export(grid):
            self.unused.append(UnusedTable(path, tr("XEmo wrote it.")))
        elif is_transcript_table(grid.sheet):
            return
        elif not grid.rows:
            self._pass_over([] if is_companion else [path], tr("It has headings, but no rows."))
        elif looks_like_predictions(grid):
            self.unused.append(UnusedTable(path, tr("It seems to hold a model's predictions."), True, True))
        elif not is_companion and is_about_people(grid, self._reader.index):
            self.other_sheets.append(grid.sheet)
        elif table := self._reader.table(grid):
            self._add(table, names_its_files=table.grid is grid)
        elif is_companion:
            self._pass_over([] if grid.has("words") else [path], tr("It has no labels for its recording."))
        elif grid.has("emotion") or (grid.has("valence") and any(map(is_file_heading, grid.given))):
            reason = tr("It names none of the recordings, such as {}.").format(self._listing.audio[0])
            self.unused.append(UnusedTable(path, reason, may_hold_labels=True))
        elif grid.has("speaker", "valence") or path.suffix.lower() not in _SELDOM_TABLES:
            self.other_sheets.append(grid.sheet)

    def _add(self, table: LabelTable, names_its_files: bool) -> None:
        """Keep a label table, unless it seems to be about other recordings."""
        if not names_its_files:
            self.companions.append(table)
        elif not (reason := self._why_unrelated(table)):
            self.tables.append(table)
        elif table.has_labels:
            self.unused.append(UnusedTable(table.grid.sheet.path, reason, True, True))
        else:
            self._pass_over([table.grid.sheet.path], reason)

    def _why_unrelated(self, table: LabelTable) -> str:
        """Say why a table that names some of the recordings is not taken to describe them, if so."""
        grid = table.grid
        names = {cells[table.roles["file"]] for _, cells in grid.rows} - {""}
        matched = [name for name in names if self._reader.index.find(name).files]
        if not table.has_labels:
            if not (any(grid.given) and 1 < len(grid.headings) <= _MOST_COLUMNS_WITHOUT_LABELS):
                return tr("It has no labels.")
            if not table.roles.keys() & {"start", "channel"} and len(grid.rows) > 2 * len(names):
                return tr("It has no labels, and several rows for each recording.")
        names_most = 2 * len(matched) >= min(len(names), len(self._listing.audio))
        return "" if names_most else tr("It names few of the recordings.")

    def _pass_over(self, paths: list[Path], reason: str) -> None:
        """Record these files as unused, apart from those of kinds that are seldom tables."""
        self.unused += [
            UnusedTable(path, reason) for path in paths if path.suffix.lower() not in _SELDOM_TABLES
        ]
