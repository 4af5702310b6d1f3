"""The SQLite file under a project. Each change is one transaction, which is on the disk when it returns."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.project.connection import connected, drive_refuses_locks
from xemo.system.files import atomic_path

FORMAT = 3
SUFFIX = ".xemoproject"
_APPLICATION_ID = int.from_bytes(b"XEmo")
_SCHEMA = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE entries (name TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE models (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT UNIQUE NOT NULL, made TEXT NOT NULL,
        title TEXT NOT NULL, content BLOB NOT NULL
    );
    CREATE TABLE answers (
        id INTEGER PRIMARY KEY, given TEXT NOT NULL, answer TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0
    );
    COMMIT;
"""
_CAUSES = {
    sqlite3.SQLITE_FULL: tr("the disk is full"),
    sqlite3.SQLITE_IOERR: tr("the disk is full, or does not answer"),
    sqlite3.SQLITE_BUSY: tr("another program is busy with it"),
    sqlite3.SQLITE_READONLY: tr("it is read-only"),
    sqlite3.SQLITE_CANTOPEN: tr("it has been moved, its drive is away or full, or XEmo may not use it"),
}


class Database:
    """A project's SQLite database, which any thread may use. With no path it is kept in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.format = FORMAT
        """The format number that the file had when it was opened."""
        self._lock = threading.Lock()
        self._memory = sqlite3.connect(":memory:", check_same_thread=False)
        with self._explained(tr("open")):
            self._with_lock_file = path is not None and drive_refuses_locks(path)

    @classmethod
    def create(cls, path: Path | None = None) -> "Database":
        """Create an empty project. It is made in memory first, so that its file is whole from the start."""
        database = cls(None)
        with database.transaction(tr("create")) as connection:
            connection.executescript(_SCHEMA)
        if path is None:
            return database
        with closing(database):
            database.copy_to(path)
        return cls(path.resolve())

    @classmethod
    def open(cls, path: Path) -> "Database":
        """Open and check a project's file. Nothing is written to a file that is refused."""
        if not path.is_file():
            raise XemoError(tr("There is no project {}.").format(path))
        database = cls(path.resolve())
        try:
            database._check()
        except XemoError:
            database.close()
            raise
        return database

    @contextmanager
    def transaction(self, action: str) -> Iterator[sqlite3.Connection]:
        """Yield a connection whose changes are committed together if the block raises no error.

        `action` completes the words "Cannot … the project", for when it fails.
        """
        reaching = connected(self.path, self._with_lock_file) if self.path else nullcontext(self._memory)
        with self._lock, self._explained(action), reaching as connection, connection:
            # A commit ends by deleting the journal, and only this level makes that outlast a power cut.
            connection.execute("PRAGMA synchronous = EXTRA")
            yield connection

    def copy_to(self, path: Path) -> None:
        """Write a copy of the project to a new file. An existing file is never replaced."""
        if path.exists():
            taken = tr("There is a file {} already. A project never replaces one: choose another name.")
            raise XemoError(taken.format(path))
        with atomic_path(path) as draft, closing(sqlite3.connect(":memory:")) as copy:
            with self.transaction(tr("copy")) as connection:
                connection.backup(copy)
            draft.write_bytes(copy.serialize())

    def close(self) -> None:
        with self._lock:
            self._memory.close()

    def damaged(self) -> XemoError:
        """Return the error for a file that is damaged or is no project."""
        return XemoError(
            tr("{} is damaged, or is not an XEmo project. It has been left as it is.").format(self.path)
        )

    def _check(self) -> None:
        """Read the file's format, and raise `XemoError` if it is no project, is too new or is damaged."""
        with self.transaction(tr("open")) as connection:
            if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
                raise self.damaged()
            self.format = connection.execute("PRAGMA user_version").fetchone()[0]
            if self.format > FORMAT:
                raise XemoError(
                    tr("{} was saved by a newer version of XEmo. Update XEmo to open it.").format(self.path)
                )
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self.damaged()

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        """Turn SQLite's errors within the block into a `XemoError` that names the action and the cause."""
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
                raise XemoError(
                    tr("Cannot {} the project {}: {}.").format(action, self.path, cause)
                ) from error
            raise self.damaged() from error
