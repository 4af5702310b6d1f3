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
    """Where an array belongs. The key holds all that it depends on."""
    name = hashlib.sha256(repr(key).encode()).hexdigest()
    return cache_dir() / folder / name[:2] / name[2:34]


def read_entry(entry: Path) -> NDArray[Any] | None:
    """None where the entry is missing or damaged, which zlib's checksum shows."""
    try:
        return from_npy(zlib.decompress(entry.read_bytes()))
    except (OSError, ValueError, zlib.error):
        return None


def write_entry(entry: Path, records: NDArray[Any]) -> None:
    """A cache that cannot be written, as on a full disk, costs time but stops nothing."""
    content = io.BytesIO()
    np.save(content, records, allow_pickle=False)
    with suppress(OSError, XemoError):
        entry.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(entry, durable=False) as draft:
            draft.write_bytes(zlib.compress(content.getvalue(), level=0))
