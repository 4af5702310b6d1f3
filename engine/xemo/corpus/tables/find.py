"""Reading the table that the user chose, or those that lie in the folder."""

from contextlib import suppress
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

from xemo.corpus import annotations
from xemo.corpus.listing import Listing, list_folder, stem_of, suffix_of
from xemo.corpus.report import some_of
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.tables.cells import WORKBOOKS
from xemo.corpus.tables.columns import Grid, find_file_column, find_grid, place_of
from xemo.corpus.tables.formats import read_sheets
from xemo.corpus.tables.headings import rank_as
from xemo.corpus.tables.matching import FileIndex
from xemo.corpus.tables.rows import Tabled, join_tables
from xemo.corpus.tables.speakers import speaker_columns
from xemo.corpus.tables.table import LabelTable, table_of
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.system.outputs import is_untouched_output

SUFFIXES = (".csv", ".tsv", ".parquet", *WORKBOOKS)
LISTING = "clips"
"""The kind of output that `xemo corpus` writes."""
_MOST_FOUND = 300
_MOST_FOUND_BYTES = 20 * 2**20


def read_chosen_table(listing: Listing, settings: CorpusSettings, progress: Progress) -> Tabled:
    assert settings.table
    path, index = listing.root / settings.table, FileIndex(listing)
    grids = _grids(path, index, progress)
    for _, heading in settings.columns:
        if heading and all(place_of(grid, heading) is None for grid in grids):
            known = some_of([f"“{each}”" for grid in grids for each in grid.headings], 12)
            raise XemoError(tr("{} has no column “{}”. It has {}.").format(path.name, heading, known))
    found = [(grid, _as_table(grid, index, settings)) for grid in grids]
    tabled = join_tables([table for _, table in found if table], index, progress)
    tabled = _with_speakers(tabled, [grid for grid, table in found if not table])
    if not tabled.readings:
        raise XemoError(
            tr(
                "No column of {} names the recordings in {}, such as {}. "
                "A label table needs a row for each recording, with its file name in one column."
            ).format(path.name, listing.root, listing.audio[0])
        )
    return tabled


def read_found_tables(listing: Listing, settings: CorpusSettings, progress: Progress) -> Tabled:
    """Tables that are about something else are passed over, as are XEmo's own results.

    Nobody asked for these, so a fault in one is reported and stops nothing.
    """
    paths = _candidates(listing)
    if not paths:
        return Tabled()
    index = FileIndex(listing)
    tables, others, problems, strangers = [], [], [], []
    allowance = _MOST_FOUND_BYTES
    for path in sorted(filter(Path.is_file, paths), key=lambda path: path.stat().st_size):
        if (allowance := allowance - path.stat().st_size) < 0:
            problems.append(tr("{} is large, so it is read only if you choose it.").format(path.name))
            continue
        try:
            grids = (find_grid(sheet, index) for sheet in read_sheets(path, progress))
            for grid in filterfalse(_is_own_export, grids):
                if not (table := _as_table(grid, index, settings)):
                    others.append(grid)
                if table and _describes_clips(table, index):
                    tables.append(table)
                elif grid.rows and _is_headed_as_labels(grid):
                    strangers.append(path)
        except XemoError as error:
            if path.suffix.lower() != ".txt":  # Most likely notes.
                problems.append(str(error))
    if listings := [table for table in tables if is_listing(table.grid)]:
        # Whether it was corrected or is merely old, nobody can tell.
        rivals = [table for table in tables if table.has_labels and not is_listing(table.grid)]
        if rivals or len(listings) > 1:
            tables = [table for table in tables if not is_listing(table.grid)]
            problem = tr("{} is a listing of the folder, and is not the only table with labels.")
            problems.append(problem.format(listings[0].grid.sheet.path.name))
    if strangers and not tables:
        problems.append(
            tr("{} names few or none of the recordings, such as {}.").format(
                strangers[0].name, listing.audio[0]
            )
        )
    try:
        tabled = join_tables(sorted(tables, key=lambda table: table.grid.sheet.path), index, progress)
    except XemoError as error:
        return Tabled(problem=str(error))
    return replace(_with_speakers(tabled, others), problem=next(iter(problems), ""))


