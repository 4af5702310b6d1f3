"""The parts of a published model that an encoder needs, and their checksums."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from xemo.errors import XemoError
from xemo.language import tr

FILE_NAME = "model.safetensors"

Tensors = dict[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Part:
    """The tensors under `prefix`, which lie side by side in the published file."""

    prefix: str
    sha256: str
    """The checksum of the tensors' float32 values, in the order of their names."""
    only: tuple[str, ...] = ("",)
    """The beginnings that the tensors' names must have after the prefix."""

    def names(self, full_names: Iterable[str]) -> list[str]:
        """Return the sorted names, without the prefix, of the tensors that belong to this part."""
        starts = tuple(self.prefix + start for start in self.only)
        return sorted(name.removeprefix(self.prefix) for name in full_names if name.startswith(starts))


@dataclass(frozen=True)
class Weights:
    """A published model at one revision, and the parts of it that an encoder needs."""

    repository: str
    revision: str
    megabytes: int
    """The size of the download, for messages."""
    header_sha256: str = ""
    """The checksum of the safetensors file's header. A model that is published as a graph has none."""
    parts: tuple[Part, ...] = ()
    """The parts to take from the safetensors file."""


def find_file(folder: Path, name: str = FILE_NAME) -> Path | None:
    """Return the model's file in a folder that the user gave, or the path itself if it is that file."""
    # The last form is the model's folder in Hugging Face's cache.
    itself = [folder] if (folder.suffix == ".onnx") == name.endswith(".onnx") else []
    paths = (*itself, folder / name, *sorted(folder.glob(f"snapshots/*/{name}")))
    return next(filter(Path.is_file, paths), None)


def read_part(path: Path, part: Part) -> Tensors | None:
    """Read a part from the user's copy of the model, or return None if the file holds another model.

    The file may be in single or half precision.
    """
    from safetensors import SafetensorError, safe_open

    try:
        path.open("rb").close()  # The library does not say why it cannot open a file.
        with safe_open(path, "numpy") as file:
            names = part.names(file.keys())
            tensors = {name: file.get_tensor(part.prefix + name).astype("<f4") for name in names}
    except OSError as error:
        raise XemoError(tr("Cannot read {}: {}.").format(path, error.strerror or error)) from error
    except (SafetensorError, TypeError, AttributeError):  # The last two are for types that NumPy lacks.
        return None
    digest = hashlib.sha256()
    for tensor in tensors.values():
        digest.update(tensor)
    return tensors if digest.hexdigest() == part.sha256 else None


def wrong_weights(path: Path, wanted: str) -> XemoError:
    """Return the error for a file that does not hold the wanted model."""
    problem = tr("{} does not hold the weights of {}: it is another model, or damaged.")
    return XemoError(problem.format(path, wanted))
