"""What the Recordings page is asked for, and the rows of the project's predictions that it shows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from operator import is_
from pathlib import Path

from xemo.annotations.transcripts.files import transcripts_with_speakers
from xemo.corpus.clips import Clip, Corpus
from xemo.corpus.load import gather_clips
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.language import tr
from xemo.progress import Progress
from xemo.project.state import RecordingList
from xemo.project.voice_groups import VoiceGroup, group_voices
from xemo.results.predictions import Prediction, Predictions
from xemo.results.reading import RecordingText, texts_of
from xemo.results.sections import SectionSummary, by_section
from xemo.results.shown import shown_task
from xemo.results.summary import Summary, by_file, by_speaker
from xemo.segments.section_lookup import keys_of, tier_sections
from xemo.segments.sections import Marks, Sections
from xemo.segments.selection import Selection, tiers_beside
from xemo.segments.voices import VoiceSettings
from xemo_gui.workspace.project import Project


@dataclass(frozen=True)
class Findings:
    """Everything that the page shows for one request, with the inputs that it was worked out from."""

    request: RecordingList
    corpora: list[Corpus]
    """All the corpora that the project had at the time."""
    selections: dict[Path | None, Selection]
    """The selection of each corpus on show, by its root. None stands for the files that are in no corpus."""
    predictions: list[Prediction]
    files: list[Summary]
    speakers: list[Summary]
    voices: VoiceSettings
    groups: list[VoiceGroup]
    transcripts: list[Path]
    """The transcripts whose turns and names could be used, but are not yet."""
    tiers: list[str]
    warnings: list[str]
    exported_task: Task
    """The task whose classes an export gives. It can have two valences where the rows on show have three."""
    sections: Sections
    """The sections that had been marked by hand when these rows were made."""
    section_summaries: list[SectionSummary]
    on_tiers: dict[Path, Marks]
    """The sections that the chosen tier gives in each recording."""
    keys: dict[Path, str]
    """The key for the marks of each recording that has words."""
    texts: dict[Path, RecordingText]
    files_to_come: int
    """How many of the files have no rows yet. While there are any, the findings are preliminary."""

    @property
    def section_columns(self) -> list[str]:
        """The names of the columns in which some row has a section."""
        return list(dict.fromkeys(each.column for each in self.section_summaries))

    def has_changes_of(self, project: Project) -> bool:
        """Tell whether the rows follow all that the user has said of the voices and the sections."""
        return self.voices == project.voices and self.sections == project.sections

    def is_about(self, project: Project) -> bool:
        """Tell whether the project still has the model and the corpora that gave these rows."""
        corpora = project.corpora.values()
        same = len(corpora) == len(self.corpora) and all(map(is_, corpora, self.corpora))
        return same and self.predictions[0].among.model is project.model_in_use

    def selections_now(self, project: Project) -> dict[Path, Selection]:
        """Return the project's current selections for the corpora on show, which may be ahead of the rows."""
        return {
            each.root: project.selection_of(each) for each in self.corpora if each.root in self.selections
        }


@dataclass(frozen=True)
class _FileGroup:
    """The files that are asked for from one corpus, or from none."""

    root: Path | None
    selection: Selection
    clips: list[Clip]
    predicting: Callable[..., Predictions]
    is_ready: bool = False

    @cached_property
    def paths(self) -> set[Path]:
        return {each.recording.path for each in self.clips}


