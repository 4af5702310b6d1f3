"""Finding the file that a cell means: a path from another computer, a bare name, a number without zeros."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from xemo.audio.decode import SUFFIXES
from xemo.corpus.listing import Listing
from xemo.text.file_names import stem_of, suffix_of


class Match(NamedTuple):
    files: list[int]
    """Places in the listing; several where the cell fits them equally well."""
    closeness: int
    """How many parts of the path agree, from its end."""


NO_MATCH = Match([], 0)

_UPLOAD_PREFIX = re.compile(r"[0-9a-f]{8}-(?=.)")
_SPLITS = {"train", "dev", "val", "test"}


class FileIndex:
    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self._root = _key(listing.root.resolve().name)
        self._trails = [_parts(name) for name in listing.audio]
        self._folders = {folder for trail in self._trails for folder in trail[:-1]}
        self._branches = {trail[:depth] for trail in self._trails for depth in range(1, len(trail))}
        self._by_ending: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._by_number: dict[str, list[int]] = defaultdict(list)
        for place, trail in enumerate(self._trails):
            for length in range(1, len(trail) + 1):
                self._by_ending[trail[-length:]].append(place)
            if trail[-1].isdecimal():
                self._by_number[trail[-1].lstrip("0")].append(place)

    def find(self, cell: str) -> Match:
        trail = _parts(cell)
        for length in range(len(trail), 0, -1):
            if files := self._by_ending.get(trail[-length:]):
                # `anna/01.wav` is not `bob/01.wav`, but `D:/data/01.wav` may well be.
                if length < len(trail) and trail[-length - 1] in self._folders:
                    files = [place for place in files if len(self._trails[place]) == length]
                if len(files) > 1 and (length > 1 or len(files) < 100):
                    files = self._narrowed(files, length, suffix_of(cell))
                from_root = trail[-length - 1 : -length] == (self._root,) and all(
                    len(self._trails[place]) == length for place in files
                )
                return Match(files, length + from_root)
        if number := re.fullmatch(r"(\d+)([.,]0+)?", trail[-1]):
            return Match(self._by_number.get(number[1].lstrip("0"), []), 0)
        return (
            self._served(cell)
            if "?" in cell or "%" in cell or "-" in cell or "/upload/" in cell
            else NO_MATCH
        )

    def is_named_in(self, cells: Iterable[str]) -> bool:
        """Tell whether one of a row's cells names a recording, even one that is not in the folder."""
        return any(suffix_of(cell) in SUFFIXES or self.find(cell).files for cell in cells if cell)

    def as_padded(self, stem: str) -> str:
        """With the leading zeros that its file has."""
        return self._by_unpadded.get(unpadded(stem), stem)

    def folders_of_split(self, table: str) -> list[str]:
        """Those such as `train_splits`, for a table such as `train_sent_emo.csv`."""
        split = _SPLITS.intersection(re.findall("[a-z]+", _key(table)))
        return [
            folder for folder in self._folders if split and split.intersection(re.findall("[a-z]+", folder))
        ]

    def choose(self, cell: str, files: list[int], hints: Iterable[str]) -> list[int]:
        """Of files with one name, those whose folders are named by the most hints, such as the speaker."""
        wanted = {_key(hint) for hint in hints} & self._folders
        name = _parts(cell)[-1]
        near = {place for hint in wanted for place in self._by_ending.get((hint, name), ())}
        candidates = sorted(near) if len(files) > 100 and near else files
        fits = [len(wanted.intersection(self._trails[place][:-1])) for place in candidates]
        best = max(fits)
        return [place for place, fit in zip(candidates, fits, strict=True) if fit == best]

    def is_elsewhere(self, place: int, speaker: str) -> bool:
        """Whether the speaker has a folder, and the file lies in a folder beside it."""
        trail, name = self._trails[place], _key(speaker)
        return name not in trail and any(
            (*trail[:depth], name) in self._branches for depth in range(len(trail) - 1)
        )

    def _served(self, address: str) -> Match:
        """Label Studio gives a web address, and an uploaded file a prefix and a name without spaces."""
        path = unquote(re.sub(r"^.*[?&]d=|\?.*$", "", address))
        if path != address and (match := self.find(path)).files:
            return match
        name = _parts(path)[-1]
        prefix = _UPLOAD_PREFIX.match(name)
        if not (prefix or "/upload/" in path):
            return NO_MATCH
        return Match(self._by_slug.get(_slug(name[prefix.end() :] if prefix else name), []), 1)

    @cached_property
    def _by_slug(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for place, trail in enumerate(self._trails):
            found[_slug(trail[-1])].append(place)
        return found

    @cached_property
    def _by_unpadded(self) -> dict[str, str]:
        return {unpadded(trail[-1]): trail[-1] for trail in self._trails}

    def _narrowed(self, files: list[int], length: int, suffix: str) -> list[int]:
        files = [place for place in files if len(self._trails[place]) == length] or files
        return [place for place in files if suffix_of(self.listing.audio[place]) == suffix] or files


def unpadded(text: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", _key(text))


def _slug(name: str) -> str:
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))


def _parts(path: str) -> tuple[str, ...]:
    path = _key(path).replace("\\", "/")
    *folders, name = (stem_of(path) if suffix_of(path) in SUFFIXES else path).split("/")
    return (*(folder for folder in folders if folder not in ("", ".")), name)


def _key(text: str) -> str:
    """macOS stores accents apart from their letters, and cells lose their spare spaces."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
