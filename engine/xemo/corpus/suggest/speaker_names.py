"""Proposing who speaks, where the folders and names are all that says so."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from xemo.corpus.manifest import Origin
from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn, NameParts, joined_values, parts_of
from xemo.corpus.suggest.evidence import determines, values_by
from xemo.corpus.suggest.visits import Visits
from xemo.corpus.vocabulary import kind_of
from xemo.language import some_of, tr
from xemo.questions import Answer, Question

_TOPIC = "speaker_names"


@dataclass(frozen=True)
class Speakers:
    """A proposal of each file's speaker."""

    names: Sequence[str]
    origin: Origin
    columns: Sequence[NameColumn] = ()
    """The parts of the names that they were read from, if they were."""
    question: Question | None = None
    are_given: bool = False
    """Whether the user or a public corpus's layout has said so, and nothing was guessed."""


def folders_are_speakers(folders: Sequence[str], names: NameParts, visits: Visits) -> bool:
    """Tell whether to take the folders that look like speakers, or to look at the names' parts instead."""
    distinct = set(folders) - {""}
    visit_keys = {key for _, key in visits.parts}
    if 2 * sum(any(part.key in visit_keys for part in parts_of(name)) for name in distinct) > len(distinct):
        return False
    # In `Berlin/P01`, `Berlin/P02` and `Paris/P03`, the codes are the people.
    holds_several_codes = any(
        determines(column.keys, folders) and not determines(folders, column.keys)
        for column in names.columns.values()
        if column.has_personal_codes
    )
    return bool(distinct) and not holds_several_codes


def propose_speakers(names: NameParts, visits: Visits, has_groups: bool, chosen: str | None) -> Speakers:
    """Find the part of the names that identifies people.

    A code such as `P01` is a person, and so is another code or a number with a visit after it. A word that
    recurs may be one, and is taken until the user says otherwise. Any other number may count clips.
    """
    nobody = Speakers([""] * len(names.paths), Origin.NAME)
    free = [_without_visits(column, visits) for column in names.columns.values() if column.heading != PREFIX]
    free = [column for column in free if 2 * column.counts.total() > len(names.paths)]
    if sure := _sure_column(free, names, visits, are_codes_people=has_groups or bool(chosen)):
        return nobody if chosen == "" else Speakers(sure.values, Origin.NAME, [sure])
    looks_like_a_study = visits.vary or has_groups or any(each.is_mostly(Kind.DATE) for each in free)
    recurring = [column for column in free if column.varies and _recurs(column, visits)]
    words = [column for column in recurring if column.is_mostly(Kind.WORD)]
    numbers = [column for column in recurring if column.is_mostly(Kind.NUMBER, Kind.CODE)]
    if not looks_like_a_study or not (words or numbers):
        return nobody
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
    return Speakers(
        speakers if are_taken else nobody.names, Origin.NAME, columns if are_taken else (), question
    )


def _has_controls(column: NameColumn) -> bool:
    """Tell whether some codes are those of a control group, such as `HC01`."""
    return any(part.code and kind_of(part.code.prefix, "controls") for part in column.counts)


def _without_visits(column: NameColumn, visits: Visits) -> NameColumn:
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
        (each for each in codes if is_followed(each, Kind.TAKE, Kind.NUMBER, Kind.DATE)),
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
