"""Copying files of any size, with progress and Cancel."""

import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress

_BLOCK_BYTES = 2**20


class Transfer:
    """Reads files that come to `total` bytes together."""

    def __init__(self, total: int, progress: Progress) -> None:
        self._total, self._done, self._progress = max(total, 1), 0, progress

    def copy(self, source: IO[bytes], destination: IO[bytes]) -> None:
        for block in self._blocks(source):
            destination.write(block)

    def sha256(self, path: Path) -> str:
        digest = hashlib.sha256()
        with path.open("rb") as file:
            for block in self._blocks(file):
                digest.update(block)
        return digest.hexdigest()

    def _blocks(self, source: IO[bytes]) -> Iterator[bytes]:
        """Yield a file's bytes in blocks, and report the progress."""
        while block := source.read(_BLOCK_BYTES):
            self._done += len(block)
            self._progress.update(min(self._done / self._total, 1))
            yield block


def check_room(folder: Path, size: int) -> None:
    """Raise `XemoError` unless the folder's drive has this many bytes free."""
    if size > (free := shutil.disk_usage(folder).free):
        problem = tr("This needs {:,.0f} MB in {}, where only {:,.0f} MB are free.")
        raise XemoError(problem.format(size / 1e6, folder, free / 1e6))
