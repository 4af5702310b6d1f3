"""The clips that a listener can be asked about, and finding the clip that a stored label belongs to."""

import hashlib
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath

import numpy as np

from xemo.corpus.clips import Recording
from xemo.labelling.labels import HumanLabel, Purpose
from xemo.progress import Progress
from xemo.segments.segment import Segment
from xemo.system.files import recording_hash


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """A clip that a listener can be asked about: a short recording, or one utterance of a long one."""

    recording: Recording
    row: int
    """Its row in the arrays of features and predictions."""
    digest: int
    """A hash of its samples."""
    place: str
    """A hash of its file and its times."""
    silence_before: float
    file_hash: str

    @property
    def sound(self) -> str:
        """The digest in hexadecimal, as `HumanLabel.sound` stores it."""
        return f"{self.digest:016x}"

    def labelled(self, purpose: Purpose, emotion: str = "", valence: str = "") -> HumanLabel:
        """Return a label that does not say how the clip was drawn. `Batch.label` gives one that does."""
        assert self.recording.span
        path, (start, end) = str(self.recording.path), self.recording.span
        return HumanLabel(purpose, self.sound, self.place, path, start, end, emotion, valence)

    def adopting(self, label: HumanLabel) -> HumanLabel:
        """Return a stored label with the file, times and hashes that its clip has today."""
        assert self.recording.span
        path, (start, end) = str(self.recording.path), self.recording.span
        return replace(label, sound=self.sound, place=self.place, file=path, start=start, end=end)


class CandidateIndex:
    """Finds the clip that a stored label is about, and lists all the clips in `in_order`.

    That is the order of their hashes, which is random and yet the same on every start.
    """

    def __init__(self, segments: Sequence[Segment], preferred: Container[int], progress: Progress) -> None:
        """Keep one clip for each sound. Among copies, one of the `preferred` rows is kept."""
        self._file_hashes: dict[Path, str] = {}
        found = list(self._candidates(segments, progress))
        # `sorted` would hold the GIL throughout.
        found = [found[at] for at in np.argsort([each.place.encode() for each in found], kind="stable")]
        kept = {each.digest: each for each in reversed(found)}
        kept |= {each.digest: each for each in reversed(found) if each.row in preferred}
        self._by_key: dict[str, Candidate | None] = {
            key: kept[each.digest] for each in found for key in (each.sound, each.place)
        }
        self.in_order = [each for each in found if kept[each.digest] is each]
        by_file: dict[tuple[Path, int | None], list[Candidate]] = {}
        for each in self.in_order:
            by_file.setdefault((each.recording.path, each.recording.channel), []).append(each)
        self._by_name: dict[str, list[list[Candidate]]] = {}
        for (path, _), in_file in by_file.items():
            self._by_name.setdefault(path.name, []).append(in_file)
        self._long_files = [in_file for in_file in by_file.values() if in_file[1:]]

    def find(self, label: HumanLabel) -> Candidate | None:
        """Return the clip that a label is about, or None if it is not among these."""
        if label.sound not in self._by_key and label.place not in self._by_key:
            self._by_key[label.place] = self._overlapping(label)
        return self._by_key.get(label.sound) or self._by_key.get(label.place)

    def _overlapping(self, label: HumanLabel) -> Candidate | None:
        """Find the clip that mostly overlaps a label's times, since another tier or decoder moves edges."""
        for in_file in *self._by_name.get(PureWindowsPath(label.file).name, ()), *self._long_files:
            labelled = replace(in_file[0].recording, span=(label.start, label.end))
            is_closed_up = self._place(labelled, after_gap=False) == label.place
            if is_closed_up or self._place(labelled, after_gap=True) == label.place:
                for each in in_file:
                    assert each.recording.span
                    start, end = (time - is_closed_up * each.silence_before for time in each.recording.span)
                    ends, starts = (end, label.end), (start, label.start)
                    if min(ends) - max(starts) > (max(ends) - min(starts)) / 2:
                        return each
        return None

    def _candidates(self, segments: Sequence[Segment], progress: Progress) -> Iterator[Candidate]:
        """Yield a candidate for each segment, which takes hashing its file."""
        for row, each in enumerate(segments):
            progress.update(row / len(segments))
            place = self._place(each.recording, after_gap=each.silence_before > 0)
            file_hash = self._file_hashes[each.recording.path]
            yield Candidate(each.recording, row, each.digest, place, each.silence_before, file_hash)

    def _place(self, recording: Recording, after_gap: bool) -> str:
        """Hash a clip's file and times.

        Release 0.1.0 closed up the gaps in a file's sound, so its times after a gap were too early. A clip
        after a gap is hashed differently, so that such times are never mistaken for true ones.
        """
        assert recording.span
        if recording.path not in self._file_hashes:
            self._file_hashes[recording.path] = recording_hash(recording.path)
        start, end = recording.span
        place = f"{self._file_hashes[recording.path]} {recording.channel} {start:.1f} {end:.1f}"
        return hashlib.sha256(f"{place} true".encode() if after_gap else place.encode()).hexdigest()[:32]
