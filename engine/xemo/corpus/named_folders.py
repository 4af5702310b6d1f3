"""Home-made corpora: a folder named for an emotion gives the emotion, the first other one the speaker."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from xemo.corpus.reading import Reading

Meaning = Callable[[str], tuple[str, str] | None]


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

    def read(trail: tuple[str, ...]) -> Reading:
        named = {depth: meaning for depth, folder in enumerate(trail) if (meaning := meaning_of(folder))}
        if not named:
            named = {depth: ("", "") for depth in label_levels[:1] if depth < len(trail)}
        if not named:
            return Reading(trail[0] if trail else "", whole_folder)
        # A speaker may be called Joy: the level with the most emotions is the one that gives them.
        level = max(named, key=lambda depth: (bool(named[depth][0]), len(meanings_at[depth]), depth))
        others = [
            folder
            for depth, folder in enumerate(trail)
            if depth != level and (depth not in named or named[depth][0])
        ]
        return Reading(others[0] if others else "", trail[level])

    readings = {trail: read(trail) for trail in set(trails)}
    return [readings[trail] for trail in trails]
