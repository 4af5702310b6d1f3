"""Finding the file that a cell means: a path from another computer, a bare name, a number without zeros."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from xemo.audio.decode import SUFFIXES
from xemo.corpus.listing import Listing
from xemo.text.file_names import stem_of, suffix_of


class Match(NamedTuple):
    """The files that a cell names."""

    files: list[int]
    """The files' places in the listing. There are several where the cell fits them equally well."""
    closeness: int
    """The number of parts of the path that agree, counted from its end."""


NO_MATCH = Match([], 0)

_UPLOAD_PREFIX = re.compile(r"[0-9a-f]{8}-(?=.)")
_SPLITS = {"train", "dev", "val", "test"}


class FileIndex:
    """Finds a folder's recordings by what a table calls them.

    A trail is a path as a tuple of its folders and its name, in lower case and without the extension.
    Each look-up table is built at its first use, since most tables need few of them.
    """

    def __init__(self, listing: Listing) -> None:
        self.listing = listing
        self._root = _key(listing.root.resolve().name)

    @property
    def has_numbered_files(self) -> bool:
        """Whether some file's name is a bare number."""
        return bool(self._by_number)

    def find(self, cell: str) -> Match:
        """Return the files whose paths end in as much of the cell as any do."""
        if (exact := self._by_path.get(cell)) is not None:
            return Match([exact], cell.count("/") + 1)
        trail = _trail_of(cell)
        for length in range(len(trail) if trail[-1] in self._by_name else 0, 0, -1):
            if files := self._by_name[trail[-1]] if length == 1 else self._by_ending.get(trail[-length:]):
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
        may_be_an_address = "?" in cell or "%" in cell or "-" in cell or "/upload/" in cell
        return self._find_address(cell) if may_be_an_address else NO_MATCH

    def is_named_in(self, cells: Iterable[str]) -> bool:
        """Tell whether one of a row's cells names a recording, even one that is not in the folder."""
        return any(suffix_of(cell) in SUFFIXES or self.find(cell).files for cell in cells if cell)

    def as_padded(self, stem: str) -> str:
        """Return a name with the leading zeros that its file has."""
        return self._by_unpadded.get(unpadded(stem), stem)

    def folders_of_split(self, table: str) -> list[str]:
        """Return the folders, such as `train_splits`, that go with a table such as `train_sent_emo.csv`."""
        split = _SPLITS.intersection(re.findall("[a-z]+", _key(table)))
        folders = self._folders if split else ()
        return [folder for folder in folders if split.intersection(re.findall("[a-z]+", folder))]

    def choose(self, cell: str, files: list[int], hints: Iterable[str]) -> list[int]:
        """Among files of one name, keep those whose folders fit the most hints, such as the speaker."""
        wanted = {_key(hint) for hint in hints} & self._folders
        name = _trail_of(cell)[-1]
        near = {place for hint in wanted for place in self._by_ending.get((hint, name), ())}
        candidates = sorted(near) if len(files) > 100 and near else files
        fits = [len(wanted.intersection(self._trails[place][:-1])) for place in candidates]
        best = max(fits)
        return [place for place, fit in zip(candidates, fits, strict=True) if fit == best]

    def is_elsewhere(self, place: int, speaker: str) -> bool:
        """Tell whether the speaker has a folder of their own, and the file lies in one beside it."""
        trail, name = self._trails[place], _key(speaker)
        return name not in trail and any(
            (*trail[:depth], name) in self._branches for depth in range(len(trail) - 1)
        )

    def _find_address(self, address: str) -> Match:
        """Find a file by its web address in Label Studio, which also renames the files that are uploaded."""
        path = unquote(re.sub(r"^.*[?&]d=|\?.*$", "", address))
        if path != address and (match := self.find(path)).files:
            return match
        name = _trail_of(path)[-1]
        prefix = _UPLOAD_PREFIX.match(name)
        if not (prefix or "/upload/" in path):
            return NO_MATCH
        return Match(self._by_slug.get(_slug(name[prefix.end() :] if prefix else name), []), 1)

    @cached_property
    def _by_path(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.listing.audio)}

    @cached_property
    def _trails(self) -> list[tuple[str, ...]]:
        return list(map(_trail_of, self.listing.audio))

    @cached_property
    def _branches(self) -> set[tuple[str, ...]]:
        """The trails of all folders that have recordings somewhere below them."""
        parents = {trail[:-1] for trail in self._trails}
        return {parent[:depth] for parent in parents for depth in range(1, len(parent) + 1)}

    @cached_property
    def _folders(self) -> set[str]:
        return {branch[-1] for branch in self._branches}

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        """The files' positions, keyed by their names without folder or extension."""
        found = defaultdict(list)
        for place, path in enumerate(self.listing.audio):
            found[_name_key(path.rpartition("/")[2])].append(place)
        return found

    @cached_property
    def _by_ending(self) -> dict[tuple[str, ...], list[int]]:
        """The files by each ending of their trails that has at least one folder."""
        found = defaultdict(list)
        for place, trail in enumerate(self._trails):
            for length in range(2, len(trail) + 1):
                found[trail[-length:]].append(place)
        return found

    @cached_property
    def _by_number(self) -> dict[str, list[int]]:
        """The positions of the files whose names are numbers, keyed by the number without leading zeros."""
        found: dict[str, list[int]] = defaultdict(list)
        for name in filter(str.isdecimal, self._by_name):
            found[name.lstrip("0")] += self._by_name[name]
        return {number: sorted(files) for number, files in found.items()}

    @cached_property
    def _by_slug(self) -> dict[str, list[int]]:
        """The files' positions, keyed by the `_slug` of their names."""
        found = defaultdict(list)
        for place, trail in enumerate(self._trails):
            found[_slug(trail[-1])].append(place)
        return found

    @cached_property
    def _by_unpadded(self) -> dict[str, str]:
        return {unpadded(trail[-1]): trail[-1] for trail in self._trails}

    def _narrowed(self, files: list[int], length: int, suffix: str) -> list[int]:
        """Prefer the files whose whole path the cell gives, and then those with its extension."""
        files = [place for place in files if len(self._trails[place]) == length] or files
        return [place for place in files if suffix_of(self.listing.audio[place]) == suffix] or files


def unpadded(text: str) -> str:
    """Return a name in lower case, with no leading zeros in its numbers."""
    return re.sub(r"(?<!\d)0+(?=\d)", "", _key(text))


def _slug(name: str) -> str:
    """Return a name as Label Studio stores it, without spaces and most punctuation."""
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_"))


def _trail_of(path: str) -> tuple[str, ...]:
    """Split a path from any system into its folders and its name, each spelt for comparison."""
    folders, _, name = path.replace("\\", "/").rpartition("/")
    return (*_split_folders(folders), _name_key(name))


@lru_cache(4096)
def _name_key(name: str) -> str:
    """Spell a file's name for comparison, without any audio extension."""
    key = _key(name.rpartition("\\")[2])
    return stem_of(key) if suffix_of(key) in SUFFIXES else key


@lru_cache(4096)
def _split_folders(path: str) -> tuple[str, ...]:
    return tuple(folder for folder in _key(path).split("/") if folder not in ("", "."))


def _key(text: str) -> str:
    """Return text in a form for comparing. macOS stores accents apart from their letters."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())
