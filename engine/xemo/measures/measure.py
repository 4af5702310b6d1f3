"""Measuring segments: on all cores, and through a cache that is keyed by each segment's sound."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from xemo.audio.decode import Span
from xemo.audio.signal import digest_of
from xemo.corpus.clips import Recording
from xemo.data.arrays import Samples
from xemo.measures.contours import VERSION, Contours
from xemo.measures.prosody import Measures, Prosody
from xemo.progress import SILENT, Progress
from xemo.segments.passes import FilePass, map_files
from xemo.segments.pauses import cut_each
from xemo.segments.segment import OK, Segment, Segments
from xemo.system import cache
from xemo.system.parallel import core_count, map_on_cores

LONGEST_PAUSE_SECONDS = 10
"""A longer silence is no pause in speech, but a break or a change of task."""
_MARGINS_SECONDS = 0.5
"""Two segments still count as consecutive with this much speech between them, such as their own margins."""


def measure_prosody(segments: Segments, progress: Progress = SILENT) -> list[Prosody | None]:
    """Return the prosody of each usable segment, or None if its file has changed or gone since it was cut."""
    contours = _contours_by_digest(segments.usable, progress.part(0, 0.9))
    silences = dict(_silences_before(segments, contours, progress.part(0.9, 1)))
    measured = []
    for at, each in enumerate(segments):
        progress.check()
        if each.status == OK:
            own = contours.get(each.digest)
            measured.append(Prosody(own, Measures.of([own]), silences.get(at, 0)) if own else None)
    return measured


def _entry(digest: int) -> Path:
    """Return the cache entry for the contours of the sound with this digest."""
    return cache.entry_for("features", digest, "contours", VERSION)


def _contours_by_digest(segments: Sequence[Segment], progress: Progress) -> dict[int, Contours]:
    """Return the segments' contours by digest, from the cache or else from their files."""
    found = {}
    for each in segments:
        progress.check()
        if (rows := cache.read_entry(_entry(each.digest))) is not None:
            found[each.digest] = Contours(rows)
    missing = list({each.digest: each for each in segments if each.digest not in found}.values())
    # With fewer files than cores, the segments of one file share out the rest.
    spread = map_on_cores if len({each.recording.path for each in missing}) < core_count() else map

    def measure_file(file: FilePass, within: Progress) -> dict[int, None]:
        def measure(piece: tuple[int, Samples]) -> None:
            part, samples = piece
            if (digest := digest_of(samples)) == missing[file.positions[part]].digest:
                found[digest] = Contours.of(samples)
                cache.write_entry(_entry(digest), found[digest].rows)

        for done, _ in enumerate(spread(measure, file.pieces(within))):
            within.update(done / len(file.positions))
        return dict.fromkeys(range(len(file.positions)))

    map_files(measure_file, [each.recording for each in missing], progress)
    return found


def _silences_before(
    segments: Segments, contours: dict[int, Contours], progress: Progress
) -> Iterator[tuple[int, float]]:
    """Yield the index of each segment that directly follows one by its speaker, and the seconds between."""
    by_file = defaultdict(list)
    for at, each in enumerate(segments):
        if each.recording.span:
            by_file[each.recording.path].append((each.recording.span, at))
    several = {path: sorted(rows) for path, rows in by_file.items() if len(rows) > 1}
    # A tier, a table or one channel leaves out the other party's turns, so look at the whole recording.
    tracks = {each.recording.path: each.recording.tracks for each in segments}
    wholes = cut_each(Segments(Segment(Recording(path, tracks=tracks[path])) for path in several), progress)
    for rows, utterances in zip(several.values(), wholes, strict=True):
        heard = [span for each in utterances if (span := each.recording.span)]
        (last_span, last), *rest = rows
        for span, at in rest:
            one, following = segments[last], segments[at]
            if (
                all(each.status == OK and each.digest in contours for each in (one, following))
                and (one.recording.speaker, one.voice) == (following.recording.speaker, following.voice)
                and heard
                and _seconds_covered(heard, last_span[1], span[0]) <= _MARGINS_SECONDS
            ):
                ended = last_span[0] + contours[one.digest].stretches[-1, 1]
                silence = float(span[0] + contours[following.digest].stretches[0, 0] - ended)
                if 0 < silence <= LONGEST_PAUSE_SECONDS:
                    yield at, silence
            if span[1] > last_span[1]:
                last_span, last = span, at


def _seconds_covered(spans: list[Span], start: float, end: float) -> float:
    """Return the seconds from `start` to `end` that the spans cover. They must be sorted and not overlap."""
    near = spans[bisect_right(spans, start, key=lambda span: span[1]) : bisect_left(spans, (end, end))]
    return sum(min(end, last) - max(start, first) for first, last in near)
