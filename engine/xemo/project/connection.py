"""Reaching a project's file, which may be on a network drive."""

import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath

from xemo.errors import XemoError
from xemo.language import tr

PATIENCE_SECONDS = 5
_NO_LOCKING = "win32-none" if sys.platform == "win32" else "unix-none"
_LOCK_ERRORS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_IOERR_LOCK,
    sqlite3.SQLITE_IOERR_RDLOCK,
    sqlite3.SQLITE_IOERR_UNLOCK,
    sqlite3.SQLITE_IOERR_CHECKRESERVEDLOCK,
}


@contextmanager
def connected(path: Path, with_lock_file: bool) -> Iterator[sqlite3.Connection]:
    """Yield a connection for one transaction.

    None is held open for longer, since a file that is open on a share is dead once the laptop has slept.
    """
    if not with_lock_file:
        with closing(sqlite3.connect(uri(path), PATIENCE_SECONDS, uri=True)) as connection:
            yield connection
        return
    # SQLite's own lock files will not do: with them, older versions do not roll back a half-made change.
    with _lock_file(path), closing(sqlite3.connect(f"{uri(path)}&vfs={_NO_LOCKING}", uri=True)) as connection:
        yield connection


def drive_refuses_locks(path: Path) -> bool:
    """Tell whether the drive refuses file locks, as many shares do when Linux mounts them.

    Trying a new file that nobody else knows tells that apart from the project being busy.
    """
    if _takes_a_lock(path):
        return False
    try:
        with tempfile.TemporaryDirectory(prefix=".", dir=path.parent, ignore_cleanup_errors=True) as folder:
            (trial := Path(folder, "trial")).touch()
            return not _takes_a_lock(trial)
    except OSError:
        return False


def uri(path: PurePath) -> str:
    """Return the URI by which SQLite opens an existing file for reading and writing.

    SQLite refuses `file://server/…`, so a share's server is given as part of the path.
    """
    usual = path.as_uri()
    return f"{usual if usual.startswith('file:///') else usual.replace('file://', 'file:////', 1)}?mode=rw"


def _takes_a_lock(path: Path) -> bool:
    """Tell whether SQLite can lock this file just now."""
    try:
        with closing(sqlite3.connect(uri(path), 0, uri=True)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorcode not in _LOCK_ERRORS
    return True


@contextmanager
def _lock_file(path: Path) -> Iterator[None]:
    """Hold a `.lock` file beside the project, in place of the locks that its drive refuses."""
    from filelock import SoftFileLock, Timeout  # slow to import

    lock = SoftFileLock(f"{path}.lock", PATIENCE_SECONDS)
    try:
        lock.acquire()
    except Timeout as error:
        problem = tr("The project {} is in use. If it is open on no other computer, delete {}.")
        raise XemoError(problem.format(path, lock.lock_file)) from error
    except OSError as error:
        raise XemoError(tr("Cannot use the project {}: {}.").format(path, error.strerror)) from error
    try:
        yield
    finally:
        lock.release()
