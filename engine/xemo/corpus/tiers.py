"""Clips from the labelled intervals of TextGrid and ELAN files that lie beside the recordings."""

from collections import Counter
from dataclasses import dataclass, field

from xemo.corpus.annotations import Interval, marked_tiers
from xemo.corpus.listing import Listing, stem_of, suffix_of
from xemo.corpus.named_folders import Meaning
from xemo.corpus.reading import Reading, Readings
from xemo.corpus.report import some_of
from xemo.corpus.tables.headings import rank_as
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress

_SAMPLED_FILES = 20


@dataclass(frozen=True)
class Annotated:
    tiers: tuple[str, ...] = ()
    tier: str = ""
    readings: Readings = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_annotations(
    listing: Listing, tier: str | None, meaning_of: Meaning, progress: Progress
) -> Annotated:
    """Unless a tier is named, the one with the most emotions, if they are over half of its intervals."""
    beside: dict[str, list[str]] = {}
    for name in listing.others:
        if suffix_of(name) in (".textgrid", ".eaf"):
            beside.setdefault(stem_of(name), []).append(name)
    files = {
        place: beside[stem_of(name)] for place, name in enumerate(listing.audio) if stem_of(name) in beside
    }
    problems: dict[str, str] = {}

    def tiers_of(names: list[str]) -> dict[str, list[Interval]]:
        progress.check()
        try:
            return marked_tiers(listing.root / name for name in names) or {}
        except XemoError as error:
            problems[names[0]] = str(error)
            return {}

    intervals: Counter[str] = Counter()
    emotions: Counter[str] = Counter()
    for names in list(files.values())[:: 1 + len(files) // _SAMPLED_FILES]:
        for title, found in tiers_of(names).items():
            intervals[title] += len(found)
            emotions[title] += sum(meaning_of(each.text) is not None for each in found)
    notes = []
    if tier is None:
        likely = [
            title
            for title, count in emotions.most_common()
            if count and (2 * count > intervals[title] or rank_as("emotion", title) is not None)
        ]
        tier = likely[0] if likely else ""
        if likely[1:]:
            notes.append(
                tr("The labels are from the tier “{}”. Not used: {}.").format(tier, some_of(likely[1:]))
            )
    readings: Readings = {}
    for place, names in files.items() if tier else ():
        tiers = tiers_of(names)
        turns = next((found for title, found in tiers.items() if rank_as("speaker", title) is not None), [])
        if labelled := tiers.get(tier):
            readings[place] = {each[:2]: Reading(_speaker(each, turns), each.text) for each in labelled}
    if tier and not readings:
        problem = tr("No TextGrid or ELAN file in {} has labels on a tier “{}”.").format(listing.root, tier)
        known = [tr("Their tiers are {}.").format(some_of(list(intervals), 10))] if intervals else []
        raise XemoError(" ".join([problem, *known]))
    return Annotated(tuple(intervals), tier, readings, (*notes, *list(problems.values())[:3]))


def _speaker(interval: Interval, turns: list[Interval]) -> str:
    middle = (interval.start + interval.end) / 2
    return next((turn.text for turn in turns if turn.start <= middle < turn.end), "")
