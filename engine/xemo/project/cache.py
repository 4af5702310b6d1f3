"""The size of the cache, and clearing it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.system.paths import cache_dir

# Only these folders are cleared, since XEMO_HOME may be a place where the user has a "cache" of their own.
_FOLDERS = ("segments", "features", "comparisons", "voices", "meetings")


def cache_size(progress: Progress = SILENT) -> int:
    """Return the size of the cache in bytes."""
    size = 0
    for path in _cached_files(progress, _FOLDERS):
        with suppress(FileNotFoundError):
            size += path.lstat().st_size
    return size


def clear_cache(progress: Progress = SILENT, folders: Sequence[str] = _FOLDERS) -> None:
    """Delete the cached files. Work that is going on keeps its folders and the files that it is writing."""
    for path in _cached_files(progress, folders):
        if path.suffix != ".part":
            path.unlink(missing_ok=True)


def _cached_files(progress: Progress, folders: Sequence[str]) -> Iterator[Path]:
    for name in folders:
        for path in (cache_dir() / name).rglob("*"):
            progress.update(0, tr("Going through the cache"))
            if path.is_file():
                yield path
