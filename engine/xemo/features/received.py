"""The features that came with a hand-over, which are used in place of this computer's own.

Another processor or ONNX Runtime gives slightly different features, enough to change a few labels. A
hand-over therefore brings the sender's. Those of the recordings under `corpora/N` in the unpacked folder lie
in `measured/N` beside it. They hold for those files alone, and never enter the cache.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from xemo.corpus.clips import Recording
from xemo.data.arrays import from_npy
from xemo.data.dataset import Windows
from xemo.errors import XemoError
from xemo.features.registry import FeatureSet
from xemo.language import tr
from xemo.progress import Progress
from xemo.segments.segment import Segment
from xemo.system.files import recording_hash

CORPORA, MEASURED = "corpora", "measured"
ABOUT = "features.json"
"""This file has the feature set's `name` and `version`, and the `width` of a row.

It may also have `reasons`, which say why measured utterances got no class, keyed by each one's `place_of`.
"""
WINDOWS = "windows.npy"
"""This file has a `WINDOW` record for each window. An utterance's windows lie side by side."""
WINDOW = np.dtype([("utterance", "<u4"), ("digest", "<u8"), ("place", "<u8"), ("seconds", "<f8")])
ROWS = "rows.f32"
"""This file has the features of each window, as little-endian 32-bit floats."""


def measured_folders(paths: Iterable[Path]) -> dict[Path, Path]:
    """Return the folder of the sender's measurements for each of these recordings that has one."""
    paths = set(paths)
    folders = {parent: _folder_for(parent.absolute()) for parent in {each.parent for each in paths}}
    return {each: folder for each in paths if (folder := folders[each.parent])}


def _folder_for(parent: Path) -> Path | None:
    """Return the `measured/N` folder for a folder of recordings under `corpora/N`, if there is one."""
    for inner, outer in pairwise((parent, *parent.parents)):
        if outer.name == CORPORA and ((folder := outer.parent / MEASURED / inner.name) / ABOUT).is_file():
            return folder
    return None


def place_of(recording: Recording) -> int:
    """Hash an utterance's file and times, which identify it where another decoder gives other samples."""
    assert recording.span
    start, end = recording.span
    place = f"{recording_hash(recording.path)} {recording.channel} {recording.track} {start:.1f} {end:.1f}"
    return int.from_bytes(hashlib.sha256(place.encode()).digest()[:8])


def received_windows(
    segments: Sequence[Segment], features: FeatureSet, progress: Progress
) -> dict[int, Windows]:
    """Return the sender's windows for the segments that have any, by the segment's digest."""
    found: dict[int, Windows] = {}
    for folder, own in _by_folder(segments).items():
        with damage_explained(folder):
            found.update(_read_windows(folder, own, features, progress))
    return found


def received_reasons(segments: Sequence[Segment], features: FeatureSet) -> dict[int, str]:
    """Return the sender's reasons for giving segments no class, by the segment's digest."""
    found = {}
    for folder, own in _by_folder(segments).items():
        with damage_explained(folder):
            reasons = dict(_about(folder, features).get("reasons", {}))
        for each in own if reasons else ():
            with suppress(OSError):  # Measuring the file then gives the reason.
                if reason := reasons.get(str(place_of(each.recording))):
                    found[each.digest] = str(reason)
    return found


def _by_folder(segments: Sequence[Segment]) -> dict[Path, list[Segment]]:
    """Group the segments by their folder of measurements, leaving out those that have none."""
    folders, by_folder = measured_folders(each.recording.path for each in segments), defaultdict(list)
    for each in segments if folders else ():
        if folder := folders.get(each.recording.path):
            by_folder[folder].append(each)
    return by_folder


def _about(folder: Path, features: FeatureSet) -> dict[str, Any]:
    """Return what the `ABOUT` file says, or nothing if the sender measured other features."""
    about = json.loads((folder / ABOUT).read_bytes())
    return about if (about["name"], about["version"]) == (features.name, features.version) else {}


def _read_windows(
    folder: Path, segments: Sequence[Segment], features: FeatureSet, progress: Progress
) -> Iterator[tuple[int, Windows]]:
    """Yield the digest and the sender's windows of each segment that is found by its sound or its place."""
    if not (about := _about(folder, features)):
        return
    windows = from_npy((folder / WINDOWS).read_bytes())
    _, firsts, counts = np.unique(windows["utterance"], return_index=True, return_counts=True)
    parts = list(map(slice, firsts.tolist(), (firsts + counts).tolist()))
    by_digest, by_place = (
        dict(zip(windows[key][firsts].tolist(), parts, strict=True)) for key in ("digest", "place")
    )
    rows = np.memmap(folder / ROWS, "<f4", "r", shape=(len(windows), about["width"]))
    for each in segments:
        progress.check()
        part = by_digest.get(each.digest)
        with suppress(OSError):  # Measuring the file then gives the reason.
            part = part or by_place.get(place_of(each.recording))
        if part:
            own = np.array(rows[part], np.float32)
            if not np.isfinite(own).all():
                raise ValueError(each.digest)
            yield each.digest, Windows(own, windows["seconds"][part], np.array([len(own)]))


@contextmanager
def damage_explained(folder: Path) -> Iterator[None]:
    """Stop at damaged measurements, since measuring anew would change the numbers without a word."""
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, EOFError) as error:
        problem = tr(
            "The sender's measurements in {} are damaged. Open the hand-over again. "
            "Or delete that folder to have the speech measured anew, which can change the numbers a little."
        )
        raise XemoError(problem.format(folder)) from error
