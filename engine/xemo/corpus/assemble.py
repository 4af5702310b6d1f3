"""Turning a manifest into a corpus. Its rows become clips, and their labels emotions and valences."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from xemo.corpus.changes import Update
from xemo.corpus.clips import Clip, Corpus, Recording
from xemo.corpus.labels import Interpretation, interpret
from xemo.corpus.manifest import Manifest, Origin, Role, Row, values_of
from xemo.corpus.notes import about_gaps, about_sheet
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.progress import SILENT, Progress


def corpus_of(
    root: Path,
    manifest: Manifest,
    settings: CorpusSettings,
    report: LoadReport,
    update: Update | None = None,
    progress: Progress = SILENT,
) -> Corpus:
    """Make the corpus that a manifest describes. No file is read."""
    if manifest.stands_alone and manifest.absent:
        # Its files cannot come back, and the edits may be about somebody who has withdrawn.
        manifest = replace(manifest, absent=())
    full_root = root.resolve()
    origin = manifest.public_corpus or hashlib.sha256(os.fsencode(full_root)).hexdigest()[:12]
    rows = [row for row in manifest.rows if row.counts]
    meant = interpret_labels(rows, settings)
    clips, folder_at = [], cache(root.joinpath)
    speakers, visits = values_of(rows, Role.SPEAKER), _visits_of(rows, manifest, meant)
    for row, speaker, visit, meaning in zip(rows, speakers, visits, meant.in_order, strict=True):
        progress.check()
        # Joining one name to its folder takes half as long as joining the whole path to the root.
        folder, _, name = row.file.rpartition("/")
        tracks = tuple(map(root.joinpath, row.tracks)) if row.tracks else ()
        recording = Recording(folder_at(folder) / name, speaker, origin, *row.stretch, tracks, visit=visit)
        clips.append(Clip(recording, *meaning, row.columns))
    report = replace(report, labels=meant.uses, ratings=meant.ratings)
    if manifest.confirmed:
        choices = (replace(each, is_open=False) if each.is_about_people else each for each in report.choices)
        report = replace(report, choices=tuple(choices), guessed_speakers=False)
    explained = len(report.unmatched_files), len(manifest.unmatched_files), report.misfits
    notes = *report.notes, *about_sheet(manifest, settings), *about_gaps(clips, explained)
    title = full_root.name or str(full_root)
    return Corpus(title, root, manifest.layout, tuple(clips), notes, settings, report, manifest, update)


def _visits_of(rows: Sequence[Row], manifest: Manifest, meant: Interpretation) -> list[str]:
    """Return each row's visit, or none at all where the visits' names also serve as the labels.

    Models are adapted and corrected visit by visit, so folders such as `baseline`, `sad` and `happy` would
    bring the target's labels into training.
    """
    visits = values_of(rows, manifest.visit_heading)
    are_labels = any(
        visit and any(meaning) and visit.casefold() == row.value(Role.LABEL).casefold()
        for row, visit, meaning in zip(rows, visits, meant.in_order, strict=True)
    )
    return [""] * len(rows) if are_labels else visits


def interpret_labels(rows: Sequence[Row], settings: CorpusSettings) -> Interpretation:
    """Work out the emotion and valence of each row's label."""
    written = list(zip(values_of(rows, Role.LABEL), values_of(rows, Role.VALENCE), strict=True))
    # A folder beside `angry` and `sad` may be anything, but a word in a column of labels is a label.
    labels = (row.cells.get(Role.LABEL) for row in rows)
    stated = {cell.value for cell in labels if cell and cell.origin is not Origin.FOLDER}
    return interpret(written, settings, stated)
