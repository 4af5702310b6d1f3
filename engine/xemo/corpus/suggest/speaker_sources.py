"""The speakers that each source proposes. A function returns None where its source has nothing to say."""

from collections.abc import Sequence
from dataclasses import replace

from xemo.corpus.manifest import Origin, Role, Row
from xemo.corpus.participants import people
from xemo.corpus.reading import WHOLE
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.label_tables.joining import TableReadings
from xemo.corpus.sources.name_parts import joined_values, parts_of
from xemo.corpus.sources.patterns import PathPattern
from xemo.corpus.spellings import speaker_key
from xemo.corpus.suggest.evidence import determines
from xemo.corpus.suggest.names import Names
from xemo.corpus.suggest.paths import PathReadings
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.corpus.suggest.speakers import Basis, Speakers, speaker_cells


def by_chosen_parts(names: Names, settings: CorpusSettings) -> Speakers | None:
    """Read the speakers from the parts of the names that the user has ticked."""
    if not settings.speaker_columns:
        return None
    columns = names.parts.named(settings.speaker_columns)
    cells = speaker_cells(joined_values(columns), Origin.NAME)
    return Speakers(Basis.CHOSEN_PARTS, cells, tuple(column.heading for column in columns))


def by_known_paths(paths: PathReadings, settings: CorpusSettings) -> Speakers | None:
    """Read the speakers by a public corpus's layout, or by the user's pattern or level of folders."""
    if paths.public_corpus:
        return _as_read(paths, Basis.LAYOUT)
    if settings.speaker_folders or (settings.pattern and "speaker" in PathPattern(settings.pattern).fields):
        return _as_read(paths, Basis.CHOSEN_PATHS)
    return None


def left_to_tables(tables: TableReadings, files: int) -> Speakers | None:
    """Give the paths no speakers where a label table has some. It may call them by quite other names."""
    return Speakers(Basis.TABLE, [None] * files) if tables.has_speakers else None


def by_folders(paths: PathReadings, names: Names) -> Speakers | None:
    """Propose the folders that look like speakers, unless they are visits or hold several people's codes."""
    speakers = _as_read(paths, Basis.FOLDERS)
    if not (distinct := set(speakers.names) - {""}):
        return None
    visit_keys = {key for _, key in names.visits.parts}
    with_a_visit = sum(any(part.key in visit_keys for part in parts_of(name)) for name in distinct)
    # In `Berlin/P01`, `Berlin/P02` and `Paris/P03`, the codes are the people.
    holds_several_codes = any(
        determines(column.keys, speakers.names) and not determines(speakers.names, column.keys)
        for column in names.parts.columns.values()
        if column.has_personal_codes
    )
    are_people = 2 * with_a_visit <= len(distinct) and not holds_several_codes
    return speakers if are_people or paths.lookalikes else None


def by_tables_and_tiers(
    rows: Sequence[Row], tables: TableReadings, files: Sequence[str], of_paths: Speakers
) -> Speakers | None:
    """Take the speakers that the rows have from tables and annotations. The other rows keep their paths'.

    A tier's name that is only a role gets its file's own speaker before it, as in `P01 Interviewer`.
    """
    named = [row.cells.get(Role.SPEAKER) for row in rows]
    if not any(named):
        return None
    speakers = Speakers(
        Basis.TABLE, [cell or other for cell, other in zip(named, of_paths.cells, strict=True)]
    )
    if all(cell.origin is Origin.TABLE for cell in named if cell):
        return speakers
    of_files = {files[place]: own[WHOLE].speaker for place, own in tables.readings.items() if WHOLE in own}
    owners = [of_files.get(row.file) or name for row, name in zip(rows, of_paths.names, strict=True)]
    return _with_owners(speakers, rows, owners)


def by_sheet(sheet: SheetMatch, rows: Sequence[Row], before: Speakers) -> Speakers:
    """Make the sheet's participants the speakers. `before` is the reading that holds without the sheet.

    Speakers that were stated keep their names, unless several participants share one.
    """
    listed = [sheet.participants.get(place, "") for place in range(len(rows))]
    if before.basis is Basis.CHOSEN_PARTS and determines(listed, before.names):
        return replace(before, cells=before.renamed(_as_listed(listed, before), Origin.NAME))
    if before.basis.is_stated:
        return _with_owners(before, rows, listed)
    # The name made the match, so the speaker stays when the sheet's values are replaced.
    return Speakers(Basis.SHEET, before.renamed(_as_listed(listed, before), Origin.NAME), sheet.own_parts)


def _as_read(paths: PathReadings, basis: Basis) -> Speakers:
    """Return the speakers just as the paths give them, with any question about them."""
    question = paths.about_speakers
    names = [reading.speaker for reading in paths.readings]
    return Speakers(basis, speaker_cells(names, Origin.FOLDER if question else paths.origin), (), question)


def _with_owners(speakers: Speakers, rows: Sequence[Row], owners: Sequence[str]) -> Speakers:
    """Tell apart the bearers of a role, such as `participant`, by whose recording each row is from."""
    names = people(list(zip((row.file for row in rows), owners, speakers.names, strict=True)))
    return replace(speakers, cells=speakers.renamed(names, Origin.NAME))


def _as_listed(listed: Sequence[str], before: Speakers) -> list[str]:
    """Return each row's participant, spelt as the sheet does unless a folder has that very name."""
    pairs = sorted(set(zip(listed, before.names, strict=True)))
    folders = {cell.value for cell in before.cells if cell and cell.origin is Origin.FOLDER}
    spelt = {
        owner: name for owner, name in pairs if name in folders and speaker_key(name) == speaker_key(owner)
    }
    # A recording with no row keeps the speaker that its name gives, if that is nobody else's and the sheet
    # agrees with the names on who is one person.
    taken = {speaker_key(name) for pair in pairs if pair[0] for name in pair}
    are_people = determines(before.names, listed)
    return [
        spelt.get(owner, owner) or (name if are_people and speaker_key(name) not in taken else "")
        for owner, name in zip(listed, before.names, strict=True)
    ]
