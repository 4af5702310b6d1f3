"""Finding the sections that each recording has: on its tier, or among the marks that were made by hand."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from xemo.annotations.intervals import Tier, merged, named
from xemo.annotations.transcripts.cues import plain
from xemo.audio.signal import UnusableAudio
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.segments.recording_keys import RecordingKey
from xemo.segments.sections import HAND_COLUMN, Marks, Section, Sections, laid_over
from xemo.segments.selection import tiers_of
from xemo.system.parallel import map_on_cores


@dataclass
class RecordingSections:
    """The sections of one recording."""

    by_column: dict[str, Marks] = field(default_factory=dict)
    problem: str = ""
    """The reason why its annotations could not be read, or "" if they could."""


def sections_of(
    paths: Collection[Path], sections: Sections, progress: Progress
) -> dict[Path, RecordingSections]:
    """Return the sections of each recording that has any, or whose annotations cannot be read."""
    found: dict[Path, RecordingSections] = {}
    if sections.tier is not None:
        for path, marks in tier_sections(paths, sections, progress).items():
            if isinstance(marks, XemoError):
                found[path] = RecordingSections(problem=str(marks))
            else:
                found[path] = RecordingSections({sections.tier: marks})
    for path, key in keys_of(paths if sections.marks else (), sections.marks, progress).items():
        if key in sections.marks:
            by_column = found.setdefault(path, RecordingSections()).by_column
            # A tier may itself be called "section". The marks by hand then correct it.
            by_column[HAND_COLUMN] = laid_over(by_column.get(HAND_COLUMN, ()), sections.marks[key])
    return found


def tier_sections(
    paths: Collection[Path], sections: Sections, progress: Progress
) -> dict[Path, Marks | XemoError]:
    """Return the intervals of each recording that has the chosen tier, or why its files cannot be read."""
    if sections.tier is None:
        return {}
    found: dict[Path, Marks | XemoError] = {}
    for path, tiers in tiers_of(paths, progress):
        if isinstance(tiers, XemoError):
            found[path] = tiers
        elif marks := _as_sections(named(sections.tier, tiers or [])):
            found[path] = marks
    if sent := sections.handed_over.get(sections.tier):
        keys = keys_of([path for path in paths if path not in found], sent, progress)
        found |= {path: sent[key] for path, key in keys.items() if key in sent}
    return found


def keys_of(paths: Collection[Path], stored: Iterable[str], progress: Progress) -> dict[Path, str]:
    """Return the key under which each readable recording has its marks, or would get them.

    Sections hold for every channel, so these keys name none.
    """
    parsed = {key: RecordingKey.parse(key) for key in stored}
    by_content = {each.content: key for key, each in parsed.items()}
    by_sound = {each.sound: key for key, each in parsed.items()}

    def key_of(path: Path) -> tuple[Path, str]:
        progress.check()
        try:
            own = RecordingKey.of(path, None, progress)
        except (OSError, UnusableAudio):
            # The recording's own row gives the reason.
            return path, ""
        return path, by_content.get(own.content) or by_sound.get(own.sound) or str(own)

    return {path: key for path, key in map_on_cores(key_of, list(paths)) if key} if paths else {}


def _as_sections(tiers: list[Tier]) -> Marks:
    """Turn intervals into sections. Where two overlap, the later or the inner one gets the stretch."""
    return laid_over((), sorted(_named_intervals(tiers), key=lambda each: (each.start, -each.end)))


def _named_intervals(tiers: list[Tier]) -> Iterator[Section]:
    """Yield a section for each interval that has text."""
    for (start, end, text), _, _ in merged(tiers):
        if name := plain(text):
            yield Section(start, end, name)
