"""Making clips from the labelled intervals of a folder's TextGrid and ELAN files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from xemo.annotations.intervals import Interval, Marked, Tier, agreed, coinciding, merged, named, names_of
from xemo.annotations.pairing import full_name, is_annotation, pair
from xemo.annotations.tier_files import AnnotationFile, marked_tiers
from xemo.audio.decode import Span
from xemo.corpus.listing import Listing
from xemo.corpus.reading import Reading, Readings
from xemo.errors import XemoError
from xemo.language import some_of, tr, trn
from xemo.progress import Progress
from xemo.tables.headings import is_heading_for
from xemo.text.emotions import Meaning

_SAMPLED_FILES = 20
_SAMPLED_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Annotated:
    """The labels that a folder's annotations give."""

    tiers: tuple[str, ...] = ()
    """The names by which a tier can be chosen."""
    tier: str = ""
    """The name of the tier that the labels come from."""
    readings: Readings = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def read_annotations(
    listing: Listing, tier: str | None, meaning_of: Meaning, progress: Progress
) -> Annotated:
    """Read the labels on the named tier, or, if `tier` is None, on each participant's tier of emotions."""
    wanted = tier != ""
    paths = [listing.root / name for name in listing.others if is_annotation(name)]
    if not paths and not tier:
        return Annotated()
    root = full_name(listing.root).rstrip("/")
    places = {f"{root}/{name}": place for place, name in enumerate(listing.audio)}
    pairing = pair(places, paths, progress)
    files = {places[name]: each for name, each in pairing.files.items() if name not in pairing.repeats}
    found: dict[int, list[Tier]] = {}
    problems: list[str] = []

    def read(some: Iterable[int]) -> None:
        for place in some:
            progress.check()
            if place not in found:
                found[place] = [_glossed(each, meaning_of) for each in _readable(files[place], problems)]

    read(_sample(files))
    if tier or (tier is None and _emotion_kinds(found, meaning_of)[0]):
        read(files)
    kinds, rivals = _emotion_kinds(found, meaning_of) if tier is None else ([], [])
    chosen = {
        place: named(tier, tiers) if tier else [each for each in tiers if each.kind in kinds]
        for place, tiers in sorted(found.items())
    }
    readings = {
        place: labelled
        for place, tiers in chosen.items()
        if (labelled := _readings(merged(tiers), found[place], meaning_of))
    }
    offered = names_of(each for tiers in found.values() for each in tiers)
    if tier and not readings:
        problem = tr("No TextGrid or ELAN file in {} has labels on a tier “{}”.").format(listing.root, tier)
        known = [tr("Their tiers are {}.").format(some_of(offered, 10))] if offered else []
        raise XemoError(" ".join([problem, *known, *problems[:1]]))
    used = [each for tiers in chosen.values() for each in tiers]
    if tier is None:
        own_names = {each.name for each in used}
        tier = own_names.pop() if len(own_names) == 1 else some_of(kinds)
    notes = list(_strays(pairing.strays)) if wanted else []
    if rivals:
        notes.append(tr("The labels are from the tier “{}”. Not used: {}.").format(tier, some_of(rivals)))
    notes += _losses(listing, readings, used)
    return Annotated(tuple(offered), tier, readings, (*notes, *problems[:3]))


