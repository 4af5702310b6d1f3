"""Taking out of a project what the receiver does not need in order to get the sender's numbers.

Tables and transcripts stay behind unless the sender ticks them. What the numbers take from those files then
travels inside the project: the columns that the study uses, and the times at which each person speaks.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from xemo.corpus.assemble import corpus_of
from xemo.corpus.clips import Clip, Corpus
from xemo.corpus.manifest import Cell, Heading, Manifest, Origin, Role, Row
from xemo.corpus.ratings import read_ratings
from xemo.corpus.reading import Stretch
from xemo.corpus.report import LoadReport
from xemo.corpus.settings import Columns, CorpusSettings
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.contents import Contents
from xemo.project.hand_over.absent_voices import without_absent_voices
from xemo.project.hand_over.paths import files_in_use
from xemo.project.hand_over.sections import intervals_of_tiers, without_absent_marks
from xemo.results.predictions import Predictions
from xemo.segments.pauses import cut_each
from xemo.segments.recording_keys import RecordingKey
from xemo.segments.sections import Sections
from xemo.segments.selection import NOT_ON_TIER, Selection
from xemo.segments.transcript_turns import transcribed_turns
from xemo.segments.voices import VoiceSettings
from xemo.study.data import columns_behind


@dataclass(frozen=True)
class Extras:
    """What the sender has ticked, beyond what every hand-over holds."""

    audio: Collection[Path] = ()
    """The corpora, by folder, and the samples of voices whose sound is packed."""
    tables: bool = False
    """Whether to pack the tables and sheets as they are, and so every column."""
    transcripts: bool = False
    """Whether to pack the transcripts and annotations, and so the words that were said."""
    measured: Mapping[Path, Predictions] = field(default_factory=dict)
    """The predictions whose features and voices are packed, by the folder of their corpus."""


def needed_columns(contents: Contents, corpus: Corpus) -> list[str]:
    """List the columns that go in with nothing ticked: the last study's, the visit and the ratings."""
    design = contents.state.design_for(corpus.root)
    ratings = (heading for each in read_ratings(corpus).columns.values() for heading in each.headings)
    # The correction for rooms takes each visit apart, so every prediction depends on that column.
    names = dict.fromkeys([*columns_behind(design, corpus), corpus.manifest.visit_heading, *ratings])
    # A tier brings columns of its own, which the corpus does not list.
    selection = contents.selection_of(corpus)
    has_tier, known = selection.tier is not None, {*corpus.columns, *selection.sections.columns}
    return [name for name in names if isinstance(name, str) and (has_tier or name in known)]


def for_receiver(contents: Contents, extras: Extras, progress: Progress) -> Contents:
    """Return the contents as they are handed over."""
    contents = without_absent_voices(contents, progress)
    corpora, state, voices = [], contents.state, contents.voices
    for corpus in contents.corpora:
        selection, manifest = contents.selection_of(corpus), _without_unused_files(corpus.manifest)
        loses_tiers = not extras.transcripts and bool(selection.tier is not None or corpus.report.tier)
        if voices.transcripts and not extras.transcripts:
            voices = _with_transcripts_turns(voices, corpus, selection, progress)
        if loses_tiers and selection.tier is not None:
            manifest = replace(manifest, rows=_rows_on_tier(corpus, selection.tier, progress))
            state = state.with_options(corpus.root, replace(state.options_for(corpus.root), tier=None))
        if not extras.tables:
            manifest = _with_only(manifest, corpus, needed_columns(contents, corpus))
        if loses_tiers or not extras.tables:
            corpora.append(_standing_alone(corpus, manifest))
        else:
            corpora.append(replace(corpus, manifest=manifest))
    sections = _sections_for_receiver(contents, extras, progress)
    return replace(
        contents, corpora=tuple(corpora), missing=(), state=state, voices=voices, sections=sections
    )


def _sections_for_receiver(contents: Contents, extras: Extras, progress: Progress) -> Sections:
    """Keep the marks by hand, and add the sections of tiers whose files stay behind."""
    sections = without_absent_marks(contents, progress)
    if extras.transcripts:
        return sections
    with_names = [
        each.root
        for each in contents.corpora
        if extras.tables or contents.selection_of(each).sections.tier in needed_columns(contents, each)
    ]
    return replace(sections, handed_over=intervals_of_tiers(contents, with_names, progress))


