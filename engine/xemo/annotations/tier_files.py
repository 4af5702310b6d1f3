"""Reading the tiers of a recording from all its TextGrid and ELAN files."""

import math
import re
import stat
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from xemo.annotations.eaf import read_eaf
from xemo.annotations.intervals import Interval, Tier
from xemo.annotations.textgrid import read_textgrid
from xemo.errors import XemoError
from xemo.language import tr

SUFFIXES = (".TextGrid", ".textgrid", ".Textgrid", ".textGrid", ".TEXTGRID", ".eaf", ".Eaf", ".EAF")
MOST_BYTES = 50 * 2**20
OWN_TIERS = "XEmo"
"""The names of the tiers that XEmo exports begin with this. They are never read back as labels."""
_ROUNDING_SECONDS = 0.001


class AnnotationFile(NamedTuple):
    """An annotation or a transcript that has been paired with a recording."""

    path: Path
    origin: float = 0
    """The second of the recording at which the file's clock reads 0."""
    coder: str = ""
    """The part of its name or folder that sets it apart from the recording's other files."""


def marked_tiers(files: Iterable[AnnotationFile]) -> list[Tier] | None:
    """Return the tiers that people made in one recording's files, or None if XEmo exported them all."""
    tiers: list[tuple[Tier, str]] = []
    annotated = False
    for file in files:
        found = read_tiers(file.path, file.origin)
        marked = [(tier, file.coder) for tier in found if not tier.name.startswith(OWN_TIERS)]
        annotated |= bool(marked) or not found
        tiers += marked
    counts = Counter(tier.name for tier, _ in tiers)
    return [_by_coder(tier, coder, counts[tier.name] > 1) for tier, coder in tiers] if annotated else None


def _by_coder(tier: Tier, coder: str, has_namesakes: bool) -> Tier:
    """Give a coder's tier a name such as `emotion (coder1)`, which works even if nobody else has coded."""
    if not coder:
        return tier
    own = f"{tier.name} ({coder})"
    return replace(tier, name=own if has_namesakes else tier.name, shared_names=(own, *tier.names))


def read_tiers(path: Path, origin: float = 0) -> list[Tier]:
    """Return a file's tiers, with the intervals that have text, in order and in seconds of the recording."""
    with opening(path):
        data = path.read_bytes()
        found = read_eaf(data, origin) if is_elan(path) else read_textgrid(data)
    taken, seen = {tier.name for tier in found}, Counter[str]()
    tiers = []
    for tier in found:
        seen[tier.name] += 1
        participant = tier.participant or tier.name.partition("@")[2].strip()
        # Praat lets tiers have the same name.
        names = [f"{tier.name}_{seen[tier.name]}", tier.name] if seen[tier.name] > 1 else [tier.name]
        if (kind := _without(participant, tier.name)) and kind not in taken:
            names.append(kind)
        intervals = _tidied(tier.intervals)
        tiers.append(
            replace(
                tier,
                name=names[0],
                shared_names=tuple(names[1:]),
                participant=participant,
                intervals=intervals,
            )
        )
    return tiers


def is_elan(path: Path) -> bool:
    return path.suffix.lower() == ".eaf"


@contextmanager
def opening(path: Path) -> Iterator[None]:
    """Refuse a file that cannot be an annotation, and turn any error in reading it into a XemoError."""
    try:
        state = path.stat()
        if state.st_size > MOST_BYTES:
            raise XemoError(
                tr("{} is larger than {} MB, which is the limit.").format(path, MOST_BYTES // 2**20)
            )
        if not stat.S_ISREG(state.st_mode):
            raise XemoError(tr("Cannot read {}: it is not an ordinary file.").format(path))
        yield
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror)) from error
    except (ValueError, EOFError, SyntaxError, LookupError, ArithmeticError) as error:
        problem = tr("Cannot read {}: it is damaged or cut short. If it opens, save it again in {}.")
        raise XemoError(problem.format(path, "ELAN" if is_elan(path) else "Praat")) from error


def _without(participant: str, name: str) -> str:
    """Take the participant out of a tier's name, so that `emotion@A` and `A_emotion` become `emotion`."""
    if "@" in name or not participant:
        return name.partition("@")[0].strip()
    word = rf"(?<![^\W_]){re.escape(participant)}(?![^\W_])"
    return re.sub(word, "", name, count=1, flags=re.IGNORECASE).strip(" _-–.:/()[]")


def _tidied(intervals: list[Interval]) -> list[Interval]:
    """Sort the intervals that have text, start none before 0, and remove overlaps that come from rounding."""
    heard = sorted(
        {
            Interval(max(0.0, start), end, text.strip())
            for start, end, text in intervals
            if text.strip() and max(start, 0) < end < math.inf
        }
    )
    return [
        each._replace(end=after.start)
        if after and max(each.start, each.end - _ROUNDING_SECONDS) < after.start < each.end
        else each
        for each, after in zip_longest(heard, heard[1:])
    ]
