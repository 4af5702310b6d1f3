"""Splitting folders that are named for both a person and an emotion, such as `s1_Angry`."""

import re
from collections.abc import Collection
from itertools import chain

from xemo.corpus.suggest.emotion_folders import Trail, folders_by_depth
from xemo.corpus.vocabulary import GAPS, says, spaced, words_in
from xemo.text.emotions import Meaning

_NEGATIONS = {"no", "non", "not", "nicht", "kein"}


def split_combined_folders(trails: Collection[Trail], meaning_of: Meaning) -> dict[Trail, Trail]:
    """Map each trail to one in which a folder such as `s1_Angry` has become two, `s1` and `Angry`."""
    parts = {
        depth: _split_level(folders, meaning_of)
        for depth, folders in folders_by_depth(trails).items()
        if depth
    }
    return {
        trail: tuple(
            chain.from_iterable(parts.get(depth, {}).get(name, [name]) for depth, name in enumerate(trail))
        )
        for trail in trails
    }


def _split_level(folders: set[str], meaning_of: Meaning) -> dict[str, tuple[str, str]]:
    """Return the person and the emotion in each of a level's folders, if most of them have both."""
    found = {name: pair for name in folders if (pair := _person_and_emotion(name, meaning_of))}
    people = {person for person, _ in found.values()}
    numbers = [person for person, _ in found.values() if person.isdigit()]
    if numbers and (len(set(numbers)) in (1, len(numbers)) or len(found) < len(folders)):
        return {}  # The folders are merely numbered, or are codes such as `SAD01`.
    words = {word for _, word in found.values()}
    if len(set(map(meaning_of, words))) < 2 and (
        numbers or len(people) < 2 or any(map(_may_be_a_person, words))
    ):
        return {}
    # Beside `s1_Angry`, `s1_Grumpy` has a label too, though XEmo does not know the word.
    for name in folders - found.keys():
        for gap in re.finditer(f"[{re.escape(GAPS)}]+", name):
            before, after = name[: gap.start()], name[gap.end() :]
            if before in people or after in people:
                found[name] = (before, after) if before in people else (after, before)
    return found if 2 * len(found) > len(folders) else {}


def _person_and_emotion(name: str, meaning_of: Meaning) -> tuple[str, str] | None:
    """Split one name into a person and an emotion, or return None if it does not hold both."""
    words = re.findall(r"[^\W\d_]+", spaced(name))
    # In `Joy_angry`, Joy is the person.
    pairs = re.findall(r"(?=(?<![^\W_])([^\W\d_]+[ _-][^\W\d_]+))", name)
    emotions = sorted(filter(meaning_of, [*pairs, *words]), key=lambda word: says(word, "names"))
    if not emotions or _NEGATIONS.intersection(words_in(name)):
        return None
    person = name.replace(emotions[0], "", 1).strip(GAPS)
    whole = meaning_of(name) and not person.isdigit()
    a_name = says(emotions[0], "names") and emotions[0].istitle() and name.startswith(f"{emotions[0]} ")
    return (person, emotions[0]) if person and not whole and not a_name else None


def _may_be_a_person(word: str) -> bool:
    """Tell whether a word for an emotion could be initials or a first name, as `SAD` and `Joy` could."""
    return word.isupper() or says(word, "names")
