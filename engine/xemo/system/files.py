"""Writing a file whole or not at all, and identifying a file by its content."""

import errno
import hashlib
import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr

_LONG_BYTES = 2**23

_DRAFT = ".xemo-"
_ABANDONED_SECONDS = 3600


@contextmanager
def atomic_path(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write to, which replaces `path` only if the block raises no error.

    A file that is replaced keeps its permissions. With `durable`, the new one also outlasts a power cut.
    """
    check_writable(path)
    path = path.resolve()
    draft = path.with_name(f"{_DRAFT}{secrets.token_hex(6)}{path.suffix}.part")
    if durable:
        _remove_abandoned_drafts(path.parent)
    try:
        # The file may be private, so its replacement is private for as long as it is being written.
        if replaces := path.exists():
            draft.touch(0o600)
        yield draft
        if durable:
            _flush(draft)
        if replaces:
            _copy_permissions(path, draft)
        draft.replace(path)
    except OSError as error:
        raise XemoError(tr("Cannot write {}: {}.").format(path, error.strerror or error)) from error
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(original: Path, draft: Path) -> None:
    """Copy the mode, group and access list, as far as the drive has them and the user may set them."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.chown(draft, -1, original.stat().st_gid)
        with suppress(OSError):
            shutil.copystat(original, draft)
            # That has copied the old file's date too.
            os.utime(draft)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Delete the old drafts that a kill or a power cut has left behind."""
    with suppress(OSError):
        for draft in folder.glob(f"{_DRAFT}*.part"):
            if draft.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                draft.unlink()


def _flush(path: Path) -> None:
    """Make the system write the file to disk, where the drive supports that."""
    try:
        with path.open("rb+") as written:
            os.fsync(written.fileno())
    except OSError as error:
        # Some network drives do not support `fsync`.
        if error.errno not in (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP):
            raise


def check_writable(path: Path) -> None:
    """Raise `XemoError` if a file plainly cannot be written at this path. Call it before long work too."""
    if path.exists() and not path.is_file():
        raise XemoError(
            tr("Cannot write {}: it is not an ordinary file. Give the name of a file.").format(path)
        )
    if not path.parent.is_dir():
        raise XemoError(tr("Cannot write {}: the folder {} does not exist.").format(path, path.parent))


def content_hash(path: Path) -> str:
    """Return the SHA-256 of a file's bytes, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def recording_hash(path: Path) -> str:
    """Return the file's `content_hash`. A long recording is not read again until it changes."""
    state = path.stat()
    if state.st_size < _LONG_BYTES:
        return content_hash(path)
    return _remembered_hash(path.absolute(), state.st_size, state.st_mtime_ns, state.st_ctime_ns)


@lru_cache(4096)
def _remembered_hash(path: Path, *_: int) -> str:
    """Hash a file once. The other arguments are its size and times, so that a change is hashed anew."""
    return content_hash(path)
