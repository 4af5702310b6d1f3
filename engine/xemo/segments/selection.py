"""Choosing the part of the recordings to analyse: one channel, or the intervals that someone has marked."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path

from xemo.annotations.intervals import Tier, merged, named, names_of
from xemo.annotations.pairing import annotations_of
from xemo.annotations.tier_files import marked_tiers
from xemo.audio.decode import Span
from xemo.corpus.clips import Clip, Recording
from xemo.corpus.participants import people
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.segments.sections import Sections
from xemo.segments.segment import Segment, Segments
from xemo.segments.voices import VoiceSettings

NOT_ON_TIER = "nothing is marked on the tier “{}”"
"""The status of a recording that lacks the chosen tier, or has no interval on it."""


@dataclass(frozen=True)
class Selection:
    """The user's choices of which speech in a corpus is analysed, and how."""

    channel: int | None = None
    """The channel to analyse, counted from 0. With None, all channels are mixed."""
    tier: str | None = None
    """Only the intervals on this tier count. A recording without any gets the status `NOT_ON_TIER`."""
    voices: VoiceSettings = field(default_factory=VoiceSettings)
    """The settings for finding voices in the long recordings that no tier or table has cut."""
    adapt: bool = True
    """Whether the model may allow for each speaker's usual voice. If not, each segment is analysed alone."""
    sections: Sections = field(default_factory=Sections)
    """The named parts of the recordings, which become columns of their segments."""

    def of(self, clips: Iterable[Clip | Recording], progress: Progress = SILENT) -> Segments:
        """Return the selected parts of the clips as segments, which are not yet cut at their pauses."""
        segments = list(map(Segment.of, clips))
        if self.channel is not None:
            segments = [
                replace(each, recording=replace(each.recording, channel=self.channel)) for each in segments
            ]
        return Segments(segments if self.tier is None else _on_tier(segments, self.tier, progress))


EVERYTHING = Selection()


def tiers_beside(paths: Iterable[Path], progress: Progress = SILENT) -> list[str]:
    """Return the names by which the tiers of any of these audio files can be chosen."""
    found = (tiers for _, tiers in tiers_of(paths, progress) if isinstance(tiers, list))
    return sorted(names_of(tier for tiers in found for tier in tiers))


def check_tier(tier: str, paths: Iterable[Path], progress: Progress = SILENT) -> None:
    """Raise `XemoError` unless one of these recordings has the tier.

    A misspelt name would otherwise pass for recordings in which nothing is marked.
    """
    names, problems = set(), []
    for _, tiers in tiers_of(paths, progress):
        if isinstance(tiers, XemoError):
            problems.append(str(tiers))
        elif named(tier, tiers or []):
            return
        else:
            names.update(names_of(tiers or []))
    problem = tr("No readable TextGrid or ELAN file beside these recordings has a tier “{}”.")
    others = [tr("The tiers are: {}.").format(", ".join(sorted(names)))] if names else []
    raise XemoError(" ".join([problem.format(tier), *others, *problems[:1]]))


def tiers_of(
    paths: Iterable[Path], progress: Progress
) -> Iterator[tuple[Path, list[Tier] | XemoError | None]]:
    """Yield each recording with its tiers, with the error from reading them, or with None if it has none."""
    for path, files in annotations_of(paths, progress).items():
        progress.check()
        try:
            yield path, marked_tiers(files)
        except XemoError as error:
            yield path, error


def _on_tier(segments: list[Segment], tier: str, progress: Progress) -> Iterator[Segment]:
    """Yield the intervals of a tier as segments with their speakers, in place of the given segments."""
    by_file: dict[Path, list[Segment]] = defaultdict(list)
    for each in segments:
        by_file[each.recording.path].append(each)
    found: list[tuple[Segment, str]] = []
    for path, tiers in tiers_of(by_file, progress):
        in_file = by_file[path]
        if isinstance(tiers, XemoError):
            found.append((replace(in_file[0].at(None), status=str(tiers)), ""))
        else:
            found += _marked(in_file, tier, named(tier, tiers or []))
    speakers = people([(each.recording.path, each.recording.speaker, name) for each, name in found])
    for (each, _), speaker in zip(found, speakers, strict=True):
        yield replace(each, recording=replace(each.recording, speaker=speaker))


def _marked(in_file: list[Segment], name: str, tiers: list[Tier]) -> Iterator[tuple[Segment, str]]:
    """Yield each of a file's intervals as a segment, with the participant that its tier names.

    A segment with a reason as its status is added if there are no intervals, or if some have no times.
    """
    clips, marks = _Clips(in_file), merged(tiers)
    for (start, end, text), participant, _ in marks:
        clip = clips.around((start, end), participant)
        # A clip that is this very interval has been given its speaker with the corpus.
        is_known = clip.recording.speaker and clip.recording.span == (start, end)
        yield replace(clip.at((start, end)), text=text), "" if is_known else participant
    if untimed := sum(tier.untimed for tier in tiers):
        yield (
            replace(in_file[0].at(None), status=f"annotations without times on the tier “{name}”: {untimed}"),
            "",
        )
    elif not marks:
        # Analysing all of it instead would let the interviewer back in.
        yield replace(in_file[0].at(None), status=NOT_ON_TIER.format(name)), ""


class _Clips:
    """Looks up the clips of one file by their times."""

    def __init__(self, in_file: list[Segment]) -> None:
        self._clips = sorted(in_file, key=_span_of)
        self._starts = [_span_of(each)[0] for each in self._clips]
        self._reached = list(accumulate((_span_of(each)[1] for each in self._clips), max))
        first, speakers = in_file[0], {each.recording.speaker for each in in_file}
        columns = {
            name: value
            for name, value in first.columns.items()
            if all(each.columns.get(name) == value for each in in_file)
        }
        speaker = speakers.pop() if len(speakers) == 1 else ""
        self._shared = Segment(replace(first.recording, speaker=speaker, span=None), columns=columns)

    def around(self, span: Span, participant: str) -> Segment:
        """Return the clip at the span's middle, or else a segment with what all the file's clips share."""
        middle = sum(span) / 2
        near = self._clips[bisect_right(self._reached, middle) : bisect_right(self._starts, middle)]
        # Where people speak at once, it is the participant's own clip, or the one whose ends are nearest.
        return min(
            (each for each in near if middle < _span_of(each)[1]),
            key=lambda each: (
                bool(participant) and each.recording.speaker != participant,
                math.dist(_span_of(each), span),
            ),
            default=self._shared,
        )


def _span_of(segment: Segment) -> Span:
    return segment.recording.span or (0, math.inf)
