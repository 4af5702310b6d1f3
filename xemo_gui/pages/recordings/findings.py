"""What the Recordings page is asked for, and what it shows. Both are worked out away from the window."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xemo.corpus.clips import Corpus
from xemo.corpus.load import gather_clips
from xemo.data.tasks import Task
from xemo.model.model import Model
from xemo.model.predict import Prediction, judge
from xemo.model.starter import load_starter
from xemo.progress import Progress
from xemo.results.summary import Summary, by_file, by_speaker
from xemo.segments.selection import Survey, survey, tiers_beside


@dataclass(frozen=True)
class Request:
    paths: tuple[Path, ...] = ()
    channel: int | None = None
    tier: str | None = None
    task: Task | None = None

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"paths": list(map(str, self.paths))}

    @classmethod
    def from_json(cls, kept: dict[str, Any]) -> "Request":
        """Without the files that have gone since."""
        paths = tuple(filter(Path.exists, map(Path, kept["paths"])))
        return cls(paths, kept["channel"], kept["tier"], Task(kept["task"]) if kept["task"] else None)


@dataclass(frozen=True)
class Findings:
    request: Request
    survey: Survey
    task: Task
    predictions: list[Prediction]
    files: list[Summary]
    speakers: list[Summary]
    tiers: list[str]
    warnings: list[str]

    @property
    def classes(self) -> tuple[str, ...]:
        return self.survey.model.classes(self.task)


def find(model: Model | None, corpora: dict[Path, Corpus], request: Request, progress: Progress) -> Findings:
    model = model or load_starter()
    task = model.task_for(request.task if request.task in model.pipeline.heads else None)
    # A folder that is one of the project's corpora is read as it was set up there.
    clips = [clip for path in request.paths if path in corpora for clip in corpora[path].clips]
    warnings: list[str] = []
    clips += gather_clips([path for path in request.paths if path not in corpora], progress, warnings.append)
    measured = survey(model, clips, request.channel, request.tier, progress)
    predictions = judge(model, measured.features, task)
    tiers = tiers_beside((clip.recording.path for clip in measured.clips), progress)
    files, speakers = by_file(predictions), by_speaker(predictions)
    return Findings(request, measured, task, predictions, files, speakers, tiers, warnings)
