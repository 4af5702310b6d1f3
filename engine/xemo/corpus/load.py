"""Loading a folder as a corpus. Only names are read here, so it is quick at any size."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.layouts import Reading, recognise
from xemo.corpus.listing import find_audio
from xemo.corpus.named_folders import read_folders
from xemo.errors import XemoError
from xemo.progress import SILENT, Progress


def load_corpus(folder: Path | str, progress: Progress = SILENT) -> Corpus:
    root = Path(folder)
    if not root.is_dir():
        raise XemoError(f"{root} is not a folder." if root.exists() else f"There is no folder {root}.")
    paths = find_audio(root, progress)
    if not paths:
        raise XemoError(f"There are no audio files in {root}.")
    return _describe(root, paths)


def gather_recordings(paths: Sequence[Path | str], progress: Progress = SILENT) -> list[Recording]:
    """The recordings in any mix of files and folders. Loose files are read with those from their folder."""
    recordings: list[Recording] = []
    loose: dict[Path, list[Path]] = defaultdict(list)
    for path in map(Path, dict.fromkeys(paths)):
        if path.is_dir():
            recordings.extend(load_corpus(path, progress).recordings)
        elif path.exists():
            loose[path.parent].append(path)
        else:
            raise XemoError(f"There is no file or folder {path}.")
    for folder, files in loose.items():
        recordings.extend(_describe(folder, files).recordings)
    return recordings


def _describe(root: Path, paths: Sequence[Path]) -> Corpus:
    full_root = root.resolve()
    full_paths = [full_root.joinpath(*path.parts[len(root.parts) :]) for path in paths]
    if layout := recognise(full_paths):
        readings = [layout.read(path) or Reading() for path in full_paths]
        origin = described = layout.name
    else:
        readings = read_folders(full_root, full_paths)
        origin = hashlib.sha256(os.fsencode(full_root)).hexdigest()[:12]
        labelled = any(reading.emotion or reading.valence for reading in readings)
        described = "Folders named by emotion" if labelled else "No labels"
    clips = tuple(
        Clip(Recording(path, reading.speaker, origin), reading.emotion, reading.valence)
        for path, reading in zip(paths, readings, strict=True)
    )
    return Corpus(full_root.name or str(full_root), root, described, clips, _notes(clips))


def _notes(clips: Sequence[Clip]) -> tuple[str, ...]:
    unlabelled = [clip for clip in clips if not (clip.emotion or clip.valence)]
    if not unlabelled or len(unlabelled) == len(clips):
        return ()
    example = Path(*unlabelled[0].recording.path.parts[-2:])
    return (f"{len(unlabelled)} of {len(clips)} clips have no label, such as {example}.",)