def _without_unused_files(manifest: Manifest) -> Manifest:
    """Drop the rows of recordings that are left out or gone. One may be of someone who has withdrawn."""
    used = set(files_in_use(manifest))
    return replace(manifest, rows=tuple(row for row in manifest.rows if row.file in used), absent=())


def _with_only(manifest: Manifest, corpus: Corpus, columns: Collection[str]) -> Manifest:
    """Keep the speakers, labels, valences and these columns. The sheets go, with all their other rows."""
    wanted: set[Heading] = {Role.SPEAKER, Role.LEFT_OUT, Role.VALENCE, *columns}
    # A label that stands for no emotion or valence changes no number, and may be any text.
    meaningful = {row.value(Role.LABEL) for row, clip in _with_clips(corpus) if clip.emotion or clip.valence}

    def is_wanted(heading: Heading, cell: Cell) -> bool:
        return cell.value in meaningful if heading is Role.LABEL else heading in wanted

    rows = tuple(
        row.with_cells({heading: cell for heading, cell in row.cells.items() if is_wanted(heading, cell)})
        for row in manifest.rows
    )
    visit = manifest.visit if manifest.visit in wanted else ""
    spare_parts = tuple(each for each in manifest.spare_parts if each in wanted)
    return replace(manifest, rows=rows, sheets=(), visit=visit, spare_parts=spare_parts)


def _standing_alone(corpus: Corpus, manifest: Manifest) -> Corpus:
    """Return a corpus that rests on its manifest alone, and on no table or annotation."""
    if corpus.questions_about_people:
        problem = tr("It is not yet clear who is who in “{}”. Confirm its table on the Corpora page first.")
        raise XemoError(problem.format(corpus.name))
    own = corpus.settings
    settings = CorpusSettings(
        labels=own.labels,
        valences=own.valences,
        thresholds=own.thresholds,
        columns=Columns(valence=own.columns.valence),
    )
    return corpus_of(corpus.root, replace(manifest, stands_alone=True), settings, LoadReport())


def _rows_on_tier(corpus: Corpus, tier: str, progress: Progress) -> tuple[Row, ...]:
    """Make a row of each interval that the tier marks, without its text.

    A recording that has none stays in the table as left out, with the reason.
    """
    counting = _with_clips(corpus)
    by_path = {clip.recording.path: row for row, clip in counting}
    by_meaning = {(clip.emotion, clip.valence): row for row, clip in counting}
    rows, segments = [], Selection(tier=tier).of(corpus.clips, progress)
    for segment in segments.usable:
        recording, row = segment.recording, by_path[segment.recording.path]
        values: list[tuple[Heading, str]] = [(Role.SPEAKER, recording.speaker), *segment.columns.items()]
        if labelled := by_meaning.get((segment.emotion, segment.valence)):
            values += [(role, labelled.value(role)) for role in (Role.LABEL, Role.VALENCE)]
        # A value that the file had already keeps its origin.
        cells = {
            heading: row.cells[heading] if row.value(heading) == value else Cell(value, Origin.TIER)
            for heading, value in values
            if value
        }
        rows.append(replace(row, stretch=Stretch(recording.span, recording.channel), cells=cells))
    marked = {each.recording.path for each in segments.usable}
    reason = Cell(NOT_ON_TIER.format(tier), Origin.TIER)
    unmarked = (row for path, row in by_path.items() if path not in marked)
    return (*rows, *(row.with_cells({**row.cells, Role.LEFT_OUT: reason}) for row in unmarked))


def _with_clips(corpus: Corpus) -> list[tuple[Row, Clip]]:
    """Pair each row that counts with the clip that was made from it."""
    return list(zip((row for row in corpus.manifest.rows if row.counts), corpus.clips, strict=True))


def _with_transcripts_turns(
    voices: VoiceSettings, corpus: Corpus, selection: Selection, progress: Progress
) -> VoiceSettings:
    """Store who speaks when according to the transcripts, so that those files are not needed."""
    uncut, turns = selection.of(corpus.clips, progress), dict(voices.transcribed)
    for place, diarisation in transcribed_turns(uncut, cut_each(uncut, progress), progress).items():
        recording = uncut[place].recording
        turns[RecordingKey.of(recording.path, recording.channel, progress).among(voices.keys)] = diarisation
    return voices.changed(transcribed=turns)
