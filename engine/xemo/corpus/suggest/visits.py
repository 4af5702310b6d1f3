"""Proposing which parts of the paths are the visit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from xemo.corpus.sources.name_parts import PREFIX, Kind, NameColumn, NameParts, Part
from xemo.corpus.sources.visits import LETTERS
from xemo.corpus.suggest.visit_names import VisitNames
from xemo.questions import Question

_MOST_LETTERED_VISITS = 6
_MOST_VISITS = 60


@dataclass(frozen=True)
class Visits:
    """Each recording's visit, the parts of the paths that name it, and any question about that."""

    values: Sequence[str]
    """Each path's visit, or an empty string. It may be the same for all, while a study is under way."""
    parts: frozenset[tuple[str, str]] = frozenset()
    """The heading and the key of each part that names a visit. Such a part is nobody's ID."""
    are_chosen: bool = False
    """Whether the user has said which part is the visit, or that none is."""
    question: Question | None = None

    @property
    def vary(self) -> bool:
        return len(set(self.values)) > 1


def propose_visits(names: NameParts, chosen: str | None) -> Visits:
    """Find each path's visit: a word such as `pre` or `week 8`, or else a code such as `T1`."""
    if chosen is not None:
        columns = names.named(chosen)
        parts = frozenset((column.heading, part.key) for column in columns for part in column.counts)
        return Visits(_as_written(columns) or [""] * len(names.paths), parts, are_chosen=True)
    in_words = [column for column in names.columns.values() if column.is_mostly(Kind.VISIT)]
    in_words = [column for column in in_words if column.varies] or in_words[:1]
    lettered = _lettered_visits(names, in_words)
    nothing = Visits([""] * len(names.paths))
    if not (in_words or lettered):
        return nothing
    parts = frozenset(
        (column.heading, part.key)
        for column in (*in_words, *lettered)
        for part in column.counts
        if part.kind is Kind.VISIT or _is_lettered(part)
    )
    whole = VisitNames(names, parts)
    values = whole.values()
    # First visits are often unmarked, as in `P01.wav` beside `P01_followup.wav`.
    if 4 * values.count("") >= 3 * len(values) or len(set(values)) > _MOST_VISITS:
        return nothing
    return Visits(values, parts | whole.unknown_parts, question=whole.question(values))


def leading_visit_codes(names: NameParts) -> set[str]:
    """Return the keys of the codes that stand where a known visit does, before the same people's codes.

    Beside `BL/HC01`, the `M3` of `M3/HC01` would otherwise take the people's place in the column of codes.
    """
    if "visit" not in names.columns or "code 2" not in names.columns:
        return set()
    after_a_visit, after_a_code = set(), defaultdict(set)
    for path in names.paths:
        parts = [part for _, part in path if part.kind in (Kind.VISIT, Kind.CODE)]
        if [part.kind for part in parts] == [Kind.VISIT, Kind.CODE]:
            after_a_visit.add(parts[1].key)
        elif [part.kind for part in parts] == [Kind.CODE, Kind.CODE]:
            after_a_code[parts[0].key].add(parts[1].key)
    found = {code for code, people in after_a_code.items() if len(people & after_a_visit) > 1}
    are_people = names.columns["code"].has_personal_codes and not names.columns["code 2"].has_personal_codes
    return set() if are_people or len(found) > _MOST_LETTERED_VISITS else found


def _as_written(columns: Sequence[NameColumn]) -> list[str]:
    """Join each path's values in these columns, with a space unless they touch, as in `post1`."""
    pieces = (
        [
            value if not part or not part.gap else f" {value}"
            for part, value in zip(each.parts, each.values, strict=True)
        ]
        for each in columns
    )
    return ["".join(own).strip() for own in zip(*pieces, strict=True)]


def _is_lettered(part: Part) -> bool:
    """Tell whether a part is a code whose letter may mean a visit, as in `T1`."""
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