def _sample(files: dict[int, list[AnnotationFile]]) -> list[int]:
    """Choose enough recordings to learn the tiers from, so that a large unlabelled corpus loads quickly."""
    size = 0
    for file in (file for each in files.values() for file in each):
        with suppress(OSError):
            size += file.path.stat().st_size
    return sorted(files)[:: 1 + min(len(files) // _SAMPLED_FILES, size // _SAMPLED_BYTES)]


def _readable(files: list[AnnotationFile], problems: list[str]) -> list[Tier]:
    """Return the tiers of the files that can be read, and add a problem for each file that cannot."""
    try:
        return marked_tiers(files) or []
    except XemoError as error:
        if len(files) == 1:
            problems.append(str(error))
            return []
    return marked_tiers(file for file in files if _readable([file], problems)) or []


def _glossed(tier: Tier, meaning_of: Meaning) -> Tier:
    """Replace each code that names no emotion with the word by which the tier's vocabulary explains it."""
    meant = {
        value: next((word for word in (value, *words) if meaning_of(word)), value)
        for value, words in tier.glosses.items()
    }
    if not meant:
        return tier
    return replace(
        tier, intervals=[each._replace(text=meant.get(each.text, each.text)) for each in tier.intervals]
    )


def _emotion_kinds(found: dict[int, list[Tier]], meaning_of: Meaning) -> tuple[list[str], list[str]]:
    """Return the kinds of emotion tier to use, and the rival kinds that label the same voices again."""
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    holders: dict[str, list[tuple[int, Tier]]] = defaultdict(list)
    for place, tiers in sorted(found.items()):
        for tier in (tier for tier in tiers if tier.intervals):
            texts[tier.kind].update(each.text for each in tier.intervals)
            holders[tier.kind].append((place, tier))
    emotions = Counter(
        {kind: sum(n for text, n in counts.items() if meaning_of(text)) for kind, counts in texts.items()}
    )
    used, rivals = list[str](), list[str]()
    taken: dict[int, list[Tier]] = defaultdict(list)
    for kind, count in emotions.most_common():
        if not count or (2 * count <= texts[kind].total() and not is_heading_for(kind, "emotion")):
            continue
        if any(tier.may_share_a_voice_with(other) for place, tier in holders[kind] for other in taken[place]):
            rivals.append(kind)
            continue
        used.append(kind)
        for place, tier in holders[kind]:
            taken[place].append(tier)
    return used, rivals


def _readings(marks: list[Marked], tiers: list[Tier], meaning_of: Meaning) -> dict[Span | None, Reading]:
    """Return the speaker and the agreed label of each marked interval, by its times."""
    turns = next((tier.intervals for tier in tiers if is_heading_for(tier.name, "speaker")), [])
    readings: dict[Span | None, Reading] = {}
    for interval, participant, texts in marks:
        start, end, _ = interval
        # Two people may be marked over the very same stretch, and a microsecond keeps both.
        while (start, end) in readings:
            end = round(end + 1e-6, 7)
        readings[start, end] = Reading(participant or _speaker(interval, turns), agreed(texts, meaning_of))
    return readings


def _speaker(interval: Interval, turns: list[Interval]) -> str:
    """Return the speaker whose turn covers the middle of an interval, or "" if none does."""
    middle = (interval.start + interval.end) / 2
    return next((turn.text for turn in coinciding(Interval(middle, middle + 1e-6, ""), turns)), "")


def _strays(paths: list[Path]) -> Iterator[str]:
    """Yield a note on annotations that have no recording. XEmo's own exports need none."""
    if marked := [path.name for path in paths[:_SAMPLED_FILES] if _readable([AnnotationFile(path)], [])]:
        advice = tr("No recording was found for {}. Put each beside its recording, under the same name.")
        yield advice.format(some_of([*marked, *(path.name for path in paths[_SAMPLED_FILES:])]))


def _losses(listing: Listing, readings: Readings, tiers: list[Tier]) -> Iterator[str]:
    """Yield notes on the intervals that got no label, because coders disagree or times are missing."""
    disputed = [
        (listing.audio[place], span[0])
        for place, labelled in readings.items()
        for span, each in labelled.items()
        if span and not each.label
    ]
    if disputed:
        yield trn(
            "Coders disagree on {:,} interval, in {} at {:.1f} s, so it has no label. "
            "To follow one coder, choose that coder's tier.",
            "Coders disagree on {:,} intervals, such as in {} at {:.1f} s, so these have no label. "
            "To follow one coder, choose that coder's tier.",
            len(disputed),
        ).format(len(disputed), *disputed[0])
    if untimed := sum(tier.untimed for tier in tiers):
        yield trn(
            "{:,} annotation has no times, and is left out. Align it in ELAN.",
            "{:,} annotations have no times, and are left out. Align them in ELAN.",
            untimed,
        ).format(untimed)
