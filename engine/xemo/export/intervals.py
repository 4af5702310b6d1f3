"""Exporting predictions as annotation files, one for each recording."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from xemo.annotations.intervals import Interval
from xemo.annotations.writing import FORMATS, Annotation, free_path
from xemo.audio.duration import seconds_in
from xemo.export.speech import speech_by_speaker
from xemo.language import tr
from xemo.progress import SILENT, Progress
from xemo.results.predictions import Prediction
from xemo.results.summary import by_file
from xemo.system.files import atomic_path


def save_annotations(
    predictions: Sequence[Prediction], kind: str, folder: Path, progress: Progress = SILENT
) -> list[Path]:
    """Write a file for each recording, in the format that `kind` names, and return the files' paths.

    The subfolders mirror those of the recordings. No existing file is ever replaced.
    """
    files = [summary.predictions for summary in by_file(predictions) if summary.utterances]
    places = _relative_paths([each[0].recording.path for each in files])
    written = []
    for done, (in_file, place) in enumerate(zip(files, places, strict=True)):
        progress.update(done / len(files), tr("Exporting"))
        (folder / place).parent.mkdir(parents=True, exist_ok=True)
        path = free_path(folder / place, FORMATS[kind].suffix)
        with atomic_path(path, durable=False) as draft:
            FORMATS[kind].write(_annotation(in_file), draft)
        written.append(path)
    return written


def _annotation(predictions: Sequence[Prediction]) -> Annotation:
    """Gather the predictions of one recording into what the writers need."""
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


def _relative_paths(paths: list[Path]) -> list[Path]:
    """Return each path relative to the folder that all share, without its suffix unless two then clash."""
    full = [Path(os.path.normpath(path.absolute())) for path in paths]
    levels = zip(*(path.parent.parts for path in full), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    below = [Path(*path.parts[max(shared, 1) :]) for path in full]
    stems = Counter(str(path.with_suffix("")).casefold() for path in below)
    return [
        path if stems[str(path.with_suffix("")).casefold()] > 1 else path.with_suffix("") for path in below
    ]
