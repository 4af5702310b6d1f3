"""Proposing which folders are speakers. Levels count from 1, among the folders that are not emotions."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

from xemo.corpus.sources.visits import is_visit
from xemo.corpus.spellings import Spellings, is_nobody, speaker_key
from xemo.corpus.suggest.emotion_folders import Trail
from xemo.corpus.vocabulary import are_groups, is_impersonal, says, without_occasion, words_in
from xemo.language import some_of, tr
from xemo.questions import Answer, Question


def find_speakers(
    trails: Collection[Trail], chosen: str | None, were_parted: bool
) -> tuple[dict[Trail, str], Question]:
    """Return the speaker on each trail, and the question of which level gives them."""
    deepest = max(map(len, trails))
    names = {level: _distinct(_speakers(trails, [level])) for level in range(1, deepest + 1)}
    # `control/01` and `patients/01` may be one person or two.
    pairs = [
        [upper, lower]
        for upper, lower in pairwise(level for level in names if not all(map(is_visit, names[level])))
        if len(_distinct(_speakers(trails, [upper, lower]))) > len(names[lower]) > 1 and names[upper][1:]
    ]
    likely = [level for level, found in names.items() if _may_be_people(found)]
    # `T1` and `T2` may be people, but not beside a level of other people.
    likely = [level for level in likely if not all(map(is_visit, names[level]))] or likely
    called = [
        level
        for level in likely
        if all(says(name, "people") for name in names[level])
        or (all(says(name, "codes") for name in names[level]) and not any(level in pair for pair in pairs))
    ]
    mostly = [level for level in likely if 2 * sum(map(is_impersonal, names[level])) < len(names[level])]
    best = (called or mostly or likely)[:1]
    grouped = [[upper, lower] for upper, lower in pairs if [lower] == best and are_groups(names[upper])]
    is_unclear = len(called) != 1 and any(likely[1:] or _are_odd(names[level], were_parted) for level in best)
    is_open = chosen is None and (bool(grouped) or is_unclear)
    used = (grouped[0] if grouped else best) if chosen is None else [int(n) for n in chosen.split("+") if n]
    offered = [[level] for level in (likely if is_open else names) if names[level]]
    offered += [pair for pair in pairs if not is_open or pair[1] in likely]

    def answer(levels: Sequence[int]) -> Answer:
        listed = some_of(_distinct(_speakers(trails, levels)))
        title = tr("Speakers: {}").format(listed) if levels else tr("No folder is a speaker")
        return Answer(title, "speaker_folders", "+".join(map(str, levels)))

    speakers = _speakers(trails, used)
    text = tr("Which folders are the speakers? For now they are {}.").format(some_of(_distinct(speakers)))
    answers = tuple(map(answer, [*offered, []]))
    return speakers, Question("speaker_folders", text, answers, is_open, answer(used))


def _may_be_people(folders: list[str]) -> bool:
    """Tell whether there are several folders, whose names are neither all impersonal nor groups."""
    return len(folders) > 1 and not all(map(is_impersonal, folders)) and not are_groups(folders)


def _speakers(trails: Collection[Trail], levels: Sequence[int]) -> dict[Trail, str]:
    """Return the speaker for each trail of folders, from the folders at these levels."""
    found = {trail: " ".join(trail[level - 1] for level in levels if level <= len(trail)) for trail in trails}
    # `P01_day1` and `P01_day2` are one person's.
    folders_of = defaultdict(set)
    for name in set(found.values()):
        folders_of[without_occasion(name)].add(name)
    people = {name: person for person, folders in folders_of.items() for name in folders}
    merges, spellings = len(folders_of) < len(people), Spellings()
    return {
        trail: "" if is_nobody(name) else spellings.first(people[name] if merges else name)
        for trail, name in found.items()
    }


def _distinct(speakers: dict[Trail, str]) -> list[str]:
    """List the speakers' names once each, in order."""
    return sorted(set(speakers.values()) - {""}, key=speaker_key)


def _are_odd(names: list[str], were_parted: bool) -> bool:
    """Tell whether these folders could as well be years, sexes, takes, or the likes of `T1` and `ronde2`."""
    stems = {words_in(name) for name in names}
    stem = "".join(*stems) if len(stems) == 1 else ""
    numbered = len(stem) > 2 or (stem in ("t", "v", "w", "d") and len(names) < 5)
    years = all(re.fullmatch(r"19[5-9]\d|20[0-4]\d", name) for name in names)
    sexes = stems in ({("f",), ("m",)}, {("w",), ("m",)}) and all(len(name) == 1 for name in names)
    return numbered or years or sexes or (were_parted and stems == {()}) or any(map(is_impersonal, names))
