"""Completing a corpus that came without its recordings, from a folder in which the receiver has them."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from xemo.corpus.listing import list_folder
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.contents import AWAITED
from xemo.project.hand_over.copying import Transfer, check_room
from xemo.project.hand_over.packing_list import PACKING_LIST, AwaitedFile
from xemo.project.hand_over.paths import place_of
from xemo.project.hand_over.receive import read_packing_list
from xemo.system.files import atomic_path


@dataclass(frozen=True)
class Wanted:
    """The audio that one corpus still needs."""

    root: Path
    files: Mapping[Path, AwaitedFile]
    """The awaited files, keyed by the path at which each belongs."""
    found: Mapping[Path, Path]

    @classmethod
    def of(cls, root: Path) -> "Wanted":
        """List the files that the corpus at `root` still lacks, from its hand-over's packing list."""
        folder = unpacked_folder(root)
        packed = read_packing_list(folder)
        own = [each.awaited for each in packed.corpora if place_of(each.folder, folder) == root]
        files = {
            place_of(each.name, folder): each for some in (*own, packed.awaited_samples) for each in some
        }
        return cls(root, {place: each for place, each in files.items() if not place.exists()}, {})

    @property
    def lacking(self) -> list[Path]:
        return [place for place in self.files if place not in self.found]

    def looked_for(self, folder: Path, progress: Progress) -> "Wanted":
        """Search a folder for the lacking files by their hashes, and return a copy with those found.

        Only files of a wanted size are read.
        """
        progress = progress.part(0, 1, tr("Looking for the recordings"))
        sizes, candidates = {self.files[place].size for place in self.lacking}, {}
        for name in list_folder(folder, progress).audio:
            with suppress(OSError):
                if (size := (folder / name).stat().st_size) in sizes:
                    candidates[folder / name] = size
        transfer, by_hash = Transfer(sum(candidates.values()), progress), {}
        for path in candidates:
            with suppress(OSError):
                by_hash[transfer.sha256(path)] = path
        found = {place: by_hash[each.sha256] for place, each in self.files.items() if each.sha256 in by_hash}
        return Wanted(self.root, self.files, {**self.found, **found})

    def copy_in(self, progress: Progress) -> None:
        """Copy the files that were found into their places. Until that has ended, the corpus is awaited."""
        size = sum(self.files[place].size for place in self.found)
        check_room(self.root, size)
        transfer = Transfer(size, progress.part(0, 1, tr("Copying the recordings")))
        for place, path in self.found.items():
            place.parent.mkdir(parents=True, exist_ok=True)
            if not place.exists():
                with (
                    atomic_path(place, durable=False) as draft,
                    path.open("rb") as source,
                    draft.open("wb") as copy,
                ):
                    transfer.copy(source, copy)
        (self.root / AWAITED).unlink(missing_ok=True)


def unpacked_folder(root: Path) -> Path:
    """Return the folder above a corpus into which its hand-over was unpacked."""
    for folder in root.parents:
        if os.path.isfile(folder / PACKING_LIST):  # noqa: PTH113
            return folder
    raise XemoError(tr("{} has been taken out of the folder that was unpacked. Put it back.").format(root))
