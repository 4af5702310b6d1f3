"""Finding the audio files under a folder, and what lies beside them."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from xemo.audio.decode import check_file, tracks_of
from xemo.audio.formats import NOT_SOUND, SUFFIXES, UNREAD
from xemo.audio.signal import UnusableAudio
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.text.file_names import is_shown, suffix_of

MOST_CLIPS = 500_000
_ENOUGH_TRIED = 50
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")


@dataclass(frozen=True)
class Listing:
    """Names are paths from the root, with forward slashes."""

    root: Path
    audio: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    """Folders that could not be opened."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """Those of `others` that could hold sound but cannot be read, each with the reason."""


class _Strangers:
    """Asks the decoder about files whose names say nothing, until it is sure of their kind."""

    def __init__(self) -> None:
        self._reasons: dict[str, Counter[str]] = {}

    def is_audio(self, path: Path, suffix: str) -> bool:
        """Raises UnusableAudio where it could be, but cannot be read."""
        if suffix not in UNREAD and (not check_file(path) or _is_text(path)):
            return False
        reasons = self._reasons.setdefault(suffix, Counter())
        if len(reasons) == 1 and reasons.total() >= _ENOUGH_TRIED:
            (reason,) = reasons
        else:
            reasons[reason := _why_unread(path)] += 1
        if reason:
            raise UnusableAudio(reason)
        return True


def _is_text(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return not _CONTROL.search(file.read(4096))
    return False


def _why_unread(path: Path) -> str:
    try:
        tracks_of(path)
    except UnusableAudio as reason:
        return str(reason)
    return ""


def list_folder(root: Path, progress: Progress) -> Listing:
    """Sorted. Hidden files and macOS's leftovers are passed over, and links cannot lead in a circle."""
    listing, strangers = Listing(root), _Strangers()
    real_root = root.resolve()
    visited = {real_root, *real_root.parents}

    def is_new(folder: Path) -> bool:
        real = folder.resolve()
        new = real not in visited and not (folder.is_symlink() and real.is_relative_to(real_root))
        if new:
            visited.add(real)
        return new

    def note_closed(error: OSError) -> None:
        listing.closed.append(error.filename)

    for folder, subfolders, names in os.walk(root, onerror=note_closed, followlinks=True):
        progress.check()
        subfolders[:] = [name for name in sorted(subfolders) if is_shown(name) and is_new(Path(folder, name))]
        prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        for name in sorted(filter(is_shown, names)):
            is_audio = (suffix := suffix_of(name)) in SUFFIXES
            if not is_audio and suffix not in NOT_SOUND:
                progress.check()
                try:
                    is_audio = strangers.is_audio(Path(folder, name), suffix)
                except UnusableAudio as reason:
                    listing.passed_over[prefix + name] = str(reason)
            (listing.audio if is_audio else listing.others).append(prefix + name)
        if len(listing.audio) > MOST_CLIPS:
            raise XemoError(
                tr("{} holds more than {:,} recordings, the limit. Choose a folder in it.").format(
                    root, MOST_CLIPS
                )
            )
    return listing
