"""One training and its predicted labels, cached on disk so that an interrupted comparison can resume.

They are kept in the cache's folder `comparisons`, under a hash of the features, speakers, source labels,
settings and code.
"""

import hashlib
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from xemo import __version__
from xemo.compare.folds import speakers_by_sound
from xemo.compare.scatter import Scatter, scatter
from xemo.data.dataset import Labelled, Unlabelled
from xemo.features.extract import Features
from xemo.progress import Progress
from xemo.recipe import Recipe
from xemo.results.predictions import Predictions
from xemo.system import cache
from xemo.train import fit

_NOT_TRAINING = {"comparison", "corpora"}
"""The recipe's sections that the cache key omits.

They affect a model only through its clips, or not at all.
"""
_TRAINING_CODE = (
    "*.py",
    "adapt/**/*.py",
    "classify/*.py",
    "steps/*.py",
    "model/*.py",
    "results/*.py",
    "data/*.py",
    "numeric/*.py",
    "compare/outcome.py",
    "compare/scatter.py",
)


class Outcome(BaseModel):
    """What one training predicted for the rows that it was tested on.

    It holds no name of a file, speaker or corpus, so it stays true when those change.
    """

    model_config = ConfigDict(frozen=True)

    classes: tuple[str, ...]
    labels: tuple[str, ...]
    """The class given to each tested row."""
    in_training: tuple[bool, ...]
    """For each tested row, whether the model was given its label."""
    notes: tuple[str, ...]
    scatter: Scatter | None


def outcome_of(
    source: Labelled, target: Unlabelled, tested: Features, recipe: Recipe, draw: bool, progress: Progress
) -> Outcome:
    """Train as `xemo train` does and predict as `xemo predict` does, unless the outcome is cached.

    The rows of `tested` must be sorted by their digests, since the labels are cached in that order. With
    `draw`, the outcome includes a scatter plot.
    """
    inputs = [_fingerprint(each) for each in (source, source.copies, target, tested.unlabelled()) if each]
    settings = recipe.model_dump_json(exclude=_NOT_TRAINING)
    entry = cache.entry_for("comparisons", __version__, _code_hash(), draw, settings, *inputs)
    if (kept := cache.read_entry(entry)) is not None:
        with suppress(ValidationError):
            return Outcome.model_validate_json(kept.item())
    model = fit(source, target, recipe, progress.part(0, 0.95), classes_only=True)
    outcome = Outcome(
        classes=model.classes(),
        labels=tuple(Predictions.of(model, tested).labels),
        in_training=tuple(model.learned_from(tested.segments.usable)),
        notes=model.pipeline.notes,
        scatter=scatter(model, source, target, recipe, progress.part(0.95, 1)) if draw else None,
    )
    cache.write_entry(entry, np.array(outcome.model_dump_json().encode()))
    return outcome


@lru_cache
def _code_hash() -> str:
    """Hash the source code that training runs, since a checkout's methods change under one version number."""
    engine = Path(__file__).parents[1]
    files = sorted(file for pattern in _TRAINING_CODE for file in engine.glob(pattern))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _fingerprint(data: Labelled | Unlabelled) -> bytes:
    """Hash every array of the data, with numbers in place of the speakers' names.

    The feature rows are hashed too, so the key need not name the extractor or its version.
    """
    data = data.take(np.argsort(data.speaker_ids.digests, kind="stable")).by_window()
    numbers = {speaker: number for number, speaker in enumerate(speakers_by_sound(data.speaker_ids))}
    speakers = np.array([numbers[speaker] for speaker in data.speaker_ids.speakers.tolist()])
    speaker_ids = vars(replace(data.speaker_ids, speakers=speakers)) | {"named": data.speaker_ids.named}
    content = hashlib.sha256()
    for name, value in (vars(data) | speaker_ids).items():
        if isinstance(value, np.ndarray):
            content.update(f"{name} {value.dtype} {value.shape}".encode())
            content.update(np.ascontiguousarray(value).data)
    return content.digest()
