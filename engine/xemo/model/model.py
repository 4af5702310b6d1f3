"""A trained model, and the card that describes it."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from xemo import __version__
from xemo.audio.fingerprint import has_copy
from xemo.corpus.clips import Recording, person
from xemo.data.arrays import Digests
from xemo.data.tasks import Dimension, Task
from xemo.errors import XemoError
from xemo.features.registry import RELEASED, FeatureSet
from xemo.language import tr
from xemo.segments.segment import Segment
from xemo.steps.mixture import SpeakerMixture
from xemo.steps.pipeline import Pipeline
from xemo.steps.rooms import RoomCorrection
from xemo.text.emotions import valence_of

STARTER = "starter"
"""The name that a card gives to all the starter's corpora, in a model that was made from the starter."""


def speaker_digest(speaker_id: str) -> str:
    """Return a short hash of a speaker's id, which a card holds in place of the name."""
    return hashlib.sha256(os.fsencode(speaker_id)).hexdigest()[:16]


class Card(BaseModel):
    """What a model says about itself. It names corpora, but holds no path."""

    model_config = ConfigDict(frozen=True)

    task: Task
    method: str
    features: str
    features_version: str
    width: int
    """The number of features in a row."""
    sources: tuple[str, ...]
    target: str | None
    recipe: dict[str, Any]
    """The recipe that trained the model. It is a record only, so renamed settings still let it open."""
    xemo_version: str
    taught_by_ear: int = 0
    """The number of labels given by ear that the model learned from."""
    public_sources: tuple[str, ...] = ()
    """The public corpora among the sources. Their speakers' clips never count in a score, in any encoding."""
    source_speakers: tuple[str, ...] = ()
    """The sources' speakers, each hashed by `speaker_digest`."""
    valences: dict[str, str] = {}
    """The valence of each emotion to which the sources gave another than the usual one."""
    rated: tuple[Dimension, ...] = ()
    """The dimensions whose scores the model learned from ratings."""
    settings: dict[str, Any] = {}
    """The method's settings that a recipe cannot change. Like `recipe`, they are a record only."""
    licence: str = ""
    """The terms that follow from what the model learned from. Models of earlier releases have none."""
    picked_by_score_on: str = ""
    """The corpus, if any, whose scores the user saw before picking this model's method or settings.

    The best of several scores is partly luck, so the model's score on that corpus is optimistic.
    """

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
        """A line that names the method, the sources, the target and the number of taught labels."""
        target = f" → {self.target}" if self.target else ""
        taught = f", {self.taught_by_ear} taught" if self.taught_by_ear else ""
        title = f"{self.method}: {' + '.join(self.sources)}{target}{taught}"
        # A folder's name may hold bytes that are not text, which no export could write.
        return title.encode("utf-8", "replace").decode()

    @property
    def signature(self) -> str:
        """The title with XEmo's version, by which an export names what made it."""
        return f"{self.title}, XEmo {__version__}"


@dataclass(frozen=True)
class Model:
    """A fitted pipeline, with its card and a record of the clips that it learned from."""

    card: Card
    pipeline: Pipeline
    training_digests: Digests
    """The digests of the clips whose labels the model was given. Those clips never count in a score."""
    fingerprints: Mapping[int, bytes] = field(default_factory=dict)
    """The training clips' fingerprints by digest, which keep copies of them out of scores too.

    Models of release 0.1.0 have none.
    """

    @property
    def training_fingerprints(self) -> list[bytes]:
        """The fingerprint for each of `training_digests`, which is empty where it is not known."""
        return [self.fingerprints.get(digest, b"") for digest in self.training_digests.tolist()]

    @property
    def feature_set(self) -> FeatureSet:
        """The version of the features that the model learned from, even if a newer one has the same name."""
        return RELEASED[self.card.features, self.card.features_version]

    @property
    def learns_voices(self) -> bool:
        """Whether tuning at the microphone changes its predictions."""
        pipeline = self.pipeline
        stages = (pipeline.front, *pipeline.branches, *(head.steps for head in pipeline.heads.values()))
        return any(isinstance(step, SpeakerMixture) for steps in stages for step in steps)

    @property
    def corrects_rooms(self) -> bool:
        """Whether it undoes the room, unless each clip is analysed alone."""
        return any(isinstance(step, RoomCorrection) for step in self.pipeline.front)

    @property
    def knows_copies(self) -> bool:
        """Whether its sources' clips can be kept out of a score, whatever file they are in."""
        return sum(map(bool, self.training_fingerprints)) > self.card.taught_by_ear

    def learned_from(self, segments: Sequence[Segment]) -> list[bool]:
        """Tell for each segment whether the model learned from it, so that it must stay out of scores.

        That holds for a training clip, a copy of one, and any clip by a known speaker of a public source.
        """
        copied = has_copy([each.fingerprint for each in segments], self.training_fingerprints).tolist()
        digests = set(self.training_digests.tolist())
        return [
            is_copy
            or each.digest in digests
            or (each.recording.origin in self.card.public_sources and self.knows_speaker(each.recording))
            for each, is_copy in zip(segments, copied, strict=True)
        ]

    def knows_speaker(self, recording: Recording) -> bool:
        """Tell whether the recording's speaker is among the sources' speakers."""
        return speaker_digest(person(recording.speaker_id)) in self.card.source_speakers

    def marked_as_picked(self, corpus_name: str) -> "Model":
        """Return the model with a record that it was picked after seeing scores on this corpus."""
        return replace(self, card=self.card.model_copy(update={"picked_by_score_on": corpus_name}))

    def valence_of(self, name: str) -> str:
        """Return the valence of one of the model's classes, as its sources defined it."""
        return self.card.valences.get(name, valence_of(name))

    def task_for(self, asked: Task | str | None) -> Task:
        """Return the task that was asked for, or else the model's own. Raise `XemoError` if it lacks it."""
        task = asked or self.card.task
        if task not in self.pipeline.heads:
            known = " or ".join(self.pipeline.heads)
            raise XemoError(tr("This model gives {}, not {}. Train one for that task.").format(known, task))
        return Task(task)

    def classes(self, task: Task | str | None = None) -> tuple[str, ...]:
        """Return the classes of a task, by default the model's own, in the order of their probabilities."""
        return self.pipeline.heads[self.task_for(task)].classes
