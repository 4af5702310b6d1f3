"""What the path of a copy says about who was recorded and when, and whether two such paths disagree."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from xemo.corpus.sources.name_parts import Kind, Part, parts_of
from xemo.corpus.sources.visits import LETTERS
from xemo.corpus.vocabulary import is_personal, kind_of
from xemo.corpus.zoom_names import zoom_track
from xemo.text.file_names import stem_of

_ADDED_BY_MACHINES = re.compile(
    r"GMT(?=\d{8})|(?:_(?:gallery|avo|gvo|as))?_\d{3,4}x\d{3,4}|audio_only|_(?:Tr\d+|TrLR|LR)$"
    r"|\b(?:IMG|MVI|VID|AUD|PTT|STE|MONO|TASCAM)[_-]\d+|\(\d+\)$|\d+ ?k(?:[Hh]z|bps)?(?![A-Za-z])|[Cc]opy of"
)
"""Zoom, recorders, cameras and converters write these, which would pass for codes, numbers or names."""
_SERIAL_NUMBER = re.compile(r"(?<!\d)(?:0\d{3}|\d{5,})$")
_LEAST_SHARING = 3
"""A word is nobody's name if this many recordings have it, and they are most of the recordings."""


@dataclass(frozen=True)
class CopyName:
    """The parts of one path that may tell its recording from the others."""

    codes: Sequence[Part]
    numbers: Sequence[Part]
    serials: Sequence[Part]
    """Codes and numbers so long that a recorder has probably given them, as `DS500012`."""
    words: Sequence[Part]
    """Unknown words, which may be a person's name."""
    visits: Sequence[Part]
    dates: Sequence[Part]
    roles_and_groups: Sequence[Part]
    words_are_names: bool = True
    """Whether such words tell the folder's recordings apart. One `lowres` among numbered files does not."""

    @classmethod
    def of(cls, path: str, shared_words: Collection[str] = ()) -> "CopyName":
        """Read a path with forward slashes. `shared_words` are the keys of words that name nobody."""
        names = stem_of(path).split("/")
        # A track bears the name of one party, which makes it no better than the file of the whole meeting.
        names = names[:-1] if zoom_track(path) else names
        parts: dict[Kind, list[Part]] = defaultdict(list)
        serials = []
        for part in (part for name in names for part in parts_of(_ADDED_BY_MACHINES.sub("_", name))):
            prefix = part.code.prefix if part.code else ""
            is_numbered = part.kind in (Kind.CODE, Kind.NUMBER)
            if is_numbered and _SERIAL_NUMBER.search(part.text) and not is_personal(prefix):
                serials.append(part)
            elif part.kind is Kind.CODE and prefix in LETTERS and parts[Kind.CODE]:
                parts[Kind.VISIT].append(part)
            else:
                parts[part.kind].append(part)
        words = [
            part
            for part in parts[Kind.WORD]
            if part.key not in shared_words and not kind_of(part.key.removesuffix("s"), "storage")
        ]
        return cls(
            parts[Kind.CODE],
            parts[Kind.NUMBER],
            serials,
            words,
            parts[Kind.VISIT],
            parts[Kind.DATE],
            parts[Kind.ROLE] + parts[Kind.GROUP],
        )

    @property
    def clarity(self) -> tuple[int, bool]:
        """How clearly the path says who was recorded, and whether it names a visit. More is clearer."""
        is_participant = any(part.code and is_personal(part.code.prefix) for part in self.codes)
        names = self.words if self.words_are_names else ()
        signs = [True, self.serials, self.numbers or names, self.codes, is_participant]
        return max(level for level, sign in enumerate(signs) if sign), bool(self.visits)

    def contradicts(self, other: "CopyName") -> bool:
        """Tell whether the two paths name different people or visits. Saying less is no contradiction."""
        pairs = [(self.codes, other.codes), (self.numbers, other.numbers), (self.visits, other.visits)]
        pairs.append((self.roles_and_groups, other.roles_and_groups))
        if all(each.codes or each.numbers or each.words for each in (self, other)):
            pairs.append((self.dates, other.dates))
        if any(_has_more(ours, theirs) and _has_more(theirs, ours) for ours, theirs in pairs):
            return True
        if self.codes or other.codes:
            return False
        if self.words and other.words and not (self.numbers and other.numbers):
            return not any(_is_same_name(ours, theirs) for ours in self.words for theirs in other.words)
        prefixes = [{part.code.prefix for part in each.serials if part.code} for each in (self, other)]
        return prefixes[0] == prefixes[1] and _has_more(self.serials, other.serials)


def read_copy_names(groups: Sequence[list[str]]) -> dict[str, CopyName]:
    """Read the path of each file that has a copy. `groups` has the files of every long recording."""
    words = [{part.key for path in group for part in CopyName.of(path).words} for group in groups]
    counts = Counter(key for own in words for key in own)
    shared = {key for key, count in counts.items() if count >= _LEAST_SHARING and 2 * count > len(groups)}
    telling = [frozenset(own - shared) for own in words if own - shared]
    are_names = len(set(telling)) > 1 and 2 * len(telling) > len(groups)
    return {
        path: replace(CopyName.of(path, shared), words_are_names=are_names)
        for group in groups
        if group[1:]
        for path in group
    }


def _has_more(ours: Sequence[Part], theirs: Sequence[Part]) -> bool:
    """Tell whether one of our parts is missing from theirs, in any spelling."""

    def is_same(one: Part, other: Part) -> bool:
        return one.key == other.key or bool(one.code and other.code and one.code.may_be(other.code))

    return any(not any(is_same(one, other) for other in theirs) for one in ours)


def _is_same_name(one: Part, other: Part) -> bool:
    """Tell whether one run of words holds the other, as `Anna denoised` holds `Anna`."""
    return set(one.atoms) <= set(other.atoms) or set(other.atoms) <= set(one.atoms)
