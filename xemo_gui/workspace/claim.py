"""Keeping a project to one window at a time, so that no window can save over another's corrections.

The claim is a small file beside the project. It needs no locks from the drive, and it names the process and
computer that made it, so Qt discards one that a crash on this computer has left behind.
"""

from pathlib import Path

from PySide6.QtCore import QLockFile

from xemo.errors import XemoError
from xemo.language import tr


class OpenElsewhere(XemoError):
    def __init__(self, project: Path) -> None:
        super().__init__(
            tr(
                "“{}” is open in another window, here or on another computer. Close it there first. "
                "If XEmo was stopped there without closing it, you can open it anyway."
            ).format(project.stem)
        )
        self.project = project


def claim(project: Path) -> QLockFile:
    """Claim a project until the returned lock is unlocked or dropped. Raises OpenElsewhere if it is taken."""
    lock = _lock_for(project)
    # In a folder where no file can be made, nothing can be saved either, so the project may be opened.
    if not lock.tryLock(0) and lock.error() is QLockFile.LockError.LockFailedError:
        raise OpenElsewhere(project)
    return lock


def drop_claim(project: Path) -> None:
    """Discard another window's claim. That has no effect where the drive shows that the window is running."""
    _lock_for(project).removeStaleLockFile()


def _lock_for(project: Path) -> QLockFile:
    project = project.resolve()
    lock = QLockFile(str(project.with_name(f".{project.name}.open")))
    # A claim does not lapse with time, since a window may stay open for weeks.
    lock.setStaleLockTime(0)
    return lock
