"""Completing the recordings' keys that a project of format 2 stored, so that corrections follow the sound."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from xemo.audio.decode import SUFFIXES
from xemo.audio.signal import UnusableAudio
from xemo.corpus.clips import Corpus
from xemo.progress import Progress
from xemo.project.contents import Contents, SavedCorpus
from xemo.project.state import RecordingList
from xemo.segments.recording_keys import RecordingKey, content_key


def completed_keys(contents: Contents, recordings: Iterable[Path], progress: Progress) -> dict[str, str]:
    """Return the new key for each old one whose file is among `recordings`. See `Contents.with_keys`."""
    voices, state = contents.voices, contents.state
    stored = {*voices.kept, *voices.counts, *(key for key, _ in state.not_interviewers)}
    old: dict[str, list[RecordingKey]] = {}
    for key in map(RecordingKey.parse, stored):
        if not key.sound:
            old.setdefault(key.content, []).append(key)
    new = {}
    for path in dict.fromkeys(recordings) if old else ():
        if not old:
            break
        progress.check()
        # A key whose file cannot be read stays as it is, and still matches that file's bytes.
        with suppress(OSError, UnusableAudio):
            for key in old.pop(content_key(path), ()):
                new[str(key)] = str(RecordingKey.of(path, key.channel, progress))
    return new


def load_found(saved: SavedCorpus, contents: Contents, progress: Progress) -> tuple[Corpus, dict[str, str]]:
    """Read a corpus that was missing when its project opened, and return it with its recordings' new keys."""
    corpus = saved.load(progress)
    files = [each.path for each in corpus.recordings] if saved.earlier_format else []
    return corpus, completed_keys(contents, files, progress)


def listed_files(listed: RecordingList) -> Iterator[Path]:
    """Yield the recordings on the Recordings page, which may belong to no corpus."""
    for path in listed.paths:
        yield from (each for each in (path, *path.rglob("*")) if each.suffix.lower() in SUFFIXES)
