"""Finding a corpus that was moved or copied together with its project."""

import os
from contextlib import suppress
from pathlib import Path

from xemo.audio.decode import SUFFIXES


def whereabouts(folder: Path, from_project: str | None, project: Path | None) -> Path:
    """Return the folder to read: the one that came along with the project, if any, or else the saved one.

    Args:
        folder: Where the corpus was when the project was saved.
        from_project: The path that led from the project's folder to the corpus at that time.
        project: Where the project's file is now.
    """
    if not (from_project and project):
        return folder
    beside = Path(os.path.realpath(project.parent / from_project))
    # `Path.is_dir` would raise for a folder that may not be opened.
    if beside == folder or not os.path.isdir(beside):  # noqa: PTH112
        return folder
    return beside if not os.path.isdir(folder) or _is_copy(beside, folder) else folder  # noqa: PTH112


def _is_copy(copy: Path, original: Path) -> bool:
    """Tell whether most recordings of a sample are the same in both folders.

    One match is not enough, since another study may have the same names, lengths or calibration tone.
    """
    paths = sorted(path for path in original.rglob("*") if path.suffix.lower() in SUFFIXES)
    sample, same = paths[:: len(paths) // 10 + 1], 0
    for path in sample:
        with suppress(OSError):
            same += _middle(path) == _middle(copy / path.relative_to(original))
    return 2 * same > len(sample) or not sample


def _middle(path: Path) -> tuple[int, bytes]:
    """Return the offset of a file's middle and 64 kB from there, as a quick way to compare two files."""
    with path.open("rb") as file:
        return file.seek(path.stat().st_size // 2), file.read(1 << 16)
