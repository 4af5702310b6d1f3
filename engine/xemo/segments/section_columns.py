"""Giving each utterance its section, after splitting any that runs across a section's edge.

This happens once the voices have been found in the whole recording. Sections therefore change nobody's turns,
and only the parts of a split utterance are new to the encoder.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from pathlib import Path

from xemo.audio.decode import Span
from xemo.corpus.user_columns import apart_from
from xemo.progress import Progress
from xemo.segments.pauses import cut_each
from xemo.segments.section_lookup import RecordingSections, sections_of
from xemo.segments.sections import Marks, Section, Sections
from xemo.segments.segment import OK, Segment, Segments

SHORTEST_PART_SECONDS = 0.5
"""An edge that is nearer than this to an utterance's start or end does not split it."""


def in_sections(segments: Segments, sections: Sections, progress: Progress) -> Segments:
    """Return segments that have been cut at their pauses, with their sections among their columns."""
    if not sections.columns:
        return segments
    paths = dict.fromkeys(each.recording.path for each in segments)
    if not (found := sections_of(paths, sections, progress)):
        return segments
    columns = _Columns(
        [name for name in sections.columns if any(name in each.by_column for each in found.values())]
    )
    placed = []
    for segment, span in _split(segments, found, progress):
        own = found.get(segment.recording.path) or RecordingSections()
        names = {column: name_at(marks, span) for column, marks in own.by_column.items()} if span else {}
        note = "; ".join(filter(None, [segment.audio_note, own.problem]))
        placed.append(replace(segment, columns=columns.adding(segment.columns, names), audio_note=note))
    return Segments(placed)


def name_at(marks: Marks, span: Span) -> str:
    """Return the name of the section that has most of a stretch, or "" if most of it is in none."""
    start, end = span
    seconds: dict[str, float] = defaultdict(float)
    for each in _overlapping(marks, span):
        seconds[each.name] += min(end, each.end) - max(start, each.start)
    seconds[""] = end - start - sum(seconds.values())
    return max(seconds, key=seconds.__getitem__)


class _Columns:
    """Adds sections to the user's own columns. Segments with the same values share one mapping."""

    def __init__(self, added: Sequence[str]) -> None:
        self._added = added
        self._made: dict[tuple[object, ...], Mapping[str, str]] = {}

    def adding(self, own: Mapping[str, str], names: Mapping[str, str]) -> Mapping[str, str]:
        """Return the user's columns of a segment, followed by the names of its sections."""
        values = tuple((column, name) for column, name in names.items() if name)
        key = tuple(own.items()), values
        if key not in self._made:
            # A column of the user's that has the name of an added one gives way, and is not mixed with it.
            headings = apart_from(own, self._added)
            self._made[key] = dict([*zip(headings, own.values(), strict=True), *values])
        return self._made[key]


def _split(
    segments: Segments, found: Mapping[Path, RecordingSections], progress: Progress
) -> Iterator[tuple[Segment, Span | None]]:
    """Yield each segment or its parts, with the stretch that decides its sections."""
    wanted = [_parts(each, found.get(each.recording.path)) for each in segments]
    cut = iter(cut_each(Segments(part for parts in wanted for part in parts), progress))
    for whole, parts in zip(segments, wanted, strict=True):
        spoken = [each for pieces in islice(cut, len(parts)) for each in pieces if each.status == OK]
        if len(spoken) > 1:
            yield from ((each, each.recording.span) for each in spoken)
        else:
            # With speech on one side of the edge alone, the utterance stays whole and goes to that side.
            yield whole, (spoken[0] if spoken else whole).recording.span


def _parts(segment: Segment, own: RecordingSections | None) -> list[Segment]:
    """Return the parts into which sections divide an utterance that counts, or none if it stays whole."""
    if not (own and segment.status == OK and (span := segment.recording.span)):
        return []
    start, end = span
    inside = (each for marks in own.by_column.values() for each in _overlapping(marks, span))
    cuts = [start]
    for edge in sorted({time for each in inside for time in (each.start, each.end)}):
        if cuts[-1] + SHORTEST_PART_SECONDS <= edge <= end - SHORTEST_PART_SECONDS:
            cuts.append(edge)
    # Two intervals of one name that meet are one section.
    spans = list(pairwise([*cuts, end]))
    names = [[name_at(marks, each) for marks in own.by_column.values()] for each in spans]
    edges = [cut for cut, (before, after) in zip(cuts[1:], pairwise(names), strict=True) if before != after]
    return [segment.at(each) for each in pairwise([start, *edges, end])] if edges else []


def _overlapping(marks: Marks, span: Span) -> Sequence[Section]:
    """Return the sections that overlap a span."""
    first = bisect_right(marks, span[0], key=lambda each: each.end)
    return marks[first : bisect_left(marks, span[1], key=lambda each: each.start)]
