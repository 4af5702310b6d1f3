"""A trained model."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from xemo import __version__
from xemo.audio.fingerprint import has_copy
from xemo.corpus.clips import Recording, person
from xemo.data.arrays import Digests
from xemo.data.tasks import Dimension, Task
from xemo.errors import XemoError
from xemo.features.table import RELEASED, FeatureSet
from xemo.language import tr
from xemo.segments.segment import Segment
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.pipeline import Pipeline
from xemo.text.emotions import valence_of

STARTER = "starter"
"""The name on a card of the starter's corpora together, in a model that was adapted from it or adds to it."""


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
    rated: tuple[Dimension, ...] = ()
    """The scores that it learned from ratings."""
    settings: dict[str, Any] = {}
    """Those of the method's that a recipe cannot change. Also a record only."""
    licence: str = ""
    """The terms that follow from what it learned from, in words. Models of earlier releases have none."""

    @field_validator("recipe")
    @classmethod
    def _only_training_settings(cls, recipe: dict[str, Any]) -> dict[str, Any]:
        """Leave out the parts of a recipe that do not shape the model, since they can hold the user's paths.

        This also applies when a model is read, so an older one is clean once it is saved again.
        """
        return {name: value for name, value in recipe.items() if name not in ("corpora", "comparison")}

    @property
    def own_sources(self) -> tuple[str, ...]:
        """The sources that are not the starter's."""
        if not self.public_sources:
            return self.sources
        # The starter itself lists its corpora one by one.
        return self.sources[1:] if self.sources[:1] == (STARTER,) else ()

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
    fingerprints: Mapping[int, bytes] = field(default_factory=dict)
    """By digest, so that copies of those clips do not count either. Models of release 0.1.0 have none."""

    @property
    def training_fingerprints(self) -> list[bytes]:
        """One for each of `training_digests`; empty where it is not known."""
        return [self.fingerprints.get(digest, b"") for digest in self.training_digests.tolist()]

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

    @property
    def knows_copies(self) -> bool:
        """Whether its sources' clips can be kept out of a score, whatever file they are in."""
        return sum(map(bool, self.training_fingerprints)) > self.card.taught_by_ear

    def learned_from(self, segments: Sequence[Segment]) -> list[bool]:
        """Whether each must stay out of scores."""
        copied = has_copy([each.fingerprint for each in segments], self.training_fingerprints).tolist()
        digests = set(self.training_digests.tolist())
        return [
            is_copy
            or each.digest in digests
            or (each.recording.origin in self.card.public_sources and self.knows_speaker(each.recording))
            for each, is_copy in zip(segments, copied, strict=True)
        ]

    def knows_speaker(self, recording: Recording) -> bool:
        return speaker_digest(person(recording.speaker_id)) in self.card.source_speakers

    def valence_of(self, name: str) -> str:
        """That of one of its classes."""
        return self.card.valences.get(name, valence_of(name))

    def task_for(self, asked: Task | str | None) -> Task:
        task = asked or self.card.task
        if task not in self.pipeline.heads:
            known = " or ".join(self.pipeline.heads)
            raise XemoError(tr("This model gives {}, not {}. Train one for that task.").format(known, task))
        return Task(task)

    def classes(self, task: Task | str | None = None) -> tuple[str, ...]:
        return self.pipeline.heads[self.task_for(task)].classes
