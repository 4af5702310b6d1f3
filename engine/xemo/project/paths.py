"""How the paths in a project follow a folder that has moved."""

import ntpath
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath, PureWindowsPath

PathChange = Callable[[Path], Path]
"""A function that gives a path's new place. Each type that holds paths applies one in `with_paths`."""


@dataclass(frozen=True)
class Move:
    """A corpus folder that was at `old` and is now at `new`."""

    old: Path
    new: Path

    def path(self, path: Path) -> Path:
        """Return the new place of a path inside the folder. Any other path stays as it is."""
        # A project on a share is opened from Windows one day, and from a Mac the next.
        as_saved = PurePath(path) if self.old.is_absolute() else PureWindowsPath(str(path))
        if self.old == self.new or not as_saved.is_relative_to(str(self.old)):
            return path
        return self.new.joinpath(*as_saved.relative_to(str(self.old)).parts)

    def table(self, path: Path, prefer_copy: bool = False) -> Path:
        """Return the place of a table that lies outside the folder, and may have moved together with it.

        The table is looked for at the same place relative to the new folder. If the original is still
        there too, the original is used unless `prefer_copy` is set.
        """
        paths = os.path if self.old.is_absolute() else ntpath
        if self.old == self.new or not paths.isabs(path) or (os.path.isfile(path) and not prefer_copy):  # noqa: PTH113
            return path
        # There is no relative path to another drive.
        with suppress(ValueError, OSError):
            beside = self.new.joinpath(*paths.relpath(path, self.old).split(paths.sep)).resolve()
            if beside.is_file():
                return beside
        return path


def relative_to_project(root: Path, project: Path | None) -> str | None:
    """Return the path from the project's folder to a corpus, or None where there is no such path."""
    if project and root.is_absolute():
        with suppress(ValueError):
            return Path(os.path.relpath(root, project.parent)).as_posix()
    return None
