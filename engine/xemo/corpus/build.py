"""Building a manifest's rows from what each source says, and from the choice of who is who. Nothing guesses.

Where several sources give a value, the most specific one counts: an annotation or a table's row for the very
clip, then a table's row for the whole file, then the path.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from xemo.corpus.edits import with_sheet_values
from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Cell, Cells, Heading, JoinedSheet, Origin, Role, Row
from xemo.corpus.reading import WHOLE, Reading, Readings, Stretch
from xemo.corpus.spellings import is_nobody
from xemo.language import tr
from xemo.progress import Progress


@dataclass(frozen=True)
class People:
    """Says who each row is, and which entries of the participant sheets are theirs."""

    speakers: Sequence[Cell | None]
    participants: Sequence[str]
    """What the sheets call each row's participant, or an empty string for a row that they lack."""
    keys: Sequence[tuple[str, Sequence[str]]]
    """Each heading that tells a participant's entries apart, such as the visit's, with every row's value."""
    sheets: Sequence[JoinedSheet]
    interviewers: Collection[str] = ()
    """The speakers whose rows do not count."""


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
            stretch: of_path | cells_of(reading, Origin.TABLE)
            for stretch, reading in from_tables.get(place, {}).items()
        }
        if place in from_tiers:
            of_file = stretches.get(WHOLE, of_path)
            stretches = {
                Stretch(span): of_file | cells_of(reading, Origin.TIER)
                for span, reading in from_tiers[place].items()
            }
        size, modified, _ = listing.state_of(file)
        for stretch, cells in stretches.items() or [(WHOLE, of_path)]:
            rows.append(Row(file, stretch, cells, size, modified))
    return rows


def cells_of(reading: Reading, origin: Origin) -> dict[Heading, Cell]:
    """Return the values that a reading gives, as cells."""
    cells: dict[Heading, Cell] = {}
    if reading.speaker and not is_nobody(reading.speaker):
        cells[Role.SPEAKER] = Cell(reading.speaker, origin, reading.where)
    if reading.label:
        cells[Role.LABEL] = Cell(reading.label, origin, reading.where)
    if reading.valence:
        cells[Role.VALENCE] = Cell(reading.valence, origin, reading.where)
    for heading, value in reading.columns.items():
        if value:
            cells[heading] = Cell(value, origin, reading.where)
    return cells


def with_people(rows: Sequence[Row], people: People) -> list[Row]:
    """Give each row its speaker, and its values from the sheets. The row's own cells stand."""

    @cache
    def cells_for(participant: str, *keys: str) -> dict[Heading, Cell]:
        named = zip(people.keys, keys, strict=True)
        cells: Cells = {heading: Cell(key, Origin.NAME) for (heading, _), key in named if key}
        return with_sheet_values(cells, participant, people.sheets)

    reason, built = Cell(tr("it is the interviewer's"), Origin.NAME), []
    matches = zip(people.participants, *(values for _, values in people.keys), strict=True)
    for row, speaker, match in zip(rows, people.speakers, matches, strict=True):
        cells = {**cells_for(*match), **row.cells}
        if speaker:
            cells[Role.SPEAKER] = speaker
            if speaker.value in people.interviewers:
                cells[Role.LEFT_OUT] = reason
        built.append(row.with_cells(cells))
    return built


def with_columns(rows: Sequence[Row], columns: Mapping[str, Sequence[str]]) -> tuple[Row, ...]:
    """Add columns that were read from the names. Each has a value, or an empty string, for every row."""
    if not columns:
        return tuple(rows)
    cells = {value: Cell(value, Origin.NAME) for own in columns.values() for value in set(own)}
    return tuple(
        row.with_cells({**row.cells, **{name: cells[own[at]] for name, own in columns.items() if own[at]}})
        for at, row in enumerate(rows)
    )


def with_meetings(
    rows: Sequence[Row],
    listing: Listing,
    left_out: Mapping[str, Cells],
    tracks: Mapping[str, tuple[str, ...]],
) -> tuple[Row, ...]:
    """Give each meeting's row its separate tracks, and add a row with its cells for each file left out."""
    if not (left_out or tracks):
        return tuple(rows)
    rows = [replace(row, tracks=tracks[row.file]) if row.file in tracks else row for row in rows]
    for file, cells in left_out.items():
        size, modified, _ = listing.state_of(file)
        rows.append(Row(file, WHOLE, cells, size, modified))
    places = {file: place for place, file in enumerate(listing.audio)}
    return tuple(sorted(rows, key=lambda row: places[row.file]))
