"""Finding speakers' names that are written before their words, as in `Anna: ` or `[SPEAKER_00]`.

`He said: ` and `[laughs]` look the same, so a name is known by how the whole transcript uses it.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from xemo.annotations.transcripts.cues import Cue, is_anonymous, plain

_PREFIX = re.compile(
    r"(?:[-–>]{1,2}\s*)?(?:"
    r"[\[(](?P<bracketed>[^\[\]()]{1,60})[\])]\s*(?P<colon>:)?"
    r"|(?P<bare>[^:\uff1a\[!?\"“]{1,80}?(?:\[[^\[\]:]{1,40}\][^:\uff1a\[!?\"“]{0,30}?)?)\s?(?::(?!\d|//)|\uff1a)"
    r")\s*"
)
_SOUND = re.compile(
    r"\b(?:musi[ck]|musique|m[uú]sica|laugh|chuckl|applau|inaudible|unintelligible|silence|noise|cough|sigh"
    r"|pause|crosstalk|blank_audio|lach|rires?\b|risas\b)",
    re.IGNORECASE,
)
_UNKNOWN = re.compile(r"speaker ?\?|unknown(?: speaker)?|none", re.IGNORECASE)
_NEARLY_ALL = 0.8


class _Prefix(NamedTuple):
    """The start of a line that may be a name, and the rest of that line."""

    name: str
    rest: str
    has_colon: bool


def with_speakers(cues: list[Cue]) -> list[Cue]:
    """Move the names from the cues' texts into their `speaker`, splitting a cue in which two people speak."""
    prefixes = [[_prefix(line) for line in cue.text.split("\n")] for cue in cues]
    names = _names(prefixes)
    marked = [first.name if first and first.name in names else "" for first, *_ in prefixes]
    # Some tools name only a change of speaker. For the others, a cue with no name has an unknown one.
    repeats = sum(bool(name) and name == following for name, following in pairwise(marked))
    lasts = repeats <= 0.1 * sum(map(bool, marked))
    found, speaker = [], ""
    for cue, in_cue in zip(cues, prefixes, strict=True):
        speaker = speaker if lasts else ""
        parts: list[tuple[str, list[str]]] = []
        for line, prefix in zip(cue.text.split("\n"), in_cue, strict=True):
            if prefix and prefix.name in names:
                speaker, line = "" if _UNKNOWN.fullmatch(prefix.name) else prefix.name, prefix.rest
            if not parts or parts[-1][0] != speaker:
                parts.append((speaker, []))
            parts[-1][1].append(line)
        found += cue.shared_between([(name, " ".join(lines)) for name, lines in parts if any(lines)])
    return found


def _prefix(line: str) -> _Prefix | None:
    """Split a name from the start of a line, or return None if there is none or it only names a sound."""
    if not (match := _PREFIX.match(line)):
        return None
    name, has_colon = plain(match["bare"] or match["bracketed"]), bool(match["bare"] or match["colon"])
    return _Prefix(name, line[match.end() :], has_colon) if has_colon or not _SOUND.search(name) else None


def _names(prefixes: list[list[_Prefix | None]]) -> set[str]:
    """Decide which prefixes are names, given the prefix of each line of each cue."""
    every = [each for in_cue in prefixes for each in in_cue if each]
    counts, firsts = Counter(each.name for each in every), [first for first, *_ in prefixes if first]
    names = {name for name in counts if _is_label(name)}
    proper = {name for name in counts if is_proper_name(name)}
    # `[door closes]` stands out among names that have colons.
    if 2 * sum(each.has_colon for each in every) > len(every) or names:
        with_colon = {each.name for each in every if each.has_colon}
        proper, firsts = proper & with_colon, [each for each in firsts if each.name in with_colon | names]
    if len(firsts) >= _NEARLY_ALL * len(prefixes):
        # Zoom prints whatever people called themselves, such as `anna's iPhone`.
        unlikely = {each.name for each in firsts if each.has_colon and len(firsts) > 2} - proper
        return names | proper | {name for name in unlikely if counts[name] > 1 or len(name.split()) < 3}
    if not any(first and first.name in proper | names for first, *_ in prefixes[:2]):
        return names
    # One capitalised word, once, is more often the start of a sentence.
    sure = {name for name in proper if counts[name] > 1 or name.isupper() or " " in name or len(proper) < 3}
    return names | sure if len(names | sure) > 1 else names


def _is_label(name: str) -> bool:
    """Say whether a name is one that programs make up, such as `SPEAKER_00` or `Unknown`."""
    name = name.removeprefix("//")
    return (is_anonymous(name) and len(name) > 1 and not name.isdigit()) or bool(_UNKNOWN.fullmatch(name))


def is_proper_name(name: str) -> bool:
    """Say whether a text is a few capitalised words, leaving aside pronouns and whatever is in brackets."""
    words = re.sub(r"\(.*\)|\[.*\]|\|.*|[\s,–-]+\w+(?: ?/ ?\w+)+$", "", name).split()
    return 0 < len(words) <= 4 and not (name.isdigit() or words[0][0].islower() or words[-1][0].islower())
