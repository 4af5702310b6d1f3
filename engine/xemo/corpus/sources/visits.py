"""Words for a study's visits, and which of them mean the same: `Before` and `pre`, `wk8` and `Week 8`."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.sources.atoms import Atom, atoms_of, code_of, key_of
from xemo.corpus.vocabulary import kind_of

STAGES = ("before", "during", "after", "later")
PERIODS = ("days", "weeks", "months")
LETTERS = {"t": "visits", "v": "visits", "w": "weeks"}
"""These letters may make a visit of a number, as in `T1`. They may also begin the codes of people."""

_PLACES_IN_A_STUDY = {"before": -1, "during": 1, "after": 2, "later": 3}


class Occasion(NamedTuple):
    """A visit that a few atoms name."""

    kind: str
    """One of the stages, periods or letters, or "visits"."""
    number: int | None
    length: int
    """How many atoms it takes up."""


def occasion_at(atoms: Sequence[Atom], at: int) -> Occasion | None:
    """Return the visit that begins with this atom, if one does."""
    word, second, third = (*(atom.key for atom in atoms[at : at + 3]), "", "")[:3]
    two_words = kind_of(word + second, *STAGES) if second else ""
    if stage := two_words or kind_of(word, *STAGES):
        length = 2 if two_words else 1
        following = atoms[at + length : at + length + 1]
        is_numbered = any(
            atom.key.isdigit() and atom.start == atoms[at + length - 1].end for atom in following
        )
        if stage == "later" and is_numbered:
            return Occasion(stage, int(following[0].key), length + 1)
        return Occasion(stage, None, length)
    if second.isdigit() and (kind := kind_of(word, "visits", *PERIODS) or (word if word in LETTERS else "")):
        return Occasion(kind, int(second), 2)
    # The 12 of `12_week_8` is somebody's number, and the 6 of `6months` is not.
    if word.isdigit() and not third.isdigit() and (kind := kind_of(second, *PERIODS)):
        return Occasion(kind, int(word), 2)
    return None


def occasions_in(text: str) -> Iterator[Occasion]:
    atoms, at = atoms_of(text), 0
    while at < len(atoms):
        if occasion := occasion_at(atoms, at):
            yield occasion
        at += occasion.length if occasion else 1


def is_visit(text: str) -> bool:
    """Tell whether a text names a visit, and nothing else."""
    return 0 < sum(each.length for each in occasions_in(text)) == len(atoms_of(text))


@lru_cache(4096)
def visit_key(text: str) -> str:
    """Return a key that is the same for all spellings of a visit. A baseline may differ from `before`."""
    if not is_visit(text) or key_of(text) in ("baseline", "bl"):
        return "baseline" if key_of(text) == "bl" else key_of(text)
    return " ".join(f"{each.kind}{'' if each.number is None else each.number}" for each in occasions_in(text))


def same_visits(named: Collection[str], typed: Collection[str], by_order: bool) -> dict[str, str]:
    """Pair the visits in the names with those typed in a sheet: by their words, or else by their numbers.

    With `by_order`, two lists of as many visits that share neither are paired first with first, and so on.
    """
    by_key = {visit_key(cell): cell for cell in sorted(typed)}
    pairs = {name: by_key[key] for name in named if (key := visit_key(name)) in by_key}
    ours = {name: each for name in named if name not in pairs and (each := _sole_occasion(name))}
    theirs = {
        cell: each
        for cell in by_key.values()
        if cell not in pairs.values() and (each := _sole_occasion(cell))
    }
    for name, one in ours.items():
        alike = [
            cell for cell, other in theirs.items() if (one.kind, one.number) == (other.kind, other.number)
        ]
        if len(alike) == 1:
            pairs[name] = alike[0]
    ours = {name: each for name, each in ours.items() if name not in pairs}
    theirs = {cell: each for cell, each in theirs.items() if cell not in pairs.values()}
    return pairs | _paired_across_kinds(ours, theirs, by_order)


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
        counts_visits = by_number.keys() == set(range(1, len(by_number) + 1))
        numbers_agree = numbers == by_number.keys() or (is_within and not counts_visits)
    if are_numbered and numbers_agree:
        return {name: by_number[each.number] for name, each in ours.items() if each.number in by_number}
    if by_order and len(ours) == len(theirs) and not (our_kinds | their_kinds) <= set(STAGES):
        return dict(zip(_in_order(ours), _in_order(theirs), strict=False))
    return {}


def _sole_occasion(text: str) -> Occasion | None:
    """Return the one visit that a text names. A bare number counts as a visit of no particular kind."""
    if len(found := list(occasions_in(text))) == 1:
        return found[0]
    return Occasion("", int(code.number), 1) if not found and (code := code_of(text)) else None


def _in_order(visits: dict[str, Occasion]) -> list[str]:
    """Return the visits from first to last, or none where their order is not clear."""
    places = {(_PLACES_IN_A_STUDY.get(each.kind, 0), each.number or 0): text for text, each in visits.items()}
    kinds = {each.kind for each in visits.values()}.difference(STAGES)
    return (
        [places[place] for place in sorted(places)] if len(places) == len(visits) and len(kinds) < 2 else []
    )
