"""Visits and groups, where the names of files and folders give them away."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from xemo.corpus.atoms import atoms_of, composed, key_of
from xemo.corpus.folder_words import kind_of, says
from xemo.text.file_names import stem_of

STAGES = ("before", "during", "after", "later")
PERIODS = ("days", "weeks", "months")
LETTERS = ("t", "v", "w")
"""Before a low number they are visits, as in `T1`. They may also begin the codes of people."""
MOST_LETTERED = 6

_MOST_VISITS = 60
_MOST_GROUPS = 5
_SAMPLED = 500


class Occasion(NamedTuple):
    kind: str
    """One of the stages, periods or letters, or "visits"."""
    number: int | None
    text: str
    start: int


def occasions_in(text: str) -> Iterator[Occasion]:
    atoms, text = atoms_of(text), composed(text)
    keys, at = [*(atom.key for atom in atoms), "", ""], 0
    while at < len(atoms):
        word, then = keys[at : at + 2]
        kind, number, last = "", None, at
        if stage := kind_of(word + then, *STAGES) or kind_of(word, *STAGES):
            kind, last = stage, at + bool(then and kind_of(word + then, *STAGES))
            if stage == "later" and keys[last + 1].isdigit() and atoms[last + 1].start == atoms[last].end:
                number, last = int(keys[last + 1]), last + 1
        elif then.isdigit():
            kind = kind_of(word, "visits", *PERIODS) or (word if word in LETTERS else "")
            number, last = int(then), at + bool(kind)
        elif word.isdigit() and not keys[at + 2].isdigit() and (kind := kind_of(then, *PERIODS)):
            number, last = int(word), at + 1
        if kind:
            yield Occasion(kind, number, text[atoms[at].start : atoms[last].end], atoms[at].start)
        at = last + 1


@lru_cache(4096)
def visit_key(text: str) -> str:
    """The same for `Before` and `pre`. A study may have a baseline as well as those."""
    key, first = key_of(text), next(occasions_in(text), None)
    is_stage = first and first.kind in STAGES and key_of(first.text) == key != "baseline"
    return f"{first.kind}{first.number or ''}" if first and is_stage else key


def visits_of(names: Sequence[str]) -> list[str]:
    """Each file's visit, as its path spells it. Empty unless most files have one, and not all the same."""
    sample = names[:: 1 + len(names) // _SAMPLED]
    if 2 * sum(bool(_in_path(name)) for name in sample) <= len(sample):
        return []
    found = list(map(_in_path, names))
    keys, counts = defaultdict(set), defaultdict[str, int](int)
    for occasions in found:
        for each in occasions:
            keys[each.kind].add(key_of(each.text))
        for kind in {each.kind for each in occasions}:
            counts[kind] += 1
    kinds = {kind for kind in keys if len(keys[kind]) > 1 or counts[kind] < len(names)}
    spelt_out = sum(any(each.kind in kinds and each.kind not in LETTERS for each in own) for own in found)
    # `T1.wav` and `T2.wav` alone, or `T01_pre.wav`, are as likely to be people.
    kinds -= {
        kind
        for kind in LETTERS
        if spelt_out == len(names) or len(keys[kind]) > min(MOST_LETTERED, counts[kind] - 1)
    }
    spellings: dict[str, str] = {}
    visits = []
    for occasions in found:
        # Of `T01_T2`, the last is the visit.
        text = " ".join({each.kind: each.text for each in occasions if each.kind in kinds}.values())
        visits.append(spellings.setdefault(visit_key(text), text))
    are_visits = 1 < len(spellings.keys() - {""}) <= _MOST_VISITS and 2 * visits.count("") < len(visits)
    return visits if are_visits else []


def sole_visit(names: Sequence[str]) -> str:
    """The one that all the files are of, as when a study is under way; or empty."""
    if len(first := _in_path(names[0])) != 1:
        return ""
    key = visit_key(first[0].text)
    return (
        first[0].text
        if all([visit_key(each.text) for each in _in_path(name)] == [key] for name in names)
        else ""
    )


def groups_of(names: Sequence[str]) -> list[str]:
    """Each file's folder on the level that has the groups, such as `control` and `patients`; or empty."""
    trails = [name.split("/")[:-1] for name in names]
    for depth in range(max(map(len, trails))):
        folders = {trail[depth] for trail in trails if depth < len(trail)}
        if len(set(map(key_of, folders))) > 1 and are_groups(list(folders)):
            return [trail[depth] if depth < len(trail) else "" for trail in trails]
    return []


def are_groups(names: Sequence[str]) -> bool:
    # `control1` and `patient1` are people.
    beside_controls = len(names) <= _MOST_GROUPS and any(says(name, "controls") for name in names)
    numbered = any(name[-1:].isdigit() and says(name, "controls", "people") for name in names)
    return not numbered and (beside_controls or all(says(name, "groups") for name in names))


def _in_path(name: str) -> list[Occasion]:
    return [each for level in stem_of(name).split("/") for each in occasions_in(level)]