def preview_table(path: Path, folder: Path, settings: CorpusSettings, progress: Progress) -> LabelTable:
    """The sheet that is likeliest to be meant, with as many of its roles as are clear."""
    index = FileIndex(list_folder(folder, progress))
    grids = _grids(path, index, progress)
    for grid in grids:
        if (column := find_file_column(grid, index, settings.columns.file)) is not None:
            with suppress(XemoError):
                return table_of(grid, column, settings)
            return LabelTable(grid, {"file": column})
    return LabelTable(grids[0], {})


def _grids(path: Path, index: FileIndex, progress: Progress) -> list[Grid]:
    if path.suffix in annotations.SUFFIXES:
        raise XemoError(
            tr("{} is no table. It is read by itself, beside a recording of the same name.").format(path.name)
        )
    grids = [find_grid(sheet, index) for sheet in read_sheets(path, progress) if sheet.rows]
    if not any(grid.rows for grid in grids):
        raise XemoError(
            tr("{} has headings, but no rows.").format(path.name)
            if grids
            else tr("{} is empty.").format(path.name)
        )
    return grids


def _as_table(grid: Grid, index: FileIndex, settings: CorpusSettings) -> LabelTable | None:
    column = find_file_column(grid, index, settings.columns.file)
    return None if column is None else table_of(grid, column, settings)


def _with_speakers(tabled: Tabled, grids: list[Grid]) -> Tabled:
    speakers: dict[str, dict[str, str]] = {}
    for grid in grids:
        for name, columns in speaker_columns(grid).items():
            speakers[name] = columns | speakers.get(name, {})
    return replace(tabled, speakers=speakers)


def _candidates(listing: Listing) -> list[Path]:
    recordings = set(map(stem_of, listing.audio)) if listing.others else set()

    def is_candidate(name: str) -> bool:
        *folders, file = name.split("/")
        if stem_of(name) in recordings:  # A transcript, or one recording's measurements.
            return False
        if suffix_of(file) == ".txt":
            return not folders or folders[-1] == "EmoEvaluation"
        return len(folders) <= 2 and (suffix_of(file) in SUFFIXES or file == "wav.scp")

    names = sorted(filter(is_candidate, listing.others), key=lambda name: name.count("/"))
    return [listing.root / name for name in names[:_MOST_FOUND]]


def _is_own_export(grid: Grid) -> bool:
    """Predictions must never come back as the truth, nor an untouched listing hide what has changed."""
    # One column such as `p_id` does not make a table of probabilities.
    marks = sum(heading.startswith("p_") for heading in grid.given)
    predictions = "label" in grid.given and marks + ("status" in grid.given) > 1
    signed = "model" in grid.given and any("XEmo" in cell for cell in grid.values(grid.given.index("model")))
    return predictions or signed or (is_listing(grid) and is_untouched_output(grid.sheet.path, LISTING))


def is_listing(grid: Grid) -> bool:
    """Also after its columns have been moved or retitled in another case."""
    headings = [heading.casefold() for heading in grid.given]
    if not {"file", "emotion", "valence", "status"} <= set(headings):
        return False
    as_written = headings[:5] == ["file", "speaker", "emotion", "valence", "status"]
    return as_written or "ok" in grid.values(headings.index("status"))


def _is_headed_as_labels(grid: Grid) -> bool:
    def has(role: str) -> bool:
        return any(rank_as(role, heading) is not None for heading in grid.given)

    return has("file") and (has("emotion") or has("valence"))


def _describes_clips(table: LabelTable, index: FileIndex) -> bool:
    names = table.grid.values(table.roles["file"])
    matched = sum(bool(index.find(name).files) for name in names)
    has_more = any(table.grid.given) and 1 < len(table.grid.headings) <= 50
    return (table.has_labels or has_more) and 2 * matched >= min(len(names), len(index.listing.audio))
