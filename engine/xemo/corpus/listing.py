"""Finding the audio files under a folder, and what lies beside them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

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


class FileState(NamedTuple):
    """A file's size, and when its content and its entry last changed. A file that has gone has zeros."""

    size: int = 0
    modified: int = 0
    changed: int = 0


@dataclass(frozen=True)
class Listing:
    """The files under a folder. Their names are paths from that folder, with forward slashes."""

    root: Path
    audio: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    """Folders that could not be opened."""
    passed_over: dict[str, str] = field(default_factory=dict)
    """The other files that could hold sound but cannot be read, each with the reason."""
    known_states: dict[str, FileState] = field(default_factory=dict, compare=False, repr=False)

    def state_of(self, name: str) -> FileState:
        """Return a file's size and dates. The disk is asked only once, since it may be a slow share."""
        if name not in self.known_states:
            self.known_states[name] = _state((self.root / name).stat)
        return self.known_states[name]


class _Strangers:
    """Asks the decoder about files whose names say nothing, until it is sure of their kind."""

    def __init__(self) -> None:
        self._reasons: dict[str, Counter[str]] = {}

    def is_audio(self, path: Path, suffix: str) -> bool:
        """Tell whether a file holds sound. Raise UnusableAudio if it may, but cannot be read."""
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
    """Tell whether a file begins like text, with no control characters."""
    with suppress(OSError), path.open("rb") as file:
        return not _CONTROL.search(file.read(4096))
    return False


def _why_unread(path: Path) -> str:
    """Return the reason why a file cannot be read as sound, or "" if it can."""
    try:
        tracks_of(path)
    except UnusableAudio as reason:
        return str(reason)
    return ""


def list_folder(root: Path, progress: Progress) -> Listing:
    """List the files under a folder, in the order of their names, without hidden files and leftovers."""
    listing, strangers = Listing(root), _Strangers()
    for prefix, entries in _walk(root, listing.closed):
        progress.check()
        for entry in entries:
            name, suffix = prefix + entry.name, suffix_of(entry.name)
            is_audio = suffix in SUFFIXES
            if not is_audio and suffix not in NOT_SOUND:
                progress.check()
                try:
                    is_audio = strangers.is_audio(Path(entry), suffix)
                except UnusableAudio as reason:
                    listing.passed_over[name] = str(reason)
            if is_audio:
                listing.known_states[name] = _state(entry.stat)
            (listing.audio if is_audio else listing.others).append(name)
        if len(listing.audio) > MOST_CLIPS:
            problem = tr("{} holds more than {:,} recordings, the limit. Choose a folder in it.")
            raise XemoError(problem.format(root, MOST_CLIPS))
    return listing


def _walk(root: Path, closed: list[str]) -> Iterator[tuple[str, list[os.DirEntry[str]]]]:
    """Yield each folder's path from the root with its files, and add those that cannot be opened to `closed`.

    Links are followed, but never in a circle, and never to a folder that is listed under its own name.
    """
    real_root = root.resolve()
    visited = {real_root, *real_root.parents}
    waiting = [("", real_root)]
    while waiting:
        prefix, real_folder = waiting.pop()
        try:
            with os.scandir(root / prefix) as found:
                entries = sorted((entry for entry in found if is_shown(entry.name)), key=attrgetter("name"))
        except OSError as error:
            closed.append(error.filename)
            continue
        files, subfolders = [], []
        for entry in entries:
            if not _is_folder(entry):
                files.append(entry)
                continue
            # Windows has links to folders that are not symbolic links, so there every folder is resolved.
            may_be_a_link = entry.is_symlink() or os.name == "nt"
            real = Path(entry).resolve() if may_be_a_link else real_folder / entry.name
            if real not in visited and not (entry.is_symlink() and real.is_relative_to(real_root)):
                visited.add(real)
                subfolders.append((f"{prefix}{entry.name}/", real))
        yield prefix, files
        waiting += reversed(subfolders)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def _state(stat: Callable[[], os.stat_result]) -> FileState:
    """Return a file's size and times, or an empty state if they cannot be read."""
    try:
        state = stat()
    except OSError:
        return FileState()
    return FileState(state.st_size, state.st_mtime_ns, state.st_ctime_ns)
