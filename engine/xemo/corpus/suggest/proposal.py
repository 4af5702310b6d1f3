"""Proposing a manifest for a folder. The user's settings stand, and XEmo fills in what they leave open.

1. Copies of a meeting are set aside.
2. The paths, label tables and annotations are read, each by itself.
3. `choice.py` chooses among the proposals of who is who, and builds the manifest.
4. A list that the user has corrected is applied, as edits.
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
from xemo.corpus.suggest.choice import Choice, choose
from xemo.corpus.suggest.labels import LabelSources
from xemo.corpus.suggest.meetings import Meetings, find_meetings
from xemo.corpus.suggest.old_lists import about_an_old_list
from xemo.corpus.suggest.speakers import Basis, Speakers
from xemo.errors import XemoError
from xemo.progress import Progress
from xemo.questions import Question


def propose(listing: Listing, settings: CorpusSettings, progress: Progress) -> tuple[Manifest, LoadReport]:
    """Return the proposed manifest, and what the user should know or decide about it."""
    meetings = find_meetings(listing, settings.formats, progress)
    counted = replace(listing, audio=[name for name in listing.audio if name not in meetings.left_out])
    sources = LabelSources.of(counted, settings, progress)
    choice = choose(sources, settings, progress)
    manifest, questions = (
        choice.manifest,
        [*sources.questions(settings), *choice.questions, *meetings.questions],
    )
    if sources.found.is_corrected_list:
        manifest, questions = _with_corrected_list(choice, questions, sources, settings)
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
        guessed_speakers=_are_guessed(choice.speakers, settings),
        left_out=left_out,
        passed_over=tuple(listing.root / name for name in listing.passed_over),
        sheet=choice.sheets.report,
        name_parts=tuple(
            (name, part.examples) for name, part in choice.names.parts.columns.items() if part.varies
        ),
        notes=(
            *(sources.paths.notes if sources.paths_give_the_labels else ()),
            *sources.tiers.notes,
            *left_out,
            *sources.notes(),
            *choice.notes,
            *(about_corrections(manifest) if sources.found.is_corrected_list else ()),
        ),
        misfits=sources.paths.misfits,
        files_stamp=_files_stamp(listing),
    )
    return manifest, report


def _with_corrected_list(
    choice: Choice, questions: list[Question], sources: LabelSources, settings: CorpusSettings
) -> tuple[Manifest, list[Question]]:
    """Apply the user's corrected list. One that has every recording settles the questions of who is who."""
    found, listing = sources.found, sources.listing
    listed = {listing.audio[place]: readings for place, readings in found.readings.items()}
    headings = [heading for table in found.tables for heading in table.grid.headings]
    manifest = corrected(choice.manifest, listed, headings, settings)
    if not sources.unmatched_files:
        questions = [replace(each, is_open=False) if each.is_about_people else each for each in questions]
    if settings.table is None and (sheets := choice.sheets.report):
        newer = about_an_old_list(choice.manifest, manifest, found.paths[0], sheets.paths, listing.root)
        questions = [*questions, *filter(None, [newer])]
    return manifest, questions


def _are_guessed(speakers: Speakers, settings: CorpusSettings) -> bool:
    """Tell whether the speakers rest on names that neither a sheet nor the user has borne out."""
    is_answered = settings.speaker_names or settings.speaker_folders == ""
    return speakers.basis in (Basis.FOLDERS, Basis.NAMES) and any(speakers.cells) and not is_answered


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
            rows = choose(LabelSources.of(wider, settings, progress), settings, progress).manifest.rows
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
