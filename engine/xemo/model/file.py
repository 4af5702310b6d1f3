"""The model file: a zip of `manifest.json` and `.npy` arrays.

The manifest has:

- `format`, and the `card` (see `Card`)
- `front`: steps that every feature row goes through
- `branches`: lists of steps that each end in class scores, whose log-probabilities are added
- `heads`: for each task, its classes and the steps from the fused scores to theirs
- `continuous`: for each head that gives a number, its steps from the rows that leave `front`
- `lesson`: the `Correction` that was learned from taught labels, if any
- `taught`: 64-bit hashes of the audio that it learned from, and `fingerprints`: 512 bits for each, or zeros
- `notes`: what a report should say about the fit

A step is {"step": NAME, FIELD: VALUE, …}, under the names of steps/registry.py, and an array is {"array":
MEMBER}. Every number that acts after the features is a field of a step.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from xemo.audio.fingerprint import BYTES
from xemo.data.arrays import from_npy
from xemo.data.dataset import SpeakerIds
from xemo.data.tasks import Task
from xemo.errors import XemoError
from xemo.features.registry import RELEASED
from xemo.language import tr
from xemo.model.migration import migrate_step
from xemo.model.model import Card, Model
from xemo.steps.base import Step
from xemo.steps.correction import Correction
from xemo.steps.pipeline import Head, Pipeline
from xemo.steps.registry import STEPS
from xemo.system.files import atomic_path, check_writable
from xemo.system.outputs import would_be_lost

FORMAT = 3
SUFFIX = ".xemo"
LARGEST_UNPACKED = 2**30
LARGEST_MANIFEST = 2**24
_WIDEST_ROW = 2**16
_KINDS = {step: kind for kind, step in STEPS.items()}
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, AttributeError,
    ArithmeticError, RuntimeError, MemoryError,
)  # fmt: skip


def save_model(model: Model, path: Path | str) -> None:
    """Write a model to a file, whole or not at all. It replaces no file but another model.

    Args:
        model: The model, such as `train_model` returns.
        path: The file to write. By convention its name ends in `.xemo`.

    Example:
        xemo.save_model(xemo.train_model(target=xemo.load_corpus("my-recordings")), "mine.xemo")
    """
    check_model_path(Path(path))
    with atomic_path(Path(path)) as draft:
        draft.write_bytes(to_bytes(model))


def check_model_path(path: Path) -> None:
    """Raise `XemoError` if the path cannot be written, or holds something other than a model.

    A model file is known by its content, wherever it was written.
    """
    check_writable(path)
    if path.exists() and path.stat().st_size:
        try:
            load_model(path)
        except XemoError:
            raise would_be_lost(path) from None


def load_model(path: Path | str) -> Model:
    """Read a model that this or any earlier release saved.

    Args:
        path: The `.xemo` file. It holds no code, so opening it runs none.

    Returns:
        The model. Its `card` says what it is, and `classes(task)` what it tells apart.

    Example:
        print(xemo.load_model("mine.xemo").card.title)
    """
    with Path(path).open("rb") as file:
        return _read(file, str(path))


def from_bytes(content: bytes) -> Model:
    """Read a model from the content of its file."""
    return _read(io.BytesIO(content), tr("The model"))


def to_bytes(model: Model) -> bytes:
    """Return the content of the model's file. The same model always gives the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:

        def store(value: Any) -> Any:
            """Return a value as the manifest holds it. An array goes into the archive, and is referred to."""
            if not isinstance(value, np.ndarray):
                return value.item() if isinstance(value, np.generic) else value
            name = f"arrays/{len(archive.filelist)}.npy"
            with archive.open(zipfile.ZipInfo(name), "w") as member:
                np.save(member, value, allow_pickle=False)
            return {"array": name}

        def describe(steps: tuple[Step, ...]) -> list[dict[str, Any]]:
            """Return the manifest's entry for each step."""
            return [
                {"step": _KINDS[type(step)]} | {name: store(value) for name, value in vars(step).items()}
                for step in steps
            ]

        pipeline = model.pipeline
        manifest = {
            "format": FORMAT,
            "card": model.card.model_dump(mode="json"),
            "notes": pipeline.notes,
            "front": describe(pipeline.front),
            "branches": [describe(branch) for branch in pipeline.branches],
            "heads": {
                task: {"classes": head.classes, "steps": describe(head.steps)}
                for task, head in pipeline.heads.items()
            },
            "continuous": {name: describe(steps) for name, steps in pipeline.continuous.items()},
            "taught": store(model.training_digests),
            "fingerprints": store(np.array(model.training_fingerprints, f"V{BYTES}")),
        }
        if pipeline.correction:
            manifest["lesson"] = {name: store(value) for name, value in vars(pipeline.correction).items()}
        archive.writestr(zipfile.ZipInfo("manifest.json"), json.dumps(manifest, indent=1))
    return content.getvalue()


