"""Proposing who is who: each row's speaker, from the paths and then from the participant sheets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from xemo.corpus.edits import with_sheet_values
from xemo.corpus.manifest import Cell, Heading, Origin, Role, Row, values_of
from xemo.corpus.participants import people
from xemo.corpus.roles import names_an_interviewer
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.name_parts import Kind, NameParts, joined_values
from xemo.corpus.sources.patterns import PathPattern
from xemo.corpus.spellings import speaker_key
from xemo.corpus.suggest.evidence import determines, values_by
from xemo.corpus.suggest.paths import PathReadings
from xemo.corpus.suggest.shared_codes import SharedCodes
from xemo.corpus.suggest.sheet_match import SheetMatch
from xemo.corpus.suggest.sheets import ProposedSheets
from xemo.corpus.suggest.speaker_names import Speakers, folders_are_speakers, propose_speakers
from xemo.corpus.suggest.visits import Visits
from xemo.language import tr
from xemo.questions import Question


def speakers_are_given(paths: PathReadings, settings: CorpusSettings) -> bool:
    """Tell whether the user, or a public corpus's layout, has said where in the paths the speakers are."""
    by_pattern = settings.pattern and "speaker" in PathPattern(settings.pattern).fields
    return bool(paths.public_corpus or by_pattern or settings.speaker_columns or settings.speaker_folders)


def speakers_in_paths(
    paths: PathReadings, names: NameParts, visits: Visits, has_groups: bool, settings: CorpusSettings
) -> Speakers:
    """Propose each file's speaker from its path alone. What the user has said comes first."""
    if settings.speaker_columns:
        columns = names.named(settings.speaker_columns)
        return Speakers(joined_values(columns), Origin.NAME, columns, are_given=True)
    read = [reading.speaker for reading in paths.readings]
    about_folders = next((each for each in paths.questions if each.topic == "speaker_folders"), None)
    origin = Origin.FOLDER if about_folders else paths.origin
    if speakers_are_given(paths, settings):
        return Speakers(read, origin, (), about_folders, are_given=True)
    if (paths.lookalikes and any(read)) or folders_are_speakers(read, names, visits):
        return Speakers(read, origin, (), about_folders)
    speakers = propose_speakers(names, visits, has_groups, settings.speaker_names)
    if settings.speaker_folders == "" and any(map(names.is_in_folders, speakers.columns)):
        speakers = Speakers([""] * len(read), Origin.NAME)
    # The user may still say that a level of folders is the speakers.
    closed = about_folders and replace(about_folders, is_open=False)
    return replace(speakers, question=speakers.question or closed)


def with_roles_apart(rows: Sequence[Row], owners: Mapping[str, str]) -> list[Row]:
    """Put the file's own speaker before a tier's name that is only a role, as in `P01 Interviewer`."""
    named = people([(row.file, owners[row.file], row.value(Role.SPEAKER)) for row in rows])
    return [
        row if name == row.value(Role.SPEAKER) else _with_speaker(row, Cell(name, Origin.TIER))
        for row, name in zip(rows, named, strict=True)
    ]


def with_sheets(rows: Sequence[Row], sheets: ProposedSheets, keeps_speakers: bool) -> list[Row]:
    """Give each row its participant and its values from the sheets.

    With `keeps_speakers`, the speakers are not renamed as the sheet spells them.
    """
    main = sheets.matches[0]
    participants = [main.participants.get(place, "") for place in range(len(rows))]
    speakers = _speakers_beside(main, rows, participants, keeps_speakers)
    key_columns = [item for match in reversed(sheets.matches) for item in match.keys.items()]

    @cache
    def from_sheets(participant: str, keys: tuple[str, ...]) -> dict[Heading, Cell]:
        cells: dict[Heading, Cell] = {}
        for (heading, _), key in zip(key_columns, keys, strict=True):
            if key:
                cells[heading] = Cell(key, Origin.NAME)
        return with_sheet_values(cells, participant, sheets.joined)

    joined = []
    for place, (row, speaker) in enumerate(zip(rows, speakers, strict=True)):
        participant = participants[place] or _in_further_sheets(sheets, place)
        cells = {**from_sheets(participant, tuple(keys[place] for _, keys in key_columns)), **row.cells}
        if speaker != row.value(Role.SPEAKER):
            # The name made the match, so the speaker stays when the sheet's values are replaced.
            cells[Role.SPEAKER] = Cell(speaker, Origin.NAME)
        joined.append(row.with_cells(cells))
    return joined


