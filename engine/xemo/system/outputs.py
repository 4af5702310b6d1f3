"""The one way to write a file that the user names. It replaces only an untouched earlier output of its kind.

For each path, XEmo notes in its data folder the hash of what it last wrote there. The hash alone would not
do: a table that the user has corrected can have the very bytes of an output elsewhere.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xemo.errors import XemoError
from xemo.language import tr
from xemo.system.files import atomic_path, check_writable, content_hash
from xemo.system.paths import data_dir


def write_output(path: Path, kind: str, content: bytes) -> None:
    """Write a file that the user has named, unless that would replace anything of theirs.

    `kind` names the sort of output, such as "report". Only an unchanged output of that kind is replaced.
    """
    with output_draft(path, kind) as draft:
        draft.write_bytes(content)


@contextmanager
def output_draft(path: Path, kind: str) -> Iterator[Path]:
    """Yield a temporary path for an output that is too large to hold in memory.

    It becomes `path` if the block raises no error. The rules are those of `write_output`.
    """
    check_output(path, kind)
    with atomic_path(path) as draft:
        yield draft
        digest = content_hash(draft)
    # If the note cannot be written, the only harm is that this output will be protected like a user's file.
    with suppress(OSError):
        note = _note(path)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(f"{kind} {digest}".encode())


def check_output(path: Path, kind: str) -> None:
    """Raise `XemoError` if this output cannot be written, or would replace a file of the user's.

    Call it before long work too, so that the refusal comes early.
    """
    check_writable(path)
    if path.exists() and path.stat().st_size and not is_untouched_output(path, kind):
        raise would_be_lost(path)


def check_outputs(paths: dict[str, Path | None]) -> None:
    """Check all the outputs of one command, given by kind, and that no two have the same path."""
    named = {kind: path for kind, path in paths.items() if path}
    for kind, path in named.items():
        check_output(path, kind)
        if [other.resolve() for other in named.values()].count(path.resolve()) > 1:
            raise XemoError(tr("Two outputs cannot both be {}. Give each a name of its own.").format(path))


def is_untouched_output(path: Path, kind: str) -> bool:
    """Tell whether the file is exactly what XEmo last wrote at this path, as an output of this kind."""
    try:
        return _note(path).read_bytes() == f"{kind} {content_hash(path)}".encode()
    except OSError:
        return False


def was_output(path: Path, kind: str) -> bool:
    """Tell whether XEmo's last output to this path was of this kind, whatever has become of it since."""
    try:
        return _note(path).read_bytes().startswith(f"{kind} ".encode())
    except OSError:
        return False


def would_be_lost(path: Path) -> XemoError:
    """Return the error that refuses to replace the user's file at this path."""
    return XemoError(
        tr(
            "There is a file {} already, which is not an earlier output of this kind, or has been changed "
            "since. XEmo will not replace it: choose another name, or delete it first."
        ).format(path)
    )


def _note(path: Path) -> Path:
    """Return the path of the note that holds the kind and hash of the last output to `path`."""
    return data_dir() / "outputs" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
