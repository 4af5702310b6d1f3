"""Words for a study's visits, and which of them mean the same: `Before` and `pre`, `wk8` and `Week 8`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.sources.atoms import Atom, atoms_of, code_of, composed, key_of
from xemo.corpus.vocabulary import kind_of
from xemo.text.numbers import parse_number

STAGES = ("before", "during", "after", "later")
PERIODS = ("days", "weeks", "months")
LETTERS = {"t": "visits", "v": "visits", "w": "weeks"}
"""These letters may make a visit of a number, as in `T1`. They may also begin the codes of people."""

_PLACES_IN_A_STUDY = {"before": -1, "during": 1, "after": 2, "later": 3}
_FRACTIONS = ("5", "25", "75")


class Occasion(NamedTuple):
    """A visit that a few atoms name."""

    kind: str
    """One of the stages, periods or letters, or "visits"."""
    number: float | None
    length: int
    """How many atoms it takes up."""
    wording: str = ""
    """What may set it apart from another of its kind and number: the `pretest`, or the hyphen of `day-1`."""


def occasion_at(atoms: Sequence[Atom], at: int, text: str) -> Occasion | None:
    """Return the visit that begins with this atom, if one does. `text` is what the atoms were cut from."""
    word, second = atoms[at].key, atoms[at + 1].key if at + 1 < len(atoms) else ""
    two_words = kind_of(word + second, *STAGES) if second else ""
    if stage := two_words or kind_of(word, *STAGES):
        length, word = (2, word + second) if two_words else (1, word)
        number = atoms[at + length].key if _gap(atoms, at + length, text) == "" else ""
        if stage == "later" and number.isdigit():
            return Occasion(stage, int(number), length + 1)
        return Occasion(stage, None, length, word if kind_of(word, "particular") else "")
    if second.isdigit() and (kind := kind_of(word, "visits", *PERIODS) or (word if word in LETTERS else "")):
        if kind == "visits":
            return Occasion(kind, int(second), 2, word)
        count, length = _count_at(atoms, at + 1, text) if kind in PERIODS else (int(second), 1)
        gap = _gap(atoms, at + 1, text)
        # The sign of `day -1` is a minus, but that of `day-1` may be a hyphen.
        count = -count if gap in (" -", "_-", "−", " −") else count
        return Occasion(kind, count, 1 + length, "-" if gap == "-" else "")
    if word.isdigit():
        count, length = _count_at(atoms, at, text)
        period, following = (*(atom.key for atom in atoms[at + length : at + length + 2]), "", "")[:2]
        # The 12 of `12_week_8` is somebody's number, and the 6 of `6months` is not.
        if not following.isdigit() and (kind := kind_of(period, *PERIODS)):
            return Occasion(kind, count, length + 1)
    return None


def occasions_in(text: str) -> Iterator[Occasion]:
    """Yield each mention of a visit in a text, such as `before` or `week 8`."""
    atoms, text, at = atoms_of(text), composed(text), 0
    while at < len(atoms):
        if occasion := occasion_at(atoms, at, text):
            yield occasion
        at += occasion.length if occasion else 1


def is_visit(text: str) -> bool:
    """Tell whether a text names a visit, and nothing else."""
    return 0 < sum(each.length for each in occasions_in(text)) == len(atoms_of(text))


@lru_cache(4096)
def visit_key(text: str) -> str:
    """Return a key that two texts share only if they cannot be two visits, as `wk8` and `Week 8` cannot."""
    if not is_visit(text):
        return text if (parse_number(text) or 0) < 0 else key_of(text)
    # The `day-1` of a name and the `Day -1` of a sheet get the same key.
    return " ".join(
        f"{each.kind}{each.wording}{'' if each.number is None else each.number}"
        for each in occasions_in(text)
    )


@lru_cache(4096)
def visit_meaning(text: str) -> object:
    """Return a value that two texts share if they may be one visit, as `T1` and `session 1` may."""
    meanings = tuple((LETTERS.get(each.kind, each.kind), each.number) for each in occasions_in(text))
    return meanings if is_visit(text) else key_of(text)


def same_visits(named: Collection[str], typed: Collection[str], by_order: bool) -> dict[str, str]:
    """Pair the visits in the names with those typed in a sheet: by their words, or else by their numbers.

    With `by_order`, two lists of as many visits that share neither are paired first with first, and so on.
    """
    by_key = {visit_key(cell): cell for cell in sorted(typed)}
    ours, theirs = _sole_occasions(named), _sole_occasions(by_key.values())
    if any((each.number or 0) < 0 for each in theirs.values()):
        ours |= {
            name: each._replace(number=-each.number)
            for name, each in ours.items()
            if each.wording == "-" and each.number
        }
    pairs = {name: by_key[key] for name in named if (key := visit_key(name)) in by_key}
    free = _without(theirs, pairs.values())
    for name, one in _without(ours, pairs).items():
        alike = [cell for cell, other in free.items() if (one.kind, one.number) == (other.kind, other.number)]
        if len(alike) == 1:
            pairs[name] = alike[0]
    rest = _paired_across_kinds(_without(ours, pairs), _without(theirs, pairs.values()), by_order)
    # Beside a `T1` on both sides, `T2` is not the sheet's `Baseline`, although only those two are left.
    if _keeps_the_order(pairs | rest, ours, theirs):
        pairs |= rest
    # Two visits never share a row, but `pre1` and `pre2` beside `post1` and `post2` may be takes.
    claims, may_be_takes = Counter(pairs.values()), not any(map(is_visit, named))
    return {name: cell for name, cell in pairs.items() if claims[cell] == 1 or may_be_takes}


def _gap(atoms: Sequence[Atom], at: int, text: str) -> str | None:
    """Return the signs before an atom, or None if the text has ended."""
    return text[atoms[at - 1].end : atoms[at].start] if at < len(atoms) else None


def _count_at(atoms: Sequence[Atom], at: int, text: str) -> tuple[float, int]:
    """Return the number of days, weeks or months that begins here, and its atoms. `1.5` has two."""
    if (
        _gap(atoms, at + 1, text) in (".", ",")
        and text[atoms[at + 1].start : atoms[at + 1].end] in _FRACTIONS
    ):
        return float(f"{atoms[at].key}.{atoms[at + 1].key}"), 2
    return int(atoms[at].key), 1


def _without(visits: dict[str, Occasion], paired: Collection[str]) -> dict[str, Occasion]:
    """Return the visits that are not paired yet."""
    return {text: each for text, each in visits.items() if text not in paired}


def _keeps_the_order(pairs: dict[str, str], ours: dict[str, Occasion], theirs: dict[str, Occasion]) -> bool:
    """Tell whether paired visits come in the same order on both sides, where the order is clear."""
    cells = [pairs[name] for name in _in_order(ours) if pairs.get(name) in theirs]
    places = {cell: place for place, cell in enumerate(_in_order(theirs))}
    return cells == sorted(cells, key=lambda cell: places.get(cell, 0))


def _paired_across_kinds(
    ours: dict[str, Occasion], theirs: dict[str, Occasion], by_order: bool
) -> dict[str, str]:
    """Pair visits that the two sides call by different words, such as `T1` and `visit 1`."""
    our_kinds, their_kinds = ({each.kind for each in side.values()} for side in (ours, theirs))
    # Week 2 is not week 3, nor month 2.
    are_periods = not our_kinds.isdisjoint(PERIODS) and not their_kinds.isdisjoint(PERIODS)
    if not (ours and theirs) or our_kinds & their_kinds or are_periods:
        return {}
    numbers = {each.number for each in ours.values()}
    by_number = {each.number: cell for cell, each in theirs.items()}
    are_numbered = (our_kinds | their_kinds).isdisjoint(STAGES) and len(by_number) == len(theirs)
    is_within = numbers <= by_number.keys() or numbers >= by_number.keys()
    if our_kinds.isdisjoint(PERIODS):
        # `T0` and `T1` are `visit1` and `visit2`, so where one side counts from 0 the numbers mislead.
        numbers_agree = is_within or 0 not in {*numbers, *by_number}
    else:
        # A sheet's 1, 2, 3 and 4 count the visits, so `week 2` may well be the first of them.
        # Its 0 and 4 are weeks themselves, so `week 4` is not.
        counts_visits = any(by_number.keys() == set(range(first, first + len(by_number))) for first in (0, 1))
        numbers_agree = numbers == by_number.keys() or not counts_visits
    if are_numbered and numbers_agree:
        return {name: by_number[each.number] for name, each in ours.items() if each.number in by_number}
    if by_order and len(ours) == len(theirs) and not (our_kinds | their_kinds) <= set(STAGES):
        return dict(zip(_in_order(ours), _in_order(theirs), strict=False))
    return {}


def _sole_occasions(texts: Collection[str]) -> dict[str, Occasion]:
    """Return the visit of each text that names just one. A bare number is a visit of no particular kind."""
    sole = {}
    for text in texts:
        found, code, number = list(occasions_in(text)), code_of(text), parse_number(text)
        if len(found) == 1:
            sole[text] = found[0]
        elif number is not None:
            sole[text] = Occasion("", number, 1)
        elif code and not found:
            sole[text] = Occasion("", int(code.number), 1)
    return sole


def _in_order(visits: dict[str, Occasion]) -> list[str]:
    """Return the visits from first to last, or none where their order is not clear."""
    places = {(_PLACES_IN_A_STUDY.get(each.kind, 0), each.number or 0): text for text, each in visits.items()}
    kinds = {each.kind for each in visits.values()}.difference(STAGES)
    return (
        [places[place] for place in sorted(places)] if len(places) == len(visits) and len(kinds) < 2 else []
    )
