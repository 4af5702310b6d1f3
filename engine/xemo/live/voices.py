"""Named voices: what the guided minute learned about a person. A voice holds features, and no audio."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from xemo.audio.signal import Utterance
from xemo.errors import XemoError
from xemo.language import tr
from xemo.live.predictor import Example
from xemo.model.model import Card, Model
from xemo.model.starter import EARLIER_STARTERS, load_earlier_starter, load_starter
from xemo.system.files import atomic_path
from xemo.system.paths import data_dir

SHORTEST_SECONDS = 0.9
"""A shorter utterance is not taken for a sentence of the guided minute."""
READING_SECONDS = 0.6
"""Speech that follows a sentence sooner than this is the rest of it: nobody has read the next prompt yet."""


class SentenceFinder:
    """Picks out the utterances that answer the prompts of the guided minute."""

    def __init__(self) -> None:
        self._said_until = -np.inf

    def takes(self, utterance: Utterance) -> bool:
        """Note an utterance, and tell whether it is the next sentence. A cough or an "um" is not."""
        goes_on = utterance.start - self._said_until < READING_SECONDS
        is_long = utterance.end - utterance.start >= SHORTEST_SECONDS
        if goes_on or is_long:
            self._said_until = utterance.end
        return is_long and not goes_on


class TunedVoice(BaseModel):
    """A person's labelled examples, as they are saved under the person's name."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    format: Literal[1, 2] = 2
    """Format 1 has the same fields, and marks a voice that was tuned with an earlier release's starter."""
    name: str
    features: str
    features_version: str
    examples: list[tuple[str, list[float]]]
    """Each utterance's emotion and feature row."""

    @classmethod
    def of(cls, name: str, card: Card, examples: Sequence[Example]) -> "TunedVoice":
        """Make a voice from examples that were measured with the features on this card."""
        rows = [(example.label, example.row.tolist()) for example in examples]
        return cls(name=name, features=card.features, features_version=card.features_version, examples=rows)

    def fits(self, card: Card) -> bool:
        """Tell whether the voice has the same features as the model with this card."""
        same_features = (self.features, self.features_version) == (card.features, card.features_version)
        return same_features and all(len(row) == card.width for _, row in self.examples)

    def examples_for(self, card: Card) -> list[Example]:
        """Return the examples for the model with this card, or raise `XemoError` if its features differ."""
        if not self.fits(card):
            raise XemoError(tr("The voice “{}” was tuned for a model with other features.").format(self.name))
        return [Example(np.array(row, np.float32), label) for label, row in self.examples]


def starter_for(voice: TunedVoice | None) -> Model:
    """Return the starter that this voice was tuned with, or else the current one.

    A voice holds no audio that could be measured again, so it has to keep its starter.
    """
    if voice and voice.format == 1:
        for starter in map(load_earlier_starter, EARLIER_STARTERS):
            if voice.fits(starter.card):
                return starter
    return load_starter()


def save_voice(voice: TunedVoice) -> None:
    path = _path_of(voice.name)
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as draft:
        draft.write_text(voice.model_dump_json(), "utf-8")


def delete_voice(name: str) -> None:
    _path_of(name).unlink(missing_ok=True)


def saved_voices() -> tuple[dict[str, TunedVoice], list[Path]]:
    """Return the saved voices by name, and the files that are damaged or from a newer version."""
    voices, unreadable = {}, []
    for path in (data_dir() / "voices").glob("*.json"):
        try:
            voice = TunedVoice.model_validate_json(path.read_bytes())
            voices[voice.name] = voice
        except (ValidationError, OSError):
            unreadable.append(path)
    return dict(sorted(voices.items())), unreadable


def _path_of(name: str) -> Path:
    """Return a voice's file. It is named by a hash, since a voice's name may hold what no file's name can."""
    return data_dir() / "voices" / f"{hashlib.sha256(name.encode()).hexdigest()[:16]}.json"
