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
from contextlib import suppress
from dataclasses import replace

from xemo.annotations.pairing import is_annotation
from xemo.corpus.build import with_meetings
from xemo.corpus.listing import Listing
from xemo.corpus.manifest import Cell, Cells, Manifest, Origin, Role
from xemo.corpus.notes import about_corrections, about_files
from xemo.corpus.reading import WHOLE
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import CorpusSettings
from xemo.corpus.sources.corrections import corrected
from xemo.corpus.suggest.draft import Draft
from xemo.corpus.suggest.labels import LabelSources
from xemo.corpus.suggest.meetings import Meetings, find_meetings
from xemo.corpus.suggest.old_lists import about_an_old_list
from xemo.errors import XemoError
from xemo.progress import Progress


def propose(listing: Listing, settings: CorpusSettings, progress: Progress) -> tuple[Manifest, LoadReport]:
    """Return the proposed manifest, and what the user should know or decide about it."""
    meetings = find_meetings(listing, settings.formats, progress)
    counted = replace(listing, audio=[name for name in listing.audio if name not in meetings.left_out])
    sources = LabelSources.of(counted, settings, progress)
    draft = Draft(sources, settings, progress)
    manifest = draft.finish()
    questions = [*sources.found.questions, *draft.questions(), *meetings.questions]
    if sources.found.is_corrected_list:
        listed = {counted.audio[place]: readings for place, readings in sources.found.readings.items()}
        headings = [heading for table in sources.found.tables for heading in table.grid.headings]
        proposed, manifest = manifest, corrected(manifest, listed, headings, settings)
        if not sources.unmatched_files:
            questions = [replace(each, is_open=False) if each.is_about_people else each for each in questions]
        if settings.table is None and draft.sheets.report:
            newer = about_an_old_list(
                proposed, manifest, sources.found.paths[0], draft.sheets.report.paths, listing.root
            )
            questions += filter(None, [newer])
    copies = _cells_of_copies(meetings, listing, settings, progress)
    manifest = replace(manifest, rows=with_meetings(manifest.rows, listing, copies, meetings.tracks))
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
            *(about_corrections(manifest) if sources.found.is_corrected_list else ()),
        ),
        misfits=sources.paths.misfits,
        files_stamp=_files_stamp(listing),
    )
    return manifest, report


def _cells_of_copies(
    meetings: Meetings, listing: Listing, settings: CorpusSettings, progress: Progress
) -> dict[str, Cells]:
    """Say why each file is left out. One that is named as somebody else's also gets that person's values."""
    own: dict[str, Cells] = {}
    if meetings.named_otherwise:
        spare = meetings.left_out.keys() - meetings.named_otherwise
        wider = replace(listing, audio=[name for name in listing.audio if name not in spare])
        # A table may fit the files that count, and yet be ambiguous among their copies.
        with suppress(XemoError):
            rows = Draft(LabelSources.of(wider, settings, progress), settings, progress).finish().rows
            own = {row.file: row.cells for row in rows if row.stretch == WHOLE}
    return {
        file: {**own.get(file, {}), Role.LEFT_OUT: Cell(reason, Origin.SOUND, meetings.counted_as[file])}
        for file, reason in meetings.left_out.items()
    }


def _files_stamp(listing: Listing) -> str:
    """Return a hash of the names, sizes and dates of the recordings and annotations."""
    names = *listing.audio, *filter(is_annotation, listing.others)
    lines = (f"{name} {size} {modified}" for name in names for size, modified, _ in [listing.state_of(name)])
    return hashlib.sha256(os.fsencode("\n".join(lines))).hexdigest()
