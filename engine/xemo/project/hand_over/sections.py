"""Which sections go into a hand-over, and under which names."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.project.contents import Contents
from xemo.project.hand_over.absent_voices import absent_keys
from xemo.segments.section_lookup import keys_of, tier_sections
from xemo.segments.sections import Marks, Sections


def without_absent_marks(contents: Contents, progress: Progress) -> Sections:
    """Return the sections of only those recordings that are handed over."""
    sections = contents.sections
    keys = {key for by_key in (sections.marks, *sections.handed_over.values()) for key in by_key}
    absent = absent_keys(contents, keys, progress)

    def present(by_key: Mapping[str, Marks]) -> dict[str, Marks]:
        return {key: marks for key, marks in by_key.items() if key not in absent}

    handed_over = {tier: present(by_key) for tier, by_key in sections.handed_over.items()}
    return Sections(marks=present(sections.marks), handed_over=handed_over)


def intervals_of_tiers(
    contents: Contents, with_names: Collection[Path], progress: Progress
) -> dict[str, dict[str, Marks]]:
    """Return the sections that the chosen tiers give, so that the annotation files are not needed.

    An interval's text may be words that were said. It travels only for the corpora whose folders are in
    `with_names`. The others' sections are numbered, and so still split the same utterances.
    """
    intervals: dict[str, dict[str, Marks]] = {}
    numbers: dict[str, int] = {}

    def numbered(name: str) -> str:
        return f"section {numbers.setdefault(name, len(numbers) + 1)}"

    for corpus in contents.corpora:
        if (sections := contents.selection_of(corpus).sections).tier is None:
            continue
        found = tier_sections(dict.fromkeys(each.path for each in corpus.recordings), sections, progress)
        for path, key in keys_of(found, (), progress).items():
            if not isinstance(marks := found[path], XemoError):
                if corpus.root not in with_names:
                    marks = tuple(replace(each, name=numbered(each.name)) for each in marks)
                intervals.setdefault(sections.tier, {})[key] = marks
    return intervals
