"""Home-made corpora: a folder named for an emotion gives the emotion, the first other one the speaker."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from xemo.corpus.emotions import folded
from xemo.corpus.reading import Reading
from xemo.corpus.spellings import Spellings

Meaning = Callable[[str], tuple[str, str] | None]
Place = tuple[int, str]
"""A folder's depth and name."""


def read_folders(root_name: str, names: Sequence[str], meaning_of: Meaning) -> list[Reading]:
    trails = [tuple(name.split("/")[:-1]) for name in names]
    folders_at: dict[int, set[str]] = defaultdict(set)
    for trail in set(trails):
        for depth, folder in enumerate(trail):
            folders_at[depth].add(folder)
    meanings_at = {depth: set(filter(None, map(meaning_of, found))) for depth, found in folders_at.items()}
    # A folder among folders that are mostly emotions is a label that we do not know, not a speaker.
    label_levels = [
        depth
        for depth, folders in folders_at.items()
        if len(meanings_at[depth]) > 1 and 2 * len(list(filter(meaning_of, folders))) >= len(folders)
    ]
    whole_folder = root_name if meaning_of(root_name) and not any(meanings_at.values()) else ""

    def split(trail: tuple[str, ...], people: set[Place]) -> tuple[Place | None, str]:
        """The speaker's folder, and the label."""
        places = list(enumerate(trail))
        named = {
            place: meaning for place in places if place not in people and (meaning := meaning_of(place[1]))
        }
        unknown = [place for place in places if place[0] in label_levels and place not in people]
        named = named or dict.fromkeys(unknown[:1], ("", ""))
        if not named:
            return next(iter(places), None), whole_folder
        # A speaker may be called Joy: the level with the most emotions is the one that gives them.
        chosen = max(named, key=lambda place: (bool(named[place][0]), len(meanings_at[place[0]]), place))
        # Neither `negative` above `angry` nor the second `angry` that unpacking leaves is a speaker.
        others = (
            place
            for place in places
            if place not in named or (named[place][0] and folded(place[1]) != folded(chosen[1]))
        )
        return next(others, None), chosen[1]

    distinct = dict.fromkeys(trails)
    # Once known as a speaker, Joy is one on all her paths, also where they have no emotion.
    people = {
        place
        for trail in distinct
        if (place := split(trail, set())[0])
        and meaning_of(place[1])
        and any(map(meaning_of, trail[place[0] + 1 :]))
    }
    spellings = Spellings()
    readings = {}
    for trail in distinct:
        place, label = split(trail, people)
        readings[trail] = Reading(spellings.first(place[1]) if place else "", label)
    return [readings[trail] for trail in trails]
