"""Segments, which are the stretches of speech that a model analyses.

A segment is the same whether it was found between pauses, marked on a tier or listed in a table.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from xemo.audio.decode import Span
from xemo.corpus.clips import Clip, Recording
from xemo.data.dataset import SpeakerIds
from xemo.segments.voices import OK as OK
from xemo.segments.voices import Turn, Voice


@dataclass(frozen=True, slots=True)
class Segment(Clip):
    """A stretch of one speaker's speech, with the labels and columns of the clip that it lies in."""

    text: str = ""
    status: str = OK
    """This is `OK`, or else the reason why the segment is not analysed."""
    digest: int = 0
    """A hash of its samples, once it has been cut."""
    fingerprint: bytes = b""
    """A summary of its sound, by which a copy in another encoding is recognised."""
    audio_note: str = ""
    """A note on what its recording lacks, and on a transcript that was moved, set aside or not read."""
    silence_before: float = 0.0
    """The seconds before its middle for which the file has no sound."""
    voice: Voice | None = field(default=None, compare=False)
    """The voice that speaks it, in a long recording whose voices were looked for."""
    turn: Turn | None = None
    """The turn that it lies in, in a long recording whose voices were looked for."""

    @property
    def is_left_out(self) -> bool:
        """Whether it is speech that was set aside on purpose, and not for a fault."""
        return self.status.startswith("left out")

    @classmethod
    def of(cls, clip: Clip | Recording) -> "Segment":
        """Make a segment that covers the whole of a clip or recording."""
        if isinstance(clip, Recording):
            return cls(clip)
        return cls(clip.recording, clip.emotion, clip.valence, clip.columns)

    def at(self, span: Span | None) -> "Segment":
        """Return the same segment over another span of its file. None means the whole file."""
        return replace(self, recording=replace(self.recording, span=span))


class Segments(tuple[Segment, ...]):
    """A sequence of segments, including those that are not analysed."""

    @cached_property
    def usable(self) -> list[Segment]:
        """The segments that are analysed. Arrays of features and of predictions have a row for each."""
        return [each for each in self if each.status == OK]

    @property
    def skipped(self) -> list[tuple[Recording, str]]:
        """The recordings that could not be used, with their reasons. None was left out on purpose."""
        return [(each.recording, each.status) for each in self if each.status != OK and not each.is_left_out]

    @property
    def fingerprints(self) -> dict[int, bytes]:
        """The fingerprints of the usable segments, by their digests."""
        return {each.digest: each.fingerprint for each in self.usable}

    @cached_property
    def speaker_ids(self) -> SpeakerIds:
        """The speaker, the digest and the recording setup of each usable segment, which adapting needs."""
        files = [(each.recording.path, each.recording.channel) for each in self.usable]
        digests = [each.digest for each in self.usable]
        counts, first_digests = Counter(files), dict(zip(files[::-1], digests[::-1], strict=True))
        # A transcript may call someone otherwise at each visit, and adapting would then shrink their change.
        owners = {
            (voice.path, voice.speaker): replace(each.recording, speaker=voice.owner).speaker_id
            for voice, each in {each.voice: each for each in self.usable}.items()
            if voice and voice.owner
        }
        # Where nobody is named, a long recording at least has its own room and voices.
        speakers = [
            owners.get((each.recording.path, each.recording.speaker), each.recording.speaker_id)
            if each.recording.speaker or counts[file] == 1
            else f"{first_digests[file]:x}/"
            for each, file in zip(self.usable, files, strict=True)
        ]
        # A long recording is a setup of its own. Short files share one with the others of their visit.
        numbers: dict[object, int] = {}
        setups = [
            numbers.setdefault(file if counts[file] > 1 else each.recording.visit, len(numbers))
            for each, file in zip(self.usable, files, strict=True)
        ]
        return SpeakerIds(np.array(speakers, str), np.array(digests, np.uint64), setups=np.array(setups, int))