def _read(file: IO[bytes], name: str) -> Model:
    """Read and check a model, or raise `XemoError` with the reason. `name` is what messages call the file."""
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.filelist)
            if unpacked > LARGEST_UNPACKED or archive.getinfo("manifest.json").file_size > LARGEST_MANIFEST:
                raise XemoError(tr("{} is too large: a model may unpack to 1 GB at most.").format(name))
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] > FORMAT:
                raise _newer_version_error(name)
            model = _build(manifest, archive, name)
        _try_out(model)
    except _SIGNS_OF_DAMAGE as error:
        raise XemoError(tr("{} is damaged, or is not an XEmo model.").format(name)) from error
    if (model.card.features, model.card.features_version) not in RELEASED:
        raise XemoError(
            tr(
                "{} needs features that this version of XEmo does not have ({}, {}). Update XEmo to open it."
            ).format(name, model.card.features, model.card.features_version)
        )
    return model


def _build(manifest: dict[str, Any], archive: zipfile.ZipFile, name: str) -> Model:
    """Assemble the model from its manifest and the arrays in the archive."""
    unread = set(archive.namelist())

    def fetch(value: Any) -> Any:
        """Return a value of the manifest, reading it from the archive if it refers to an array."""
        if not isinstance(value, dict):
            return value
        # Each array is read once, so the limit on the unpacked size also bounds memory.
        unread.remove(value["array"])
        return from_npy(archive.read(value["array"]))

    def build_step(described: dict[str, Any]) -> Step:
        if (kind := described.pop("step")) not in STEPS:
            raise _newer_version_error(name)
        fields = {field: fetch(value) for field, value in described.items()}
        return STEPS[kind](**migrate_step(kind, fields, manifest["format"]))

    def steps(described: list[dict[str, Any]]) -> tuple[Step, ...]:
        """Build each step in a list of the manifest's entries."""
        return tuple(map(build_step, described))

    heads = {
        Task(task): Head(tuple(map(str, head["classes"])), steps(head["steps"]))
        for task, head in manifest["heads"].items()
    }
    branches = tuple(map(steps, manifest["branches"]))
    learned = {field: fetch(value) for field, value in manifest.get("lesson", {}).items()}
    correction = Correction(**learned) if learned else None
    continuous = {head: steps(each) for head, each in manifest.get("continuous", {}).items()}
    notes = tuple(map(str, manifest["notes"]))
    pipeline = Pipeline(steps(manifest["front"]), branches, heads, notes, correction, continuous)
    digests = fetch(manifest["taught"]).astype(np.uint64)
    sounds = (
        fetch(manifest["fingerprints"]).astype(f"V{BYTES}").tolist() if "fingerprints" in manifest else []
    )
    fingerprints = {
        digest: sound for digest, sound in zip(digests.tolist(), sounds, strict=False) if any(sound)
    }
    return Model(Card.model_validate(manifest["card"]), pipeline, digests, fingerprints)


def _try_out(model: Model) -> None:
    """Run the model on a row of zeros, and raise an error unless every head gives a proper output.

    Steps that do not fit together thus fail on loading, and not in the middle of someone's work.
    """
    if not 0 < model.card.width <= _WIDEST_ROW or model.card.task not in model.pipeline.heads:
        raise ValueError("the card does not fit the pipeline")
    for speaker_ids in (None, SpeakerIds(np.array(["/"]), np.zeros(1, np.uint64))):
        with np.errstate(all="ignore"):
            outputs = model.pipeline.outputs(np.zeros((1, model.card.width)), speaker_ids)
        for name, output in outputs.items():
            if output.shape != (1, model.pipeline.widths[name]) or not np.isfinite(output).all():
                raise ValueError("the steps do not give a head's outputs")


def _newer_version_error(name: str) -> XemoError:
    """Return the error for a model that a newer release saved."""
    return XemoError(tr("{} was saved by a newer version of XEmo. Update XEmo to open it.").format(name))
