"""Writing one recording's labels, turns and words for Praat, ELAN, Audacity and pyannote."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from xemo.annotations.eaf import media_url, mime_type, relative_url
from xemo.annotations.intervals import Interval, Tier
from xemo.annotations.tier_files import OWN_TIERS
from xemo.annotations.transcripts.rttm import OWN_MARK, as_field

LABEL_TIER, PROBABILITY_TIER, MODEL_TIER, VOICE_TIER, WORDS_TIER = (
    f"{OWN_TIERS} {name}" for name in ("label", "probability", "model", "voice", "words")
)


class Spoken(NamedTuple):
    """One utterance of one speaker, with its predicted class and its words."""

    start: float
    end: float
    label: str
    words: str


@dataclass(frozen=True)
class Annotation:
    """Everything that is written about one recording, whatever the format."""

    audio: Path
    seconds: float
    labels: list[Interval]
    probabilities: list[Interval]
    made_by: str
    """The name and version of the model that gave the labels."""
    speech: dict[str, list[Spoken]]
    """The utterances of each speaker."""
    has_voices: bool
    """This is true if speakers were told apart in the recording, and false for a clip of one speaker."""

    @property
    def tiers(self) -> list[Tier]:
        """The tiers for Praat and ELAN: labels, probabilities, the model, and each speaker's speech."""
        pairs = zip(_without_overlaps(self.labels), _without_overlaps(self.probabilities), strict=True)
        tiers = [
            Tier(name + ending, intervals)
            for ending, pair in zip(_endings(" {}"), pairs, strict=False)
            for name, intervals in zip((LABEL_TIER, PROBABILITY_TIER), pair, strict=True)
        ]
        tiers.append(Tier(MODEL_TIER, [Interval(0.0, self.seconds, self.made_by)]))
        taken = {tier.name for tier in tiers}
        for speaker, spoken in self.speech.items():
            turns = [Interval(each.start, each.end, each.label) for each in spoken if self.has_voices]
            words = [Interval(each.start, each.end, each.words) for each in spoken if each.words]
            who = speaker if self.has_voices else ""
            for kind, intervals in (VOICE_TIER, turns), (WORDS_TIER, words):
                tiers += [
                    Tier(_unused(_for_xml(f"{kind} {who}".strip()), " ({})", taken), each, who)
                    for each in _without_overlaps(intervals)
                    if each
                ]
        return tiers


def _without_overlaps(intervals: list[Interval]) -> list[list[Interval]]:
    """Spread the intervals over as many tiers as it takes for none to overlap within a tier."""
    tiers: list[list[Interval]] = [[]]
    for interval in intervals:
        free = next((tier for tier in tiers if not tier or tier[-1].end <= interval.start), None)
        if free is None:
            tiers.append(free := [])
        free.append(interval)
    return tiers


def _endings(numbered: str) -> Iterator[str]:
    """Yield an empty ending, and then `numbered` filled in with 2, 3 and so on."""
    return chain([""], map(numbered.format, count(2)))


def _unused(name: str, numbered: str, taken: set[str]) -> str:
    """Return the name, with a number if it is already in `taken`, and add it to `taken`."""
    taken.add(free := next(name + ending for ending in _endings(numbered) if name + ending not in taken))
    return free


@dataclass(frozen=True)
class Format:
    """A file format that XEmo can export."""

    title: str
    suffix: str
    write: Callable[[Annotation, Path], None]


def _write_textgrid(annotation: Annotation, path: Path) -> None:
    from praatio import textgrid

    grid = textgrid.Textgrid(0, annotation.seconds)
    for tier in annotation.tiers:
        grid.addTier(textgrid.IntervalTier(tier.name, tier.intervals, 0, annotation.seconds))
    grid.save(str(path), "long_textgrid", includeBlankSpaces=True)


def _write_elan(annotation: Annotation, path: Path) -> None:
    from pympi import Eaf

    document = Eaf(author=_for_xml(annotation.made_by))
    document.remove_tier("default")
    audio = annotation.audio.parent.resolve() / annotation.audio.name
    relative = relative_url(audio, path.parent)
    document.add_linked_file(
        _for_xml(media_url(audio)), relative and _for_xml(relative), mime_type(audio.suffix)
    )
    for tier in annotation.tiers:
        document.add_tier(tier.name, part=_for_xml(tier.participant) or None)
        for start, end, text in tier.intervals:
            document.add_annotation(tier.name, round(1000 * start), round(1000 * end), _for_xml(text))
    document.to_file(str(path))


def _for_xml(text: str) -> str:
    """Replace what XML cannot hold: control characters, and bytes of a file name that are not Unicode."""
    return re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


def _write_audacity(annotation: Annotation, path: Path) -> None:
    # The format has no header, so a point label at the start names the model.
    labels = [(0.0, 0.0, f"{MODEL_TIER}: {annotation.made_by}"), *annotation.labels]
    lines = [f"{start:.3f}\t{end:.3f}\t{' '.join(text.split())}\n" for start, end, text in labels]
    path.write_text("".join(lines), "utf-8")


def _write_rttm(annotation: Annotation, path: Path) -> None:
    """Write each speaker's turns as an RTTM file, in order of time."""
    recording, taken = as_field(annotation.audio.stem), set[str]()
    names = {speaker: _unused(as_field(speaker), "_{}", taken) for speaker in annotation.speech}
    turns = sorted(
        (each[:2], names[speaker]) for speaker, spoken in annotation.speech.items() for each in spoken
    )
    lines = [
        f"SPEAKER {recording} 1 {start:.3f} {end - start:.3f} {OWN_MARK} <NA> {name} <NA> <NA>\n"
        for (start, end), name in turns
    ]
    path.write_text("".join(lines), "utf-8", newline="\n")


FORMATS = {
    "textgrid": Format("Praat TextGrid", ".TextGrid", _write_textgrid),
    "elan": Format("ELAN", ".eaf", _write_elan),
    "audacity": Format("Audacity labels", ".txt", _write_audacity),
    "rttm": Format("RTTM", ".rttm", _write_rttm),
}


def free_path(stem: Path, suffix: str) -> Path:
    """Return a path that no file has yet, adding a number to the name if need be.

    An existing file may be someone's own annotation, or an export that they have corrected by hand.
    """
    paths = (Path(f"{stem}{ending}{suffix}") for ending in _endings(" ({})"))
    return next(path for path in paths if not path.exists())
