"""Changes by hand to the sections of one recording, or to one section in all recordings."""

from collections.abc import Iterable
from dataclasses import replace

from xemo.annotations.transcripts.cues import plain
from xemo.errors import XemoError
from xemo.language import tr
from xemo.segments.sections import Marks, Section, Sections, laid_over

SHORTEST_SECTION_SECONDS = 0.5
EditedMarks = tuple[Marks, Section | None]
"""A recording's new marks, and the section that now stands for the edited one."""


def checked_name(typed: str, known: Iterable[str]) -> str:
    """Tidy a typed name. One that differs from a known name only in case becomes that name."""
    if not (name := plain(typed)):
        raise XemoError(tr("A section needs a name."))
    return next((each for each in known if each.casefold() == name.casefold()), name)


def added(marks: Marks, new: Section) -> EditedMarks:
    """Add a section, which takes its stretch away from any other."""
    if new.end - new.start < SHORTEST_SECTION_SECONDS:
        raise XemoError(tr("A section must last at least {} s.").format(SHORTEST_SECTION_SECONDS))
    return laid_over(marks, [new]), new


def next_start(marks: Marks, time: float, otherwise: float) -> float:
    """Return the time at which the next section starts, or `otherwise` if none does."""
    return next((each.start for each in marks if each.start > time), otherwise)


def renamed(marks: Marks, section: Section, name: str) -> EditedMarks:
    """Give one section another name."""
    new = replace(section, name=name)
    return tuple(new if each == section else each for each in marks), new


def removed(marks: Marks, section: Section) -> EditedMarks:
    """Remove one section, which leaves its stretch in none."""
    return tuple(each for each in marks if each != section), None


def with_span(marks: Marks, section: Section, start: float, end: float, seconds: float) -> EditedMarks:
    """Move one edge of a section, or both, within a recording of that many seconds.

    A neighbour that touched a moved edge follows it. Any neighbour gives way, but none is swallowed.
    """
    at, least = marks.index(section), SHORTEST_SECTION_SECONDS
    before, after = marks[max(at - 1, 0) : at], marks[at + 1 : at + 2]
    earliest = min(section.start, max([0.0, *(each.start + least for each in before)]))
    latest = max(section.end, min([seconds, *(each.end - least for each in after)]))
    if start == section.start:
        end = min(max(end, start + least), latest)
    elif end == section.end:
        start = max(min(start, end - least), earliest)
    else:
        shift = min(max(start - section.start, earliest - section.start), latest - section.end)
        start, end = section.start + shift, section.end + shift
    new = replace(section, start=start, end=end)
    followed = [
        *(replace(each, end=start) if each.end == section.start else each for each in marks[:at]),
        *(replace(each, start=end) if each.start == section.end else each for each in marks[at + 1 :]),
    ]
    return laid_over(followed, [new]), new


def renamed_everywhere(sections: Sections, old: str, new: str) -> Sections:
    """Rename a section in every recording. Under the name of another, it becomes part of that one."""
    return sections.with_marks(
        {
            key: tuple(replace(each, name=new) if each.name == old else each for each in marks)
            for key, marks in sections.marks.items()
        }
    )


def removed_everywhere(sections: Sections, name: str) -> Sections:
    """Remove the sections of this name from every recording."""
    return sections.with_marks(
        {key: tuple(each for each in marks if each.name != name) for key, marks in sections.marks.items()}
    )
