"""Building a manifest's rows from what each source says. Nothing here guesses.

Where several sources give a value, the most specific one counts: an annotation or a table's row for the very
clip, then a table's row for the whole file, then the path.
"""

from collections.abc import Mapping, Sequence

from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Cell, Heading, Origin, Role, Row
from xemo.corpus.reading import WHOLE, Reading, Readings, Stretch
from xemo.corpus.spellings import is_nobody
from xemo.progress import Progress


def build_rows(
    listing: Listing,
    from_paths: Sequence[dict[Heading, Cell]],
    from_tables: Mapping[int, Mapping[Stretch, Reading]],
    from_tiers: Readings,
    progress: Progress,
) -> list[Row]:
    """Return a row for each file, or for each of its stretches. The sources go by the file's place."""
    rows = []
    for place, (file, of_path) in enumerate(zip(listing.audio, from_paths, strict=True)):
        progress.check()
        stretches = {
            stretch: {**of_path, **cells_of(reading, Origin.TABLE)}
            for stretch, reading in from_tables.get(place, {}).items()
        }
        if place in from_tiers:
            of_file = stretches.get(WHOLE, of_path)
            stretches = {
                Stretch(span): {**of_file, **cells_of(reading, Origin.TIER)}
                for span, reading in from_tiers[place].items()
            }
        rows += [Row(file, stretch, cells) for stretch, cells in (stretches or {WHOLE: of_path}).items()]
    return rows


def cells_of(reading: Reading, origin: Origin) -> dict[Heading, Cell]:
    """Return the values that a reading gives, as cells."""
    values: list[tuple[Heading, str]] = [
        (Role.SPEAKER, "" if is_nobody(reading.speaker) else reading.speaker),
        (Role.LABEL, reading.label),
        (Role.VALENCE, reading.valence),
        *reading.columns.items(),
    ]
    return {heading: Cell(value, origin, reading.where) for heading, value in values if value}


def with_files(
    rows: Sequence[Row],
    listing: Listing,
    left_out: Mapping[str, str],
    tracks: Mapping[str, tuple[str, ...]],
) -> tuple[Row, ...]:
    """Give each row its file's size, date and tracks, and add a row for each file that is left out."""
    spare = [Row(file, cells={Role.LEFT_OUT: Cell(why, Origin.SOUND)}) for file, why in left_out.items()]
    if spare:
        places = {file: place for place, file in enumerate(listing.audio)}
        rows = sorted([*rows, *spare], key=lambda row: places[row.file])
    states = (listing.state_of(row.file) for row in rows)
    return tuple(
        Row(row.file, row.stretch, row.cells, state.size, state.modified, tracks.get(row.file, ()))
        for row, state in zip(rows, states, strict=True)
    )
