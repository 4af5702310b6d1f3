"""Reading the table that the user chose."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xemo.corpus.listing import list_folder
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.corpus.sources.label_tables.joining import TableReadings, join_tables
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.grid import Grid, check_heading


def read_chosen_table(path: Path, reader: TableReader) -> TableReadings:
    """Read the table and join it to the recordings. Any fault in it is an error."""
    grids = reader.chosen_grids(path)
    encoding = encoding_question(reader.decoder, [grid.sheet.path for grid in grids])
    try:
        joined = _joined(path, grids, reader)
    except XemoError as error:
        raise XemoError(
            f"{error} {encoding.text}" if encoding and encoding.is_open else str(error)
        ) from error
    return replace(joined, questions=(*filter(None, [encoding]), *reader.questions_about(joined)))


def preview_table(
    path: Path, folder: Path, settings: CorpusSettings, progress: Progress
) -> tuple[LabelTable, Question | None]:
    """Return the first sheet that names recordings, with its roles, and any question on its encoding."""
    reader = TableReader(list_folder(folder, progress), settings, progress)
    grids = reader.chosen_grids(path)
    encoding = encoding_question(reader.decoder, [grid.sheet.path for grid in grids])
    for grid in grids:
        with suppress(XemoError):
            if table := reader.table(grid):
                return table, encoding
        if columns := reader.file_columns(grid):
            return LabelTable(grid, {"file": columns[0]}), encoding
    return LabelTable(next(grid for grid in grids if grid.rows), {}), encoding


def _joined(path: Path, grids: list[Grid], reader: TableReader) -> TableReadings:
    """Join the sheets that name recordings. The others may be participant sheets."""
    listing = reader.index.listing
    found = [(grid, reader.table(grid)) for grid in grids]
    for _, heading in reader.settings.columns:
        if heading:
            check_heading([table.grid if table else grid for grid, table in found], heading)
    joined = join_tables([table for _, table in found if table], reader.index, reader.progress)
    if joined.readings:
        return replace(joined, other_sheets=[grid.sheet for grid, table in found if not table])
    raise XemoError(
        tr(
            "No column of {} names the recordings in {}, such as {}. "
            "A label table needs a row for each recording, with its file name in one column. "
            "If this one has a row for each participant or visit, add it as the participant sheet."
        ).format(path.name, listing.root, listing.audio[0])
    )
