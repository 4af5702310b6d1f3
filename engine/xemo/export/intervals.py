"""Predictions as annotations for Praat, ELAN, Audacity and pyannote: one file for each recording."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, takewhile
from pathlib import Path

from xemo.annotations.eaf import media_url, mime_type, relative_url
from xemo.annotations.intervals import Interval, Tier
from xemo.annotations.tier_files import OWN_TIERS
from xemo.audio.duration import seconds_in
from xemo.export.speech import Spoken, speech_by_speaker
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Prediction
from xemo.results.summary import by_file
from xemo.segments.transcripts.rttm import OWN_MARK, as_field
from xemo.system.files import atomic_path

LABEL_TIER, PROBABILITY_TIER, MODEL_TIER, VOICE_TIER, WORDS_TIER = (
    f"{OWN_TIERS} {name}" for name in ("label", "probability", "model", "voice", "words")
)


@dataclass(frozen=True)
class Annotation:
    audio: Path
    seconds: float
    labels: list[Interval]
    probabilities: list[Interval]
    made_by: str
    speech: dict[str, list[Spoken]]
    """By speaker."""
    has_voices: bool
    """Whether its speakers were told apart, and it is not just one speaker's clip."""

    @property
    def tiers(self) -> list[Tier]:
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
    """A tier cannot hold overlaps, so where people speak at once there are further ones."""
    tiers: list[list[Interval]] = [[]]
    for interval in intervals:
        free = next((tier for tier in tiers if not tier or tier[-1].end <= interval.start), None)
        if free is None:
            tiers.append(free := [])
        free.append(interval)
    return tiers


def _endings(numbered: str) -> Iterator[str]:
    return chain([""], map(numbered.format, count(2)))


def _unused(name: str, numbered: str, taken: set[str]) -> str:
    taken.add(free := next(name + ending for ending in _endings(numbered) if name + ending not in taken))
    return free


@dataclass(frozen=True)
class Format:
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
    """XML can hold neither control characters nor the bytes of a file name that is not Unicode."""
    return re.sub("[\0-\x1f\ud800-\udfff\ufffe\uffff]", "?", text)


def _write_audacity(annotation: Annotation, path: Path) -> None:
    # The format has no header, so a point label at the start names the model.
    labels = [(0.0, 0.0, f"{MODEL_TIER}: {annotation.made_by}"), *annotation.labels]
    lines = [f"{start:.3f}\t{end:.3f}\t{' '.join(text.split())}\n" for start, end, text in labels]
    path.write_text("".join(lines), "utf-8")


def _write_rttm(annotation: Annotation, path: Path) -> None:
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


def save_annotations(
    predictions: Sequence[Prediction], kind: str, folder: Path, progress: Progress = SILENT
) -> list[Path]:
    """Subfolders follow the recordings' own. No existing file is ever replaced."""
    files = [summary.predictions for summary in by_file(predictions) if summary.utterances]
    places = _places([each[0].recording.path for each in files])
    written = []
    for done, (in_file, place) in enumerate(zip(files, places, strict=True)):
        progress.update(done / len(files), tr("Exporting"))
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        path = _free_path(folder / place, FORMATS[kind].suffix)
        with atomic_path(path, durable=False) as draft:
            FORMATS[kind].write(_annotation(in_file), draft)
        written.append(path)
    return written


def _annotation(predictions: Sequence[Prediction]) -> Annotation:
    labels: list[Interval] = []
    probabilities: list[Interval] = []
    for each in sorted(predictions, key=lambda each: each.start or 0):
        start, end = round(each.start or 0, 3), round(each.end or 0, 3)
        if each.probabilities and end > start:
            labels.append(Interval(start, end, each.label))
            probabilities.append(Interval(start, end, f"{each.probabilities[each.label]:.2f}"))
    audio, speech = predictions[0].recording.path, speech_by_speaker(predictions)
    return Annotation(
        audio,
        max([seconds_in(audio), *(each.end for spoken in speech.values() for each in spoken)]),
        labels,
        probabilities,
        predictions[0].among.model.card.signature,
        speech,
        len(speech) > 1 or any(each.segment.voice for each in predictions),
    )


def _places(paths: list[Path]) -> list[Path]:
    """Each file's path below the folder that they all share, without its suffix where that is unambiguous."""
    full = [Path(os.path.normpath(path.absolute())) for path in paths]
    levels = zip(*(path.parent.parts for path in full), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    below = [Path(*path.parts[max(shared, 1) :]) for path in full]
    stems = Counter(str(path.with_suffix("")).casefold() for path in below)
    return [
        path if stems[str(path.with_suffix("")).casefold()] > 1 else path.with_suffix("") for path in below
    ]


def _free_path(stem: Path, suffix: str) -> Path:
    """What is there may be someone's own annotation, or an export that they have corrected by hand."""
    paths = (Path(f"{stem}{ending}{suffix}") for ending in _endings(" ({})"))
    return next(path for path in paths if not path.exists())
