"""Turning the names in transcripts into speakers. `Participant` is somebody else in each interview."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from xemo.annotations.transcripts.cues import is_anonymous
from xemo.corpus.clips import Recording

UNTRANSCRIBED = "(not in the transcript)"
_ROLE = re.compile(
    r"\b(?:interview|particip|speaker|respondent|subject|patient|client|student|guest|host|user|person|unknown"
    r"|research|therapist|moderator|study|lab\b|room|zoom|teams|iphone|ipad|male|female|child|adult|voice"
    r"|teilnehm|proband|befragt|entrevist|enquêt|intervist)",
    re.IGNORECASE,
)


def as_people(named: Sequence[tuple[Recording, Mapping[int, str]]]) -> list[dict[int, str]]:
    """Return the speaker of each named voice in each recording.

    A name that occurs in several people's recordings gets the recording's owner or title in front.
    """
    titles = titles_of([recording.path for recording, _ in named])
    owners, speakers = defaultdict(set), defaultdict(set)
    for (recording, names), title in zip(named, titles, strict=True):
        for name in names.values():
            owners[name.casefold()].add(recording.speaker or title)
            speakers[name.casefold()].add(recording.speaker)

    def person(name: str, speaker: str, title: str) -> str:
        """Return the speaker that a transcript's name stands for, or "" if the name says nothing."""
        if speaker and is_anonymous(name):
            # The numbers change between visits, so these voices are named as found ones are.
            return ""
        is_one = len(owners[name.casefold()]) == 1 or (
            speakers[name.casefold()] == {""} and _is_full_name(name)
        )
        return name if name == speaker or (is_one and name != UNTRANSCRIBED) else f"{speaker or title} {name}"

    return [
        {number: each for number, name in names.items() if (each := person(name, recording.speaker, title))}
        for (recording, names), title in zip(named, titles, strict=True)
    ]


def _is_full_name(name: str) -> bool:
    """Tell whether a name looks like someone's first and last names, and not like a role or a device."""
    words = re.findall(r"[^\W\d_]{2,}", name)
    return len(words) > 1 and words[0].istitle() and words[-1].istitle() and not _ROLE.search(name)


def titles_of(paths: Sequence[Path]) -> list[str]:
    """Return the recordings' names, with as many of their folders as it takes to tell them apart."""
    # Often a recording lies beside its own copy in another format.
    stems = Counter(path.with_suffix("") for path in set(paths))
    names = [path if stems[path.with_suffix("")] > 1 else path.with_suffix("") for path in paths]
    for depth in range(1, max((len(path.parts) for path in paths), default=0) + 1):
        titles = ["/".join(name.parts[-depth:]) for name in names]
        if len(set(titles)) == len(set(paths)):
            return titles
    return list(map(str, paths))
