"""Which part of the recordings is meant: one channel, or the intervals that someone has marked."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from xemo.audio.decode import Span
from xemo.corpus.annotations import annotations_beside, marked_tiers
from xemo.corpus.clips import Clip, Recording
from xemo.errors import XemoError, explain
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.segments.segment import Segment, Segments


@dataclass(frozen=True)
class Selection:
    channel: int | None = None
    """Counted from 0."""
    tier: str | None = None
    """It applies to the files that have a TextGrid or ELAN file beside them."""

    def of(self, clips: Iterable[Clip | Recording], progress: Progress = SILENT) -> Segments:
        """Not yet cut at their pauses."""
        segments = list(map(Segment.of, clips))
        if self.channel is not None:
            segments = [
                replace(each, recording=replace(each.recording, channel=self.channel)) for each in segments
            ]
        return Segments(segments if self.tier is None else _on_tier(segments, self.tier, progress))


EVERYTHING = Selection()


def tiers_beside(paths: Iterable[Path], progress: Progress = SILENT) -> list[str]:
    """The names of the tiers that lie beside any of these audio files."""
    names: set[str] = set()
    for path in dict.fromkeys(paths):
        progress.check()
        try:
            names.update(marked_tiers(annotations_beside(path)) or ())
        except (XemoError, OSError):
            # Its reason is given when a tier is asked for.
            continue
    return sorted(names)


def check_tier(tier: str, paths: Iterable[Path], progress: Progress = SILENT) -> None:
    """A misspelt name must not pass for recordings in which nothing is marked."""
    if tier not in (known := tiers_beside(paths, progress)):
        problem = tr("No readable TextGrid or ELAN file beside these recordings has a tier “{}”.")
        others = [tr("The tiers are: {}.").format(", ".join(known))] if known else []
        raise XemoError(" ".join([problem.format(tier), *others]))


def _on_tier(segments: list[Segment], tier: str, progress: Progress) -> Iterator[Segment]:
    by_file: dict[Path, list[Segment]] = {}
    for each in segments:
        by_file.setdefault(each.recording.path, []).append(each)
    for path, in_file in by_file.items():
        progress.check()
        try:
            tiers = marked_tiers(annotations_beside(path))
        except (XemoError, OSError) as error:
            yield replace(in_file[0].at(None), status=explain(error))
            continue
        if tiers is None:
            yield from in_file
        elif not tiers.get(tier):
            # Judging all of it instead would let the interviewer back in.
            yield replace(in_file[0].at(None), status=f"nothing is marked on the tier “{tier}”")
        else:
            for start, end, text in tiers[tier]:
                yield replace(_around((start, end), in_file).at((start, end)), text=text)


def _around(span: Span, in_file: list[Segment]) -> Segment:
    """The clip whose speaker, labels and columns hold in the span's middle; else what all the clips share."""
    middle, whole = sum(span) / 2, (0, math.inf)
    holding = [(each, own) for each in in_file if (own := each.recording.span or whole)[0] <= middle < own[1]]
    if holding:
        # Where people speak at once, the clip whose ends are nearest is the one that was marked.
        return min(holding, key=lambda pair: math.dist(pair[1], span))[0]
    first = in_file[0]
    speakers = {each.recording.speaker for each in in_file}
    shared = {
        name: value
        for name, value in first.columns.items()
        if all(each.columns.get(name) == value for each in in_file)
    }
    return Segment(
        replace(first.recording, speaker=speakers.pop() if len(speakers) == 1 else ""), columns=shared
    )
