"""Short clips that are there in several formats, as CREMA-D's are in WAV, MP3 and Flash video.

They are known by their names, since a corpus has too many clips to listen to while it is listed.
"""

import math
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from xemo.audio.decode import SUFFIXES
from xemo.audio.lengths import seconds_up_to
from xemo.corpus.vocabulary import spaced
from xemo.text.file_names import stem_of, suffix_of

_BEST_FIRST = (".wav", ".flac", ".aif", ".aiff", ".sph", ".m4a", ".opus", ".ogg", ".mp3")
_FORMAT_WORDS = {suffix[1:] for suffix in SUFFIXES} | {"audio", "video", "flash", "files"}
_MEASURED = 3
_MEASURED_SECONDS = 60
_SLACK_SECONDS = 0.5


def format_rank(name: str) -> int:
    """Return a number that is lower for a better format: lossless sound first, and video last."""
    return (*_BEST_FIRST, suffix_of(name)).index(suffix_of(name))


def find_namesakes(names: Collection[str]) -> list[list[str]]:
    """Group the files whose paths differ only in their formats, with the best format first."""
    if len({name.rpartition(".")[2] for name in names}) < 2:
        return []
    by_name = defaultdict(list)
    for name in names:
        folder, _, stem = stem_of(name).rpartition("/")
        by_name[_without_formats(folder), stem].append(name)
    return [
        sorted(group, key=format_rank)
        for group in by_name.values()
        if len(group) > 1 and len(set(map(suffix_of, group))) == len(group)
    ]


def are_as_long(root: Path, groups: Sequence[list[str]]) -> bool:
    """Return whether namesakes have the same length, in most of a few groups that are measured."""
    sample = groups[:: 1 + len(groups) // _MEASURED]
    lengths = ([seconds_up_to(root / name, _MEASURED_SECONDS) for name in group[:2]] for group in sample)
    alike = (
        not (one and other) or math.isclose(one, other, abs_tol=_SLACK_SECONDS) for one, other in lengths
    )
    return 2 * sum(alike) > len(sample)


def is_systematic(groups: Sequence[list[str]]) -> bool:
    """Return whether there is more to go by than two files side by side that happen to share a name."""
    return len(groups) > 1 or len(set(map(stem_of, groups[0]))) > 1


@lru_cache(4096)
def _without_formats(folder: str) -> tuple[str, ...]:
    """Return the words of a folder's name, apart from those that name a format."""
    words = re.findall(r"[^\W_]+", spaced(folder).lower())
    return tuple(word for word in words if not {word, word.removesuffix("s")} & _FORMAT_WORDS)
