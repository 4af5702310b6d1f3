"""Proposing who speaks, where the parts of the names are all that says so."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from xemo.corpus.manifest import Origin
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn, NameParts, joined_values
from xemo.corpus.suggest.evidence import values_by
from xemo.corpus.suggest.names import Names
from xemo.corpus.suggest.paths import PathReadings
from xemo.corpus.suggest.speakers import Basis, Speakers, speaker_cells
from xemo.corpus.suggest.visits import Visits
from xemo.corpus.vocabulary import kind_of
from xemo.language import some_of, tr
from xemo.questions import Answer, Question

_TOPIC = "speaker_names"


def by_names(paths: PathReadings, names: Names, settings: CorpusSettings) -> Speakers:
    """Propose the speakers that the parts of the names suggest, which may be none at all."""
    columns, question = _find_people(names.parts, names.visits, bool(names.groups), settings.speaker_names)
    if settings.speaker_folders == "" and any(map(names.parts.is_in_folders, columns)):
        columns, question = [], None
    if paths.about_speakers and not question:
        # The user may still say that a level of folders is the speakers.
        question = replace(paths.about_speakers, is_open=False)
    cells = speaker_cells(joined_values(columns) or [""] * len(paths.readings), Origin.NAME)
    return Speakers(Basis.NAMES, cells, tuple(column.heading for column in columns), question)


def _find_people(
    names: NameParts, visits: Visits, has_groups: bool, chosen: str | None
) -> tuple[list[NameColumn], Question | None]:
    """Find the parts of the names that identify people, with a question unless that is sure.

    A code such as `P01` is a person, and so is another code or a number with a visit after it. A word that
    recurs may be one, and is taken until the user says otherwise. Any other number may count clips.
    """
    free = [_without_visits(column, visits) for column in names.columns.values() if column.heading != PREFIX]
    free = [column for column in free if 2 * column.counts.total() > len(names.paths)]
    if sure := _sure_column(free, names, visits, are_codes_people=has_groups or bool(chosen)):
        return [] if chosen == "" else [sure], None
    looks_like_a_study = visits.vary or has_groups or any(each.is_mostly(Kind.DATE) for each in free)
    recurring = [column for column in free if column.varies and _recurs(column, visits)]
    words = [column for column in recurring if column.is_mostly(Kind.WORD)]
    numbers = [column for column in recurring if column.is_mostly(Kind.NUMBER, Kind.CODE)]
    if not looks_like_a_study or not (words or numbers):
        return [], None
    columns = _whole_name(words) if words else numbers[:1]
    speakers = joined_values(columns)
    are_taken = bool(words) if chosen is None else bool(chosen)
    listed = some_of(sorted(set(speakers) - {""}))
    text = (
        tr("Are {} the speakers, each recorded several times? For now they are.")
        if are_taken
        else tr("Are {} the speakers, or the numbers of clips? Until you say, they are not speakers.")
    )
    yes, no = (
        Answer(tr("Speakers: {}").format(listed), _TOPIC, "alone"),
        Answer(tr("The names give no speaker"), _TOPIC, ""),
    )
    others = [
        Answer(tr("Speakers: {}").format(column.examples), "speaker_columns", column.heading)
        for column in (*words, *numbers)
        if column not in columns
    ]
    question = Question(
        _TOPIC, text.format(listed), (yes, *others, no), chosen is None, yes if are_taken else no
    )
    return columns if are_taken else [], question


def _has_controls(column: NameColumn) -> bool:
    """Tell whether some codes are those of a control group, such as `HC01`."""
    return any(part.code and kind_of(part.code.prefix, "controls") for part in column.counts)


def _without_visits(column: NameColumn, visits: Visits) -> NameColumn:
    """Return a column of parts with those that name a visit taken out."""
    if not any((column.heading, part.key) in visits.parts for part in column.counts):
        return column
    parts = [
        part if part and (column.heading, part.key) not in visits.parts else None for part in column.parts
    ]
    return NameColumn(column.heading, parts, column.position)


def _sure_column(
    free: Sequence[NameColumn], names: NameParts, visits: Visits, are_codes_people: bool
) -> NameColumn | None:
    """Return the column that can only be read as the people, if there is one."""

    def is_followed(column: NameColumn, *kinds: Kind) -> bool:
        """Tell whether, in most files' own names, a visit or one of these kinds comes after the column."""
        count = 0
        for path in names.paths:
            at = next((at for at, (heading, _) in enumerate(path) if heading == column.heading), len(path))
            later = path[at + 1 :]
            count += all(part.gap != "/" for _, part in later) and any(
                part.kind in kinds or (heading, part.key) in visits.parts for heading, part in later
            )
        return 2 * count > len(names.paths)

    personal = [column for column in free if column.has_personal_codes]
    codes = [column for column in free if column.is_mostly(Kind.CODE) and column.varies]
    numbers = [column for column in free if column.is_mostly(Kind.NUMBER) and column.varies]
    found = chain(
        sorted(personal, key=lambda column: not column.varies),
        (each for each in codes if visits.vary or are_codes_people or _has_controls(each)),
        (each for each in codes if is_followed(each, Kind.TAKE, Kind.NUMBER, Kind.DATE, Kind.ROLE)),
        (each for each in numbers[:1] if visits.vary and _recurs(each, visits) and is_followed(each)),
    )
    return next(found, None)


def _recurs(column: NameColumn, visits: Visits) -> bool:
    """Tell whether a good part of a column's values come at several visits, or else in several files."""
    occasions = visits.values if visits.vary else list(map(str, range(len(column.parts))))
    seen = values_by(column.keys, occasions)
    return 3 * sum(len(own) > 1 for own in seen.values()) >= len(seen)


def _whole_name(words: Sequence[NameColumn]) -> list[NameColumn]:
    """Return the first word, with the second if that is a surname. A task comes with everybody's name."""
    if len(words) < 2:
        return list(words)
    first, second = words[:2]
    pairs = set(zip(first.keys, second.keys, strict=True))
    is_surname = len(pairs) < 1.5 * max(len(set(first.keys)), len(set(second.keys)))
    return [first, second] if is_surname else [first]
