"""Reading the table that the user chose."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from xemo.annotations import tier_files as annotations
from xemo.corpus.listing import Listing, list_folder
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.columns import find_file_column
from xemo.corpus.sources.label_tables.encoding_question import encoding_question
from xemo.corpus.sources.label_tables.label_table import LabelTable
from xemo.corpus.sources.label_tables.reader import TableReader
from xemo.corpus.sources.label_tables.rows import Tabled, join_tables
from xemo.corpus.sources.label_tables.templates import guess_template, with_names
from xemo.corpus.suggest.table_kinds import is_about_people
from xemo.errors import XemoError
from xemo.language import some_of, tr
from xemo.progress import Progress
from xemo.questions import Question
from xemo.tables.grid import Grid, place_of


def read_chosen_table(listing: Listing, settings: CorpusSettings, progress: Progress) -> Tabled:
    assert settings.table
    path, reader = listing.root / settings.table, TableReader(listing, settings, progress)
    grids = chosen_grids(path, reader)
    encoding = encoding_question(reader.decoder, [grid.sheet.path for grid in grids])
    try:
        tabled = _joined(path, grids, reader)
    except XemoError as error:
        raise XemoError(
            f"{error} {encoding.text}" if encoding and encoding.is_open else str(error)
        ) from error
    return replace(tabled, questions=(*filter(None, [encoding]), *reader.questions.values()))


def preview_table(
    path: Path, folder: Path, settings: CorpusSettings, progress: Progress
) -> tuple[LabelTable, Question | None]:
    """The sheet that is likeliest to be meant, with the roles that are clear, and its possible encodings."""
    reader = TableReader(list_folder(folder, progress), settings, progress)
    grids = chosen_grids(path, reader)
    encoding = encoding_question(reader.decoder, [grid.sheet.path for grid in grids])
    for grid in grids:
        with suppress(XemoError):
            if table := reader.table(grid):
                return table, encoding
        if (column := find_file_column(grid, reader.index, settings.columns.file)) is not None:
            return LabelTable(grid, {"file": column}), encoding
    grid = next(grid for grid in grids if grid.rows)
    template = guess_template(grid, reader.index)
    return LabelTable(with_names(grid, template, reader.index) if template else grid, {}), encoding


def is_participant_sheet(path: Path, folder: Path, progress: Progress) -> bool:
    """Whether it is about people, and none of its sheets is a table of the recordings."""
    reader = TableReader(list_folder(folder, progress), CorpusSettings(), progress)
    grids = chosen_grids(path, reader)
    others = [grid for grid in grids if not is_about_people(grid, reader.index)]
    return len(others) < len(grids) and all(
        find_file_column(grid, reader.index, None) is None for grid in others
    )


def _joined(path: Path, grids: list[Grid], reader: TableReader) -> Tabled:
    listing = reader.index.listing
    found = [(grid, reader.table(grid)) for grid in grids]
    for _, heading in reader.settings.columns:
        if heading and all(place_of(table.grid if table else grid, heading) is None for grid, table in found):
            known = some_of([f"“{each}”" for grid in grids for each in grid.headings], 12)
            raise XemoError(tr("{} has no column “{}”. It has {}.").format(path.name, heading, known))
    tabled = join_tables(
        [reader.with_times(table) for _, table in found if table], reader.index, reader.progress
    )
    if tabled.readings:
        return replace(tabled, others=[grid.sheet for grid, table in found if not table])
    if any(map(reader.offer_join, grids)):
        return Tabled(unused=(path,))
    raise XemoError(
        tr(
            "No column of {} names the recordings in {}, such as {}. "
            "A label table needs a row for each recording, with its file name in one column. "
            "If this one has a row for each participant or visit, add it as the participant sheet."
        ).format(path.name, listing.root, listing.audio[0])
    )


def chosen_grids(path: Path, reader: TableReader) -> list[Grid]:
    if path.suffix in annotations.SUFFIXES:
        raise XemoError(
            tr("{} is no table. It is read by itself, beside a recording of the same name.").format(path.name)
        )
    grids = reader.grids(path)
    if not any(grid.rows for grid in grids):
        raise XemoError(
            tr("{} has headings, but no rows.").format(path.name)
            if grids
            else tr("{} is empty.").format(path.name)
        )
    return grids
