"""Proposing which parts of the paths are the visit and the group."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from xemo.corpus.sources.atoms import key_of
from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn, NameParts, Part, joined_values
from xemo.corpus.sources.visits import LETTERS
from xemo.corpus.vocabulary import are_groups

_MOST_LETTERED_VISITS = 6
_MOST_VISITS = 60


@dataclass(frozen=True)
class Visits:
    values: Sequence[str]
    """Each path's visit, or an empty string. It may be the same for all, while a study is under way."""
    parts: frozenset[tuple[str, str]] = frozenset()
    """The heading and the key of each part that names a visit. Such a part is nobody's ID."""
    are_chosen: bool = False
    """Whether the user has said which part is the visit, or that none is."""

    @property
    def vary(self) -> bool:
        return len(set(self.values)) > 1


def propose_visits(names: NameParts, chosen: str | None) -> Visits:
    """Find each path's visit: a word such as `pre` or `week 8`, or else a code such as `T1`."""
    if chosen is not None:
        columns = names.named(chosen)
        parts = frozenset((column.heading, part.key) for column in columns for part in column.counts)
        return Visits(joined_values(columns) or [""] * len(names.paths), parts, are_chosen=True)
    in_words = [column for column in names.columns.values() if column.is_mostly(Kind.VISIT)]
    in_words = [column for column in in_words if column.varies] or in_words[:1]
    lettered = _lettered_visits(names, in_words)
    found = [
        [part for column in in_words if (part := column.parts[place])]
        or [part for column in lettered if (part := column.parts[place]) and _is_lettered(part)]
        for place in range(len(names.paths) if in_words or lettered else 0)
    ]
    values = _in_one_spelling(found)
    # First visits are often unmarked, as in `P01.wav` beside `P01_followup.wav`.
    if 4 * values.count("") >= 3 * len(values) or len(set(values)) > _MOST_VISITS:
        return Visits([""] * len(names.paths))
    parts = frozenset(
        (column.heading, part.key)
        for column in (*in_words, *lettered)
        for part in column.counts
        if part.kind is Kind.VISIT or _is_lettered(part)
    )
    return Visits(values, parts)


def propose_groups(files: Sequence[str], names: NameParts) -> list[str]:
    """Return each file's group, from folders or words such as `control` and `patients`, or else no values."""
    folders = {folder: folder.split("/") for folder in {file.rpartition("/")[0] for file in files}}
    for depth in range(max(map(len, folders.values()))):
        on_level = {folder: "".join(trail[depth : depth + 1]) for folder, trail in folders.items()}
        distinct = list(set(on_level.values()) - {""})
        if len(set(map(key_of, distinct))) > 1 and are_groups(distinct):
            return [on_level[file.rpartition("/")[0]] for file in files]
    for heading, column in names.columns.items():
        distinct = list(set(column.values) - {""})
        is_filled = 2 * column.counts.total() > len(files)
        if heading.startswith("word") and is_filled and len(distinct) > 1 and are_groups(distinct):
            return column.values
    return []


def _is_lettered(part: Part) -> bool:
    return part.kind is Kind.CODE and part.code is not None and part.code.prefix in LETTERS


def _lettered_visits(names: NameParts, in_words: Sequence[NameColumn]) -> list[NameColumn]:
    """Return the column of codes such as `T1` and `T2`, unless those are more likely to be people."""
    for column in reversed(names.columns.values()):
        own = {part: count for part, count in column.counts.items() if _is_lettered(part)}
        keys = {part.key for part in own}
        if not own or 2 * sum(own.values()) <= column.counts.total() or len(keys) > _MOST_LETTERED_VISITS:
            continue
        if any(part and other.parts[at] for other in in_words for at, part in enumerate(column.parts)):
            continue
        people = [
            other
            for other in names.columns.values()
            if other is not column
            and other.heading != PREFIX
            and other.is_mostly(Kind.CODE, Kind.NUMBER, Kind.WORD)
        ]
        # `P01_T1` is a visit, and so is `T1/P01` where T1 recurs. `T1.wav` and `T01_take2.wav` are people.
        follows_someone = any(
            other.position < column.position and (other.varies or other.is_mostly(Kind.CODE))
            for other in people
        )
        is_padded = any(part.text[-2:-1] == "0" for part in own)
        recurs = len(keys) < sum(own.values()) and any(other.varies for other in people)
        if follows_someone or (recurs and not is_padded):
            return [column]
    return []


def _in_one_spelling(found: Sequence[Sequence[Part]]) -> list[str]:
    """Spell each visit as most paths do, so that one `week 8` among many `wk8` is not a visit of its own."""

    def meaning(part: Part) -> str:
        return (
            f"{LETTERS[part.code.prefix]}{part.code.number}" if part.code and _is_lettered(part) else part.key
        )

    # `pre/P01_pre.wav` names its visit twice.
    distinct = [{meaning(part): part.text for part in parts} for parts in found]
    pairs = [(tuple(own), " ".join(own.values())) for own in distinct]
    spellings: dict[tuple[str, ...], str] = {}
    for (key, text), _ in Counter(pairs).most_common():
        spellings.setdefault(key, text)
    return [spellings[key] for key, _ in pairs]
