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
    with output_draft(path, kind) as draft:
        draft.write_bytes(content)


@contextmanager
def output_draft(path: Path, kind: str) -> Iterator[Path]:
    """For an output that is too large to hold in memory. It becomes `path` if the block ends well."""
    check_output(path, kind)
    with atomic_path(path) as draft:
        yield draft
        digest = content_hash(draft)
    # Without its note an output is merely kept, as if it were the user's.
    with suppress(OSError):
        note = _note(path)
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_bytes(f"{kind} {digest}".encode())


def check_output(path: Path, kind: str) -> None:
    """Call it before long work too."""
    check_writable(path)
    if path.exists() and path.stat().st_size and not is_untouched_output(path, kind):
        raise would_be_lost(path)


def check_outputs(paths: dict[str, Path | None]) -> None:
    """All those of one command, by kind."""
    named = {kind: path for kind, path in paths.items() if path}
    for kind, path in named.items():
        check_output(path, kind)
        if [other.resolve() for other in named.values()].count(path.resolve()) > 1:
            raise XemoError(tr("Two outputs cannot both be {}. Give each a name of its own.").format(path))


def is_untouched_output(path: Path, kind: str) -> bool:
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
    return XemoError(
        tr(
            "There is a file {} already, which is not an earlier output of this kind, or has been changed "
            "since. XEmo will not replace it: choose another name, or delete it first."
        ).format(path)
    )


def _note(path: Path) -> Path:
    return data_dir() / "outputs" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:32]
