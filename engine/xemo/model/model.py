"""A trained model."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pydantic import BaseModel, ConfigDict

from xemo import __version__
from xemo.corpus.clips import Recording
from xemo.corpus.emotions import valence_of
from xemo.data.arrays import Digests
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.features.table import RELEASED, FeatureSet
from xemo.language import tr
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.pipeline import Pipeline


def speaker_digest(speaker_id: str) -> str:
    return hashlib.sha256(os.fsencode(speaker_id)).hexdigest()[:16]


class Card(BaseModel):
    """What a model says about itself. It names corpora, but holds no path."""

    model_config = ConfigDict(frozen=True)

    task: Task
    method: str
    features: str
    features_version: str
    width: int
    """Numbers in a feature row."""
    sources: tuple[str, ...]
    target: str | None
    recipe: dict[str, Any]
    """A record only, so that a model still opens after settings are renamed."""
    xemo_version: str
    taught_by_ear: int = 0
    public_sources: tuple[str, ...] = ()
    """Public corpora whose speakers' clips never count in a score, in any encoding."""
    source_speakers: tuple[str, ...] = ()
    """As `speaker_digest` gives them."""
    valences: dict[str, str] = {}
    """Of the emotions that its sources mapped in another way than usual."""
    settings: dict[str, Any] = {}
    """Those of the method's that a recipe cannot change. Also a record only."""

    @property
    def title(self) -> str:
        target = f" → {self.target}" if self.target else ""
        taught = f", {self.taught_by_ear} taught" if self.taught_by_ear else ""
        title = f"{self.method}: {' + '.join(self.sources)}{target}{taught}"
        # A folder's name may hold bytes that are not text, which no export could write.
        return title.encode("utf-8", "replace").decode()

    @property
    def signature(self) -> str:
        """How an export names what made it."""
        return f"{self.title}, XEmo {__version__}"


@dataclass(frozen=True)
class Model:
    card: Card
    pipeline: Pipeline
    training_digests: Digests
    """The clips whose labels it was given. They never count in a score."""

    @property
    def feature_set(self) -> FeatureSet:
        """The very version that it learned from, whichever its name stands for today."""
        return RELEASED[self.card.features, self.card.features_version]

    @property
    def learns_voices(self) -> bool:
        """Whether tuning at the microphone changes its predictions."""
        pipeline = self.pipeline
        stages = (pipeline.front, *pipeline.branches, *(head.steps for head in pipeline.heads.values()))
        return any(isinstance(step, SpeakerMixture) for steps in stages for step in steps)

    def learned_from(self, recording: Recording, digest: int) -> bool:
        """Whether a clip must stay out of scores."""
        public = recording.origin in self.card.public_sources and self.knows_speaker(recording)
        return public or digest in self._digests

    def knows_speaker(self, recording: Recording) -> bool:
        return speaker_digest(recording.speaker_id) in self.card.source_speakers

    def valence_of(self, name: str) -> str:
        """That of one of its classes."""
        return self.card.valences.get(name, valence_of(name))

    @cached_property
    def _digests(self) -> set[int]:
        return set(self.training_digests.tolist())

    def task_for(self, asked: Task | str | None) -> Task:
        task = asked or self.card.task
        if task not in self.pipeline.heads:
            known = " or ".join(self.pipeline.heads)
            raise XemoError(tr("This model gives {}, not {}. Train one for that task.").format(known, task))
        return Task(task)

    def classes(self, task: Task | str | None = None) -> tuple[str, ...]:
        return self.pipeline.heads[self.task_for(task)].classes
