"""Finding the folders that are emotions.

A folder is considered together with the others on its level, so that `Joy` beside `Anna` is a person.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from xemo.corpus.vocabulary import is_impersonal, says, words_in
from xemo.language import some_of, tr
from xemo.questions import Answer, Question
from xemo.text.emotions import Meaning

Trail = tuple[str, ...]
"""A trail is the folders that lead to a file, beginning with the corpus's own at depth 0."""


def find_labels(
    trails: Collection[Trail], meaning_of: Meaning, chosen: str | None
) -> tuple[dict[Trail, int], Question]:
    """Return the depth of the label on each trail that has one, and the question of which level that is."""
    levels = folders_by_depth(trails)
    doubtful: list[int] = []
    if chosen is None:
        found, doubtful = _find_label_depths(trails, levels, meaning_of)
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


def _find_label_depths(
    trails: Collection[Trail], levels: dict[int, set[str]], meaning_of: Meaning
) -> tuple[dict[Trail, int], list[int]]:
    """Return the depth of the label on each trail, or else the depths that the user should be asked about."""

    def is_only_an_emotion(name: str) -> bool:
        """Tell whether a name is a word for an emotion, and not also a first name."""
        return meaning_of(name) is not None and not says(name, "names")

    def evidence(depth: int) -> tuple[bool, int, int, int]:
        """Rank a level by its number of different emotions. The corpus's own folder comes last."""
        meanings = set(filter(None, map(meaning_of, levels[depth])))
        emotions = sum(bool(emotion) for emotion, _ in meanings)
        return depth > 0, emotions, sum(map(is_only_an_emotion, levels[depth])), depth

    found: dict[Trail, int] = {}
    doubtful: list[int] = []
    for depth in sorted(levels, key=evidence, reverse=True):
        # A folder that lies on the way to an emotion is a person, a day or the like.
        passed = {trail[depth] for trail in found if depth < len(trail) and found[trail] != depth}
        rest = [
            trail
            for trail in trails
            if depth < len(trail)
            and trail not in found
            and (
                is_only_an_emotion(trail[depth])
                or not (trail[depth] in passed or any(map(is_only_an_emotion, trail[depth:])))
            )
        ]
        if depth or not (found or doubtful):
            verdict = _are_labels({trail[depth] for trail in rest}, meaning_of, depth)
            found |= dict.fromkeys(rest if verdict else (), depth)
            doubtful += [depth] if verdict is None else []
    return found, [] if found else sorted(doubtful)


def _are_labels(folders: set[str], meaning_of: Meaning, depth: int) -> bool | None:
    """Tell whether a level's folders are labels. The result is None if they could be people as well."""
    known = {name: meaning for name in folders if (meaning := meaning_of(name))}
    unknown_count = sum(name not in known and not is_impersonal(name) for name in folders)
    words = [name for name in known if not says(name, "names")]
    # `SAD01` and `SAD02` are codes for people, where `01_Angry` and `02_Sad` are merely numbered.
    repeats = Counter(words_in(name) for name in words if name[-1].isdigit())
    plain = {
        known[name] for name in words if not name[-1].isdigit() or (depth and repeats[words_in(name)] < 2)
    }
    several = len({known[name] for name in words}) > 1
    if known and not unknown_count:
        return bool(plain or several) or None
    if len(set(known.values())) > 1 and plain and len(known) + (len(plain) > 1) > unknown_count:
        return True
    return None if plain or several else False


def folders_by_depth(trails: Iterable[Trail]) -> dict[int, set[str]]:
    """Return the names of the folders at each depth."""
    levels = defaultdict(set)
    for trail in trails:
        for depth, name in enumerate(trail):
            levels[depth].add(name)
    return levels
