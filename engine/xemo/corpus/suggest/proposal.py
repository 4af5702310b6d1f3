"""Proposing a manifest for a folder. The user's settings stand, and XEmo fills in what they leave open.

The steps follow one another, and none overrules an earlier one without a question:

1. Copies of a meeting are set aside.
2. The paths, label tables and annotations give the rows, with their labels and first speakers.
3. The participant sheets are joined.
4. People who share a code are told apart.
5. The remaining parts of the names become columns.
6. A list that the user has corrected is applied.
"""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import replace

from xemo.corpus.build import with_files
from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Manifest
from xemo.corpus.notes import about_corrections, about_files
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.corrections import corrected
from xemo.corpus.suggest.draft import Draft
from xemo.corpus.suggest.labels import LabelSources
from xemo.corpus.suggest.meetings import find_meetings
from xemo.progress import Progress
from xemo.text.file_names import suffix_of

_ANNOTATIONS = (".textgrid", ".eaf")


def propose(listing: Listing, settings: CorpusSettings, progress: Progress) -> tuple[Manifest, LoadReport]:
    """Return the proposed manifest, and what the user should know or decide about it."""
    meetings = find_meetings(listing, settings.formats, progress)
    counted = replace(listing, audio=[name for name in listing.audio if name not in meetings.left_out])
    sources = LabelSources.of(counted, settings, progress)
    draft = Draft(sources, settings, progress)
    draft.join_sheets()
    draft.split_shared_codes()
    manifest = draft.with_name_columns()
    questions = [*sources.found.questions, *draft.questions(), *meetings.questions]
    if sources.found.is_corrected_list:
        listed = {counted.audio[place]: readings for place, readings in sources.found.readings.items()}
        headings = [heading for table in sources.found.tables for heading in table.grid.headings]
        manifest = corrected(manifest, listed, headings, settings)
        if not sources.unmatched_files:
            questions = [replace(each, is_open=False) if each.is_about_people else each for each in questions]
    states = _states(listing, listing.audio, progress)
    manifest = replace(manifest, rows=with_files(manifest.rows, states, meetings.left_out, meetings.tracks))
    annotations = (name for name in listing.others if suffix_of(name) in _ANNOTATIONS)
    left_out = *about_files(listing), *meetings.notes
    report = LoadReport(
        lookalikes=sources.paths.lookalikes if sources.paths_give_the_labels else (),
        tables=sources.found.paths,
        unused_tables=sources.found.unused,
        unmatched_rows=sources.found.unmatched_rows,
        unmatched_files=sources.unmatched_files,
        tiers=sources.tiers.tiers,
        tier=sources.tiers.tier,
        choices=tuple(questions),
        guessed_speakers=draft.speakers_are_guessed,
        left_out=left_out,
        passed_over=tuple(listing.root / name for name in listing.passed_over),
        sheet=draft.sheets.report,
        name_parts=tuple((name, part.examples) for name, part in draft.names.columns.items() if part.varies),
        notes=(
            *(sources.paths.notes if sources.paths_give_the_labels else ()),
            *sources.tiers.notes,
            *left_out,
            *sources.notes(),
            *draft.notes,
            *about_corrections(manifest),
        ),
        misfits=sources.paths.misfits,
        files_stamp=hashlib.sha256(
            ascii((states, _states(listing, annotations, progress))).encode()
        ).hexdigest(),
    )
    return manifest, report


def _states(listing: Listing, files: Iterable[str], progress: Progress) -> dict[str, tuple[int, int]]:
    """Return each file's size and date. A file that has just gone has zeros."""
    states = {}
    for name in files:
        progress.check()
        try:
            state = os.stat(f"{listing.root}/{name}")  # noqa: PTH116
            states[name] = state.st_size, state.st_mtime_ns
        except OSError:
            states[name] = 0, 0
    return states