def with_shared_codes_split(
    rows: list[Row], evidence: SharedCodes, settings: CorpusSettings, may_ask: bool
) -> tuple[list[Row], Question | None]:
    """Tell apart the people who share a code, as the user has said or else as XEmo proposes and asks."""
    question, split_by = None, settings.split_by
    if split_by is None and may_ask and (question := evidence.question()) and question.proposed:
        split_by = question.proposed.value
    if settings.speaker_names == "grouped":
        leading = [part.heading for part in evidence.leading_parts()]
        split_by = "+".join(dict.fromkeys([*leading, *(split_by or "").split("+")]))
    if not (parts := evidence.names.named(split_by or "")):
        return rows, question
    speakers = evidence.split(parts)
    shared = {code for code, own in values_by(evidence.speakers, speakers).items() if len(own) > 1}
    # A family's row holds for the mother and the child. But nobody can tell which site's P01 a row is about,
    # and a row that was found by the first half of `P01-001` is nobody's.
    unmatched: set[str] = set()
    unexplained = [part for part in parts if part.heading not in evidence.explained_parts]
    if any(part.position < evidence.position and not part.is_mostly(Kind.ROLE) for part in unexplained):
        unmatched = shared
    if any(part.position > evidence.position and part.is_mostly(Kind.NUMBER) for part in unexplained):
        unmatched = set(evidence.speakers)
    has_participants = not all(map(names_an_interviewer, set(speakers)))
    split = []
    for row, speaker in zip(rows, speakers, strict=True):
        if row.value(Role.SPEAKER) in unmatched:
            row = row.with_cells(with_sheet_values(row.cells, "", ()))
        if speaker != row.value(Role.SPEAKER):
            row = _with_speaker(row, Cell(speaker, Origin.NAME))
        if names_an_interviewer(speaker) and has_participants:
            reason = Cell(tr("it is the interviewer's"), Origin.NAME)
            row = row.with_cells({**row.cells, Role.LEFT_OUT: reason})
        split.append(row)
    return split, question


def _speakers_beside(
    main: SheetMatch, rows: Sequence[Row], participants: Sequence[str], keeps_speakers: bool
) -> list[str]:
    """Return each row's speaker, given the participant that the sheet has for it."""
    before = values_of(rows, Role.SPEAKER)
    if keeps_speakers:
        triples = [
            (row.file, owner, name) for row, owner, name in zip(rows, participants, before, strict=True)
        ]
        return before if main.is_by_speaker else people(triples)
    if main.is_by_speaker and not determines(participants, before):
        return before
    pairs = sorted(set(zip(participants, before, strict=True)))
    folders = {
        cell.value for row in rows if (cell := row.cells.get(Role.SPEAKER)) and cell.origin is Origin.FOLDER
    }
    spelt = {
        owner: name for owner, name in pairs if name in folders and speaker_key(name) == speaker_key(owner)
    }
    # A recording with no row keeps the speaker that its name gives, if that is nobody else's and the sheet
    # agrees with the names on who is one person.
    taken = {speaker_key(name) for pair in pairs if pair[0] for name in pair}
    are_people = determines(before, participants)
    return [
        (owner and spelt.get(owner, owner)) or (name if are_people and speaker_key(name) not in taken else "")
        for owner, name in zip(participants, before, strict=True)
    ]


def _in_further_sheets(sheets: ProposedSheets, place: int) -> str:
    """Return the participant that a further sheet has for a row which the main sheet lacks."""
    name = next((match.participants[place] for match in sheets.matches if place in match.participants), "")
    return "" if sheets.joined[0].entries_of(name) else name


def _with_speaker(row: Row, speaker: Cell) -> Row:
    return row.with_cells({**row.cells, Role.SPEAKER: speaker})
