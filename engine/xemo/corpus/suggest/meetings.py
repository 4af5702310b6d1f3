"""One recording that is there in several formats, as CREMA-D's are in WAV, MP3 and Flash video."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from xemo.audio.decode import SUFFIXES
from xemo.audio.lengths import seconds_up_to
from xemo.corpus.listing import Listing
from xemo.corpus.vocabulary import spaced
from xemo.language import tr, trn
from xemo.questions import Answer, Question
from xemo.text.file_names import stem_of, suffix_of

_BEST_FIRST = (".wav", ".flac", ".aif", ".aiff", ".sph", ".m4a", ".opus", ".ogg", ".mp3")
_FORMAT_WORDS = {suffix[1:] for suffix in SUFFIXES} | {"audio", "video", "flash", "files"}
_MEASURED = 3
_MEASURED_SECONDS = 60
_SLACK_SECONDS = 0.5


@dataclass(frozen=True)
class Untwinned:
    listing: Listing
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()


def without_twins(listing: Listing, formats: str | None, side_by_side: bool) -> Untwinned:
    """Twins lie in folders named for their formats or, with `side_by_side`, in one folder."""
    by_name = defaultdict(list)
    for name in listing.audio:
        folder, _, stem = stem_of(name).rpartition("/")
        by_name[_without_formats(folder), stem].append(name)
    groups = [
        sorted(names, key=_rank)
        for names in by_name.values()
        if len(set(map(suffix_of, names))) == len(names) > 1
        and (side_by_side or len(set(map(stem_of, names))) > 1)
    ]
    if not groups:
        return Untwinned(listing)
    # A name that two files share once may be chance, and files of different lengths are no twins.
    sample = groups[:: 1 + len(groups) // _MEASURED]
    alike = 2 * sum(_are_as_long(listing, names) for names in sample) > len(sample)
    sure = alike and (len(groups) > 1 or len(set(map(stem_of, groups[0]))) > 1)
    found = trn(
        "{:,} recording seems to be there in several formats, such as {} and {}.",
        "{:,} recordings seem to be there in several formats, such as {} and {}.",
        len(groups),
    ).format(len(groups), *groups[0][:2])
    answers = (
        Answer(tr("Count each once"), "formats", "one"),
        Answer(tr("Count every file"), "formats", "all"),
    )
    is_open = formats is None and alike and not sure
    question = Question("formats", f"{found} {tr('For now, every file counts.')}", answers, is_open)
    if formats == "all" or not (formats or sure):
        return Untwinned(listing, questions=(question,))
    spare = {name for names in groups for name in names[1:]}
    kept = replace(listing, audio=[name for name in listing.audio if name not in spare])
    return Untwinned(kept, (f"{found} {tr('Each counts once.')}",), (question,))


@lru_cache(4096)
def _without_formats(folder: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", spaced(folder).lower())
    return tuple(word for word in words if not {word, word.removesuffix("s")} & _FORMAT_WORDS)


def _rank(name: str) -> int:
    return (*_BEST_FIRST, suffix_of(name)).index(suffix_of(name))


def _are_as_long(listing: Listing, names: list[str]) -> bool:
    one, other = (seconds_up_to(listing.root / name, _MEASURED_SECONDS) for name in names[:2])
    return not (one and other) or math.isclose(one, other, abs_tol=_SLACK_SECONDS)
