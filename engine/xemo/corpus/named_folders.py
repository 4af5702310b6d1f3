"""Home-made corpora: a folder named for an emotion gives the emotion, the first other one the speaker."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xemo.corpus.emotions import meaning_of
from xemo.corpus.layouts import Reading


def read_folders(root: Path, paths: Sequence[Path]) -> list[Reading]:
    trails = [path.parts[len(root.parts) : -1] for path in paths]
    meanings_at: dict[int, set[tuple[str, str]]] = defaultdict(set)
    for trail in set(trails):
        for depth, folder in enumerate(trail):
            if meaning := meaning_of(folder):
                meanings_at[depth].add(meaning)

    def read(trail: tuple[str, ...]) -> Reading:
        named = {depth: meaning for depth, folder in enumerate(trail) if (meaning := meaning_of(folder))}
        if not named:
            whole_folder = None if meanings_at else meaning_of(root.name)
            return Reading(trail[0] if trail else "", *(whole_folder or ()))
        # A speaker may be called Joy: the level with the most emotions is the one that gives them.
        level = max(named, key=lambda depth: (bool(named[depth][0]), len(meanings_at[depth]), depth))
        others = [
            folder
            for depth, folder in enumerate(trail)
            if depth != level and (depth not in named or named[depth][0])
        ]
        return Reading(others[0] if others else "", *named[level])

    readings = {trail: read(trail) for trail in set(trails)}
    return [readings[trail] for trail in trails]
