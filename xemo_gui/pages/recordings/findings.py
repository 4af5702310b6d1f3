"""What the Recordings page is asked for, and the rows of the project's predictions that it shows."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from operator import is_
from pathlib import Path

from xemo.annotations.transcripts.files import transcripts_with_speakers
from xemo.corpus.clips import Corpus
from xemo.corpus.load import gather_clips
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.state import RecordingList
from xemo.project.voice_groups import VoiceGroup, group_voices
from xemo.results.predictions import Prediction, Predictions
from xemo.results.reading import RecordingText, texts_of
from xemo.results.sections import SectionSummary, by_section
from xemo.results.summary import Summary, by_file, by_speaker
from xemo.segments.section_lookup import keys_of, tier_sections
from xemo.segments.sections import Marks, Sections
from xemo.segments.selection import Selection, tiers_beside
from xemo.segments.voices import VoiceSettings
from xemo_gui.workspace.project import Project


@dataclass(frozen=True)
class Findings:
    request: RecordingList
    corpora: list[Corpus]
    """All that the project had."""
    selections: dict[Path | None, Selection]
    """By corpus; None stands for the other files."""
    predictions: list[Prediction]
    files: list[Summary]
    speakers: list[Summary]
    voices: VoiceSettings
    groups: list[VoiceGroup]
    transcripts: list[Path]
    """Those whose turns and names could be used, and are not."""
    tiers: list[str]
    warnings: list[str]
    sections: Sections
    """The marks by hand that gave these rows."""
    section_summaries: list[SectionSummary]
    on_tiers: dict[Path, Marks]
    """The sections that the chosen tier gives in each recording."""
    keys: dict[Path, str]
    """The key for the marks of each recording that has words."""
    texts: dict[Path, RecordingText]

    @property
    def section_columns(self) -> list[str]:
        """The names of the columns in which some row has a section."""
        return list(dict.fromkeys(each.column for each in self.section_summaries))

    def has_changes_of(self, project: Project) -> bool:
        """Tell whether the rows follow all that the user has said of the voices and the sections."""
        return self.voices == project.voices and self.sections == project.sections

    def is_about(self, project: Project) -> bool:
        """Whether it still has the same model and corpora."""
        corpora = project.corpora.values()
        same = len(corpora) == len(self.corpora) and all(map(is_, corpora, self.corpora))
        return same and self.predictions[0].among.model is project.model_in_use

    def selections_now(self, project: Project) -> dict[Path, Selection]:
        """Of the corpora on show. They differ from `selections` while a change is under way."""
        return {
            each.root: project.selection_of(each) for each in self.corpora if each.root in self.selections
        }


def finding(project: Project, request: RecordingList) -> Callable[[Progress], Findings]:
    """Work for a runner. A file of one of the project's corpora gets the numbers that it has there."""
    model, voices, asked = project.model_in_use, project.voices, set(request.paths)
    sections = project.sections
    task = request.task if request.task in model.pipeline.heads else None
    corpora, predicting_loose = list(project.corpora.values()), project.predicting_loose()
    # Of nested corpora, one that is asked for as a whole has the last word on a file; or else the innermost.
    ranked = sorted(corpora, key=lambda corpus: (corpus.root not in asked, -len(corpus.root.parts)))
    offered = [(each, project.selection_of(each), project.predicting(each)) for each in ranked]

    def is_asked(path: Path) -> bool:
        return path in asked or not asked.isdisjoint(path.parents)

    def as_asked(predictions: Predictions, progress: Progress) -> Predictions:
        return (predictions.with_measures(progress) if request.measures else predictions).for_task(task)

    def find(progress: Progress) -> Findings:
        rows: list[Prediction] = []
        selections: dict[Path | None, Selection] = {}
        found: set[Path] = set()
        files_of: dict[Path | None, set[Path]] = {}
        for corpus, selection, predicting in offered:
            if own := set(filter(is_asked, {each.recording.path for each in corpus.clips_to_judge} - found)):
                rows += [
                    each for each in as_asked(predicting(progress), progress) if each.recording.path in own
                ]
                selections[corpus.root], files_of[corpus.root] = selection, own
                found |= own
        outside = [path for path in request.paths if path not in selections and path not in found]
        gone = [path for path in outside if not path.exists()]
        warnings = [tr("There is no file or folder {}.").format(path) for path in gone]
        gathered = gather_clips([path for path in outside if path not in gone], progress, warnings.append)
        # What a corpus's table leaves out stays out when a folder above or below it is listed.
        left_out = {each.root / row.file for each in corpora for row in each.manifest.rows if not row.counts}
        not_loose = found | (left_out - asked)
        if clips := [clip for clip in gathered if clip.recording.path not in not_loose]:
            own_sections = sections.on_tier(request.sections_tier)
            selections[None] = Selection(request.channel, request.tier, voices, sections=own_sections)
            files_of[None] = {clip.recording.path for clip in clips}
            rows += as_asked(predicting_loose(clips, progress=progress, selection=selections[None]), progress)
        if not rows:
            raise XemoError("\n".join(warnings))
        tiers = tiers_beside((each.recording.path for each in rows), progress)
        summaries, groups = (by_file(rows), by_speaker(rows)), group_voices(rows, voices)
        for summary in chain(*summaries):
            # Pooled here, and not as the window's thread draws them.
            progress.check()
            _ = summary.columns, request.measures and summary.measures
        transcripts = _unused_transcripts(voices, rows, progress)
        chosen = [(each, files_of[root]) for root, each in selections.items()]
        columns = list(dict.fromkeys(name for each, _ in chosen for name in each.sections.columns))
        in_part = {path for each, own in chosen if (each.tier, each.channel) != (None, None) for path in own}
        texts = texts_of(summaries[0], in_part, progress)
        return Findings(
            request,
            corpora,
            selections,
            rows,
            *summaries,
            voices,
            groups,
            transcripts,
            tiers,
            warnings,
            sections=sections,
            section_summaries=by_section(rows, columns),
            on_tiers=_on_tiers(chosen, progress),
            keys=keys_of([path for path, each in texts.items() if each.has_words], sections.marks, progress),
            texts=texts,
        )

    return find


def _on_tiers(chosen: list[tuple[Selection, set[Path]]], progress: Progress) -> dict[Path, Marks]:
    return {
        path: marks
        for selection, paths in chosen
        for path, marks in tier_sections(paths, selection.sections, progress).items()
        if not isinstance(marks, XemoError)
    }


def _unused_transcripts(voices: VoiceSettings, rows: list[Prediction], progress: Progress) -> list[Path]:
    if voices.transcripts:
        return []
    heard = ((each.segment.voice, each.recording.tracks) for each in rows)
    untouched = {voice.path: tracks for voice, tracks in heard if voice and voice.key not in voices.kept}
    return sorted(set(transcripts_with_speakers(untouched, progress).values()))
