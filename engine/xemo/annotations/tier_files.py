"""The tiers of a recording, from all its TextGrid and ELAN files."""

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
"""The tiers that XEmo exports begin so, and are never read back as labels."""
_ROUNDING_SECONDS = 0.001


class AnnotationFile(NamedTuple):
    path: Path
    origin: float = 0
    """The second of the recording at which its clock reads 0."""
    coder: str = ""
    """What tells it from the recording's other files."""


def marked_tiers(files: Iterable[AnnotationFile]) -> list[Tier] | None:
    """The tiers of one recording's files, less XEmo's own; None where there are only XEmo's exports."""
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
    """`emotion (coder1)` means one coder's tier, also in a recording that nobody else has coded."""
    if not coder:
        return tier
    own = f"{tier.name} ({coder})"
    return replace(tier, name=own if has_namesakes else tier.name, shared_names=(own, *tier.names))


def read_tiers(path: Path, origin: float = 0) -> list[Tier]:
    """Each tier's intervals that have text, in order of time, in seconds of the recording."""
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
    """Refuses what cannot be an annotation, and puts into words whatever goes wrong while it is read."""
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
    """`emotion` for `emotion@A`, and for Anna's `Anna_emotion` or `emotion (Anna)`."""
    if "@" in name or not participant:
        return name.partition("@")[0].strip()
    word = rf"(?<![^\W_]){re.escape(participant)}(?![^\W_])"
    return re.sub(word, "", name, count=1, flags=re.IGNORECASE).strip(" _-–.:/()[]")


def _tidied(intervals: list[Interval]) -> list[Interval]:
    """There is no sound before 0, and an overlap as small as a rounding error was not meant."""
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
