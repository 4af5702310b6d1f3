"""Which folders are emotions. A folder is judged by those on its level: Joy beside Anna is a person."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from xemo.corpus.vocabulary import GAPS, is_impersonal, says, spaced, words_in
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.text.emotions import Meaning

Trail = tuple[str, ...]
"""The folders that lead to a file, from the corpus's own at depth 0."""

_NEGATIONS = {"no", "non", "not", "nicht", "kein"}


def parted(trails: Collection[Trail], meaning_of: Meaning) -> dict[Trail, Trail]:
    """Each trail with a folder such as `s1_Angry` as two, `s1` and `Angry`."""
    parts = {depth: _parts(folders, meaning_of) for depth, folders in _levels(trails).items() if depth}
    return {
        trail: tuple(
            chain.from_iterable(parts.get(depth, {}).get(name, [name]) for depth, name in enumerate(trail))
        )
        for trail in trails
    }


def find_labels(
    trails: Collection[Trail], meaning_of: Meaning, chosen: str | None
) -> tuple[dict[Trail, int], Question]:
    """The depth of the label on each trail that has one, and the question of which level gives them."""
    levels = _levels(trails)
    doubtful: list[int] = []
    if chosen is None:
        found, doubtful = _guess(trails, levels, meaning_of)
    else:
        found = {trail: int(chosen) for trail in trails if chosen and int(chosen) < len(trail)}
    answers = [
        Answer(tr("Emotions: {}").format(some_of(sorted(levels[depth]))), "emotion_folders", str(depth))
        for depth in doubtful or sorted(levels)
    ]
    words = [name for depth in doubtful for name in sorted(levels[depth]) if meaning_of(name)]
    text = tr("Some folders are called as emotions are: {}. Until you say that they are, they give no label.")
    none = Answer(tr("No folder is an emotion"), "emotion_folders", "")
    return found, Question("emotion_folders", text.format(some_of(words)), (*answers, none), bool(doubtful))


def _guess(
    trails: Collection[Trail], levels: dict[int, set[str]], meaning_of: Meaning
) -> tuple[dict[Trail, int], list[int]]:
    def is_plain(name: str) -> bool:
        return meaning_of(name) is not None and not says(name, "names")

    def richness(depth: int) -> tuple[bool, int, int, int]:
        meanings = set(filter(None, map(meaning_of, levels[depth])))
        emotions = sum(bool(emotion) for emotion, _ in meanings)
        return depth > 0, emotions, sum(map(is_plain, levels[depth])), depth

    found: dict[Trail, int] = {}
    doubtful: list[int] = []
    for depth in sorted(levels, key=richness, reverse=True):
        # What lies on the way to an emotion is a person, a day or the like.
        passed = {trail[depth] for trail in found if depth < len(trail) and found[trail] != depth}
        rest = [
            trail
            for trail in trails
            if depth < len(trail)
            and trail not in found
            and (is_plain(trail[depth]) or not (trail[depth] in passed or any(map(is_plain, trail[depth:]))))
        ]
        if depth or not (found or doubtful):
            verdict = _are_labels({trail[depth] for trail in rest}, meaning_of, depth)
            found |= dict.fromkeys(rest if verdict else (), depth)
            doubtful += [depth] if verdict is None else []
    return found, [] if found else sorted(doubtful)


def _are_labels(folders: set[str], meaning_of: Meaning, depth: int) -> bool | None:
    """None where they could be either."""
    known = {name: meaning for name in folders if (meaning := meaning_of(name))}
    strangers = sum(name not in known and not is_impersonal(name) for name in folders)
    words = [name for name in known if not says(name, "names")]
    # `SAD01` and `SAD02` are codes for people, where `01_Angry` and `02_Sad` are merely numbered.
    repeats = Counter(words_in(name) for name in words if name[-1].isdigit())
    plain = {
        known[name] for name in words if not name[-1].isdigit() or (depth and repeats[words_in(name)] < 2)
    }
    several = len({known[name] for name in words}) > 1
    if known and not strangers:
        return bool(plain or several) or None
    if len(set(known.values())) > 1 and plain and len(known) + (len(plain) > 1) > strangers:
        return True
    return None if plain or several else False


def _parts(folders: set[str], meaning_of: Meaning) -> dict[str, tuple[str, str]]:
    found = {name: pair for name in folders if (pair := _person_and_emotion(name, meaning_of))}
    people = {person for person, _ in found.values()}
    numbers = [person for person, _ in found.values() if person.isdigit()]
    if numbers and (len(set(numbers)) in (1, len(numbers)) or len(found) < len(folders)):
        return {}  # They are merely numbered, or codes such as `SAD01` among others.
    words = {word for _, word in found.values()}
    if len(set(map(meaning_of, words))) < 2 and (
        numbers or len(people) < 2 or any(map(_may_be_a_person, words))
    ):
        return {}
    # Beside `s1_Angry`, `s1_Grumpy` has a label that we do not know.
    for name in folders - found.keys():
        for gap in re.finditer(f"[{re.escape(GAPS)}]+", name):
            before, after = name[: gap.start()], name[gap.end() :]
            if before in people or after in people:
                found[name] = (before, after) if before in people else (after, before)
    return found if 2 * len(found) > len(folders) else {}


def _person_and_emotion(name: str, meaning_of: Meaning) -> tuple[str, str] | None:
    words = re.findall(r"[^\W\d_]+", spaced(name))
    # Of `Joy_angry`, Joy is the person.
    pairs = re.findall(r"(?=(?<![^\W_])([^\W\d_]+[ _-][^\W\d_]+))", name)
    emotions = sorted(filter(meaning_of, [*pairs, *words]), key=lambda word: says(word, "names"))
    if not emotions or _NEGATIONS.intersection(words_in(name)):
        return None
    person = name.replace(emotions[0], "", 1).strip(GAPS)
    whole = meaning_of(name) and not person.isdigit()
    a_name = says(emotions[0], "names") and emotions[0].istitle() and name.startswith(f"{emotions[0]} ")
    return (person, emotions[0]) if person and not whole and not a_name else None


def _may_be_a_person(word: str) -> bool:
    return word.isupper() or says(word, "names")


def _levels(trails: Iterable[Trail]) -> dict[int, set[str]]:
    levels = defaultdict(set)
    for trail in trails:
        for depth, name in enumerate(trail):
            levels[depth].add(name)
    return levels
