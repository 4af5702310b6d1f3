"""Arrays kept on disk, to be worked out again if they are lost."""

import hashlib
import io
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xemo.data.arrays import from_npy
from xemo.errors import XemoError
from xemo.system.files import atomic_path
from xemo.system.paths import cache_dir


def entry_for(folder: str, *key: object) -> Path:
    """Return the path at which an array is cached. The key must hold all that the array depends on."""
    name = hashlib.sha256(repr(key).encode()).hexdigest()
    return cache_dir() / folder / name[:2] / name[2:34]


def read_entry(entry: Path) -> NDArray[Any] | None:
    """Return a cached array, or None if it is missing or, as zlib's checksum shows, damaged."""
    try:
        return from_npy(zlib.decompress(entry.read_bytes()))
    except (OSError, ValueError, zlib.error):
        return None


def write_entry(entry: Path, records: NDArray[Any]) -> None:
    """Cache an array. A failure, as on a full disk, is ignored, since it costs only time."""
    content = io.BytesIO()
    np.save(content, records, allow_pickle=False)
    with suppress(OSError, XemoError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(entry, durable=False) as draft:
            draft.write_bytes(zlib.compress(content.getvalue(), level=0))