class FindingsJob:
    """Work for a runner's `stream` that yields `Findings`. A corpus's file gets the numbers it has there.

    Recordings that are new to the list are first analysed one by one, which gives preliminary findings.
    The last findings are the complete ones.
    """

    def __init__(self, project: Project, request: RecordingList, shown: Findings | None) -> None:
        self._request, self._voices, self._sections = request, project.voices, project.sections
        model = project.model_in_use
        self._exported_task = model.task_for(request.task if request.task in model.pipeline.heads else None)
        self._shown_task = shown_task(model, self._exported_task)
        self._corpora, self._listed = list(project.corpora.values()), set(project.state.recordings.paths)
        self._predicting_loose, self._predicting_early = (
            project.predicting_loose(),
            project.predicting_early(),
        )
        # The rows on show stay beside the new ones, unless more than the list of files has changed.
        is_added_to = (
            shown and shown.has_changes_of(project) and shown.request.adding(request.paths) == request
        )
        self._earlier_rows = shown.predictions if shown and is_added_to else []
        # Among nested corpora, a file goes by the one that is asked for as a whole, or else the innermost.
        ranked = sorted(
            self._corpora, key=lambda each: (each.root not in request.paths, -len(each.root.parts))
        )
        self._offered = [
            (each, project.selection_of(each), project.predicting(each), project.has_predictions(each))
            for each in ranked
        ]

    def __call__(self, progress: Progress) -> Iterator[Findings]:
        warnings: list[str] = []
        file_groups = self._file_groups(progress, warnings)
        rows, unreported = list(self._earlier_rows), Progress(cancel=progress.cancel)
        for group in file_groups:
            new = [each for each in group.clips if not _lies_in(each.recording.path, self._listed)]
            for early in () if group.is_ready else self._predicting_early(new, group.selection, progress):
                rows += self._as_asked(early, unreported)
                yield self._findings(list(rows), file_groups, warnings, unreported)
        rows = [
            each
            for group in file_groups
            for each in self._as_asked(group.predicting(progress=progress), progress)
            if each.recording.path in group.paths
        ]
        if not rows:
            raise XemoError("\n".join(warnings))
        yield replace(self._findings(rows, file_groups, warnings, progress), files_to_come=0)

    def _file_groups(self, progress: Progress, warnings: list[str]) -> list[_FileGroup]:
        """Sort the requested files by the corpus that they belong to. Any problem is added to `warnings`."""
        request, asked, file_groups = self._request, set(self._request.paths), []
        found: set[Path] = set()
        for corpus, selection, predicting, is_ready in self._offered:
            paths = {each.recording.path for each in corpus.clips_to_analyse} - found
            if own := {path for path in paths if _lies_in(path, asked)}:
                clips = [each for each in corpus.clips_to_analyse if each.recording.path in own]
                file_groups.append(_FileGroup(corpus.root, selection, clips, predicting, is_ready))
                found |= own
        roots = {each.root for each in file_groups}
        outside = [path for path in request.paths if path not in roots and path not in found]
        gone = [path for path in outside if not path.exists()]
        warnings += [tr("There is no file or folder {}.").format(path) for path in gone]
        gathered = gather_clips([path for path in outside if path not in gone], progress, warnings.append)
        # What a corpus's table leaves out stays out when a folder above or below it is listed.
        left_out = {
            each.root / row.file for each in self._corpora for row in each.manifest.rows if not row.counts
        }
        not_loose = found | (left_out - asked)
        if clips := [clip for clip in gathered if clip.recording.path not in not_loose]:
            sections = self._sections.on_tier(request.sections_tier)
            selection = Selection(request.channel, request.tier, self._voices, sections=sections)
            predicting = partial(self._predicting_loose, clips, selection=selection)
            file_groups.append(_FileGroup(None, selection, clips, predicting))
        return file_groups

    def _as_asked(self, predictions: Predictions, progress: Progress) -> Predictions:
        """Return the predictions with the classes to show, and with voice measures if they are wanted."""
        measured = predictions.with_measures(progress) if self._request.measures else predictions
        return measured.for_task(self._shown_task)

    def _findings(
        self, rows: list[Prediction], file_groups: list[_FileGroup], warnings: list[str], progress: Progress
    ) -> Findings:
        """Work out all that the page shows of these rows, such as the summaries, voices and sections."""
        request, voices, sections = self._request, self._voices, self._sections
        tiers = tiers_beside((each.recording.path for each in rows), progress)
        summaries, groups = (by_file(rows), by_speaker(rows)), group_voices(rows, voices)
        for summary in chain(*summaries):
            # These are cached at first use, which would otherwise fall on the window's thread.
            progress.check()
            _ = summary.columns, request.measures and summary.measures
        transcripts = _unused_transcripts(voices, rows, progress)
        done = {each.recording.path for each in rows}
        chosen = [(each.selection, each.paths & done) for each in file_groups]
        columns = list(dict.fromkeys(name for each, _ in chosen for name in each.sections.columns))
        in_part = {path for each, own in chosen if (each.tier, each.channel) != (None, None) for path in own}
        texts = texts_of(summaries[0], in_part, progress)
        return Findings(
            request,
            self._corpora,
            {each.root: each.selection for each in file_groups},
            rows,
            *summaries,
            voices,
            groups,
            transcripts,
            tiers,
            warnings,
            exported_task=self._exported_task,
            sections=sections,
            section_summaries=by_section(rows, columns),
            on_tiers=_on_tiers(chosen, progress),
            keys=keys_of([path for path, each in texts.items() if each.has_words], sections.marks, progress),
            texts=texts,
            files_to_come=len({path for each in file_groups for path in each.paths} - done),
        )


def _lies_in(path: Path, listed: set[Path]) -> bool:
    return path in listed or not listed.isdisjoint(path.parents)


def _on_tiers(chosen: list[tuple[Selection, set[Path]]], progress: Progress) -> dict[Path, Marks]:
    """Return the sections that the chosen tier gives in each file, leaving out those where that fails."""
    return {
        path: marks
        for selection, paths in chosen
        for path, marks in tier_sections(paths, selection.sections, progress).items()
        if not isinstance(marks, XemoError)
    }


def _unused_transcripts(voices: VoiceSettings, rows: list[Prediction], progress: Progress) -> list[Path]:
    """Return the transcripts that name speakers, for recordings whose voices the user has not corrected."""
    if voices.transcripts:
        return []
    heard = ((each.segment.voice, each.recording.tracks) for each in rows)
    untouched = {voice.path: tracks for voice, tracks in heard if voice and voice.key not in voices.kept}
    return sorted(set(transcripts_with_speakers(untouched, progress).values()))
